package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// OfKind is Workspace.OfKind for one file.
func (f *File) OfKind(kinds ...string) []*Resource {
	if !f.MayHave(kinds...) {
		return nil
	}
	resources, _ := f.Parse(func(header krm.Header, sure bool, text string) bool { return mayHave(kinds, header, sure, text) })
	return slices.DeleteFunc(resources, func(r *Resource) bool { return !slices.Contains(kinds, r.Header.Kind) })
}

// MayHave reports whether the file may hold a resource of one of the kinds. It parses nothing.
func (f *File) MayHave(kinds ...string) bool {
	for i := range f.Documents {
		if slices.ContainsFunc(f.partsOf(i), func(p Part) bool { return mayHave(kinds, p.header, p.sure, p.text()) }) {
			return true
		}
	}
	return false
}

func mayHave(kinds []string, header krm.Header, sure bool, text string) bool {
	if sure && !header.IsList() {
		return slices.Contains(kinds, header.Kind)
	}
	return slices.ContainsFunc(kinds, func(kind string) bool { return strings.Contains(text, kind) })
}

// ParseFault is a document that does not parse.
type ParseFault struct {
	*mask.Fault
	// Finding is Unreadable of the fault, with its file and line.
	Finding finding.Finding
}

// Resources is Parse of all documents, whatever they hold. All callers get the same resources.
// A file with nothing but comments has one resource without a Root, so that it can be given one.
func (f *File) Resources() ([]*Resource, []ParseFault) { return f.resources() }

// Parse parses the documents and list items whose header and text are wanted, and opens lists.
// Unless the header is sure, only a parser can tell.
func (f *File) Parse(wanted func(header krm.Header, sure bool, text string) bool) ([]*Resource, []ParseFault) {
	resources := make([][]*Resource, len(f.Documents))
	faults := make([]*mask.Fault, len(f.Documents))
	parallel.For(len(f.Documents), func(i int) {
		for _, p := range f.partsOf(i) {
			if wanted(p.header, p.sure, p.text()) && faults[i] == nil {
				faults[i] = p.parseInto(&resources[i])
			}
		}
		if faults[i] != nil && f.Documents[i].List != nil {
			// An item may use an anchor in another.
			resources[i] = nil
			faults[i] = f.Documents[i].parseInto(&resources[i])
		}
	})
	var placed []ParseFault
	for i, fault := range faults {
		if fault != nil {
			unreadable := Unreadable(fault).In(f.Name)
			unreadable.Line = f.LineAt(f.Documents[i].Piece.Start + fault.Offset)
			placed = append(placed, ParseFault{fault, unreadable})
		}
	}
	return slices.Concat(resources...), placed
}

func (p Part) parseInto(resources *[]*Resource) *mask.Fault {
	parsed, fault := p.parser().Parse(p.text())
	if fault == nil {
		p.mapResources(parsed, func(r *Resource) *yamltree.Node {
			*resources = append(*resources, r)
			return r.Root
		})
	}
	return fault
}

// Preview returns the text that the file would have with other data in some of its resources.
// It leaves out each document of a kind that keep refuses.
func (f *File) Preview(wanted map[*Resource]*yamltree.Node, keep func(kind string) bool) (string, error) {
	if f.fault != nil {
		return "", f.fault
	}
	roots := make(map[resourceKey]*yamltree.Node, len(wanted))
	for resource, root := range wanted {
		roots[resource.key()] = root
	}
	var joined strings.Builder
	for _, p := range f.Documents {
		if p.sure && p.header.Kind != "" && !p.header.IsList() && !keep(p.header.Kind) {
			continue
		}
		// Each document is parsed, even without an edit, so that the text is known to be within the limits.
		splices, err := document.Edit(p.parser(), p.text(), f.newline, func(parsed *mask.Template) *yamltree.Node {
			return p.mapResources(parsed, func(r *Resource) *yamltree.Node { return cmp.Or(roots[r.key()], r.Root) })
		})
		if err != nil {
			return "", err
		}
		text := yamledit.Apply(p.text(), splices)
		if joined.Len() > 0 && !strings.HasPrefix(text, "---") {
			joined.WriteString("\n---\n")
		}
		joined.WriteString(text)
	}
	return joined.String(), nil
}
