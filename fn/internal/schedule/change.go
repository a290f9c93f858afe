package schedule

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/equality"
)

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
// Only the last one takes a nil list or map inside an entry for an empty one.
func sameList[T any](a, b []T) bool {
	if len(a) != len(b) {
		return false
	}
	return &a[0] == &b[0] || reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

// Change is how one field differs, in entries that are each spelled on one short line.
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
		if len(change.Removed)+len(change.Added) == 0 { // It differs in a detail that is not spelled.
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
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = k.describe(entry)
	}
	return texts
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
