package kustomize

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// ownComment starts a patch that a run has added to a kustomization. Later runs know it by that, and users store it.
const ownComment = "# Kept up to date by set-scheduling.\n"

func (u *patchUse) isOwn() bool { return u.pathAt == nil && strings.HasPrefix(u.text, ownComment) }

// rewriteOwn writes a patch of an earlier run anew, so that it holds nothing that is no longer needed.
func (r *run) rewriteOwn(d *patchDocument, step patch.Step, distance int) {
	if distance == 0 && patch.Same(step.Before, step.OldBefore) && patch.Same(step.After, step.OldAfter) {
		return
	}
	operations := yamltree.NewSequence(patch.Operations(patch.Diff(step.Before, step.After))...)
	if !yamltree.Equal(operations, d.root) {
		r.edits.roots[d.document] = operations
	}
}

// withOwnPatches returns the planned edits and each kustomization's own patches.
func (r *run) withOwnPatches(planned *edits) *edits {
	all := &edits{roots: maps.Clone(planned.roots), dropped: map[*document][]yamltree.Path{}}
	corrections := map[*stage][]*yamltree.Node{}
	for _, pod := range r.pods() {
		switch operations := r.corrections[pod]; {
		case len(operations) == 0:
		case pod.last != nil && pod.last.end != nil:
			corrections[pod.last] = operations
		default:
			addOwnPatch(all, pod.build.kustomization, targetOf(pod.resource.Root), operations, true)
		}
	}
	for _, s := range r.sources {
		s.first.all(func(at *stage) {
			if operations := slices.Concat(at.missing, corrections[at]); len(operations) > 0 {
				r.giveOwnPatch(all, at, operations)
			}
		})
	}
	for _, k := range r.kustomizations {
		for _, use := range k.uses {
			if use.isOwn() && len(use.documents) == 1 && all.rootOf(use.documents[0].document).IsEmpty() {
				delete(all.roots, use.documents[0].document)
				all.dropped[k.document] = append(all.dropped[k.document], use.entry)
			}
		}
	}
	return all
}

// giveOwnPatch has operations applied to a pod after all other patches of the kustomization that ends at a stage.
func (r *run) giveOwnPatch(all *edits, end *stage, operations []*yamltree.Node) {
	last := end.parent
	if last.use != nil && last.use.isOwn() && last.use.owner == end.end {
		earlier := all.rootOf(last.patch.document).Items()
		all.roots[last.patch.document] = yamltree.NewSequence(slices.Concat(earlier, operations)...)
		return
	}
	late := last.use != nil && last.use.late && last.use.owner == end.end
	addOwnPatch(all, end.end, r.targetAt(end, late), operations, late)
}

// addOwnPatch appends a JSON patch to a kustomization. Unlike a merge patch, that can add to a list without a copy of it.
// A late one has to be a transformer, as those run after "patchesJson6902" and each other.
func addOwnPatch(all *edits, k *kustomization, target *yamltree.Node, operations []*yamltree.Node, late bool) {
	text := yamltree.Literal(ownComment + yamledit.Format(yamltree.NewSequence(operations...)))
	list, entry := "patches", yamltree.NewMapping().Set("patch", text).Set("target", target)
	if late {
		name := "set-scheduling-" + strings.ToLower(target.Get("kind").Text()+"-"+target.Get("name").Text())
		header := yamltree.Strings("apiVersion", builtin, "kind", "PatchTransformer").Set("metadata", yamltree.Strings("name", name))
		list = "transformers"
		entry = yamltree.Literal(yamledit.Format(yamltree.NewMapping(slices.Concat(header.Content, entry.Content)...)))
	}
	root := all.rootOf(k.document)
	all.roots[k.document] = root.Set(list, yamltree.NewSequence(append(slices.Clone(root.Get(list).Items()), entry)...))
}

// targetAt selects a pod at the end of a kustomization. A target matches the name in the source file,
// which is the one that people know. Only where two pods share that does it take the present name.
func (r *run) targetAt(end *stage, late bool) *yamltree.Node {
	original := end.source.root
	if !r.hasNamesake(end) {
		return targetOf(original).Set("namespace", nil)
	}
	var way []*kustomization
	for at := end; at != nil; at = at.parent {
		// "patches" are applied before the kustomization's own prefix and namespace.
		if at.end != nil && (at != end || late) {
			way = append(way, at.end)
		}
	}
	name, namespace := original.Get("metadata", "name").Text(), original.Get("metadata", "namespace").Text()
	for _, k := range slices.Backward(way) {
		root := k.document.root
		name = root.Get("namePrefix").Text() + name + root.Get("nameSuffix").Text()
		namespace = cmp.Or(root.Get("namespace").Text(), namespace)
	}
	return targetOf(original.Set("metadata", yamltree.Strings("name", name, "namespace", namespace)))
}

// hasNamesake reports whether the kustomization that ends at a stage has another pod of the same kind and name.
func (r *run) hasNamesake(end *stage) bool {
	id, found := end.source.resource.ID(), false
	for _, s := range r.sources {
		if other := s.resource.ID(); other.Kind == id.Kind && other.Name == id.Name {
			s.first.all(func(at *stage) { found = found || at.end == end.end && at != end })
		}
	}
	return found
}

// targetOf selects a resource. Each field of a target is a regular expression.
func targetOf(resource *yamltree.Node) *yamltree.Node {
	group, _ := krm.HeaderOf(resource).GroupVersion()
	return yamltree.Strings(
		"group", group,
		"kind", resource.Get("kind").Text(),
		"name", regexp.QuoteMeta(resource.Get("metadata", "name").Text()),
		"namespace", regexp.QuoteMeta(resource.Get("metadata", "namespace").Text()),
	)
}
