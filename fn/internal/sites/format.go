package sites

import (
	"maps"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Format writes entries as YAML to paste under customResources.
func Format(entries []Entry) string {
	items := make([]*yamltree.Node, len(entries))
	for i := range entries {
		items[i] = entries[i].node()
	}
	return yamledit.Format(yamltree.NewSequence(items...))
}

func (e *Entry) node() *yamltree.Node {
	pods := make([]*yamltree.Node, len(e.Pods))
	for i := range e.Pods {
		pods[i] = e.Pods[i].node()
	}
	return yamltree.NewMapping().
		Set("group", yamltree.String(e.Group)).
		Set("kind", yamltree.String(e.Kind)).
		Set("versions", listNode(e.Versions)).
		Set("optional", flagNode(e.Optional)).
		Set("pods", yamltree.NewSequence(pods...))
}

func (p *Pod) node() *yamltree.Node {
	return yamltree.NewMapping().
		Set("component", textNode(p.Component)).
		Set("path", yamltree.String(p.Path)).
		Set("create", textNode(p.Create)).
		Set("seed", p.Seed).
		Set("seedFor", listNode(p.SeedFor)).
		Set("alongside", p.Alongside).
		Set("patches", textNode(p.Patches)).
		Set("implied", p.Implied).
		Set("inherits", textNode(p.Inherits)).
		Set("fallbacks", mapNode(p.Fallbacks)).
		Set("computed", mapNode(p.Computed)).
		Set("emptyCounts", listNode(p.EmptyCounts)).
		Set("fields", listNode(p.Fields)).
		Set("moved", mapNode(p.Moved)).
		Set("shadows", flagNode(p.Shadows)).
		Set("adds", listNode(p.Adds)).
		Set("firstTermsOnly", flagNode(p.FirstTermsOnly)).
		Set("elsewhere", listNode(p.Elsewhere)).
		Set("outOfReach", textNode(p.OutOfReach)).
		Set("partial", flagNode(p.Partial)).
		Set("exclusive", mapNode(p.Exclusive)).
		Set("blocked", mapNode(p.Blocked)).
		Set("unless", mapNode(p.Unless)).
		Set("whenSet", listNode(p.WhenSet)).
		Set("unlessSet", listNode(p.UnlessSet)).
		Set("featureFlags", mapNode(p.FeatureFlags)).
		Set("labels", textNode(p.Labels)).
		Set("selector", textNode(p.Selector)).
		Set("daemon", flagNode(p.Daemon)).
		Set("daemonWhen", mapNode(p.DaemonWhen)).
		Set("hostPaths", textNode(p.HostPaths))
}

// textNode and its siblings return nil for a zero value, which Set leaves out.
func textNode(text string) *yamltree.Node {
	if text == "" {
		return nil
	}
	return yamltree.String(text)
}

func flagNode(on bool) *yamltree.Node {
	if !on {
		return nil
	}
	return &yamltree.Node{Value: "true"}
}

func listNode(texts []string) *yamltree.Node {
	if len(texts) == 0 {
		return nil
	}
	items := make([]*yamltree.Node, len(texts))
	for i, text := range texts {
		items[i] = yamltree.String(text)
	}
	return yamltree.NewSequence(items...)
}

func mapNode(values map[string]string) *yamltree.Node {
	var node *yamltree.Node
	for _, key := range slices.Sorted(maps.Keys(values)) {
		node = node.Set(key, yamltree.String(values[key]))
	}
	return node
}
