package inventory

import (
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// patchedBy returns a resource that an entry's patch is for, or nil.
func patchedBy(entry *yamltree.Node, resources []*manifest.Resource) *manifest.Resource {
	for _, target := range targetsOf(entry) {
		selected := firstSelected(target, resources)
		if selected == nil && target.Kind != "" {
			// A base may have given the resource another name or more labels.
			selected = firstSelected(types.Selector{ResId: resid.ResId{Gvk: target.Gvk}}, resources)
		}
		if selected != nil {
			return selected
		}
	}
	return nil
}

// targetsOf gives an entry's target or else, as kustomize does, the resources that its inline merge patch names.
// An entry that kustomize would refuse has none.
func targetsOf(entry *yamltree.Node) []types.Selector {
	if written := entry.Get("target"); !written.IsNull() {
		var target types.Selector
		if faults := decode.Into(written, &target, decode.Lenient); len(faults) > 0 {
			return nil
		}
		return []types.Selector{target}
	}
	if entry.IsMapping() {
		entry = entry.Get("patch")
	}
	patches, err := krm.Documents([]byte(entry.Text()))
	if err != nil {
		return nil
	}
	var targets []types.Selector
	for _, patch := range patches {
		if nodes.DescribesNodes(krm.HeaderOf(patch)) {
			targets = append(targets, types.Selector{ResId: idOf(patch)})
		}
	}
	return targets
}

// firstSelected is nil if the target selects none of the resources, or is not valid.
func firstSelected(target types.Selector, resources []*manifest.Resource) *manifest.Resource {
	patterns, err := types.NewSelectorRegex(&target)
	if err != nil {
		return nil
	}
	for _, resource := range resources {
		id := idOf(resource.Root)
		if !patterns.MatchGvk(id.Gvk) || !patterns.MatchName(id.Name) || !patterns.MatchNamespace(id.Namespace) {
			continue
		}
		metadata := resource.Root.Get("metadata")
		if matchesLabels(target.LabelSelector, metadata.Get("labels")) && matchesLabels(target.AnnotationSelector, metadata.Get("annotations")) {
			return resource
		}
	}
	return nil
}

func idOf(root *yamltree.Node) resid.ResId {
	header := krm.HeaderOf(root)
	group, version := header.GroupVersion()
	return resid.ResId{
		Gvk:       resid.Gvk{Group: group, Version: version, Kind: header.Kind},
		Name:      root.Get("metadata", "name").Text(),
		Namespace: root.Get("metadata", "namespace").Text(),
	}
}

func matchesLabels(selector string, written *yamltree.Node) bool {
	set := labels.Set{}
	for key, value := range written.Entries() {
		set[key.Value] = value.Text()
	}
	parsed, err := labels.Parse(selector)
	return err == nil && parsed.Matches(set)
}
