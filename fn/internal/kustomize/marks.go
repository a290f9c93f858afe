package kustomize

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// A mark is a top-level key that a resource carries through a build. Annotations would not do, as patches replace them.
const (
	markPrefix = "set-scheduling.fn/"
	sourceMark = markPrefix + "source"
)

func (u *patchUse) mark(index int) string {
	return fmt.Sprintf("%spatch-%d-%d", markPrefix, u.id, index)
}

func (k *kustomization) mark() string { return markPrefix + "kustomization-" + strconv.Itoa(k.id) }

func (k *kustomization) markingPatch() string {
	return yamledit.JSON(withMark(yamltree.NewSequence(), k.mark()))
}

// withMark returns a patch that also leaves a mark.
func withMark(root *yamltree.Node, mark string) *yamltree.Node {
	value := yamltree.String("applied")
	if root.IsMapping() {
		return root.Set(mark, value)
	}
	marking := patch.Operations([]patch.Change{{Path: yamltree.Path{}.Child(mark), Value: value}})
	return yamltree.NewSequence(slices.Concat(root.Items(), marking)...)
}

// marked returns the edits with which each source and each patch of a build leaves its mark.
func (b *build) marked() (*edits, error) {
	marks := newEdits()
	for i, s := range b.sources {
		marks.roots[s.document] = s.root.Set(sourceMark, yamltree.String(strconv.Itoa(i)))
	}
	for _, use := range b.uses {
		if err := use.addMarks(marks); err != nil {
			return nil, fmt.Errorf("a patch of %s: %w", use.owner.label(), err)
		}
	}
	return marks, nil
}

// addMarks puts the marked patch inline, since each entry that names a file needs a mark of its own.
func (u *patchUse) addMarks(marks *edits) error {
	pieces := krm.Split(u.text)
	if len(pieces) == 0 {
		return nil
	}
	text, err := editStream(u.text, func(i int, root *yamltree.Node) (*yamltree.Node, error) {
		if len(pieces) != len(u.documents) || root.IsEmpty() || root.Kind == yamltree.Scalar {
			return root, nil // It is a List, or no patch.
		}
		return withMark(root, u.mark(i)), nil
	})
	if err != nil {
		return err
	}
	holder := marks.rootOf(u.holder)
	if u.FileAt != nil {
		text = untrimmable(text)
		if !slices.Equal(u.FileAt, u.InlineAt) {
			holder = holder.With(u.FileAt, nil)
		}
	}
	marks.roots[u.holder] = holder.With(u.InlineAt, yamltree.String(text))
	return nil
}

// takeMarks returns a built resource without its marks, and the marks.
func takeMarks(resource *yamltree.Node) (*yamltree.Node, map[string]string) {
	marks := map[string]string{}
	for key, value := range resource.Entries() {
		if strings.HasPrefix(key.Value, markPrefix) {
			marks[key.Value] = value.Text()
			resource = resource.Set(key.Value, nil)
		}
	}
	return resource, marks
}

// step is one thing that happens to a resource on its way through a build: a patch, or the end of a kustomization.
type step struct {
	use   *patchUse
	patch *document
	end   *kustomization
}

// tracer retraces the way of one built resource by its marks.
type tracer struct {
	source *source
	marks  map[string]string
	// byKustomization is set if the source reaches the build in several ways, so that kustomizations have marked it too.
	byKustomization bool

	// found is set once the way has passed the kustomization that lists the source's file.
	found bool
	steps []step
	// folderSteps are those of a deployer's folder by itself, if the way does not start with them.
	folderSteps []step
}

// through follows kustomize's own order: resources, components, patches.
func (t *tracer) through(k *kustomization) {
	if k.deployer != nil && k.deployer.base != nil {
		t.throughJoined(k.deployer.base, k)
	} else {
		t.throughParts(k)
		t.throughPatches(k.uses)
	}
	if t.found && !k.isComponent {
		t.steps = append(t.steps, step{end: k})
	}
}

// throughJoined follows a folder's kustomization to which a deployer has added its components and patches.
func (t *tracer) throughJoined(folder, deployer *kustomization) {
	alone := *t
	alone.through(folder)

	t.throughParts(folder)
	for _, component := range deployer.components {
		t.through(component)
	}
	early := slices.DeleteFunc(slices.Clone(folder.uses), (*patchUse).runsLate)
	t.throughPatches(slices.Concat(early, deployer.uses, folder.uses[len(early):]))

	// The folder's own build is on the way only if none of the deployer's steps runs before the folder's last.
	if end := len(alone.steps) - 1; alone.found && slices.Equal(alone.steps[:end], t.steps[:end]) {
		t.steps = slices.Insert(t.steps, end, step{end: folder})
	} else {
		t.folderSteps = alone.steps
	}
}

// runsLate reports whether a patch runs after the kustomization's list "patches".
func (u *patchUse) runsLate() bool {
	return u.entry[0].Key == patch.JSONPatchesField || u.entry[0].Key == transformersField
}

func (t *tracer) throughParts(k *kustomization) {
	t.found = t.found || slices.Contains(k.resources, t.source.file)
	for _, base := range k.bases {
		if !t.found && (!t.byKustomization || t.marks[base.mark()] != "") {
			t.through(base)
		}
	}
	for _, component := range k.components {
		t.through(component)
	}
}

func (t *tracer) throughPatches(uses []*patchUse) {
	for _, use := range uses {
		for i, document := range use.documents {
			if t.found && t.marks[use.mark(i)] != "" {
				t.steps = append(t.steps, step{use: use, patch: document})
			}
		}
	}
}
