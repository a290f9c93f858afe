package schedule

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// Migration moves a label or taint to another key. With neither Values nor Pattern it is a rename.
type Migration struct {
	From, To string
	Values   map[string]string
	// Pattern is anchored to the whole value.
	Pattern     *regexp.Regexp
	Replacement string
	// Complete says that Values has every value there is, and maps them one to one.
	Complete bool
}

// Migrations are all that a config enables. No To is another's From.
type Migrations struct {
	Labels []Migration
	Taints []Migration
	// Either keeps each old label beside its new one, as nodes may carry either.
	Either bool
}

// IsRename reports whether the migration keeps every value.
func (m Migration) IsRename() bool { return len(m.Values) == 0 && m.Pattern == nil }

// isOneToOne reports whether the new label tells the same nodes apart as the old one.
func (m Migration) isOneToOne() bool { return m.IsRename() || m.Complete }

// Convert returns the value under the new key, or false if the migration does not cover it.
func (m Migration) Convert(value string) (string, bool) {
	if m.IsRename() {
		return value, true
	}
	if converted, listed := m.Values[value]; listed {
		return converted, true
	}
	if m.Pattern == nil {
		return "", false
	}
	match := m.Pattern.FindStringSubmatchIndex(value)
	if match == nil {
		return "", false
	}
	converted := string(m.Pattern.ExpandString(nil, m.Replacement, value, match))
	return converted, len(validation.IsValidLabelValue(converted)) == 0
}

// convertAll returns the new values without repeats, and the old ones that the migration does not cover.
func (m Migration) convertAll(values []string) (converted, uncovered []string) {
	for _, old := range values {
		if value, covered := m.Convert(old); covered {
			converted = append(converted, value)
		} else {
			uncovered = append(uncovered, old)
		}
	}
	return lists.Unique(converted), uncovered
}

// newValuesMeeting returns the new values of the listed old ones that meet a requirement.
func (m Migration) newValuesMeeting(r corev1.NodeSelectorRequirement) []string {
	parsed := newRequirement(r, false)
	fails := func(old string) bool { return !parsed.holds(label{old, true}) }
	values, _ := m.convertAll(slices.DeleteFunc(slices.Sorted(maps.Keys(m.Values)), fails))
	return values
}

// find returns the migration from a key, or nil.
func find(migrations []Migration, key string) *Migration {
	for i := range migrations {
		if migrations[i].From == key {
			return &migrations[i]
		}
	}
	return nil
}

// Concerns reports whether a migration moves a label or taint from or to this key.
func (m Migrations) Concerns(field Field, key string) bool {
	return slices.ContainsFunc(m.of(field), func(one Migration) bool { return one.From == key || one.To == key })
}

// NamedIn reports whether the source text of a field holds a key that is migrated.
func (m Migrations) NamedIn(field Field, text string) bool {
	return Constrainable.Has(field) && !names.Has(field) && slices.ContainsFunc(m.of(field), func(one Migration) bool { return strings.Contains(text, one.From) })
}

func (m Migrations) of(field Field) []Migration {
	if field == Tolerations {
		return m.Taints
	}
	return m.Labels
}

// mentionsLabel reports whether a node label's key stands anywhere in the placement.
func (p *Placement) mentionsLabel(key string) bool {
	return (p.Filled() &^ Tolerations.Set()).Where(func(f Field) bool { return p.mentions(f, key) }) != 0
}

// mentions reports whether a field holds the key of a node label or taint.
func (p *Placement) mentions(field Field, key string) bool {
	inTerm := func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return r.Key == key })
	}
	inPodTerm := func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == key }
	inWeightedPodTerm := func(t corev1.WeightedPodAffinityTerm) bool { return inPodTerm(t.PodAffinityTerm) }
	switch field {
	case NodeSelector:
		_, present := p.NodeSelector[key]
		return present
	case Tolerations:
		return hasToleration(p.Tolerations, key)
	case RequiredNodes:
		return slices.ContainsFunc(p.Required, inTerm)
	case PreferredNodes:
		return slices.ContainsFunc(p.Preferred, func(t corev1.PreferredSchedulingTerm) bool { return inTerm(t.Preference) })
	case RequiredPods:
		return slices.ContainsFunc(p.PodAffinity.Required, inPodTerm)
	case PreferredPods:
		return slices.ContainsFunc(p.PodAffinity.Preferred, inWeightedPodTerm)
	case RequiredAntiPods:
		return slices.ContainsFunc(p.PodAntiAffinity.Required, inPodTerm)
	case PreferredAntiPods:
		return slices.ContainsFunc(p.PodAntiAffinity.Preferred, inWeightedPodTerm)
	case Spread:
		return slices.ContainsFunc(p.Spread, func(s corev1.TopologySpreadConstraint) bool { return s.TopologyKey == key })
	default:
		return false
	}
}
