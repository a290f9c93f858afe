package schedule

import (
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Migrated is the outcome of Migrations.Apply.
type Migrated struct {
	Placement Placement
	Notes     []Note
	// Freed describes each requirement that a mapping has widened from some nodes to their group.
	Freed []string
}

// migrator converts one Placement.
type migrator struct {
	Migrations
	Migrated
}

// Apply converts every label and taint key that a migration names.
func (m Migrations) Apply(p Placement) Migrated {
	mg := migrator{Migrations: m}
	result := p
	result.Tolerations = mg.tolerations(p.Tolerations)
	if slices.ContainsFunc(m.Labels, func(label Migration) bool { return p.mentionsLabel(label.From) }) {
		result.NodeSelector = mg.selector(p.NodeSelector)
		result.Required = converted(termKind, p.Required, func(t *corev1.NodeSelectorTerm) bool { return mg.term(RequiredNodes, t) })
		result.Preferred = converted(preferredKind, p.Preferred, func(t *corev1.PreferredSchedulingTerm) bool { return mg.term(PreferredNodes, &t.Preference) })
		result.PodAffinity = mg.podTerms(RequiredPods, PreferredPods, p.PodAffinity)
		result.PodAntiAffinity = mg.podTerms(RequiredAntiPods, PreferredAntiPods, p.PodAntiAffinity)
		result.Spread = mg.spread(p.Spread)
		if nodes := result.demand(""); !nodes.satisfiable() && p.demand("").satisfiable() {
			mg.note(newNote(finding.Conflict, RequiredNodes, "after the migration, %s; remove one of them", nodes.whyUnsatisfiable()))
		}
	}
	mg.Placement = result
	return mg.Migrated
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
		if change.Field != Tolerations {
			notes = append(notes, newNote(finding.ConfigMigrated, change.Field, "%s: the config's %s is applied as %s; write the new label in the config",
				change.Field, List(change.Removed), List(migrated.Placement.entries(change.Field))))
		}
	}
	return migrated.Placement.Constraints(), notes, nil
}

func (mg *migrator) note(note Note) {
	if len(mg.Notes) < maxListed && !slices.ContainsFunc(mg.Notes, func(n Note) bool { return n.Message == note.Message }) || note.Code == finding.Conflict {
		mg.Notes = append(mg.Notes, note)
	}
}

func (mg *migrator) leave(field Field, m *Migration, what, why string) {
	mg.note(newNote(finding.NotMigrated, field, "%s: left %s as it is: %s", field, what, why).about(m.From))
}

func (mg *migrator) leaveValue(field Field, m *Migration, what, value string) {
	list := "labels"
	if field == Tolerations {
		list = "taints"
	}
	mg.leave(field, m, what, "the mapping to "+m.To+" gives no valid value for "+value+"; add one to the values of a migrate."+list+" entry from "+m.From)
}

func (mg *migrator) selector(selector map[string]string) map[string]string {
	result := maps.Clone(selector)
	for i := range mg.Labels {
		m := &mg.Labels[i]
		old, present := selector[m.From]
		if !present {
			continue
		}
		value, covered := m.Convert(old)
		switch other, taken := result[m.To]; {
		case !covered:
			mg.leaveValue(NodeSelector, m, m.From+"="+old, old)
		case taken && other != value:
			mg.note(newNote(finding.Conflict, NodeSelector, "nodeSelector: %s=%s becomes %s=%s, but %s=%s is asked for too; remove one of them", m.From, old, m.To, value, m.To, other))
		default:
			delete(result, m.From)
			if result[m.To] = value; !m.IsRename() {
				mg.Freed = append(mg.Freed, m.From+"="+old)
			}
		}
	}
	return result
}

// converted returns copies of the entries after convert, which reports a change, less the duplicates that it made.
func converted[T any](kind entryKind[T], entries []T, convert func(*T) bool) []T {
	result, changed := slices.Clone(entries), make([]bool, len(entries))
	present := map[string]bool{}
	for i := range result {
		if changed[i] = convert(&result[i]); !changed[i] {
			present[kind.content(result[i])] = true
		}
	}
	kept := result[:0]
	for i, entry := range result {
		if content := kind.content(entry); !changed[i] || !present[content] {
			kept, present[content] = append(kept, entry), true
		}
	}
	return kept
}

func (mg *migrator) term(field Field, term *corev1.NodeSelectorTerm) bool {
	changed := false
	term.MatchExpressions = converted(requirementKind, term.MatchExpressions, func(r *corev1.NodeSelectorRequirement) bool {
		done := mg.requirement(field, r)
		changed = changed || done
		return done
	})
	return changed
}

func (mg *migrator) requirement(field Field, r *corev1.NodeSelectorRequirement) bool {
	m := find(mg.Labels, r.Key)
	switch {
	case m == nil:
		return false
	case m.IsRename() || r.Operator == corev1.NodeSelectorOpExists:
	case r.Operator == corev1.NodeSelectorOpIn:
		var values []string
		seen := map[string]bool{}
		for _, old := range r.Values {
			value, covered := m.Convert(old)
			if !covered {
				mg.leaveValue(field, m, describeRequirement(*r), old)
				return false
			}
			if !seen[value] {
				values, seen[value] = append(values, value), true
			}
		}
		if field == RequiredNodes {
			mg.Freed = append(mg.Freed, describeRequirement(*r))
		}
		r.Values = values
	default:
		mg.leave(field, m, describeRequirement(*r), string(r.Operator)+" on "+m.To+" would be about whole groups of nodes; rewrite it by hand")
		return false
	}
	r.Key = m.To
	return true
}

func (mg *migrator) topologyKey(field Field, key *string) bool {
	m := find(mg.Labels, *key)
	switch {
	case m == nil:
		return false
	case !m.IsRename():
		mg.leave(field, m, "topologyKey "+*key, m.To+" would count a whole group as one place; use "+corev1.LabelHostname+" if each node is meant")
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

// spread minds that the API server refuses two constraints with the same key and policy.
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
		identity, content := spreadKind.identity(renamed), spreadKind.content(renamed)
		if other, taken := present[identity]; taken && other != content {
			mg.leave(Spread, find(mg.Labels, s.TopologyKey), "topologyKey "+s.TopologyKey, "there is a different constraint for "+renamed.TopologyKey+"; remove one of them")
			return false
		}
		*s, present[identity] = renamed, content
		return true
	})
}

// tolerations appends, as nodes may carry either taint while they are being changed.
func (mg *migrator) tolerations(tolerations []corev1.Toleration) []corev1.Toleration {
	var added []corev1.Toleration
	for _, t := range tolerations {
		m := find(mg.Taints, t.Key)
		if m == nil {
			continue
		}
		if !m.IsRename() && t.Operator != corev1.TolerationOpExists {
			value, covered := m.Convert(t.Value)
			if !covered || t.Operator != "" && t.Operator != corev1.TolerationOpEqual {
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
