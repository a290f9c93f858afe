package config

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

func compileCatalogue(at cursor, entries []sites.Entry) *sites.Catalogue {
	for i := range entries {
		at := at.Item(i)
		entry := &entries[i]
		entry.Validate(at)
		for j, pod := range entry.Pods {
			// Validate has reported what does not decode.
			var implied schedule.Constraints
			if len(decode.Into(pod.Implied, &implied, decode.Strict)) == 0 {
				checkConstraints(at.Child("pods").Item(j).Child("implied"), implied)
			}
		}
		for j := range entries[:i] {
			if entries[j].Hides(entry) && !at.HasFault() {
				at.Fault("would never be used, as entry %d is for the same kind and versions; join the two", j)
			}
		}
	}
	return sites.NewCatalogue(entries)
}

func compileCharts(at cursor, entries []chart.Entry) *chart.Catalogue {
	for i := range entries {
		at := at.Item(i)
		entry := &entries[i]
		entry.Validate(at)
		for j := range entries[:i] {
			if entries[j].Hides(entry) && !at.HasFault() {
				at.Fault("would never be used, as entry %d is for the same chart and versions; give them since and before", j)
			}
		}
	}
	return chart.NewCatalogue(entries)
}

// compileNodes lets a name be any text, since an entry may stand for a pool.
func compileNodes(at cursor, written []api.Node) []nodes.Node {
	var compiled []nodes.Node
	first := map[string]int{}
	for i, node := range written {
		at := at.Item(i)
		j, isTaken := first[node.Name]
		switch {
		case node.Name == "":
			at.Child("name").Fault("is missing; give the name of the node or pool")
		case isTaken:
			at.Child("name").Fault("%q is also the name of entry %d; keep one, or rename it", node.Name, j)
		default:
			first[node.Name] = i
		}
		at.Child("labels").CheckLabels(node.Labels)
		compiled = append(compiled, nodes.Node{Name: node.Name, Labels: node.Labels, Taints: compileTaints(at.Child("taints"), node.Taints)})
	}
	return compiled
}

func compileTaints(at cursor, written []api.Taint) []corev1.Taint {
	var taints []corev1.Taint
	for i, t := range written {
		at := at.Item(i)
		taint := corev1.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect}
		at.Child("key").CheckKey("taint key", t.Key)
		at.Child("value").CheckValue("taint value", t.Value)
		at.Child("effect").CheckOneOf("effect", string(t.Effect), validate.Effects)
		if j := slices.IndexFunc(taints, func(other corev1.Taint) bool { return other.MatchTaint(&taint) }); j >= 0 && !at.HasFault() {
			at.Fault("has the same key and effect as entry %d; keep one", j)
		}
		taints = append(taints, taint)
	}
	return taints
}
