package kustomize

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// markHostPatches finds the patch files of the kustomizations that a host passes in, by their path annotations.
func markHostPatches(inputs manifest.Files) {
	patches := map[string]bool{}
	for _, listing := range inputs.OfKind("Kustomization", "Component") {
		group, _ := listing.Header.GroupVersion()
		file := krm.HostPath(listing.Root)
		if group != krm.KustomizeGroup || file == "" {
			continue
		}
		for _, key := range patchFields {
			for _, entry := range listing.Root.Get(key).Items() {
				if entry.IsMapping() {
					entry = entry.Get("path")
				}
				patches[path.Join(path.Dir(file), entry.Text())] = true
			}
		}
	}
	for _, input := range inputs {
		input.HostPatches = patches
	}
}

// loosePatches recognises a patch that a host passes in without its kustomization. kpt does so, as a kustomization
// seldom has the name that would make it a resource.
type loosePatches struct {
	inputs    manifest.Files
	catalogue *sites.Catalogue

	// complete has each built-in workload that could be applied by itself.
	complete     map[kindAndName]bool
	completeOnce sync.Once
}

type kindAndName struct{ kind, name string }

var patchInPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(^|[^a-z])patch`) })

// isPatch errs towards no, since a workload that is taken for a patch goes without its constraints.
func (l *loosePatches) isPatch(resource *manifest.Resource) bool {
	file := krm.HostPath(resource.Root)
	if file == "" || resource.Choices != nil {
		return false
	}
	pod := l.builtInPod(resource)
	switch {
	case hasDirective(resource.Root.Get("spec")) || resource.Root.Get("$patch") != nil:
		return true
	case pod == nil || isComplete(resource, pod):
		return false
	default:
		lacksContainers := pod.Get("containers") == nil && resource.Header.Kind != "Pod"
		return lacksContainers || patchInPath().MatchString(file) || l.hasCompleteNamesake(resource)
	}
}

// builtInPod is the pod spec of one of Kubernetes' own workloads. It is empty if that has none, and nil for other kinds.
func (l *loosePatches) builtInPod(resource *manifest.Resource) *yamltree.Node {
	group, version := resource.Header.GroupVersion()
	entry := l.catalogue.Lookup(group, version, resource.Header.Kind)
	if entry == nil || !entry.IsBuiltIn() || len(entry.Pods) == 0 {
		return nil
	}
	if pod := resource.Root.Get(sites.Keys(entry.Pods[0].Path)...); pod != nil {
		return pod
	}
	return yamltree.NewMapping()
}

// isComplete reports whether a workload has the images and the selector that the API server asks for.
func isComplete(resource *manifest.Resource, pod *yamltree.Node) bool {
	containers := pod.Get("containers").Items()
	lacksImage := slices.ContainsFunc(containers, func(container *yamltree.Node) bool { return container.Get("image") == nil })
	lacksSelector := resource.Header.APIVersion == "apps/v1" && resource.Root.Get("spec", "selector") == nil
	return len(containers) > 0 && !lacksImage && !lacksSelector
}

func (l *loosePatches) hasCompleteNamesake(resource *manifest.Resource) bool {
	l.completeOnce.Do(func() {
		l.complete = map[kindAndName]bool{}
		for _, other := range l.inputs.OfKind("Pod", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob") {
			if pod := l.builtInPod(other); pod != nil && isComplete(other, pod) {
				l.complete[kindAndName{other.Header.Kind, other.ID().Name}] = true
			}
		}
	})
	return l.complete[kindAndName{resource.Header.Kind, resource.ID().Name}]
}

func hasDirective(n *yamltree.Node) bool {
	return n != nil && (n.Get("$patch") != nil || slices.ContainsFunc(n.Content, hasDirective))
}
