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
