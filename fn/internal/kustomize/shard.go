package kustomize

import (
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// shardSize is the number of resources at which a shard is full. kustomize compares each resource with every other,
// so many small builds take far less time than a large one, and they can run side by side.
const shardSize = 32

// shards divide a build. Each has only some of the resources that the largest kustomizations list.
// Those treat each resource by itself, so the shards add up to the build.
//
// Only a reference from one shard to a resource that another renames stays as it is written, before and after the edit.
type shards struct {
	// entries has those of each kustomization that is divided.
	entries map[*kustomization][]shardedEntry
	// last is the index of the last shard, and filled counts the resources in that.
	last, filled int
}

// shardedEntry is an entry of resources, with the first and the last shard that have it. The two differ for a base
// that is divided itself.
type shardedEntry struct {
	entry       string
	first, last int
}

// narrow takes out of a kustomization what other shards build.
func (s *shards) narrow(shard int, k *kustomization, spec *types.Kustomization) {
	if s == nil || s.entries[k] == nil {
		return
	}
	spec.Resources = nil
	for _, e := range s.entries[k] {
		if e.first <= shard && shard <= e.last {
			spec.Resources = append(spec.Resources, e.entry)
		}
	}
	if shard != s.entries[k][0].first {
		spec.ConfigMapGenerator = nil
		spec.SecretGenerator = nil
	}
}

// split returns nil for a build that has to be built whole.
func (b *build) split() *shards {
	listings := map[*kustomization]int{}
	for _, k := range b.parts {
		// These reach from any folder to the whole build.
		for _, field := range []string{"vars", "configurations", "crds", "openapi"} {
			if k.document.root.Get(field) != nil {
				return nil
			}
		}
		for _, base := range k.bases {
			listings[base]++
		}
	}
	isWorthSplitting := func(k *kustomization) bool {
		return len(k.listed) > 0 && k.size > shardSize && listings[k] <= 1 && k.treatsEachResourceAlone()
	}
	root := b.kustomization
	if root.deployer != nil && root.deployer.base != nil && root.treatsEachResourceAlone() {
		root = root.deployer.base // The two are built as one kustomization.
	}
	s := &shards{entries: map[*kustomization][]shardedEntry{}}
	if isWorthSplitting(root) {
		s.divide(root, isWorthSplitting)
	}
	if s.last == 0 {
		return nil
	}
	return s
}

// divide fills one shard after the other with a kustomization's entries.
func (s *shards) divide(k *kustomization, isWorthSplitting func(*kustomization) bool) {
	for _, l := range k.listed {
		if s.filled >= shardSize {
			s.last++
			s.filled = 0
		}
		first := s.last
		if l.base != nil && isWorthSplitting(l.base) {
			s.divide(l.base, isWorthSplitting)
		} else {
			s.filled += l.size
		}
		s.entries[k] = append(s.entries[k], shardedEntry{l.entry, first, s.last})
	}
}

// perResourceFields are those of a kustomization by which no resource depends on another, or must be there.
var perResourceFields = slices.Concat(listingFields, []string{
	"namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations", "images", "patches",
	"configMapGenerator", "secretGenerator", "generatorOptions", "buildMetadata",
})

func (k *kustomization) treatsEachResourceAlone() bool {
	// A patch without a target fails in a shard that lacks its resource.
	if slices.ContainsFunc(k.uses, func(use *patchUse) bool { return use.Target == nil }) {
		return false
	}
	if k.deployer != nil {
		return len(k.deployer.fields.Components)+len(k.deployer.fields.Replicas) == 0
	}
	return k.hasOnly(perResourceFields)
}

// runShards is runKustomize for each of the build's shards.
func runShards(v *view) ([]*yamltree.Node, error) {
	if v.build.shards == nil {
		return runKustomize(v)
	}
	if v.build.hasMergePatch() {
		loadSchema()
	}
	views := make([]*view, v.build.shards.last+1)
	for i := range views {
		views[i] = new(*v)
		views[i].shard = i
	}
	built, err := parallel.TryMap(views, runKustomize)
	all := slices.Concat(built...)
	if len(indexByID(all)) < len(all) {
		return nil, errors.New("it has a resource twice")
	}
	return all, err
}

// followedKinds are those that the run finds by a name in another resource, or whose name it writes into a pod.
var followedKinds = []string{"HorizontalPodAutoscaler", "PersistentVolume", "PersistentVolumeClaim", "PriorityClass"}

// mayMissReference reports whether shards may have left a reference as it is written that bears on a placement.
func (b *build) mayMissReference(built []*yamltree.Node) bool {
	mentions := func(word string) bool { return strings.Contains(b.needs.text, word) }
	hasAffix := func(k *kustomization) bool {
		return k.deployer != nil && k.deployer.fields.NamePrefix+k.deployer.fields.NameSuffix != ""
	}
	renames := slices.ContainsFunc([]string{"prefix", "suffix", "namechange", "metadata/name", "metadata.name"}, mentions) || hasAffix(b.kustomization)
	return renames && slices.ContainsFunc(built, func(resource *yamltree.Node) bool {
		return slices.Contains(followedKinds, resource.Get("kind").Text())
	})
}
