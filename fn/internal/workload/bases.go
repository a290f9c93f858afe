package workload

import (
	"cmp"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Bases is an index of the resources that pods may get fields from. It implements target.Bases.
// A kind is parsed only when a pod asks for it. A nil index has no resources.
type Bases struct {
	resources manifest.Lookup
	// editor works out what the run makes of a resource. It has no bases itself, so references cannot loop.
	editor Editor
	// outer has the inputs around a kustomize build.
	outer *Bases

	lock    sync.Mutex
	byKind  map[string][]*target.Other
	byQuery map[indexName]map[target.Query][]*target.Other
}

// indexName says by what an index sorts which resources.
type indexName struct{ kind, key string }

// BasesIn returns an index of some resources. What they lack is looked up in the editor's own index, if it has one.
func (e *Editor) BasesIn(resources manifest.Lookup) *Bases {
	bases := &Bases{resources: resources, editor: *e, outer: e.Bases}
	bases.editor.Bases = nil
	bases.editor.Cluster = nil
	bases.byKind = map[string][]*target.Other{}
	bases.byQuery = map[indexName]map[target.Query][]*target.Other{}
	return bases
}

// Find implements target.Bases.
func (b *Bases) Find(query target.Query) []*target.Other {
	if b == nil {
		return nil
	}
	if found := b.index(indexName{query.Kind, query.Key})[query]; len(found) > 0 {
		return found
	}
	return b.outer.Find(query)
}

// index has the answer to each query of a kind and a key.
func (b *Bases) index(name indexName) map[target.Query][]*target.Other {
	b.lock.Lock()
	defer b.lock.Unlock()
	if index, made := b.byQuery[name]; made {
		return index
	}
	index := map[target.Query][]*target.Other{}
	for _, other := range b.parsed(name.kind) {
		if name.key != "" && !sites.IsOn(other.Input, name.key) {
			continue
		}
		namespace := cmp.Or(other.Template.TextOf(other.Input.Get("metadata", "namespace")), metav1.NamespaceDefault)
		for _, value := range append(target.Names(other.Template, other.Input, name.key), "") {
			anywhere := target.Query{Kind: name.kind, Key: name.key, Value: value}
			inNamespace := anywhere
			inNamespace.Namespace = namespace
			index[anywhere] = append(index[anywhere], other)
			index[inNamespace] = append(index[inNamespace], other)
		}
	}
	b.byQuery[name] = index
	return index
}

func (b *Bases) parsed(kind string) []*target.Other {
	others, done := b.byKind[kind]
	if done {
		return others
	}
	for _, resource := range b.resources(kind) {
		others = append(others, &target.Other{
			Input:    resource.Root,
			Template: resource.Template,
			IsPatch:  resource.IsPatch(),
			Versions: sync.OnceValues(func() (before, after *yamltree.Node) { return b.editor.versionsOf(resource) }),
		})
	}
	b.byKind[kind] = others
	return others
}

// versionsOf returns a resource without what a tracked run has added, and as this run leaves it.
// Its findings and faults are reported when its own turn comes.
func (e *Editor) versionsOf(input *manifest.Resource) (before, after *yamltree.Node) {
	resource := e.resourceOf(input)
	if resource.Entry == nil || resource.OptOut() != "" {
		return input.Root, input.Root
	}
	_, undone, err := OpenRecord(resource, resource.Entry.Find(input.Root).Sites, e.NewReport(input))
	if err != nil {
		return input.Root, input.Root
	}
	return undone, cmp.Or(e.Edit(input).Root, input.Root)
}
