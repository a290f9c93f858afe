package sites

import (
	"cmp"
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
	return yamltree.NewMapping().
		Set("group", yamltree.String(e.Group)).
		Set("kind", yamltree.String(e.Kind)).
		Set("versions", listNode(e.Versions)).
		Set("optional", flagNode(e.Optional)).
		Set("pods", cmp.Or(itemsNode(e.Pods, (*Pod).node), yamltree.NewSequence()))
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
		Set("cases", itemsNode(p.Cases, (*Case).node)).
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

func (c *Case) node() *yamltree.Node {
	return yamltree.NewMapping().
		Set("when", listNode(c.When)).
		Set("implied", c.Implied).
		Set("added", c.Added).
		Set("over", c.Over.node()).
		Set("unreached", mapNode(c.Unreached)).
		Set("hostPath", textNode(c.HostPath))
}

func (b *Base) node() *yamltree.Node {
	if b == nil {
		return nil
	}
	return yamltree.NewMapping().
		Set("what", yamltree.String(b.What)).
		Set("find", itemsNode(b.Find, (*Reference).node)).
		Set("at", textNode(b.At)).
		Set("fields", listNode(b.Fields)).
		Set("merged", flagNode(b.Merged)).
		Set("optional", flagNode(b.Optional)).
		Set("uncertain", flagNode(b.Uncertain))
}

func (r *Reference) node() *yamltree.Node {
	return yamltree.NewMapping().
		Set("kind", textNode(r.Kind)).
		Set("globalKind", textNode(r.GlobalKind)).
		Set("name", textNode(r.Name)).
		Set("namespace", textNode(r.Namespace)).
		Set("key", textNode(r.Key))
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
	return itemsNode(texts, func(text *string) *yamltree.Node { return yamltree.String(*text) })
}

func itemsNode[T any](values []T, nodeOf func(*T) *yamltree.Node) *yamltree.Node {
	if len(values) == 0 {
		return nil
	}
	items := make([]*yamltree.Node, len(values))
	for i := range values {
		items[i] = nodeOf(&values[i])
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
