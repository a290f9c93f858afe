package track

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// termsKey ends the field of node selector terms. They are recorded whole, as they are alternatives to each other.
const termsKey = ".nodeSelectorTerms"

// Diff lists the changes that turn one value of a field into another.
func Diff(field string, was, now *yamltree.Node) []Change {
	if was.IsEmpty() {
		was = nil
	}
	if now.IsEmpty() {
		now = nil
	}
	switch {
	case yamltree.Equal(was, now):
		return nil
	case was.IsMapping() || now.IsMapping():
		return diffMap(field, was, now)
	case (was.IsSequence() || now.IsSequence()) && !strings.HasSuffix(field, termsKey):
		return diffList(field, was.Items(), now.Items())
	default:
		return []Change{{Field: field, Was: was, Now: now}}
	}
}

func diffMap(field string, was, now *yamltree.Node) []Change {
	var changes []Change
	before := was.Lookup()
	after := now.Lookup()
	for key, value := range was.Entries() {
		if before.Get(key.Value) == value && !yamltree.Equal(value, after.Get(key.Value)) {
			changes = append(changes, Change{Field: field, Key: &key.Value, Was: value, Now: after.Get(key.Value)})
		}
	}
	for key, value := range now.Entries() {
		if before.Get(key.Value) == nil {
			changes = append(changes, Change{Field: field, Key: &key.Value, Now: value})
		}
	}
	// The order of keys is no data, and must not make two records differ.
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(*a.Key, *b.Key) })
	return changes
}

func diffList(field string, was, now []*yamltree.Node) []Change {
	var changes []Change
	origins := yamltree.Align(was, now)
	// staying has the identity of each entry that stays in the list.
	staying := map[uint64]bool{}
	for j, i := range origins {
		if i >= 0 && identityOf(was[i]) == identityOf(now[j]) {
			staying[identityOf(now[j])] = true
		}
	}
	// next is the first old entry that is not accounted for.
	next := 0
	takenUpTo := func(end int) {
		for ; next < end; next++ {
			changes = append(changes, Change{Field: field, Index: new(next), Was: was[next], Twin: staying[identityOf(was[next])]})
		}
	}
	for j, i := range origins {
		switch {
		case i >= 0 && yamltree.Equal(was[i], now[j]):
			takenUpTo(i)
			next++
		case i >= 0 && identityOf(was[i]) == identityOf(now[j]):
			takenUpTo(i)
			changes = append(changes, Change{Field: field, Index: new(i), Was: was[i], Now: now[j]})
			next++
		default:
			changes = append(changes, Change{Field: field, Now: now[j]})
		}
	}
	takenUpTo(len(was))
	return changes
}

// identityOf is a hash of what an entry is about: a spread's topologyKey and action, a toleration's taint,
// or a term without its weight. A list should have only one entry for each.
func identityOf(entry *yamltree.Node) uint64 {
	if entry.Get("whenUnsatisfiable") != nil {
		return yamltree.Hash(yamltree.NewSequence(entry.Get("topologyKey"), entry.Get("whenUnsatisfiable")))
	}
	var toleration corev1.Toleration
	if faults := decode.Into(entry, &toleration, decode.Strict); len(faults) == 0 {
		return yamltree.Hash(yamltree.String(schedule.TolerationIdentity(toleration)))
	}
	return yamltree.Hash(entry.Set("weight", nil))
}
