// Package diff prints splices as a patch that git apply accepts.
package diff

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// Print prints patches. With color they are for a terminal, and not for git.
func Print(out io.Writer, patches []Patch, color bool) error {
	p := printer{out: bufio.NewWriter(out), color: color}
	for _, patch := range patches {
		if err := p.patch(patch); err != nil {
			return err
		}
	}
	return p.out.Flush()
}

type printer struct {
	out   *bufio.Writer
	color bool
	// margin starts each line of a hunk.
	margin string
}

// text prints a patch of lines.
func (p *printer) text(path, text string, hunks []hunk) error {
	if len(hunks) == 0 {
		return nil
	}
	p.header(path)
	end := ""
	if strings.Contains(path, " ") {
		end = "\t" // Git ends such a name with a tab, as a space could start a timestamp.
	}
	p.line(bold, "--- ", quote("a/"+path)+end)
	p.line(bold, "+++ ", quote("b/"+path)+end)
	return p.hunks(text, hunks)
}

func (p *printer) header(path string) {
	p.line(bold, "diff --git ", quote("a/"+path)+" "+quote("b/"+path))
}

const contextLines = udiff.DefaultContextLines

// hunks has the library print one hunk at a time. Given the whole text, it would count the lines from the
// top for every edit, which takes minutes on a large file.
func (p *printer) hunks(text string, hunks []hunk) error {
	// linesAbove counts the lines before offset, and growth those that the earlier hunks have added.
	var offset, linesAbove, growth int
	for _, h := range hunks {
		linesAbove += strings.Count(text[offset:h.start], "\n")
		offset = h.start
		added := 0
		var edits []udiff.Edit
		for _, edit := range h.edits {
			edits = append(edits, udiff.Edit{Start: edit.Start - h.start, End: edit.End - h.start, New: edit.New})
			added += strings.Count(edit.New, "\n") - strings.Count(text[edit.Start:edit.End], "\n")
		}
		patch, err := udiff.ToUnifiedDiff("", "", text[h.start:h.end], edits, contextLines)
		if err != nil {
			return err
		}
		for _, hunk := range patch.Hunks {
			hunk.FromLine += linesAbove
			hunk.ToLine += linesAbove + growth
		}
		growth += added
		p.printWithoutHeader(patch.String())
	}
	return nil
}

// printWithoutHeader prints a patch of the library's, less the two lines that name the files.
func (p *printer) printWithoutHeader(patch string) {
	styles := map[byte]string{'@': cyan, '-': red, '+': green}
	for line := range strings.Lines(patch[linesAfter(patch, 0, 2):]) {
		p.line(styles[line[0]], line[:1], strings.TrimSuffix(line[1:], "\n"))
	}
}

// The terminal's escape sequences.
const (
	plain = ""
	bold  = "\x1b[1m"
	red   = "\x1b[31m"
	green = "\x1b[32m"
	cyan  = "\x1b[36m"
	reset = "\x1b[m"
)

func (p *printer) line(style, sign, body string) {
	if !p.color {
		p.write(p.margin, sign, body, "\n")
		return
	}
	// A file's own control characters must not steer the terminal.
	cells := strings.Split(strings.TrimSuffix(body, "\r"), "\t")
	for i, cell := range cells {
		cells[i] = finding.Printable(cell)
	}
	p.write(p.margin, style, sign, strings.Join(cells, "\t"))
	if style != plain {
		p.write(reset)
	}
	p.write("\n")
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		_, _ = p.out.WriteString(part) // Flush reports it.
	}
}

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
	patch.hunks, isText = hunksOf(patch.text, changes, secretFilter{file.Secrets, len(mark)})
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

// fields prints the changes by their paths, in place of lines that cannot be shown.
func (p *printer) fields(changes []secret.Change) {
	for _, change := range changes {
		p.line(cyan, "@@ ", finding.Printable(fmt.Sprintf("%s, in the document at line %d @@", cmp.Or(change.Path.String(), "a field"), change.Line)))
		before := slices.Collect(strings.Lines(change.Before))
		after := slices.Collect(strings.Lines(change.After))
		done := 0
		for _, d := range lcs.DiffLines(before, after) {
			p.lines(plain, " ", before[done:d.Start])
			p.lines(red, "-", before[d.Start:d.End])
			p.lines(green, "+", after[d.ReplStart:d.ReplEnd])
			done = d.End
		}
		p.lines(plain, " ", before[done:])
	}
}

func (p *printer) lines(style, sign string, lines []string) {
	for _, line := range lines {
		p.line(style, sign, strings.TrimSuffix(line, "\n"))
	}
}
