package kustomize

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

// buildRoots builds each root that holds a pod. If an overlay deletes a pod or does not build, no root has that pod.
// The nearest base that has it then counts as deployed.
func (r *run) buildRoots() {
	for _, k := range r.kustomizations {
		if k.isRoot() {
			r.roots = append(r.roots, newBuild(k))
		}
	}
	level := slices.Clone(r.roots)
	for len(level) > 0 {
		level = slices.DeleteFunc(level, func(b *build) bool { return !slices.ContainsFunc(b.sources, isUndeployed) })
		level = r.buildUnlessListed(level)
		markDeployed(level)
		var bases []*kustomization
		for _, b := range level {
			bases = append(bases, b.kustomization.bases...)
		}
		level = r.newBuilds(bases)
	}
}

// buildUnlessListed passes over a root that another one only lists, as that builds the same pods. It returns the rest.
func (r *run) buildUnlessListed(roots []*build) []*build {
	var first, listed []*build
	for _, b := range roots {
		// Selectors that look at paths, Namespaces or autoscalers may see other ones in the two builds.
		if b.kustomization.listingRoot() != nil && r.Decider.Lookups() == (policy.Lookups{}) {
			listed = append(listed, b)
		} else {
			first = append(first, b)
		}
	}
	r.build(first)
	// A root stands for those that it lists only if it is whole, and the source of each of its pods is known.
	isTraced := map[*kustomization]bool{}
	for _, b := range first {
		isTraced[b.kustomization] = b.isBuilt && !b.isPartial() && !slices.ContainsFunc(b.pods, func(pod *builtPod) bool { return pod.source == nil })
	}
	listed = slices.DeleteFunc(listed, func(b *build) bool { return isTraced[b.kustomization.listingRoot()] })
	r.build(listed)
	return append(first, listed...)
}

// listingRoot is a root that lists the kustomization, perhaps through others, and changes nothing in it. It may be nil.
func (k *kustomization) listingRoot() *kustomization {
	for _, user := range k.users {
		if user.deployer != nil || user.isComponent || !user.hasOnly(listingFields) || !slices.Contains(user.bases, k) {
			continue
		}
		if user.isRoot() {
			return user
		}
		if root := user.listingRoot(); root != nil {
			return root
		}
	}
	return nil
}

// listingFields are those of a kustomization that change no resource.
var listingFields = []string{"apiVersion", "kind", "metadata", "resources", "bases", "sortOptions"}

func (k *kustomization) hasOnly(fields []string) bool {
	for key := range k.document.root.Entries() {
		if !slices.Contains(fields, key.Value) {
			return false
		}
	}
	return true
}

// markDeployed marks all pods of a root, and those of a base that no overlay has.
func markDeployed(builds []*build) {
	var deployed []*builtPod
	for _, b := range builds {
		isRoot := b.kustomization.isRoot()
		for _, pod := range b.pods {
			if isRoot || pod.source != nil && isUndeployed(pod.source) {
				deployed = append(deployed, pod)
			}
		}
	}
	for _, pod := range deployed {
		pod.isDeployed = true
		if pod.source != nil {
			pod.source.deployed = append(pod.source.deployed, pod)
		}
	}
}

func isUndeployed(s *source) bool { return len(s.deployed) == 0 }

// podsWithOtherRules are the pods that get other rules in a build than their source would by itself.
// Their bases have to be built too, to tell from which kustomization on the rules differ.
func (r *run) podsWithOtherRules() []*builtPod {
	return slices.DeleteFunc(r.pods(), func(pod *builtPod) bool {
		if pod.source == nil {
			return true
		}
		alone := pod.source.choices
		return alone.NeedNamespace() || alone.AgreeWith(pod.choices)
	})
}

// buildBases builds the kustomizations that some pods have gone through. It reports whether any was new.
func (r *run) buildBases(pods []*builtPod) bool {
	var bases []*kustomization
	for _, pod := range pods {
		for _, step := range pod.steps {
			if step.end != nil {
				bases = append(bases, step.end)
			}
		}
	}
	builds := r.newBuilds(bases)
	r.build(builds)
	return len(builds) > 0
}

// newBuilds returns a build for each kustomization in the given paths that has none yet.
func (r *run) newBuilds(kustomizations []*kustomization) []*build {
	seen := map[*kustomization]bool{}
	for _, b := range r.builds {
		seen[b.kustomization] = true
	}
	var builds []*build
	for _, k := range kustomizations {
		if !seen[k] && k.document.file.isGiven {
			builds = append(builds, newBuild(k))
		}
		seen[k] = true
	}
	return builds
}

func (r *run) build(builds []*build) {
	r.forEachBuild(builds, func(i int) {
		b := builds[i]
		b.err = r.buildBefore(b)
		b.isBuilt = b.err == nil
	})
	r.builds = append(r.builds, builds...)
	for _, b := range builds {
		for _, use := range b.uses {
			for i, d := range use.documents {
				d.hitsOthers = d.hitsOthers || b.othersMarks[use.mark(i)]
			}
		}
	}
}

func (r *run) forEachBuild(builds []*build, work func(i int)) {
	if len(builds) > 1 && slices.ContainsFunc(builds, (*build).hasMergePatch) {
		loadSchema()
	}
	r.progress.Total += len(builds)
	parallel.For(len(builds), func(i int) {
		work(i)
		r.progress.Step()
	})
}

func (b *build) hasMergePatch() bool {
	return slices.ContainsFunc(b.uses, func(use *patchUse) bool {
		isJSONPatch := len(use.documents) == 1 && use.documents[0].root.IsSequence()
		return !isJSONPatch
	})
}
