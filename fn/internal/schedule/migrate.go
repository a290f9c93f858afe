package schedule

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Migrated is the outcome of Migrations.Apply.
type Migrated struct {
	Placement Placement
	Notes     []Note
}

// Limits are what keeps a migration from doing all that it could for one pod.
type Limits struct {
	// Removal is about to be applied. An old key that it names stays, so that it is found there.
	Removal Removal
	// KeepSelector is set where an entry of nodeSelector cannot move to node affinity, as Either would have it.
	KeepSelector bool
	// KeepPins stops a mapping from widening a node constraint from some nodes to their group.
	KeepPins bool
}

// keeps reports whether a migration's old key is to stay in a field.
func (l *Limits) keeps(field Field, m *Migration) bool {
	return l.Removal.names(field, m.From) || l.KeepPins && NodeConstraints.Has(field) && !m.isOneToOne()
}

// migrator converts one Placement.
type migrator struct {
	Migrations
	limits Limits
	Migrated
}

// Apply converts every label and taint key that a migration names.
func (m Migrations) Apply(p Placement) Migrated { return m.ApplyWithin(p, Limits{}) }

// ApplyWithin is Apply within limits.
func (m Migrations) ApplyWithin(p Placement, limits Limits) Migrated {
	mg := migrator{Migrations: m, limits: limits}
	result := p
	result.Tolerations = mg.tolerations(p.Tolerations)
	if slices.ContainsFunc(m.Labels, func(label Migration) bool { return p.mentionsLabel(label.From) }) {
		result = mg.labels(result)
	}
	mg.Placement = result
	return mg.Migrated
}

func (mg *migrator) labels(p Placement) Placement {
	// Either does not keep this result, but needs its notes and its contradictions.
	result := mg.nodeLabels(p)
	nodes := result.demand("")
	contradicts := !nodes.satisfiable() && p.Satisfiable()
	if mg.Either {
		result = mg.either(p)
	}
	result.PodAffinity = mg.podTerms(RequiredPods, PreferredPods, p.PodAffinity)
	result.PodAntiAffinity = mg.podTerms(RequiredAntiPods, PreferredAntiPods, p.PodAntiAffinity)
	result.Spread = mg.spread(p.Spread)
	if contradicts {
		mg.note(newNote(finding.Conflict, RequiredNodes, "after the migration, %s; remove one of them", nodes.whyUnsatisfiable()))
	}
	return result
}

// nodeLabels puts the new labels in place of the old ones in nodeSelector and node affinity.
func (mg *migrator) nodeLabels(p Placement) Placement {
	p.NodeSelector = mg.selector(p.NodeSelector)
	p.Required = converted(termKind, p.Required, func(t *corev1.NodeSelectorTerm) bool {
		return mg.convertTerm(RequiredNodes, t)
	})
	p.Preferred = converted(preferredKind, p.Preferred, func(t *corev1.PreferredSchedulingTerm) bool {
		return mg.convertTerm(PreferredNodes, &t.Preference)
	})
	return p
}

// label returns the migration for a key in a field, or nil.
func (mg *migrator) label(field Field, key string) *Migration {
	m := find(mg.Labels, key)
	if m == nil || mg.limits.keeps(field, m) {
		return nil
	}
	return m
}

// Config migrates a config's own constraints. The error says how that made them contradict each other.
func (m Migrations) Config(c Constraints) (Constraints, []Note, error) {
	before := c.Placement()
	migrated := m.Apply(before)
	for _, note := range migrated.Notes {
		if note.Code == finding.Conflict {
			return c, nil, errors.New(note.Message)
		}
	}
	notes := migrated.Notes
	for _, change := range Changes(&before, &migrated.Placement) {
		// Under Either, the old label is the way to ask for both.
		if change.Field != Tolerations && !m.Either {
			notes = append(notes, newNote(finding.ConfigMigrated, change.Field,
				"%s: the config's %s is applied as %s; write the new label in the config",
				change.Field, List(change.Removed), List(migrated.Placement.entries(change.Field))))
		}
	}
	return migrated.Placement.Constraints(), notes, nil
}

// note keeps every conflict, as that stops the edit, and the first few other notes that differ.
func (mg *migrator) note(note Note) {
	isRepeat := slices.ContainsFunc(mg.Notes, func(earlier Note) bool { return earlier.Message == note.Message })
	if note.Code == finding.Conflict || len(mg.Notes) < maxListed && !isRepeat {
		mg.Notes = append(mg.Notes, note)
	}
}

// leave notes that something with the old key is not migrated, and why.
func (mg *migrator) leave(field Field, m *Migration, what, why string) {
	mg.note(newNote(finding.NotMigrated, field, "%s: left %s as it is: %s", field, what, why).about(m.From))
}

// leaveValue is leave for a value that the mapping does not cover.
func (mg *migrator) leaveValue(field Field, m *Migration, what, value string) {
	list := "labels"
	if field == Tolerations {
		list = "taints"
	}
	why := fmt.Sprintf("the mapping to %s gives no valid value for %s; add one to the values of a migrate.%s entry from %s", m.To, value, list, m.From)
	mg.leave(field, m, what, why)
}
