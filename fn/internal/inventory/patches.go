package inventory

import (
	"path/filepath"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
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
func patchedBy(targets []*yamltree.Node, resources []*workspace.Resource) *workspace.Resource {
	for _, target := range targets {
		selects := patch.Selector(target)
		for _, resource := range resources {
			if selects(resource.Root) {
				return resource
			}
		}
	}
	return nil
}

// targetsOf gives an entry's target or else, as kustomize does, the resources that its inline merge patch names.
// Each is followed by its kind alone, as a base may have given the resource another name or more labels.
func targetsOf(holder *yamltree.Node, entry patch.Entry) []*yamltree.Node {
	if target := entry.Target; !target.IsNull() {
		if target.Get("kind").Text() == "" {
			return []*yamltree.Node{target}
		}
		ofKind := yamltree.Strings("group", target.Get("group").Text(), "version", target.Get("version").Text(), "kind", target.Get("kind").Text())
		return []*yamltree.Node{target, ofKind}
	}
	patches, _ := krm.Documents([]byte(holder.At(entry.InlineAt).Text())) // A patch that kustomize would refuse names none.
	var targets []*yamltree.Node
	for _, merge := range patches {
		if header := krm.HeaderOf(merge); nodes.DescribesNodes(header) {
			group, version := header.GroupVersion()
			ofKind := yamltree.Strings("group", group, "version", version, "kind", header.Kind)
			targets = append(targets, ofKind.Set("name", merge.Get("metadata", "name")), ofKind)
		}
	}
	return targets
}
