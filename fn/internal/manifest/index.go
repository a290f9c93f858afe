package manifest

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// OfKind parses the resources of some kinds, and no others. It returns them in the order of the inputs.
// One that does not parse is left out, and Edit reports it if it is the Editor's business.
func (files Files) OfKind(kinds ...string) []*Resource {
	var resources []*Resource
	for _, file := range files {
		if file.MayHave(kinds...) {
			resources = append(resources, file.parse(func(p part) bool { return p.header.mayHave(kinds, p.text()) })...)
		}
	}
	return slices.DeleteFunc(resources, func(r *Resource) bool { return !slices.Contains(kinds, r.Header.Kind) })
}

// Lookup finds the resources of one kind.
type Lookup func(kind string) []*Resource

// Lookup is OfKind for many callers at once. It parses each kind when that is first asked for.
func (files Files) Lookup() Lookup {
	var byKind sync.Map
	return func(kind string) []*Resource {
		parse, _ := byKind.LoadOrStore(kind, sync.OnceValue(func() []*Resource { return files.OfKind(kind) }))
		return parse.(func() []*Resource)()
	}
}

// LookupIn finds only the given resources.
func LookupIn(resources []*Resource) Lookup {
	return func(kind string) []*Resource {
		return slices.DeleteFunc(slices.Clone(resources), func(r *Resource) bool { return r.Header.Kind != kind })
	}
}

// After returns a lookup that finds some resources before its own, such as those of a kustomize build.
func (l Lookup) After(first []*Resource) Lookup {
	return func(kind string) []*Resource { return append(LookupIn(first)(kind), l(kind)...) }
}

// MayHave reports whether the file may hold a resource of one of the kinds. It parses nothing.
func (f *File) MayHave(kinds ...string) bool {
	for i := range f.Documents {
		for p := range f.partsOf(&f.Documents[i]) {
			if p.header.mayHave(kinds, p.text()) {
				return true
			}
		}
	}
	return false
}

func (s sniffed) mayHave(kinds []string, text string) bool {
	if s.sure && !s.IsList() {
		return slices.Contains(kinds, s.Kind)
	}
	return slices.ContainsFunc(kinds, func(kind string) bool { return strings.Contains(text, kind) })
}

// Resources parses all documents of the file, whatever they hold, and opens lists. One that does not parse is left out.
// A file with nothing but comments yields one resource without a Root, so that it can be given one.
func (f *File) Resources() []*Resource {
	if f.Stream != nil && len(f.Documents) == 0 {
		f.Documents = []Document{f.cut(krm.Piece{End: len(f.Text)})}
	}
	return f.parse(func(part) bool { return true })
}

// Concerning parses the documents that an editor might edit, and opens lists. One that does not parse is left out.
func (f *File) Concerning(editor Editor) []*Resource {
	return f.parse(func(p part) bool {
		return !p.header.sure || editor.Concerns(p.header.Header, p.text())
	})
}

// With returns other data for the resource, such as what a patch makes of it. It is read as if it stood in a file,
// so that expressions in its strings are known for what they are.
func (r *Resource) With(root *yamltree.Node) (*Resource, error) {
	parsed, fault := mask.Parse(yamledit.JSON(root))
	if fault != nil {
		return nil, fault
	}
	return &Resource{File: r.File, Header: krm.HeaderOf(parsed.Root), Root: parsed.Root, Template: parsed, seal: r.seal}, nil
}

func (f *File) parse(wanted func(part) bool) []*Resource {
	found := make([][]*Resource, len(f.Documents))
	parallel.For(len(f.Documents), func(i int) {
		document := &f.Documents[i]
		resources, allParsed := parseParts(f.partsOf(document), wanted)
		if !allParsed && document.List != nil {
			// An item may use an anchor in another.
			resources, _ = parseParts(slices.Values([]part{f.whole(*document)}), wanted)
		}
		found[i] = resources
	})
	return slices.Concat(found...)
}

func parseParts(parts iter.Seq[part], wanted func(part) bool) (resources []*Resource, allParsed bool) {
	allParsed = true
	for p := range parts {
		if !wanted(p) {
			continue
		}
		parsed, fault := p.parser().Parse(p.text())
		if fault != nil {
			allParsed = false
			continue
		}
		p.mapResources(parsed, func(r *Resource) *yamltree.Node {
			resources = append(resources, r)
			return r.Root
		})
	}
	return resources, allParsed
}

// Settle gives a resource an outcome that was worked out with other resources in view, so that the Editor is not
// asked about it. A second outcome adds to the first, and its Root must be made from Wanted.
// It is for one goroutine at a time, before Edit.
func (r *Resource) Settle(outcome Outcome) {
	if r.File.settled == nil {
		r.File.settled = map[int]Outcome{}
	}
	earlier := r.File.settled[r.key()]
	if outcome.Root == nil {
		outcome.Root = earlier.Root
	}
	outcome.Findings = slices.Concat(earlier.Findings, outcome.Findings)
	outcome.Pods = slices.Concat(earlier.Pods, outcome.Pods)
	outcome.PodGroups = slices.Concat(earlier.PodGroups, outcome.PodGroups)
	outcome.Workloads += earlier.Workloads
	outcome.Edited += earlier.Edited
	outcome.IsRelease = outcome.IsRelease || earlier.IsRelease
	r.File.settled[r.key()] = outcome
}

// Wanted is the resource's data with what has been settled for it.
func (r *Resource) Wanted() *yamltree.Node {
	if root := r.File.settled[r.key()].Root; root != nil {
		return root
	}
	return r.Root
}

// key tells the resource from the others of its file, however it was parsed.
func (r *Resource) key() int {
	if r.Root == nil {
		return r.start
	}
	return r.start + int(r.Root.Start)
}

// hasSettled reports whether a resource in the part has an outcome already.
func (p part) hasSettled() bool {
	for offset := range p.file.settled {
		if offset >= p.piece.Start && (offset < p.piece.End || offset == p.piece.Start) {
			return true
		}
	}
	return false
}
