package workspace

import (
	"iter"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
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
	Text      string
	newline   string
	Documents []Document
	// seal is nil unless SOPS has encrypted the file.
	seal *seal
	// IsBlank is set if it has nothing but comments.
	IsBlank   bool
	resources func() ([]*Resource, []ParseFault)
	samples   func() []part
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

// Document is one document of a file. It is not parsed yet.
type Document struct {
	Piece krm.Piece
	// List is set if the document's items can be handled one by one.
	List   *List
	header sniffed
}

// List is a list whose items have been cut out.
type List struct {
	*krm.List
	// headers has one for each item.
	headers []sniffed
}

// sniffed is a header as the top-level lines show it. Unless it is sure, only a parser can tell.
type sniffed struct {
	krm.Header
	sure bool
}

// OpenFile is Open for one file.
func OpenFile(input Input) *File {
	file := &File{Input: input}
	file.resources = sync.OnceValues(func() ([]*Resource, []ParseFault) {
		return file.Parse(func(krm.Header, bool, string) bool { return true })
	})
	file.samples = sync.OnceValue(file.findSamples)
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
	file.Documents = make([]Document, len(pieces))
	parallel.For(len(pieces), func(i int) { file.Documents[i] = file.cut(pieces[i]) })
	file.seal = file.findSeal()
	return file
}

// A file of values, a patch or a kustomization has far fewer documents than manyDocuments.
// To keep one of under tinyDocument bytes takes more memory than its text does.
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

func (f *File) cut(piece krm.Piece) Document {
	header, sure, list := krm.SniffAndCut(f.Text, piece)
	document := Document{Piece: piece, header: sniffed{header, sure}}
	if list != nil {
		headers := make([]sniffed, len(list.Items))
		parallel.For(len(list.Items), func(i int) { headers[i] = f.sniff(list.Items[i], list.Header) })
		document.List = &List{List: list, headers: headers}
	}
	return document
}

func (f *File) sniff(piece krm.Piece, list krm.Header) sniffed {
	header, sure := krm.Sniff(f.Text, piece)
	return sniffed{header.Within(list), sure}
}

// part is a document, or one item of a list: what is parsed and edited at one go.
type part struct {
	file  *File
	piece krm.Piece
	// list is the header of the list that the part is an item of, if it is.
	list   krm.Header
	header sniffed
}

func (p part) text() string { return p.piece.In(p.file.Text) }

// parser knows whether a host has read the part's braces as YAML already.
func (p part) parser() mask.Parser {
	return mask.Parser{BlockScalarsAreText: p.file.IsPrinted || p.list.IsResourceList() || p.header.IsResourceList()}
}

// whole is a document as one part, even if it is a list.
func (f *File) whole(document Document) part {
	return part{file: f, piece: document.Piece, header: document.header}
}

// partCount is the number of a list's items, and 1 for another document.
func (d *Document) partCount() int {
	if d.List == nil {
		return 1
	}
	return len(d.List.Items)
}

// part is the item of a list at an index, or else the whole document.
func (f *File) part(document *Document, index int) part {
	list := document.List
	if list == nil {
		return f.whole(*document)
	}
	return part{file: f, piece: list.Items[index], list: list.Header, header: list.headers[index]}
}

func (f *File) partsOf(document *Document) iter.Seq[part] {
	return func(yield func(part) bool) {
		for i := range document.partCount() {
			if !yield(f.part(document, i)) {
				return
			}
		}
	}
}
