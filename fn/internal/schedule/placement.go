// Package schedule holds the rules: migrate, remove, merge, defaults. They are pure functions on
// typed values, and never modify what they are given.
package schedule

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// Placement is every field of a pod spec that a run may change.
type Placement struct {
	NodeSelector map[string]string
	// Required is the terms of required node affinity. None allows every node.
	Required  []corev1.NodeSelectorTerm
	Preferred []corev1.PreferredSchedulingTerm

	PodAffinity, PodAntiAffinity PodTerms

	Tolerations []corev1.Toleration
	Spread      []corev1.TopologySpreadConstraint

	PriorityClassName, SchedulerName, RuntimeClassName string
	NodeName, PreemptionPolicy                         string
	Priority                                           *int32
	// Overhead is set if the pod has one. It is only ever removed, so its quantities are not read.
	Overhead *struct{}
}

// PodTerms is pod affinity or pod anti-affinity.
type PodTerms struct {
	Required  []corev1.PodAffinityTerm
	Preferred []corev1.WeightedPodAffinityTerm
}

// The functions below list the fields one by one. Reflection on Pointer would be shorter, but would move
// every Placement to the heap. TestEveryFieldIsKnownEverywhere fails if a line is missing.

// Pointer returns the address of a field, for a decoder or encoder.
func (p *Placement) Pointer(f Field) any {
	if names.Has(f) {
		return p.name(f)
	}
	return [fieldCount]any{
		NodeSelector: &p.NodeSelector, Tolerations: &p.Tolerations, RequiredNodes: &p.Required, PreferredNodes: &p.Preferred,
		RequiredPods: &p.PodAffinity.Required, PreferredPods: &p.PodAffinity.Preferred,
		RequiredAntiPods: &p.PodAntiAffinity.Required, PreferredAntiPods: &p.PodAntiAffinity.Preferred,
		Spread: &p.Spread, Priority: &p.Priority, Overhead: &p.Overhead,
	}[f]
}

// name is the address of a field that holds a string.
func (p *Placement) name(f Field) *string {
	switch f {
	case PriorityClassName:
		return &p.PriorityClassName
	case SchedulerName:
		return &p.SchedulerName
	case RuntimeClassName:
		return &p.RuntimeClassName
	case NodeName:
		return &p.NodeName
	default:
		return &p.PreemptionPolicy
	}
}

// Take sets some fields to their values in another placement.
func (p *Placement) Take(other *Placement, fields Fields) {
	takeIf(fields.Has(NodeSelector), &p.NodeSelector, other.NodeSelector)
	takeIf(fields.Has(Tolerations), &p.Tolerations, other.Tolerations)
	takeIf(fields.Has(RequiredNodes), &p.Required, other.Required)
	takeIf(fields.Has(PreferredNodes), &p.Preferred, other.Preferred)
	takeIf(fields.Has(RequiredPods), &p.PodAffinity.Required, other.PodAffinity.Required)
	takeIf(fields.Has(PreferredPods), &p.PodAffinity.Preferred, other.PodAffinity.Preferred)
	takeIf(fields.Has(RequiredAntiPods), &p.PodAntiAffinity.Required, other.PodAntiAffinity.Required)
	takeIf(fields.Has(PreferredAntiPods), &p.PodAntiAffinity.Preferred, other.PodAntiAffinity.Preferred)
	takeIf(fields.Has(Spread), &p.Spread, other.Spread)
	takeIf(fields.Has(Priority), &p.Priority, other.Priority)
	takeIf(fields.Has(Overhead), &p.Overhead, other.Overhead)
	for f := range (fields & names).All() {
		*p.name(f) = *other.name(f)
	}
}

func takeIf[T any](wanted bool, field *T, value T) {
	if wanted {
		*field = value
	}
}

// Filled is the set of fields that are not empty.
func (p *Placement) Filled() Fields {
	filled := NodeSelector.If(len(p.NodeSelector) > 0) | Tolerations.If(len(p.Tolerations) > 0) |
		RequiredNodes.If(len(p.Required) > 0) | PreferredNodes.If(len(p.Preferred) > 0) |
		RequiredPods.If(len(p.PodAffinity.Required) > 0) | PreferredPods.If(len(p.PodAffinity.Preferred) > 0) |
		RequiredAntiPods.If(len(p.PodAntiAffinity.Required) > 0) | PreferredAntiPods.If(len(p.PodAntiAffinity.Preferred) > 0) |
		Spread.If(len(p.Spread) > 0) | Priority.If(p.Priority != nil) | Overhead.If(p.Overhead != nil)
	for f := range names.All() {
		filled |= f.If(*p.name(f) != "")
	}
	return filled
}

