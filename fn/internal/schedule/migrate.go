package schedule

import (
	"errors"
	"fmt"
	"maps"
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
	// Removal will be applied next. An old key that it names is not converted, or the removal would miss it.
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
	// Either replaces this result, but the notes and contradictions that it shows still count.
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

func (mg *migrator) selector(selector map[string]string) map[string]string {
	result := maps.Clone(selector)
	for i := range mg.Labels {
		m := &mg.Labels[i]
		old, present := selector[m.From]
		if !present || mg.limits.keeps(NodeSelector, m) {
			continue
		}
		value, covered := m.Convert(old)
		other, taken := result[m.To]
		switch {
		case !covered:
			mg.leaveValue(NodeSelector, m, m.From+"="+old, old)
		case taken && other != value:
			mg.note(newNote(finding.Conflict, NodeSelector,
				"nodeSelector: %s=%s becomes %s=%s, but %s=%s is asked for too; remove one of them", m.From, old, m.To, value, m.To, other))
		default:
			delete(result, m.From)
			result[m.To] = value
		}
	}
	return result
}

func (mg *migrator) convertTerm(field Field, term *corev1.NodeSelectorTerm) bool {
	changed := false
	term.MatchExpressions = converted(requirementKind, term.MatchExpressions, func(r *corev1.NodeSelectorRequirement) bool {
		done := mg.convertRequirement(field, r)
		changed = changed || done
		return done
	})
	return changed
}

// convertRequirement converts one entry of matchExpressions, and reports whether it did.
func (mg *migrator) convertRequirement(field Field, r *corev1.NodeSelectorRequirement) bool {
	m := mg.label(field, r.Key)
	if m == nil {
		return false
	}
	written := describeRequirement(*r)
	switch {
	case m.IsRename(), r.Operator == corev1.NodeSelectorOpExists, m.Complete && r.Operator == corev1.NodeSelectorOpDoesNotExist:
		// Only the key changes.
	case r.Operator == corev1.NodeSelectorOpIn, m.Complete && r.Operator == corev1.NodeSelectorOpNotIn:
		values, uncovered := m.convertAll(r.Values)
		if len(uncovered) > 0 {
			mg.leaveValue(field, m, written, uncovered[0])
			return false
		}
		r.Values = values
	case m.Complete:
		// The new values need not be numbers, so a comparison becomes the list of those that met it.
		values := m.newValuesMeeting(*r)
		if len(values) == 0 {
			mg.leave(field, m, written, "none of the values that go to "+m.To+" meets it; rewrite it by hand")
			return false
		}
		r.Operator = corev1.NodeSelectorOpIn
		r.Values = values
	default:
		mg.leave(field, m, written, string(r.Operator)+" on "+m.To+" would be about whole groups of nodes; rewrite it by hand")
		return false
	}
	r.Key = m.To
	return true
}

func (mg *migrator) topologyKey(field Field, key *string) bool {
	m := mg.label(field, *key)
	switch {
	case m == nil:
		return false
	case !m.isOneToOne():
		mg.leave(field, m, "topologyKey "+*key, m.To+" would count a whole group as one place; use "+corev1.LabelHostname+" if each node is meant")
		return false
	case mg.Either:
		mg.leave(field, m, "topologyKey "+*key, "it can name only one label, so keep that on all nodes until a run without either converts it to "+m.To)
		return false
	}
	*key = m.To
	return true
}

func (mg *migrator) podTerms(required, preferred Field, terms PodTerms) PodTerms {
	return PodTerms{
		Required: converted(podTermKind, terms.Required, func(t *corev1.PodAffinityTerm) bool {
			return mg.topologyKey(required, &t.TopologyKey)
		}),
		Preferred: converted(weightedPodTermKind, terms.Preferred, func(t *corev1.WeightedPodAffinityTerm) bool {
			return mg.topologyKey(preferred, &t.PodAffinityTerm.TopologyKey)
		}),
	}
}

// spread leaves a constraint as it is if a different one has the new key, as the API server refuses
// two with the same topologyKey and whenUnsatisfiable.
func (mg *migrator) spread(constraints []corev1.TopologySpreadConstraint) []corev1.TopologySpreadConstraint {
	present := map[string]string{}
	for _, s := range constraints {
		present[spreadKind.identity(s)] = spreadKind.content(s)
	}
	return converted(spreadKind, constraints, func(s *corev1.TopologySpreadConstraint) bool {
		renamed := *s
		if !mg.topologyKey(Spread, &renamed.TopologyKey) {
			return false
		}
		identity := spreadKind.identity(renamed)
		content := spreadKind.content(renamed)
		if other, taken := present[identity]; taken && other != content {
			why := "there is a different constraint for " + renamed.TopologyKey + "; remove one of them"
			mg.leave(Spread, find(mg.Labels, s.TopologyKey), "topologyKey "+s.TopologyKey, why)
			return false
		}
		*s = renamed
		present[identity] = content
		return true
	})
}

// tolerations keeps each old toleration and appends the new one, as nodes may carry either taint while they are being changed.
func (mg *migrator) tolerations(tolerations []corev1.Toleration) []corev1.Toleration {
	var added []corev1.Toleration
	for _, t := range tolerations {
		m := find(mg.Taints, t.Key)
		if m == nil {
			continue
		}
		if !m.IsRename() && t.Operator != corev1.TolerationOpExists {
			value, covered := m.Convert(t.Value)
			isEqual := t.Operator == "" || t.Operator == corev1.TolerationOpEqual
			if !covered || !isEqual {
				mg.leaveValue(Tolerations, m, describeToleration(t), t.Value)
				continue
			}
			t.Value = value
		}
		t.Key = m.To
		added = append(added, t)
	}
	return mergeList(&merger{policy: Keep}, Tolerations, tolerationKind, tolerations, added)
}

// converted returns copies of the entries that convert has worked on. convert reports whether it changed one.
// A duplicate that it makes is dropped, and one that the pod already had stays.
func converted[T any](kind entryKind[T], entries []T, convert func(*T) bool) []T {
	result := slices.Clone(entries)
	// origins maps each entry that stays to what it was before. Two alike of one origin were duplicates already.
	origins := map[string]string{}
	for i := range result {
		if !convert(&result[i]) {
			content := kind.content(result[i])
			origins[content] = content
		}
	}
	kept := result[:0]
	for i, entry := range result {
		content := kind.content(entry)
		origin := kind.content(entries[i])
		if first, taken := origins[content]; !taken || first == origin {
			origins[content] = origin
			kept = append(kept, entry)
		}
	}
	return kept
}
