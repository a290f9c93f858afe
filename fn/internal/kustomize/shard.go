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

// shard is a build with only some of the resources that its largest kustomizations list. It has the entries that
// each of those keeps. They treat each resource by itself, so the shards add up to the build.
//
// Only a reference from one shard to a resource that another renames stays as it is written, before and after the edit.
type shard map[*kustomization]*share

// share is what a shard has of one kustomization.
type share struct {
	entries []string
	// generates is set in the first shard that has the kustomization.
	generates bool
}

// listed is an entry of resources. base is nil for a file.
type listed struct {
	entry string
	base  *kustomization
	file  *file
}

// narrow takes out of a kustomization what other shards build.
func (s shard) narrow(k *kustomization, spec *types.Kustomization) {
	if own := s[k]; own != nil {
		spec.Resources = own.entries
		if !own.generates {
			spec.ConfigMapGenerator = nil
			spec.SecretGenerator = nil
		}
	}
}

// splitter deals a build's entries out to shards, in their order.
type splitter struct {
	shards []shard
	// filled counts the resources in the last shard.
	filled int
	// sizes counts the resources of each kustomization, roughly.
	sizes map[*kustomization]int
	// listings counts how often the build lists each kustomization.
	listings map[*kustomization]int
	// dealt has the kustomizations that some shard has a share of.
	dealt map[*kustomization]bool
}

// listing is one step on the way from a build's root to an entry.
type listing struct {
	in    *kustomization
	entry string
}

// split returns nil for a build that has to be built whole.
func (b *build) split() []shard {
	s := splitter{shards: []shard{{}}, sizes: map[*kustomization]int{}, listings: map[*kustomization]int{}, dealt: map[*kustomization]bool{}}
	for _, k := range b.parts {
		// These reach from any folder to the whole build.
		for _, field := range []string{"vars", "configurations", "crds", "openapi"} {
			if k.document.root.Get(field) != nil {
				return nil
			}
		}
		for _, base := range k.bases {
			s.listings[base]++
		}
	}
	root := b.kustomization
	if root.deployer != nil && root.deployer.base != nil && root.treatsEachResourceAlone() {
		root = root.deployer.base // The two are built as one kustomization.
	}
	if !s.isWorthSplitting(root) {
		return nil
	}
	s.deal(root, nil)
	if len(s.shards) == 1 {
		return nil
	}
	return s.shards
}

func (s *splitter) isWorthSplitting(k *kustomization) bool {
	return s.sizeOf(k) > shardSize && s.listings[k] <= 1 && k.treatsEachResourceAlone()
}

func (s *splitter) sizeOf(k *kustomization) int {
	size, isKnown := s.sizes[k]
	if isKnown {
		return size
	}
	size = len(k.document.root.Get("configMapGenerator").Items()) + len(k.document.root.Get("secretGenerator").Items())
	for _, l := range k.listed {
		size += s.sizeOfEntry(l)
	}
	s.sizes[k] = size
	return size
}

func (s *splitter) sizeOfEntry(l listed) int {
	if l.base != nil {
		return s.sizeOf(l.base)
	}
	return len(l.file.Documents)
}

func (s *splitter) deal(k *kustomization, way []listing) {
	for _, l := range k.listed {
		way := append(slices.Clip(way), listing{k, l.entry})
		if l.base != nil && len(l.base.listed) > 0 && s.isWorthSplitting(l.base) {
			s.deal(l.base, way)
			continue
		}
		if s.filled >= shardSize {
			s.shards = append(s.shards, shard{})
			s.filled = 0
		}
		s.filled += s.sizeOfEntry(l)
		s.add(way)
	}
}

// add gives the last shard an entry, and those that lead to it.
func (s *splitter) add(way []listing) {
	last := s.shards[len(s.shards)-1]
	for _, at := range slices.Backward(way) {
		own, hasWay := last[at.in]
		if !hasWay {
			own = &share{generates: !s.dealt[at.in]}
			last[at.in] = own
			s.dealt[at.in] = true
		}
		own.entries = append(own.entries, at.entry)
		if hasWay {
			return
		}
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
	shards := v.build.shards
	if shards == nil {
		return runKustomize(v)
	}
	if v.build.hasMergePatch() {
		loadSchema()
	}
	built, err := parallel.TryMap(shards, func(own shard) ([]*yamltree.Node, error) {
		narrowed := *v
		narrowed.shard = own
		return runKustomize(&narrowed)
	})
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
	return b.shards != nil && renames && slices.ContainsFunc(built, func(resource *yamltree.Node) bool {
		return slices.Contains(followedKinds, resource.Get("kind").Text())
	})
}