// RequiredSelector is required node affinity as the scheduler takes it, or nil.
func (p *Placement) RequiredSelector() *corev1.NodeSelector {
	if len(p.Required) == 0 {
		return nil
	}
	return &corev1.NodeSelector{NodeSelectorTerms: p.Required}
}

// Satisfiable reports whether some node could meet the node constraints.
func (p *Placement) Satisfiable() bool { return p.demand("").satisfiable() }

// Differences is the set of fields in which two placements differ.
func Differences(a, b *Placement) Fields {
	inA, inB := a.Filled(), b.Filled()
	return (inA ^ inB) | (inA & inB).Where(func(f Field) bool { return !sameIn(f, a, b) })
}

// sameIn compares a field that both placements have.
func sameIn(f Field, a, b *Placement) bool {
	switch f {
	case NodeSelector:
		return maps.Equal(a.NodeSelector, b.NodeSelector)
	case Tolerations:
		return sameList(a.Tolerations, b.Tolerations)
	case RequiredNodes:
		return sameList(a.Required, b.Required)
	case PreferredNodes:
		return sameList(a.Preferred, b.Preferred)
	case RequiredPods:
		return sameList(a.PodAffinity.Required, b.PodAffinity.Required)
	case PreferredPods:
		return sameList(a.PodAffinity.Preferred, b.PodAffinity.Preferred)
	case RequiredAntiPods:
		return sameList(a.PodAntiAffinity.Required, b.PodAntiAffinity.Required)
	case PreferredAntiPods:
		return sameList(a.PodAntiAffinity.Preferred, b.PodAntiAffinity.Preferred)
	case Spread:
		return sameList(a.Spread, b.Spread)
	case Priority:
		return *a.Priority == *b.Priority
	case Overhead:
		return true
	default:
		return *a.name(f) == *b.name(f)
	}
}

// sameList compares lists that are not empty, by the quickest test first.
// The last test is needed where one entry has nil, and the other an empty list or map.
func sameList[T any](a, b []T) bool {
	if len(a) != len(b) {
		return false
	}
	return &a[0] == &b[0] || reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

// Change is how one field differs, in entries that are each described on one short line.
type Change struct {
	Field   Field    `json:"field"`
	Removed []string `json:"removed"`
	Added   []string `json:"added"`
}

// Changes describes each field that differs.
func Changes(before, after *Placement) []Change {
	var changes []Change
	for f := range Differences(before, after).All() {
		old, current := before.entries(f), after.entries(f)
		change := Change{Field: f, Removed: minus(old, current), Added: minus(current, old)}
		if len(change.Removed)+len(change.Added) == 0 { // It differs in a detail that the descriptions leave out.
			change.Removed, change.Added = old, current
		}
		changes = append(changes, change)
	}
	return changes
}

// Removes is the set of fields in which a change takes an entry away.
func Removes(before, after *Placement) Fields {
	var fields Fields
	for _, change := range Changes(before, after) {
		fields |= change.Field.If(len(change.Removed) > 0)
	}
	return fields
}

// minus is the entries without the others. Each of those takes away only one entry.
func minus(entries, others []string) []string {
	if len(others) == 0 {
		return entries
	}
	count := make(map[string]int, len(others))
	for _, other := range others {
		count[other]++
	}
	return except(entries, func(entry string) bool {
		count[entry]--
		return count[entry] >= 0
	})
}

func (k entryKind[T]) describeAll(entries []T) []string {
	return lists.Map(entries, k.describe)
}

// entries describes each entry of a field on one short line.
func (p *Placement) entries(f Field) []string {
	if !p.Filled().Has(f) {
		return nil
	}
	switch f {
	case NodeSelector:
		texts := slices.Sorted(maps.Keys(p.NodeSelector))
		for i, key := range texts {
			texts[i] += "=" + p.NodeSelector[key]
		}
		return texts
	case Tolerations:
		return tolerationKind.describeAll(p.Tolerations)
	case RequiredNodes:
		return termKind.describeAll(p.Required)
	case PreferredNodes:
		return preferredKind.describeAll(p.Preferred)
	case RequiredPods:
		return podTermKind.describeAll(p.PodAffinity.Required)
	case PreferredPods:
		return weightedPodTermKind.describeAll(p.PodAffinity.Preferred)
	case RequiredAntiPods:
		return podTermKind.describeAll(p.PodAntiAffinity.Required)
	case PreferredAntiPods:
		return weightedPodTermKind.describeAll(p.PodAntiAffinity.Preferred)
	case Spread:
		return spreadKind.describeAll(p.Spread)
	case Priority:
		return []string{strconv.Itoa(int(*p.Priority))}
	case Overhead:
		return []string{"that of the runtime class"}
	default:
		return []string{*p.name(f)}
	}
}
