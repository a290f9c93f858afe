package diff

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// File is an edited file.
type File struct {
	// Path has forward slashes.
	Path string
	// Data is its old bytes, and Stream its text with the edits.
	Data   []byte
	Stream *krm.Stream
	// Secrets is nil if it has none.
	Secrets *secret.Edit
}

// Patch is the patch for one file, ready to be printed.
type Patch struct {
	file File
	// text is what the hunks refer to. In UTF-8 it has the byte order mark, which git takes for a part of the first line.
	text  string
	hunks []hunk
	// delta is set in place of the hunks if only that keeps a Secret out of the patch.
	delta []byte
}

// NewPatch chooses text if it can. The error is ErrShowsSecret.
func NewPatch(file File) (patch Patch, err error) {
	mark := file.Stream.Mark()
	if file.Stream.IsUTF16() {
		mark = ""
	}
	patch = Patch{file: file, text: mark + file.Stream.Text()}
	changes := lineChanges(patch.text, yamledit.Shift(slices.Clone(file.Stream.Splices()), len(mark)))
	var isText bool
	patch.hunks, isText = hunksOf(patch.text, changes, screen{file.Secrets, len(mark)})
	if !isText || file.Secrets != nil && file.Stream.IsUTF16() {
		patch.delta, err = deltaOf(file)
	}
	return patch, err
}

// patch prints a patch. One that is binary comes after the same change as text, behind "# ", where git passes over it.
func (p *printer) patch(patch Patch) error {
	file := patch.file
	if patch.delta == nil && !file.Stream.IsUTF16() {
		return p.text(file.Path, patch.text, patch.hunks)
	}
	var after bytes.Buffer
	if _, err := file.Stream.WriteTo(&after); err != nil {
		return err
	}
	if err := p.comment(patch); err != nil {
		return err
	}
	p.binaryHeader(file.Path, file.Data, after.Bytes())
	if patch.delta != nil {
		sizes := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(file.Data))), uint64(after.Len()))
		return p.block("delta", slices.Concat(sizes, patch.delta))
	}
	if err := p.block("literal", after.Bytes()); err != nil {
		return err
	}
	return p.block("literal", file.Data) // This one is for git apply --reverse.
}

func (p *printer) comment(patch Patch) error {
	p.margin = "# "
	defer func() { p.margin = "" }()
	path := finding.Printable(patch.file.Path)
	if patch.delta == nil {
		p.line(bold, path, " is UTF-16, so its patch is binary. As text:")
		return p.hunks(patch.text, patch.hunks)
	}
	p.line(bold, path, " has a Secret that its patch would show, so that is binary: git apply takes it, and patch does not. What changes:")
	p.fields(patch.file.Secrets.Changes)
	return nil
}
