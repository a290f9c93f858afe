// Package workload edits one resource. It finds the resource's pods, has the policy decide each,
// writes the decisions to their places, and reports.
package workload

import (
	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
)

// Editor is what all resources of a run share. It implements manifest.Editor.
type Editor struct {
	Config    *config.Config
	Decider   *policy.Decider
	Spellings *target.Spellings
	// Inputs finds the resources that a pod may refer to.
	Inputs manifest.Lookup
	// Cluster is nil unless nodes were given.
	Cluster *nodes.Cluster
	// Bases has the resources that pods may get fields from. It is nil if there are none.
	Bases *Bases
	// Details asks for info findings, and Explain for an account of each pod.
	Details, Explain bool

	// keepsPodGroups is set if the config can give rise to a selector-overlap.
	keepsPodGroups bool
}

var _ manifest.Editor = (*Editor)(nil)

// NewEditor prepares a run of a config.
func NewEditor(c *config.Config) *Editor {
	return &Editor{
		Config:    c,
		Decider:   policy.NewDecider(&c.Policy),
		Spellings: target.NewSpellings(c.Spelled, c.Migrations.Labels),

		keepsPodGroups: fillsAntiAffinity(c),
	}
}
