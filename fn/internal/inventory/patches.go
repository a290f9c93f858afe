package inventory

import (
	"path/filepath"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// unappliedPatches warns of each JSON patch and inline patch that is for a node or pool among the resources.
// A merge patch in a file is a resource itself, and is reported when that is read.
func unappliedPatches(inputs *workspace.Workspace, resources []*workspace.Resource) []finding.Finding {
	var nodesAndPools []*workspace.Resource
	mergePatchFiles := map[string]bool{}
	for _, resource := range resources {
		switch {
		case !nodes.DescribesNodes(resource.Header):
		case inputs.IsPatch(resource):
			mergePatchFiles[filepath.Clean(resource.FileName())] = true
		default:
			nodesAndPools = append(nodesAndPools, resource)
		}
	}
	if len(nodesAndPools) == 0 {
		return nil
	}

	var findings []finding.Finding
	for _, holder := range patchHolders(inputs) {
		file := holder.FileName()
		for _, entry := range patchesOf(holder) {
			if mergePatchFiles[filepath.Join(filepath.Dir(file), entry.File)] {
				continue
			}
			if patched := patchedBy(targetsOf(holder.Root, entry), nodesAndPools); patched != nil {
				findings = append(findings, notPatched(patched.ID(), patchName(entry.At)).In(file))
			}
		}
	}
	return findings
}

// patchHolders are the kustomizations, and the transformers that apply a patch.
func patchHolders(inputs *workspace.Workspace) []*workspace.Resource {
	var holders []*workspace.Resource
	for _, file := range inputs.Files {
		resources := file.OfKind("Kustomization", "Component", "PatchTransformer", "PatchJson6902Transformer")
		if len(file.Kustomizes) > 0 { // A kustomization need not say its kind. Its faults are reported with its tree.
			resources, _ = file.Resources()
		}
		holders = append(holders, resources...)
	}
	return holders
}

func patchesOf(holder *workspace.Resource) []patch.Entry {
	if patch.MayList(holder.Header) {
		return patch.InResource(holder.Header, holder.Root)
	}
	return append(patch.InTransformer(holder.Root), patch.InKustomization(holder.Root, nil)...)
}

func patchName(path yamltree.Path) string {
	if len(path) == 0 {
		return "this transformer's patch"
	}
	return "the patch at " + path.String()
}

func notPatched(id finding.Resource, what string) finding.Finding {
	return finding.New(finding.NotVerified, "pods are checked against %s without %s; give --nodes the output of kustomize build", id, what)
}

// patchedBy returns a resource that one of a patch's targets selects, or nil.
func patchedBy(targets []types.Selector, resources []*workspace.Resource) *workspace.Resource {
	for _, target := range targets {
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
func targetsOf(holder *yamltree.Node, entry patch.Entry) []types.Selector {
	if written := entry.Target; !written.IsNull() {
		var target types.Selector
		if faults := decode.Into(written, &target, decode.Lenient); len(faults) > 0 {
			return nil
		}
		return []types.Selector{target}
	}
	patches, err := krm.Documents([]byte(holder.At(entry.InlineAt).Text()))
	if err != nil {
		return nil
	}
	var targets []types.Selector
	for _, merge := range patches {
		if nodes.DescribesNodes(krm.HeaderOf(merge)) {
			targets = append(targets, types.Selector{ResId: idOf(merge)})
		}
	}
	return targets
}

// firstSelected is nil if the target selects none of the resources, or is not valid.
func firstSelected(target types.Selector, resources []*workspace.Resource) *workspace.Resource {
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
