package kustomize

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// inlineKustomization is where a kind has the fields of a kustomization, and the namespace that it builds into.
// Both are dotted paths, in which "[]" is each item of a list.
type inlineKustomization struct{ path, namespace string }

func inlineKustomizations(header krm.Header) []inlineKustomization {
	group, _ := header.GroupVersion()
	isKustomization := header.Kind == "Kustomization" || header.Kind == "Component"
	switch {
	case isKustomization && group == krm.KustomizeGroup:
		return []inlineKustomization{{"", "namespace"}}
	case isKustomization && group == "kustomize.toolkit.fluxcd.io":
		return []inlineKustomization{{"spec", "spec.targetNamespace"}}
	case header.Kind == "HelmRelease" && group == "helm.toolkit.fluxcd.io":
		return []inlineKustomization{{"spec.postRenderers[].kustomize", "spec.targetNamespace"}}
	case header.Kind == "Application" && group == "argoproj.io":
		return argoKustomizations("spec")
	case header.Kind == "ApplicationSet" && group == "argoproj.io":
		return argoKustomizations("spec.template.spec")
	default:
		return nil
	}
}

func argoKustomizations(spec string) []inlineKustomization {
	namespace := spec + ".destination.namespace"
	return []inlineKustomization{{spec + ".source.kustomize", namespace}, {spec + ".sources[].kustomize", namespace}}
}

// carried is a patch in a resource: as text, or as data.
type carried struct {
	at   yamltree.Path
	base guessedBase
}

func carriedPatches(resource *manifest.Resource, root *yamltree.Node) []carried {
	var patches []carried
	for _, inline := range inlineKustomizations(resource.Header) {
		namespace := root.Get(sites.Keys(inline.namespace)...)
		base := guessedBase{namespace: plainText(namespace), isEdited: true}
		for _, at := range sites.Paths(root, inline.path) {
			for _, key := range patchFields {
				for i, entry := range root.At(at).Get(key).Items() {
					patch := carried{at: at.Child(key).Item(i), base: base}
					if key != mergePatchesField {
						patch.at = patch.at.Child("patch")
						patch.base.target = entry.Get("target")
					}
					patches = append(patches, patch)
				}
			}
		}
	}
	return patches
}

// editCarried mends the patches in a resource, and adds that to what the outcome has for it.
func (e *Editor) editCarried(resource *manifest.Resource, outcome *manifest.Outcome) {
	before := cmp.Or(outcome.Root, resource.Root)
	root := before
	for _, patch := range carriedPatches(resource, root) {
		written := root.At(patch.at)
		mend := func(_ int, data *yamltree.Node) (*yamltree.Node, error) {
			guess := e.guess(resource, data, patch.base)
			// Most patches are about other fields, and would make their carrier count as a workload.
			if guess.changed || namesScheduling(yamledit.Inline(data)) {
				e.reportGuess(outcome, resource.ID(), patch.at, guess)
			}
			return guess.root, nil
		}
		mended, err := editPatch(written, mend)
		if err == nil {
			root = root.With(patch.at, mended)
		} else if namesScheduling(written.Text()) {
			cause := manifest.Unreadable(err).Message
			warning := finding.New(finding.NotVerified, "the patch may undo the constraints, and was not edited: %s", cause)
			outcome.Report(resource.ID(), patch.at, warning)
		}
	}
	if root != before {
		outcome.Root = root
	}
}

// editPatch edits a patch that is data, or each one in a string.
func editPatch(written *yamltree.Node, mend documentEdit) (*yamltree.Node, error) {
	if written.IsEmpty() {
		return written, nil
	}
	if written.Kind != yamltree.Scalar {
		return mend(0, written)
	}
	text, err := editStream(written.Text(), krm.Split(written.Text()), mend)
	if err != nil || text == written.Text() {
		return written, err
	}
	return yamltree.Literal(text), nil
}

var schedulingNames = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`nodeselector|tolerations|affinity|topologyspread|priorityclassname|runtimeclassname|schedulername`)
})

func namesScheduling(text string) bool { return schedulingNames().MatchString(strings.ToLower(text)) }
