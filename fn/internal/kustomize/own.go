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

func (u *patchUse) isOwn() bool {
	return u.FileAt == nil && u.holder == u.owner.document && strings.HasPrefix(u.text, patch.OwnComment)
}

// rewriteOwn writes a patch of an earlier run anew, so that it holds nothing that is no longer needed.
// It returns the patch itself if that can stay.
func rewriteOwn(written *yamltree.Node, step patch.Step) *yamltree.Node {
	isUnchanged := patch.Same(step.Before, step.OldBefore) && patch.Same(step.After, step.OldAfter)
	if isUnchanged && distance(written, []patch.Step{step}) == 0 {
		return written
	}
	rewritten := patchBetween(step.Before, step.After)
	if yamltree.Equal(rewritten, written) {
		return written
	}
	return rewritten
}

// patchBetween is the JSON patch that leads from one resource to another.
func patchBetween(before, after *yamltree.Node) *yamltree.Node {
	return yamltree.NewSequence(patch.Operations(patch.Diff(before, after))...)
}

// withOwnPatches returns the planned edits and each kustomization's own patches.
func (r *run) withOwnPatches(planned *edits) *edits {
	all := newEdits()
	all.roots = maps.Clone(planned.roots)
	corrections := map[*stage][]patch.Change{}
	for _, pod := range r.pods() {
		switch changes := pod.corrections; {
		case len(changes) == 0:
		case pod.last != nil && pod.last.end != nil && pod.last.want != nil:
			corrections[pod.last] = changes
		default:
			// The pod could not be traced to its source, so it has no stage to correct.
			operations := yamltree.NewSequence(patch.Operations(changes)...)
			all.addOwnPatch(pod.build.kustomization, patch.PatchesField, targetOfBuilt(pod), operations)
		}
	}
	for _, s := range r.sources {
		for _, at := range s.first.withFollowing() {
			if changes := slices.Concat(at.missing, corrections[at]); len(changes) > 0 {
				r.giveOwnPatch(all, at, changes)
			}
		}
	}
	for _, k := range r.kustomizations {
		all.dropEmptyOwnPatches(k)
	}
	return all
}

func (e *edits) dropEmptyOwnPatches(k *kustomization) {
	for _, use := range k.uses {
		if use.isOwn() && len(use.documents) == 1 && e.rootOf(use.documents[0]).IsEmpty() {
			delete(e.roots, use.documents[0])
			e.roots[k.document] = e.rootOf(k.document)
			e.dropped[k.document] = append(e.dropped[k.document], use.entry)
		}
	}
}

// giveOwnPatch puts changes to a pod into the own patch of the kustomization that ends at a stage. That patch comes
// as late as it can: kustomize has no place for an inline patch after those of transformers.
func (r *run) giveOwnPatch(all *edits, end *stage, changes []patch.Change) {
	k := end.end
	last := end.parent
	for last.isIn(k, transformersField) {
		last = last.parent
	}
	// A deployer's patches join those of its folder, so they also run before that folder's patchesJson6902.
	for at := last; k.deployer != nil && k.deployer.base != nil; at = at.parent {
		if at.use != nil && at.use.owner == k.deployer.base && at.use.runsLate() {
			last = at.parent
		} else if at.end != k.deployer.base {
			break
		}
	}
	field := patch.PatchesField
	if last.isIn(k, patch.JSONPatchesField) {
		field = patch.JSONPatchesField
	}
	want := patch.With(last.edited, changes)
	if last.isIn(k, field) && last.use.isOwn() {
		all.roots[last.patch] = patchBetween(last.parent.edited, want)
		return
	}
	if operations := patchBetween(last.edited, want); !operations.IsEmpty() {
		all.addOwnPatch(k, field, r.targetAt(end, field), operations)
	}
}

// isIn reports whether the stage is a patch that a kustomization lists in a field.
func (s *stage) isIn(k *kustomization, field string) bool {
	return s.use != nil && s.use.owner == k && s.use.entry[0].Key == field
}

// addOwnPatch appends a JSON patch to a kustomization. Unlike a merge patch, that can add to a list without a copy of it.
func (e *edits) addOwnPatch(k *kustomization, field string, target, operations *yamltree.Node) {
	text := yamltree.Literal(patch.OwnComment + yamledit.Format(operations))
	entry := yamltree.NewMapping().Set("patch", text).Set("target", target)
	root := e.rootOf(k.document)
	entries := append(slices.Clone(root.Get(field).Items()), entry)
	e.roots[k.document] = root.Set(field, yamltree.NewSequence(entries...))
}

// targetOfBuilt selects a pod whose source is not known. It takes the kustomization's own affixes off the name.
func targetOfBuilt(pod *builtPod) *yamltree.Node {
	k := pod.build.kustomization.document.root
	built := pod.resource.Root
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
	var renamers []*kustomization
	for at := end; at != nil; at = at.parent {
		// "patches" are applied before the kustomization's own prefix and namespace.
		// Flux and Argo CD add theirs to those of their folder's kustomization.
		isLater := at == end && field == patch.PatchesField || end.end.deployer != nil && at.end == end.end.deployer.base
		if at.end != nil && !isLater {
			renamers = append(renamers, at.end)
		}
	}
	name := original.Get("metadata", "name").Text()
	namespace := original.Get("metadata", "namespace").Text()
	for _, k := range slices.Backward(renamers) {
		root := k.document.root
		name = root.Get("namePrefix").Text() + name + root.Get("nameSuffix").Text()
		namespace = cmp.Or(root.Get("namespace").Text(), namespace)
	}
	return targetOf(original.Set("metadata", yamltree.Strings("name", name, "namespace", namespace)))
}

// hasNamesake reports whether the kustomization that ends at a stage has another pod of the same kind and name.
func (r *run) hasNamesake(end *stage) bool {
	id := end.source.resource.ID()
	endsThereToo := func(at *stage) bool { return at != end && at.end == end.end }
	return slices.ContainsFunc(r.sources, func(s *source) bool {
		other := s.resource.ID()
		return other.Kind == id.Kind && other.Name == id.Name && slices.ContainsFunc(s.first.withFollowing(), endsThereToo)
	})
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
