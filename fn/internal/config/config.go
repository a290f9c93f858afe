// Package config reads a SetScheduling resource, a ConfigMap and flags, checks them in full and
// compiles them into one Config.
package config

import (
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Source is the config as it was written.
type Source struct {
	// Root is nil or empty if there is no config.
	Root *yamltree.Node
	File string
	// Line gives the line of a node in File. Without it, findings have no line.
	Line func(*yamltree.Node) int
}

// Flags add to the top level of the config, and win over it. An entry of any list may hold several, with commas between them.
type Flags struct {
	// NodeSelector holds key=value pairs.
	NodeSelector []string
	// Tolerations holds taints as kubectl taint spells them.
	Tolerations []string
	// Migrate names presets.
	Migrate []string
	// Accept names the codes of warnings.
	Accept []string

	PriorityClass, SchedulerName, RuntimeClass, OnConflict string
	KeepNodename, EitherLabel, Track, Check                bool
}

// Config is a valid config, ready to be applied. It is safe for concurrent use as long as nobody changes it.
type Config struct {
	policy.Policy
	// Name is "flags" if the config has none.
	Name           string
	Track, Check   bool
	Catalogue      *sites.Catalogue
	Charts         *chart.Catalogue
	Nodes          []nodes.Node
	NodesFromInput bool
	// Spelled are the source's mappings that hold constraints, so that entries can be written as they were spelled.
	Spelled []*yamltree.Node
}
