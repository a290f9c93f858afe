package patch

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Same reports whether two values mean the same to Kubernetes. An empty scheduling field is as good as none,
// and the order of its entries counts only where it has an effect.
func Same(a, b *yamltree.Node) bool { return position{}.same(a, b) }

// position is what a comparison needs to know of where a value stands.
type position struct {
	key string
	// inValues is set below the values of a chart. There null and [] take a default away, so they say something.
	inValues bool
}

func (p position) child(key string) position {
	return position{key: key, inValues: p.inValues || p.key == "values" || p.key == "valuesObject"}
}

func (p position) same(a, b *yamltree.Node) bool {
	switch {
	case yamltree.Equal(a, b):
		return true
	case a.IsMapping() && b.IsMapping():
		differs := func(key string) bool { return !p.child(key).same(a.Get(key), b.Get(key)) }
		return !slices.ContainsFunc(keysOf(a, b), differs)
	case a.IsSequence() && b.IsSequence():
		return p.sameItems(a.Content, b.Content)
	case strings.HasPrefix(p.key, track.AnnotationPrefix):
		return track.Same(a.Text(), b.Text())
	case p.key == "patch" && a.Text() != "":
		// kustomize trims a patch, and so the end of a patch that stands last in it.
		return strings.TrimSpace(a.Text()) == strings.TrimSpace(b.Text())
	default:
		return p.isAbsent(a) && p.isAbsent(b)
	}
}

var (
	nodeSelector = schedule.NodeSelector.Key()
	tolerations  = schedule.Tolerations.Key()
)

// schedulingKeys has each key on the way to a constraint that is a map or a list.
var schedulingKeys = func() map[string]bool {
	keys := map[string]bool{"matchExpressions": true}
	for field := range schedule.Constrainable.All() {
		for _, key := range field.Path() {
			keys[key] = field.Shape() != schedule.TextShape
		}
	}
	return keys
}()

func (p position) sameItems(a, b []*yamltree.Node) bool {
	if !schedulingKeys[p.key] {
		return slices.EqualFunc(a, b, p.child("").same)
	}
	if len(a) != len(b) || len(without(a, b)) > 0 {
		return false
	}
	return p.key != tolerations || slices.EqualFunc(decidingEviction(a), decidingEviction(b), Same)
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

// isAbsent reports whether a value says nothing. Most empty mappings do say something, as emptyDir does.
func (p position) isAbsent(n *yamltree.Node) bool {
	switch {
	case n == nil:
		return true
	case p.inValues:
		return false
	case n.IsNull():
		return true
	case !schedulingKeys[p.key] && p.key != "annotations":
		return false
	}
	for key, value := range n.Entries() {
		if !p.child(key.Value).isAbsent(value) {
			return false
		}
	}
	return n.IsMapping() || n.IsEmpty()
}

// Change is one place in which two resources differ in meaning.
type Change struct {
	Path yamltree.Path
	// Value is what is wanted there. It is nil if there is to be nothing.
	Value *yamltree.Node
	// Appended is set if Value is a new last item of the list at Path.
	Appended bool
}

// Diff lists the changes that give got the meaning of want.
func Diff(got, want *yamltree.Node) []Change { return position{}.diff(nil, got, want) }

func (p position) diff(path yamltree.Path, got, want *yamltree.Node) []Change {
	switch {
	case p.same(got, want):
		return nil
	case p.isAbsent(want) && p.key != "":
		return []Change{{Path: path}}
	case got.IsMapping() && want.IsMapping():
		var changes []Change
		for _, name := range keysOf(want, got) {
			changes = append(changes, p.child(name).diff(path.Child(name), got.Get(name), want.Get(name))...)
		}
		return changes
	case got.IsSequence() && want.IsSequence():
		return p.diffLists(path, got, want)
	default:
		return []Change{{Path: path, Value: want}}
	}
}

// diffLists copies as little as it can, since a copy in a patch would hide later changes to the base.
func (p position) diffLists(path yamltree.Path, got, want *yamltree.Node) []Change {
	added := without(want.Content, got.Content)
	if p.same(yamltree.NewSequence(slices.Concat(got.Content, added)...), want) {
		changes := make([]Change, len(added))
		for i, item := range added {
			changes[i] = Change{Path: path, Value: item, Appended: true}
		}
		return changes
	}
	if len(got.Content) != len(want.Content) || p.key == tolerations {
		return []Change{{Path: path, Value: want}}
	}
	var changes []Change
	for i, item := range want.Content {
		changes = append(changes, p.child("").diff(path.Item(i), got.Content[i], item)...)
	}
	return changes
}

// With returns a resource with changes that were found on a later state of it. It makes the mappings that are
// missing, and leaves out a change to a list item that is not there yet.
func With(resource *yamltree.Node, changes []Change) *yamltree.Node {
	for _, change := range changes {
		value := change.Value
		if change.Appended {
			value = yamltree.NewSequence(append(slices.Clone(resource.At(change.Path).Items()), value)...)
		}
		if hasItemsOf(resource, change.Path) {
			resource = resource.With(change.Path, value)
		}
	}
	return resource
}

func hasItemsOf(resource *yamltree.Node, path yamltree.Path) bool {
	for i, step := range path {
		if step.InList && resource.At(path[:i+1]) == nil {
			return false
		}
	}
	return true
}

// without returns the items less one of the same meaning for each of the others.
func without(items, others []*yamltree.Node) []*yamltree.Node {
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

// keysOf lists the keys of a, and then those that only b has.
func keysOf(a, b *yamltree.Node) []string {
	var keys []string
	for key := range a.Entries() {
		keys = append(keys, key.Value)
	}
	inA := a.Lookup()
	for key := range b.Entries() {
		if inA.Get(key.Value) == nil {
			keys = append(keys, key.Value)
		}
	}
	return keys
}
