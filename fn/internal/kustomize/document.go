package kustomize

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	yamldoc "github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// file is an input, or a file outside the given paths that a kustomization names.
type file struct {
	*workspace.File
	// isGiven is false outside the given paths. writable is false there too, and for a file that says DO NOT EDIT.
	isGiven, writable bool
	// documents are all that it holds. They are read only from a kustomization, a patch or a transformer.
	documents []*document
	// sources are the resources in it that hold a pod. They are looked for only if a kustomization lists it.
	sources []*source
}

func (f *file) parse() []*document {
	if f.documents == nil && !f.IsBlank {
		resources, _ := f.Resources()
		for _, resource := range resources {
			f.documents = append(f.documents, newDocument(f, resource))
		}
	}
	return f.documents
}

func (f *file) parses() bool {
	_, faults := f.Resources()
	return len(faults) == 0
}

// document is a YAML document of the tree. It stands in a file, or in a string of another document.
type document struct {
	root *yamltree.Node
	// file and resource are those of the outermost document, and at is where that holds this one.
	file     *file
	resource *workspace.Resource
	at       yamltree.Path
	// nested are its strings that have been read as documents.
	nested []*nested

	// The rest is for a patch. stages are its uses on pods, and hitsOthers is set if it also applies to other resources.
	stages     []*stage
	hitsOthers bool
	// guess is set if it was adapted without a build, whether or not that has changed it.
	guess *guess
}

// nested is a string that holds documents, such as an inline patch.
type nested struct {
	at        yamltree.Path
	text      string
	documents []*document
}

func newDocument(f *file, resource *workspace.Resource) *document {
	return &document{root: resource.Root, file: f, resource: resource}
}

// documentsIn parses the string at a path. It returns nil if that does not parse.
func (d *document) documentsIn(path yamltree.Path) []*document {
	for _, known := range d.nested {
		if slices.Equal(known.at, path) {
			return known.documents
		}
	}
	text := d.root.At(path).Text()
	inner := &nested{at: path, text: text}
	at := d.at
	if at == nil || d.root == d.resource.Root.At(at) {
		at = slices.Concat(at, path)
	}
	for _, piece := range krm.Split(text) {
		parsed, fault := mask.Parse(piece.In(text))
		if fault != nil {
			return nil
		}
		inner.documents = append(inner.documents, &document{root: parsed.Root, file: d.file, resource: d.resource, at: at})
	}
	d.nested = append(d.nested, inner)
	return inner.documents
}

// edits are the changes to a tree's documents.
type edits struct {
	roots map[*document]*yamltree.Node
	// dropped are the list items to delete from a document in roots, in the order of their lists.
	// They are deleted last, as that shifts the indexes in the paths of other edits.
	dropped map[*document][]yamltree.Path
}

func newEdits() *edits {
	return &edits{roots: map[*document]*yamltree.Node{}, dropped: map[*document][]yamltree.Path{}}
}

// rootOf is a document's data with the changes to the document itself.
func (e *edits) rootOf(d *document) *yamltree.Node { return cmp.Or(e.roots[d], d.root) }

// wanted is a document's data with all changes, those inside its strings too.
func (e *edits) wanted(d *document) (*yamltree.Node, error) {
	root := e.rootOf(d)
	for _, inner := range d.nested {
		text, err := editStream(inner.text, func(i int, _ *yamltree.Node) (*yamltree.Node, error) {
			return e.wanted(inner.documents[i])
		})
		if err != nil {
			return nil, err
		}
		if text != inner.text {
			root = root.With(inner.at, yamltree.Literal(text))
		}
	}
	for _, path := range slices.Backward(e.dropped[d]) {
		root = root.WithoutItem(path)
	}
	return root, nil
}

// documentEdit returns the data that the i-th document of a text is to have.
type documentEdit func(i int, root *yamltree.Node) (*yamltree.Node, error)

// editStream edits each document of a text.
func editStream(text string, want documentEdit) (string, error) {
	var all []yamledit.Splice
	for i, piece := range krm.Split(text) {
		var wantErr error
		splices, err := yamldoc.Edit(mask.Parser{}, piece.In(text), "\n", func(parsed *mask.Template) *yamltree.Node {
			var root *yamltree.Node
			root, wantErr = want(i, parsed.Root)
			if wantErr != nil || yamltree.Equal(root, parsed.Root) {
				return parsed.Root
			}
			return root
		})
		if err := cmp.Or(wantErr, err); err != nil {
			return "", err
		}
		all = append(all, yamledit.Shift(splices, piece.Start)...)
	}
	return yamledit.Apply(text, all), nil
}

// touch reports whether any edit is to a file of the build.
func (e *edits) touch(b *build) bool {
	for d := range e.roots {
		if b.files[d.file] {
			return true
		}
	}
	return false
}
