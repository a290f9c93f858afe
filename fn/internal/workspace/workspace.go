// Package workspace holds the inputs of a run, cut into resources. It never changes them: an edit is a value,
// and With gives a view that has it. Edit splices the wanted data into the text. It knows nothing of scheduling.
package workspace

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Workspace is one view of the inputs. It is safe for concurrent use.
type Workspace struct {
	Files      []*File
	Repository Repository
	// Outer is set in the view of a kustomize build, which has built resources in place of files.
	Outer *Workspace
	built []*Resource

	patches Patches
	// spared are the files that are not edited one resource at a time.
	spared map[*File]bool
	// outcomes are those that were worked out ahead, with other resources in view.
	outcomes map[resourceKey]Outcome
	// indexes is shared by all views of the same resources.
	indexes *sync.Map
}

// Open decodes and cuts the inputs. One that cannot be decoded has no documents, and is reported by Edit.
func Open(inputs []Input) *Workspace {
	return &Workspace{Files: parallel.Map(inputs, OpenFile), indexes: &sync.Map{}}
}

// Patches are the files that kustomizations list as patches. HostPaths has the path annotations of such files.
type Patches struct {
	Files     map[*File]bool
	HostPaths map[string]bool
}

// WithTree returns a view with what the kustomizations tell: more files, and which are patches.
func (w Workspace) WithTree(more []*File, patches Patches) *Workspace {
	w.Files = slices.Concat(w.Files, more)
	w.patches = patches
	w.indexes = &sync.Map{}
	return &w
}

// IsPatchFile reports whether a kustomization on disk lists the file as a patch.
func (w *Workspace) IsPatchFile(file *File) bool { return w.patches.Files[file] }

// IsPatch reports whether any kustomization lists the resource's file as a patch.
func (w *Workspace) IsPatch(r *Resource) bool {
	return w.IsPatchFile(r.File) || len(w.patches.HostPaths) > 0 && w.patches.HostPaths[krm.HostPath(r.Root)]
}

// Sparing returns a view in which Edit passes over some files.
func (w Workspace) Sparing(files map[*File]bool) *Workspace {
	w.spared = files
	return &w
}

// IsSpared reports whether Edit passes over a file.
func (w *Workspace) IsSpared(file *File) bool { return w.spared[file] }

// OfBuild returns the view of a kustomize build.
func (w *Workspace) OfBuild(built []*Resource) *Workspace {
	return &Workspace{Repository: w.Repository, Outer: w, built: built, patches: w.patches, outcomes: w.outcomes, indexes: &sync.Map{}}
}

// With returns a view in which some resources have their outcomes, so that Edit does not ask about them.
// A later outcome of a resource adds to an earlier one, and its Root must be made from DataOf.
func (w Workspace) With(outcomes ...Outcome) *Workspace {
	earlier := w.outcomes
	w.outcomes = make(map[resourceKey]Outcome, len(earlier)+len(outcomes))
	maps.Copy(w.outcomes, earlier)
	add := func(outcome Outcome) {
		w.outcomes[outcome.Resource.key()] = w.outcomes[outcome.Resource.key()].and(outcome)
	}
	for _, outcome := range outcomes {
		add(outcome)
		for _, edit := range outcome.Others {
			add(Outcome{Resource: edit.Resource, Root: w.DataOf(edit.Resource).With(edit.Path, edit.Value)})
		}
	}
	return &w
}

// HasOutcome reports whether Edit would not ask about a resource.
func (w *Workspace) HasOutcome(r *Resource) bool { return w.outcomes[r.key()].Resource != nil }

// DataOf is a resource's data in this view.
func (w *Workspace) DataOf(r *Resource) *yamltree.Node {
	return cmp.Or(w.outcomes[r.key()].Root, r.Root)
}

// Has reports whether the view has some edits already.
func (w *Workspace) Has(edits []Edit) bool {
	return !slices.ContainsFunc(edits, func(edit Edit) bool { return !yamltree.Equal(w.DataOf(edit.Resource).At(edit.Path), edit.Value) })
}

// OfKind parses the resources of some kinds, and no others. It returns them in the order of the inputs, as they came.
// One that does not parse is left out, and Edit reports it if it is the Editor's business.
func (w *Workspace) OfKind(kinds ...string) []*Resource {
	resources := slices.Clone(w.built)
	for _, file := range w.Files {
		resources = append(resources, file.OfKind(kinds...)...)
	}
	return slices.DeleteFunc(resources, func(r *Resource) bool { return !slices.Contains(kinds, r.Header.Kind) })
}

// Visible is OfKind for a kind that many ask for. The resources of a build come before those around it.
func (w *Workspace) Visible(kind string) []*Resource {
	return Index(w, kind, func() []*Resource {
		if w.Outer == nil {
			return w.OfKind(kind)
		}
		return append(w.OfKind(kind), w.Outer.Visible(kind)...)
	})
}

// Index returns what build makes of the workspace's resources. It calls build only once for each key.
func Index[Key comparable, Value any](w *Workspace, key Key, build func() Value) Value {
	index, isKnown := w.indexes.Load(key)
	if !isKnown {
		index, _ = w.indexes.LoadOrStore(key, sync.OnceValue(build))
	}
	return index.(func() Value)()
}
