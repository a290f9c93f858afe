package workspace

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Input is the content of one file, or of standard input.
type Input struct {
	// Name is what findings call it.
	Name string
	// Path is absolute and has no symlink in it. It is empty for an input that is no file on disk.
	Path string
	// Data must not change until the run's result is no longer used.
	Data []byte
	// IsPrinted is set if Data is no file's text, but has been printed from parsed YAML.
	IsPrinted bool
	// IsOutside is set for a file that is no input of the run. It is only read.
	IsOutside bool
	// IsInFolder is set if it was only found in a given folder, and not named by itself.
	IsInFolder bool
	// Kustomizes are the folders whose kustomization this file is. A symlink makes that more than one.
	Kustomizes []Folder
}

// Folder is a folder on disk. Name is what the user would call it, and Path is absolute and has no symlink in it.
type Folder struct{ Name, Path string }

// File is one input, cut into documents.
type File struct {
	Input
	// Stream is nil if the input cannot be decoded, and fault says why.
	Stream *krm.Stream
	fault  error
	// Text is what the documents' offsets refer to.
	Text    string
	newline string
	// firstLines has the number of the line at the start of each lineBlock of the text.
	firstLines []int
	Documents  []Part
	// sops is nil unless SOPS has encrypted the file.
	sops *sopsMetadata
	// IsBlank is set if it has nothing but comments.
	IsBlank   bool
	resources func() ([]*Resource, []ParseFault)
}

// IsGenerated reports whether a file in a folder says in its first comment that it is not to be edited.
func (f *File) IsGenerated() bool {
	if !f.IsInFolder {
		return false
	}
	inComment := false
	for line := range strings.Lines(f.Text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "#") && strings.Contains(line, "DO NOT EDIT"):
			return true
		case strings.HasPrefix(line, "#"):
			inComment = true
		case inComment || line != "" && line != "---":
			return false
		}
	}
	return false
}

// Part is a document, or one item of a list: what is parsed and edited at one go.
type Part struct {
	file  *File
	Piece krm.Piece
	// header is what the top-level lines show. Unless it is sure, only a parser can tell.
	header krm.Header
	sure   bool
	// List is set for a document whose items can be handled one by one, and within for each of those items.
	List, within *List
}

// List is a list whose items have been cut out.
type List struct {
	*krm.List
	parts []Part
}

func (p Part) text() string { return p.Piece.In(p.file.Text) }

// listHeader is empty unless the part is an item of a list.
func (p Part) listHeader() krm.Header {
	if p.within == nil {
		return krm.Header{}
	}
	return p.within.Header
}

// parser knows whether a host has read the part's braces as YAML already.
func (p Part) parser() mask.Parser {
	return mask.Parser{BlockScalarsAreText: p.file.IsPrinted || p.listHeader().IsResourceList() || p.header.IsResourceList()}
}

// OpenFile is Open for one file.
func OpenFile(input Input) *File {
	file := &File{Input: input}
	file.resources = sync.OnceValues(func() ([]*Resource, []ParseFault) {
		return file.Parse(func(krm.Header, bool, string) bool { return true })
	})
	file.Stream, file.fault = krm.Decode(input.Data)
	if file.fault != nil {
		return file
	}
	file.Text = file.Stream.Source()
	file.newline = file.Stream.Newline()
	pieces := piecesWorthKeeping(file.Text)
	if len(pieces) == 0 {
		file.IsBlank = true
		pieces = []krm.Piece{{End: len(file.Text)}}
	}
	file.Documents = parallel.Map(pieces, file.cut)
	file.sops = file.findSOPSMetadata()
	for start, line := 0, 1; start <= len(file.Text); start += lineBlock {
		file.firstLines = append(file.firstLines, line)
		line += strings.Count(file.Text[start:min(start+lineBlock, len(file.Text))], "\n")
	}
	return file
}

// lineBlock is the most bytes that LineAt has to search for line ends.
const lineBlock = 2048

// LineAt is the number, from 1, of the line that holds an offset in Text.
func (f *File) LineAt(offset int) int {
	offset = min(offset, len(f.Text))
	block := offset / lineBlock
	return f.firstLines[block] + strings.Count(f.Text[block*lineBlock:offset], "\n")
}

// Values, patches and kustomizations have far fewer documents in a file than manyDocuments.
// The Part of a document of under tinyDocument bytes takes about as much memory as its text.
const (
	manyDocuments = 1000
	tinyDocument  = 128
)

// piecesWorthKeeping leaves out the tiny documents of a long stream that can be no resource.
func piecesWorthKeeping(text string) []krm.Piece {
	var pieces []krm.Piece
	for piece := range krm.Pieces(text) {
		document := piece.In(text)
		isSpare := len(pieces) >= manyDocuments && len(document) < tinyDocument
		if !isSpare || strings.Contains(document, "apiVersion") || strings.Contains(document, "containers") {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func (f *File) cut(piece krm.Piece) Part {
	header, sure, list := krm.SniffAndCut(f.Text, piece)
	document := Part{file: f, Piece: piece, header: header, sure: sure}
	if list != nil {
		within := &List{List: list}
		within.parts = parallel.Map(list.Items, func(item krm.Piece) Part {
			header, sure := krm.Sniff(f.Text, item)
			return Part{file: f, Piece: item, header: header.Within(list.Header), sure: sure, within: within}
		})
		document.List = within
	}
	return document
}

// IsPlain reports whether each document shows its kind without being parsed, and none is cut into items.
func (f *File) IsPlain() bool {
	return !slices.ContainsFunc(f.Documents, func(p Part) bool { return !p.sure || p.List != nil })
}

// partsOf returns the items of the document at an index if that is a list, and else the document alone.
func (f *File) partsOf(index int) []Part {
	if list := f.Documents[index].List; list != nil {
		return list.parts
	}
	return f.Documents[index : index+1]
}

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
