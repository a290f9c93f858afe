package workspace

import (
	"slices"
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
