package inventory

import (
	"path/filepath"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// patchLists are where kustomize and Flux list their patches.
var patchLists = [][]string{{"patchesStrategicMerge"}, {"patches"}, {"patchesJson6902"}, {"spec", "patches"}}

// unappliedPatches warns of each JSON patch and inline patch that is for a node or pool among the resources.
// A merge patch in a file is a resource itself, and is reported when that is read.
func unappliedPatches(files manifest.Files, resources []*manifest.Resource) []finding.Finding {
	var nodesAndPools []*manifest.Resource
	mergePatchFiles := map[string]bool{}
	for _, resource := range resources {
		switch {
		case !nodes.DescribesNodes(resource.Header):
		case resource.IsPatch():
			mergePatchFiles[filepath.Clean(fileOf(resource))] = true
		default:
			nodesAndPools = append(nodesAndPools, resource)
		}
	}
	if len(nodesAndPools) == 0 {
		return nil
	}

	var findings []finding.Finding
	for _, holder := range patchHolders(files) {
		file := fileOf(holder)
		for _, path := range patchPaths(holder) {
			entry := holder.Root.At(path)
			if mergePatchFiles[filepath.Join(filepath.Dir(file), entry.Get("path").Text())] {
				continue
			}
			if patched := patchedBy(entry, nodesAndPools); patched != nil {
				findings = append(findings, notPatched(patched.ID(), patchName(path)).In(file))
			}
		}
	}
	return findings
}

// patchHolders are the kustomizations, and the transformers that apply a patch.
func patchHolders(files manifest.Files) []*manifest.Resource {
	var holders []*manifest.Resource
	for _, file := range files {
		if len(file.Kustomizes) > 0 { // A kustomization need not say its kind.
			holders = append(holders, file.Resources()...)
		} else {
			holders = append(holders, manifest.Files{file}.OfKind("Kustomization", "Component", "PatchTransformer", "PatchJson6902Transformer")...)
		}
	}
	return holders
}

// patchPaths leads to each entry that applies a patch. A transformer is such an entry itself.
func patchPaths(holder *manifest.Resource) []yamltree.Path {
	if holder.Header.APIVersion == "builtin" {
		return []yamltree.Path{nil}
	}
	var paths []yamltree.Path
	for _, keys := range patchLists {
		for i := range holder.Root.Get(keys...).Items() {
			paths = append(paths, yamltree.Path{}.Child(keys...).Item(i))
		}
	}
	return paths
}

func patchName(path yamltree.Path) string {
	if len(path) == 0 {
		return "this transformer's patch"
	}
	return "the patch at " + path.String()
}

func notPatched(id finding.Resource, patch string) finding.Finding {
	return finding.New(finding.NotVerified, "pods are checked against %s without %s; give --nodes the output of kustomize build", id, patch)
}
