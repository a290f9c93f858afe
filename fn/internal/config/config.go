// Package config reads a SetScheduling resource, a ConfigMap and flags, checks them in full and
// compiles them into one Config.
package config

import (
	_ "embed"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Source is the config as it was written. Its Root is nil or empty if there is no config.
type Source = validate.Source

type cursor = validate.Cursor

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

	// spec is where the config was read from.
	spec cursor
}

// Spec returns a cursor with no findings yet, for a caller that has faults of its own to find in the config.
func (c *Config) Spec() validate.Cursor {
	at := c.spec
	at.Report = &validate.Report{Source: at.Report.Source, Resource: at.Report.Resource}
	return at
}

// A test generates the file from the types in package api, which keeps the generator out of the binary.
//go:generate go test -run TestSchemaIsCurrent -update

//go:embed set-scheduling.schema.json
var schemaText string

// Schema is the JSON Schema of SetScheduling.
func Schema() []byte { return []byte(schemaText) }
