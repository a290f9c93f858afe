package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// postRenderers are the patches that run over what a chart renders: those of a HelmRelease, or of the kustomization
// that has the chart under helmCharts.
type postRenderers struct {
	// root is the holder's data, and list leads to its list of postRenderers or of patches. It is nil if it can have none.
	root *yamltree.Node
	list yamltree.Path
	// comment starts each of the release's own patches.
	comment    string
	users, own []renderPatch
	// otherPatches has the other patches of a kustomization. They are adapted with its tree, so their effect is not known here.
	otherPatches string
}

// renderPatch is one patch, or one document of it.
type renderPatch struct {
	patch.Entry
	// data is nil if it does not parse.
	data *yamltree.Node
	// isAlone is set if the entry has no other document.
	isAlone bool
}

func (w *workload) postRenderersOf(r *release, root *yamltree.Node) *postRenderers {
	p := &postRenderers{root: root, comment: patch.OwnComment}
	var entries []patch.Entry
	switch {
	case w.resource.Header.Kind == "HelmRelease":
		p.list = keys("spec", "postRenderers")
		entries = patch.InResource(w.resource.Header, root)
	case w.isKustomization:
		p.list = keys(patch.PatchesField)
		entries = patch.InKustomization(root, nil)
	}
	// Several charts may share one list.
	if w.isKustomization || r.key != "" {
		p.comment += "# For " + strings.Join(strings.Fields(r.name+" "+r.chart+" "+r.variant), " ") + ".\n"
	}
	for _, entry := range entries {
		text := root.At(entry.InlineAt).Text()
		rest, isOwn := strings.CutPrefix(text, p.comment)
		switch {
		case isOwn && !strings.HasPrefix(rest, "# For "):
			p.own = append(p.own, patchesOf(root, entry)...)
		case strings.HasPrefix(text, patch.OwnComment):
		case !w.isKustomization:
			p.users = append(p.users, patchesOf(root, entry)...)
		case entry.File == "":
			p.otherPatches += text
		default:
			if file := w.index.fileAt(beside(w.resource.File, entry.File)); file != nil {
				p.otherPatches += file.Text
			}
		}
	}
	return p
}

func patchesOf(root *yamltree.Node, entry patch.Entry) []renderPatch {
	written := root.At(entry.InlineAt)
	if written.IsEmpty() {
		return nil
	}
	if written.Kind != yamltree.Scalar {
		return []renderPatch{{Entry: entry, data: written, isAlone: true}}
	}
	var patches []renderPatch
	for piece := range krm.Pieces(written.Text()) {
		document, err := yamltree.Parse(piece.In(written.Text()))
		if err != nil {
			return []renderPatch{{Entry: entry}}
		}
		if !document.Root.IsEmpty() {
			patches = append(patches, renderPatch{Entry: entry, data: document.Root})
		}
	}
	if len(patches) == 1 {
		patches[0].isAlone = true
	}
	return patches
}

// patchedPod is a rendered pod after some patches.
type patchedPod struct {
	*probe.Pod
	// whyLeft is set if the pod is not deployed, and fault if what it is deployed with is not known.
	whyLeft string
	fault   *policy.Reason
}

func (p *postRenderers) applyUsers(pod *probe.Pod) patchedPod { return applyEach(p.users, pod) }

func (p *postRenderers) applyAll(pod *probe.Pod) patchedPod {
	patched := p.applyUsers(pod)
	// A patch of ours that no longer applies is about to be written anew.
	if all := applyEach(p.own, patched.Pod); all.fault == nil {
		patched.Pod = all.Pod
	}
	return patched
}

func applyEach(patches []renderPatch, pod *probe.Pod) patchedPod {
	patched := patchedPod{Pod: pod}
	for _, p := range patches {
		if !p.selects(patched.Root) {
			continue
		}
		if p.data.Get("$patch").Text() == "delete" {
			patched.whyLeft = "a post-renderer deletes it"
			break
		}
		root, err := patch.Apply(cmp.Or(p.data, yamltree.NewSequence()), patched.Root)
		if err != nil {
			patched.fault = &policy.Reason{Code: finding.Unreached, Text: "left alone, as the patch in " + p.At.String() + " does not apply to it"}
			break
		}
		patched.Pod = withRoot(patched.Pod, root)
	}
	return patched
}

func withRoot(pod *probe.Pod, root *yamltree.Node) *probe.Pod {
	spec := chart.SpecAt(root.At(pod.Site.Object), pod.Site.Pod)
	if pod.IsScattered {
		spec = chart.Coalesce(pod.Spec, spec)
	}
	patched := *pod
	patched.Root = root
	patched.Spec = spec
	return &patched
}

// selects matches a resource as kustomize does. A patch without a target names its resource itself.
func (p renderPatch) selects(resource *yamltree.Node) bool {
	if p.Target == nil {
		return p.data.Get("kind").Text() == resource.Get("kind").Text() && p.data.Get("metadata", "name").Text() == resource.Get("metadata", "name").Text()
	}
	return patch.Selector(p.Target)(resource)
}

// withOwn returns the holder's data with other patches of the release's own. They come after all others.
func (p *postRenderers) withOwn(own []renderPatch) *yamltree.Node {
	isSame := func(a, b renderPatch) bool {
		return yamltree.Equal(a.data, b.data) && yamltree.Equal(a.Target, b.Target)
	}
	if slices.EqualFunc(p.own, own, isSame) && p.endsWithOwn() {
		return p.root
	}
	root := p.root
	for _, old := range slices.Backward(p.own) {
		root = root.WithoutItem(old.At)
		if len(old.At) > len(p.list)+1 {
			// A post-renderer goes with its last patch.
			if renderer := old.At[:len(p.list)+1]; root.At(renderer).Get("kustomize").IsEmpty() {
				root = root.WithoutItem(renderer)
			}
		}
	}
	var added []*yamltree.Node
	for _, own := range own {
		added = append(added, yamltree.NewMapping().Set("patch", yamltree.Literal(p.comment+yamledit.Format(own.data))).Set("target", own.Target))
	}
	if len(added) == 0 {
		return root
	}
	if len(p.list) > 1 {
		added = []*yamltree.Node{yamltree.NewMapping().With(keys("kustomize", patch.PatchesField), yamltree.NewSequence(added...))}
	}
	return root.With(p.list, yamltree.NewSequence(slices.Concat(root.At(p.list).Items(), added)...))
}

// endsWithOwn reports whether no post-renderer of the user's comes after one of ours.
func (p *postRenderers) endsWithOwn() bool {
	if len(p.own) == 0 || len(p.users) == 0 {
		return true
	}
	position := func(entry renderPatch) []int {
		return []int{entry.At[len(p.list)].Index, entry.At[len(entry.At)-1].Index}
	}
	return slices.Compare(position(p.users[len(p.users)-1]), position(p.own[0])) < 0
}
