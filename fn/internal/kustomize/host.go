package kustomize

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// hostPatches finds the patch files of the kustomizations that a host passes in, by their path annotations.
func hostPatches(inputs *workspace.Workspace) map[string]bool {
	patches := map[string]bool{}
	for _, listing := range inputs.OfKind("Kustomization", "Component") {
		group, _ := listing.Header.GroupVersion()
		file := krm.HostPath(listing.Root)
		if group != krm.KustomizeGroup || file == "" {
			continue
		}
		for _, entry := range patch.InKustomization(listing.Root, nil) {
			patches[path.Join(path.Dir(file), entry.File)] = true
		}
	}
	return patches
}

var patchInPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(^|[^a-z])patch`) })

// isLoosePatch recognises a patch that a host passes in without its kustomization. kpt does so, as a kustomization
// seldom has the name that would make it a resource. It errs towards no, since a workload that is taken for a patch
// goes without its constraints.
func (s *Solver) isLoosePatch(resource *workspace.Resource) bool {
	file := krm.HostPath(resource.Root)
	if file == "" {
		return false
	}
	pod := s.builtInPod(resource)
	switch {
	case hasDirective(resource.Root.Get("spec")) || resource.Root.Get("$patch") != nil:
		return true
	case pod == nil || isComplete(resource, pod):
		return false
	default:
		lacksContainers := pod.Get("containers") == nil && resource.Header.Kind != "Pod"
		return lacksContainers || patchInPath().MatchString(file) || s.hasCompleteNamesake(resource)
	}
}

// builtInPod is the pod spec of one of Kubernetes' own workloads. It is empty if that has none, and nil for other kinds.
func (s *Solver) builtInPod(resource *workspace.Resource) *yamltree.Node {
	entry := s.Config.Catalogue.For(resource.Header)
	if entry == nil || !entry.IsBuiltIn() || len(entry.Pods) == 0 {
		return nil
	}
	if pod := resource.Root.Get(catalog.Keys(entry.Pods[0].Path)...); pod != nil {
		return pod
	}
	return yamltree.NewMapping()
}

// isComplete reports whether a workload has the images and the selector that the API server asks for.
func isComplete(resource *workspace.Resource, pod *yamltree.Node) bool {
	containers := pod.Get("containers").Items()
	lacksImage := slices.ContainsFunc(containers, func(container *yamltree.Node) bool { return container.Get("image") == nil })
	lacksSelector := resource.Header.APIVersion == "apps/v1" && resource.Root.Get("spec", "selector") == nil
	return len(containers) > 0 && !lacksImage && !lacksSelector
}

func (s *Solver) hasCompleteNamesake(resource *workspace.Resource) bool {
	type completeOfKind string
	inputs, kind := s.Setting.Inputs, resource.Header.Kind
	isCompleteByName := workspace.Index(inputs, completeOfKind(kind), func() map[string]bool {
		byName := map[string]bool{}
		for _, other := range inputs.OfKind(kind) {
			if pod := s.builtInPod(other); pod != nil && isComplete(other, pod) {
				byName[other.ID().Name] = true
			}
		}
		return byName
	})
	return isCompleteByName[resource.ID().Name]
}

func hasDirective(n *yamltree.Node) bool {
	return n != nil && (n.Get("$patch") != nil || slices.ContainsFunc(n.Content, hasDirective))
}
