// Package manifest cuts the inputs into resources, has an Editor say what each should hold, and splices that
// into the text. It leaves all scheduling to the Editor.
package manifest

import (
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
)

// Input is the content of one file, or of standard input.
type Input struct {
	// Name is what findings call it.
	Name string
	// Path is absolute and has no symlink in it. It is empty for an input that is no file on disk.
	Path string
	// Data must not change until the run's result is no longer used.
	Data []byte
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
	// Patch is set if a kustomization lists the file as a patch. HostPatches has the path annotations of such files.
	Patch       bool
	HostPatches map[string]bool
	// settled holds the outcomes that were worked out ahead of the run, by the offset of their resource.
	settled map[int]Outcome
}

// Document is one document of a file. It is not parsed yet.
type Document struct {
	Piece krm.Piece
	// List is set if the document's items can be handled one by one.
	List *krm.List
}

// Files are all inputs of a run.
type Files []*File

// Open decodes and cuts the inputs. One that cannot be decoded has no documents, and is reported by Edit.
func Open(inputs []Input) Files {
	files := make(Files, len(inputs))
	parallel.For(len(inputs), func(i int) { files[i] = open(inputs[i]) })
	return files
}

func open(input Input) *File {
	file := &File{Input: input}
	file.Stream, file.fault = krm.Decode(input.Data)
	if file.fault != nil {
		return file
	}
	file.Text = file.Stream.Source()
	file.newline = file.Stream.Newline()
	pieces := krm.Split(file.Text)
	file.Documents = make([]Document, len(pieces))
	parallel.For(len(pieces), func(i int) {
		file.Documents[i] = Document{Piece: pieces[i], List: krm.CutList(file.Text, pieces[i])}
	})
	return file
}

// part is a document, or one item of a list: what is parsed and edited at one go.
type part struct {
	file  *File
	piece krm.Piece
	// list is the header of the list that the part is an item of, if it is.
	list krm.Header
}

func (p part) text() string { return p.piece.In(p.file.Text) }

// sniff reads the part's header without parsing it. It reports false if only a parser can tell.
func (p part) sniff() (krm.Header, bool) {
	header, sure := krm.Sniff(p.file.Text, p.piece)
	return header.Within(p.list), sure
}

func (f *File) partsOf(document Document) []part {
	if document.List == nil {
		return []part{{file: f, piece: document.Piece}}
	}
	parts := make([]part, len(document.List.Items))
	for i, item := range document.List.Items {
		parts[i] = part{file: f, piece: item, list: document.List.Header}
	}
	return parts
}
