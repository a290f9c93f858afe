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

func (u *patchUse) isOwn() bool {
	return u.pathAt == nil && u.holder == u.owner.document && strings.HasPrefix(u.text, ownComment)
}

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
	corrections := map[*stage][]patch.Change{}
	for _, pod := range r.pods() {
		switch changes := r.corrections[pod]; {
		case len(changes) == 0:
		case pod.last != nil && pod.last.end != nil && pod.last.want != nil:
			corrections[pod.last] = changes
		default:
			addOwnPatch(all, pod.build.kustomization, patchesField, targetOfBuilt(pod), patch.Operations(changes))
		}
	}
	for _, s := range r.sources {
		s.first.all(func(at *stage) {
			if changes := slices.Concat(at.missing, corrections[at]); len(changes) > 0 {
				r.giveOwnPatch(all, at, changes)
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

// giveOwnPatch has changes made to a pod after the other patches of the kustomization that ends at a stage.
// Only those of its transformers come later still, as kustomize has no inline place after them.
func (r *run) giveOwnPatch(all *edits, end *stage, changes []patch.Change) {
	last := end.parent
	for last.isIn(end.end, transformersField) {
		last = last.parent
	}
	field := patchesField
	if last.isIn(end.end, jsonPatchesField) {
		field = jsonPatchesField
	}
	want := patch.With(r.now(last), changes)
	if last.isIn(end.end, field) && last.use.isOwn() {
		all.roots[last.patch.document] = yamltree.NewSequence(patch.Operations(patch.Diff(r.now(last.parent), want))...)
		return
	}
	if operations := patch.Operations(patch.Diff(r.now(last), want)); len(operations) > 0 {
		addOwnPatch(all, end.end, field, r.targetAt(end, field), operations)
	}
}

// isIn reports whether the stage is a patch that a kustomization lists in a field.
func (s *stage) isIn(k *kustomization, field string) bool {
	return s.use != nil && s.use.owner == k && s.use.entry[0].Key == field
}

// addOwnPatch appends a JSON patch to a kustomization. Unlike a merge patch, that can add to a list without a copy of it.
func addOwnPatch(all *edits, k *kustomization, field string, target *yamltree.Node, operations []*yamltree.Node) {
	text := yamltree.Literal(ownComment + yamledit.Format(yamltree.NewSequence(operations...)))
	entry := yamltree.NewMapping().Set("patch", text).Set("target", target)
	root := all.rootOf(k.document)
	entries := append(slices.Clone(root.Get(field).Items()), entry)
	all.roots[k.document] = root.Set(field, yamltree.NewSequence(entries...))
}

// targetOfBuilt selects a pod whose source is not known. It takes the kustomization's own affixes off the name.
func targetOfBuilt(pod *builtPod) *yamltree.Node {
	k, built := pod.build.kustomization.document.root, pod.resource.Root
	name := strings.TrimPrefix(built.Get("metadata", "name").Text(), k.Get("namePrefix").Text())
	name = strings.TrimSuffix(name, k.Get("nameSuffix").Text())
	return targetOf(built.Set("metadata", yamltree.Strings("name", name)))
}

// targetAt selects a pod at the end of a kustomization. A target matches the name in the source file,
// which is the one that people know. Only where two pods share that does it take the present name.
func (r *run) targetAt(end *stage, field string) *yamltree.Node {
	original := end.source.root
	if !r.hasNamesake(end) {
		return targetOf(original).Set("namespace", nil)
	}
	var way []*kustomization
	for at := end; at != nil; at = at.parent {
		// "patches" are applied before the kustomization's own prefix and namespace.
		if at.end != nil && (at != end || field != patchesField) {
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
