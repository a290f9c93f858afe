// Package diff prints splices as a patch that git apply accepts.
package diff

import (
	"bufio"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Printer writes patches. As with any bufio.Writer, an error stays until Flush returns it.
type Printer struct {
	out   *bufio.Writer
	color bool
	// margin starts each line of a hunk.
	margin string
}

// NewPrinter returns a printer. With color the patch is for a terminal, and not for git.
func NewPrinter(out io.Writer, color bool) *Printer {
	return &Printer{out: bufio.NewWriter(out), color: color}
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// text prints a patch of lines.
func (p *Printer) text(path, text string, hunks []hunk) error {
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

func (p *Printer) header(path string) {
	p.line(bold, "diff --git ", quote("a/"+path)+" "+quote("b/"+path))
}

const contextLines = udiff.DefaultContextLines

// hunks has the library print one hunk at a time. Given the whole text, it would count the lines from the
// top for every edit, which takes minutes on a large file.
func (p *Printer) hunks(text string, hunks []hunk) error {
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
func (p *Printer) printWithoutHeader(patch string) {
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

func (p *Printer) line(style, sign, body string) {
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

func (p *Printer) write(parts ...string) {
	for _, part := range parts {
		_, _ = p.out.WriteString(part) // Flush reports it.
	}
}
