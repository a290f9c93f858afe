package chart

import (
	"maps"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Format writes entries as YAML to paste under a config's charts.
func Format(entries ...*Entry) string {
	items := make([]*yamltree.Node, len(entries))
	for i, entry := range entries {
		items[i] = entry.node()
	}
	return yamledit.Format(yamltree.NewSequence(items...))
}

func (e *Entry) node() *yamltree.Node {
	pods := make([]*yamltree.Node, len(e.Pods))
	for i := range e.Pods {
		pods[i] = e.Pods[i].node()
	}
	var defaults *yamltree.Node
	for key, value := range e.Defaults.Entries() {
		defaults = defaults.Set(key.Value, oneLine(value))
	}
	return yamltree.NewMapping().
		Set("chart", yamltree.String(e.Chart)).
		Set("version", text(e.Version)).
		Set("since", text(e.Since)).
		Set("before", text(e.Before)).
		Set("defaults", defaults).
		Set("pods", yamltree.NewSequence(pods...))
}

func (t *Template) node() *yamltree.Node {
	var seed *yamltree.Node
	for _, path := range slices.Sorted(maps.Keys(t.Seed)) {
		seed = seed.Set(path, oneLine(t.Seed[path]))
	}
	node := yamltree.NewMapping().
		Set("component", text(t.Component)).
		Set("apiVersion", text(t.APIVersion)).
		Set("kind", text(t.Kind)).
		Set("files", oneLine(texts(t.Files))).
		Set("each", text(t.Each)).
		Set("when", oneLine(texts(t.When))).
		Set("shadows", ifTrue(t.Shadows)).
		Set("hostPaths", oneLine(texts(t.HostPaths))).
		Set("seed", seed).
		Set("fields", fieldsNode(t.Fields))
	if len(t.Cases) == 0 {
		return node
	}
	cases := make([]*yamltree.Node, len(t.Cases))
	for i, variant := range t.Cases {
		cases[i] = yamltree.NewMapping().
			Set("when", oneLine(texts(variant.When))).
			Set("kind", text(variant.Kind)).
			Set("fields", fieldsNode(variant.Fields))
	}
	return node.Set("cases", yamltree.NewSequence(cases...))
}

func fieldsNode(sources map[string]Source) *yamltree.Node {
	var node *yamltree.Node
	for _, name := range FieldNames {
		if source, listed := sources[name]; listed {
			node = node.Set(name, oneLine(source.node()))
		}
	}
	return node
}

func (s Source) node() *yamltree.Node {
	return yamltree.NewMapping().
		Set("from", texts(s.From)).
		Set("merge", ifTrue(s.Merge)).
		Set("emptyWins", ifTrue(s.EmptyWins)).
		Set("ignores", texts(s.Ignores)).
		Set("fixed", s.Fixed).
		Set("implied", s.Implied).
		Set("computed", ifTrue(s.Computed)).
		Set("opaque", ifTrue(s.Opaque))
}

// Equal reports whether two sources say the same.
func (s Source) Equal(other Source) bool { return yamltree.Equal(s.node(), other.node()) }

// oneLine and the functions below return nil for a zero value, which Set leaves out.
func oneLine(value *yamltree.Node) *yamltree.Node {
	if value == nil {
		return nil
	}
	return yamledit.Verbatim(yamledit.Inline(value))
}

func text(value string) *yamltree.Node {
	if value == "" {
		return nil
	}
	return yamltree.String(value)
}

func texts[Text ~string](values []Text) *yamltree.Node {
	if len(values) == 0 {
		return nil
	}
	items := make([]*yamltree.Node, len(values))
	for i, value := range values {
		items[i] = yamltree.String(string(value))
	}
	return yamltree.NewSequence(items...)
}

func ifTrue(on bool) *yamltree.Node {
	if !on {
		return nil
	}
	return &yamltree.Node{Value: "true"}
}
