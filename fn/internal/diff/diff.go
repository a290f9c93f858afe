// Package diff prints splices as a patch that git apply accepts.
package diff

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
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
	patch.hunks, isText = hunksOf(patch.text, changes, secretFilter{file.Secrets, len(mark)})
	if !isText || file.Secrets != nil && file.Stream.IsUTF16() {
		patch.delta, err = deltaOf(file)
	}
	return patch, err
}

// Print prints patches. With color they are for a terminal, and not for git.
func Print(out io.Writer, patches []Patch, color bool) error {
	p := printer{out: bufio.NewWriter(out), color: color}
	for _, patch := range patches {
		if patch.delta == nil && !patch.file.Stream.IsUTF16() {
			p.text(patch.file.Path, patch.text, patch.hunks)
			continue
		}
		p.comment(patch)
		if err := p.binary(patch); err != nil {
			return err
		}
	}
	return p.out.Flush()
}

type printer struct {
	out   *bufio.Writer
	color bool
	// margin starts each line.
	margin string
}

// text prints a patch of lines.
func (p printer) text(path, text string, hunks []hunk) {
	if len(hunks) == 0 {
		return
	}
	p.header(path)
	end := ""
	if strings.Contains(path, " ") {
		end = "\t" // Git ends such a name with a tab, as a space could start a timestamp.
	}
	p.line(bold, "--- "+quote("a/"+path)+end)
	p.line(bold, "+++ "+quote("b/"+path)+end)
	p.hunks(text, hunks)
}

func (p printer) header(path string) {
	p.line(bold, "diff --git "+quote("a/"+path)+" "+quote("b/"+path))
}

// comment prints what a binary patch changes, behind "# ", where git passes over it.
func (p printer) comment(patch Patch) {
	p.margin = "# "
	path := finding.Printable(patch.file.Path)
	if patch.delta == nil {
		p.line(bold, path+" is UTF-16, so its patch is binary. As text:")
		p.hunks(patch.text, patch.hunks)
		return
	}
	p.line(bold, path+" has a Secret that its patch would show, so that is binary: git apply takes it, and patch does not. What changes:")
	for _, field := range patch.file.Secrets.Changes {
		p.line(cyan, finding.Printable(fmt.Sprintf("@@ %s, in the document at line %d @@", cmp.Or(field.Path.String(), "a field"), field.Line)))
		p.body(field.Before, hunk{changes: appendChanges(nil, 0, field.Before, field.After), end: len(field.Before)})
	}
}

// hunks prints each hunk under its line numbers. The library's printer would count those from the top of the text
// for every change, which takes minutes on a large file.
func (p printer) hunks(text string, hunks []hunk) {
	// above counts the lines before offset, and growth those that the earlier hunks have added.
	var offset, above, growth int
	for _, h := range hunks {
		above += strings.Count(text[offset:h.start], "\n")
		offset = h.start
		old, added := countLines(text[h.start:h.end]), 0
		for _, c := range h.changes {
			added += len(c.lines) - countLines(text[c.start:c.end])
		}
		p.line(cyan, "@@ -"+lineRange(above, old)+" +"+lineRange(above+growth, old+added)+" @@")
		p.body(text, h)
		growth += added
	}
}

func countLines(text string) int { return len(slices.Collect(strings.Lines(text))) }

// lineRange writes the place of count lines that have some others above them.
func lineRange(above, count int) string {
	if count == 1 {
		return fmt.Sprint(above + 1)
	}
	return fmt.Sprintf("%d,%d", above+min(count, 1), count)
}

func (p printer) body(text string, h hunk) {
	done := h.start
	for _, c := range h.changes {
		p.lines(plain, " ", text[done:c.start])
		p.lines(red, "-", text[c.start:c.end])
		p.lines(green, "+", c.text())
		done = c.end
	}
	p.lines(plain, " ", text[done:h.end])
}

func (p printer) lines(style, sign, text string) {
	for line := range strings.Lines(text) {
		line, hasEnd := strings.CutSuffix(line, "\n")
		p.line(style, sign+line)
		if !hasEnd {
			p.line(plain, `\ No newline at end of file`)
		}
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

func (p printer) line(style, text string) {
	if p.color {
		// A file's own control characters must not steer the terminal.
		cells := strings.Split(strings.TrimSuffix(text, "\r"), "\t")
		text = strings.Join(lists.Map(cells, finding.Printable), "\t")
	}
	if p.color && style != plain {
		text = style + text + reset
	}
	_, _ = p.out.WriteString(p.margin + text + "\n") // Flush reports it.
}
