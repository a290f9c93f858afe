package config

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// compileNodes lets a name be any text, since an entry may stand for a pool.
func compileNodes(at cursor, written []api.Node) []nodes.Node {
	var compiled []nodes.Node
	first := map[string]int{}
	for i, node := range written {
		at := at.item(i)
		j, isTaken := first[node.Name]
		switch {
		case node.Name == "":
			at.child("name").fault("is missing; give the name of the node or pool")
		case isTaken:
			at.child("name").fault("%q is also the name of entry %d; keep one, or rename it", node.Name, j)
		default:
			first[node.Name] = i
		}
		at.child("labels").checkLabels(node.Labels)
		compiled = append(compiled, nodes.Node{Name: node.Name, Labels: node.Labels, Taints: compileTaints(at.child("taints"), node.Taints)})
	}
	return compiled
}

func compileTaints(at cursor, written []api.Taint) []corev1.Taint {
	var taints []corev1.Taint
	for i, t := range written {
		at := at.item(i)
		taint := corev1.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect}
		at.child("key").checkKey("taint key", t.Key)
		at.child("value").checkValue("taint value", t.Value)
		at.child("effect").checkOneOf("effect", string(t.Effect), nodes.Effects)
		if j := slices.IndexFunc(taints, func(other corev1.Taint) bool { return other.MatchTaint(&taint) }); j >= 0 && !at.hasFault() {
			at.fault("has the same key and effect as entry %d; keep one", j)
		}
		taints = append(taints, taint)
	}
	return taints
}
