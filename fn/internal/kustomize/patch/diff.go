package patch

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Change is one place in which two resources differ in meaning.
type Change struct {
	Path yamltree.Path
	// Value is what is wanted there. It is nil if there is to be nothing.
	Value *yamltree.Node
	// Appended is set if Value is a new last item of the list at Path.
	Appended bool
}

// Diff lists the changes that give got the meaning of want.
func Diff(got, want *yamltree.Node) []Change { return diffAt(nil, got, want) }

func diffAt(path yamltree.Path, got, want *yamltree.Node) []Change {
	key := lastKey(path)
	switch {
	case same(key, got, want):
		return nil
	case isAbsent(key, want):
		return []Change{{Path: path}}
	case got.IsMapping() && want.IsMapping():
		var changes []Change
		for _, name := range keysOf(want, got) {
			changes = append(changes, diffAt(path.Child(name), got.Get(name), want.Get(name))...)
		}
		return changes
	case got.IsSequence() && want.IsSequence():
		return diffLists(path, got, want)
	default:
		return []Change{{Path: path, Value: want}}
	}
}

// diffLists copies as little as it can, since a copy in a patch would hide later changes to the base.
func diffLists(path yamltree.Path, got, want *yamltree.Node) []Change {
	key := lastKey(path)
	added := Without(want.Content, got.Content)
	if same(key, yamltree.NewSequence(slices.Concat(got.Content, added)...), want) {
		changes := make([]Change, len(added))
		for i, item := range added {
			changes[i] = Change{Path: path, Value: item, Appended: true}
		}
		return changes
	}
	if len(got.Content) != len(want.Content) || key == tolerations {
		return []Change{{Path: path, Value: want}}
	}
	var changes []Change
	for i, item := range want.Content {
		changes = append(changes, diffAt(path.Item(i), got.Content[i], item)...)
	}
	return changes
}

// Without returns the items less one of the same meaning for each of the others.
func Without(items, others []*yamltree.Node) []*yamltree.Node {
	items = slices.Clone(items)
	for _, other := range others {
		if i := indexOf(items, other); i >= 0 {
			items = slices.Delete(items, i, i+1)
		}
	}
	return items
}

func indexOf(items []*yamltree.Node, wanted *yamltree.Node) int {
	return slices.IndexFunc(items, func(item *yamltree.Node) bool { return Same(item, wanted) })
}

// Same reports whether two values mean the same to Kubernetes. Empty is as good as absent, and the order
// of scheduling entries counts only where it has an effect.
func Same(a, b *yamltree.Node) bool { return same("", a, b) }

// same takes the key that the values stand under.
func same(key string, a, b *yamltree.Node) bool {
	switch {
	case yamltree.Equal(a, b):
		return true
	case a.IsMapping() && b.IsMapping():
		return !slices.ContainsFunc(keysOf(a, b), func(name string) bool { return !same(name, a.Get(name), b.Get(name)) })
	case a.IsSequence() && b.IsSequence():
		return sameItems(key, a.Content, b.Content)
	case strings.HasPrefix(key, track.AnnotationPrefix):
		return track.Same(a.Text(), b.Text())
	default:
		return isAbsent(key, a) && isAbsent(key, b)
	}
}

const tolerations = "tolerations"

var unorderedLists = []string{
	tolerations, "topologySpreadConstraints", "nodeSelectorTerms", "matchExpressions",
	"requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution",
}

func sameItems(key string, a, b []*yamltree.Node) bool {
	if !slices.Contains(unorderedLists, key) {
		return slices.EqualFunc(a, b, Same)
	}
	if len(a) != len(b) || len(Without(a, b)) > 0 {
		return false
	}
	return key != tolerations || slices.EqualFunc(decidingEviction(a), decidingEviction(b), Same)
}

// decidingEviction are the tolerations whose order counts: the first that matches a NoExecute taint
// says how long the pod may stay. Without any tolerationSeconds, all say for ever.
func decidingEviction(all []*yamltree.Node) []*yamltree.Node {
	if !slices.ContainsFunc(all, func(t *yamltree.Node) bool { return !t.Get("tolerationSeconds").IsNull() }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(all), func(t *yamltree.Node) bool {
		effect := corev1.TaintEffect(t.Get("effect").Text())
		return effect != "" && effect != corev1.TaintEffectNoExecute
	})
}

// isAbsent reports whether a value says nothing. An empty selector does say something: it selects all.
func isAbsent(key string, n *yamltree.Node) bool {
	if n.IsMapping() && (key == "labelSelector" || key == "namespaceSelector") {
		return false
	}
	for name, value := range n.Entries() {
		if !isAbsent(name.Value, value) {
			return false
		}
	}
	return n.IsMapping() || n.IsEmpty()
}

// keysOf lists the keys of a, and then those that only b has.
func keysOf(a, b *yamltree.Node) []string {
	var keys []string
	for key := range a.Entries() {
		keys = append(keys, key.Value)
	}
	inA := a.Lookup()
	for key := range b.Entries() {
		if inA(key.Value) == nil {
			keys = append(keys, key.Value)
		}
	}
	return keys
}

func lastKey(path yamltree.Path) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1].Key
}
