// Package diff prints splices as a patch that git apply accepts.
package diff

import (
	"bufio"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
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
