// Package diff prints splices as a patch that git apply accepts.
package diff

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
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

// Text prints the patch that applies sorted splices to text. The path has forward slashes.
func (p *Printer) Text(path, text string, splices []yamledit.Splice) {
	changes := lineChanges(text, splices)
	if len(changes) == 0 {
		return
	}
	p.header(path)
	end := ""
	if strings.Contains(path, " ") {
		end = "\t" // tells a space in the name from the one before a timestamp
	}
	p.line(bold, "--- ", quote("a/"+path)+end)
	p.line(bold, "+++ ", quote("b/"+path)+end)
	p.hunks(text, changes)
}

// Comment prints the same hunks as Text behind "# ", where git apply passes over them.
func (p *Printer) Comment(title, text string, splices []yamledit.Splice) {
	p.margin = "# "
	p.line(bold, "", finding.Printable(title))
	p.hunks(text, lineChanges(text, splices))
	p.margin = ""
}

func (p *Printer) header(path string) {
	p.line(bold, "diff --git ", quote("a/"+path)+" "+quote("b/"+path))
}

const contextLines = 3

func (p *Printer) hunks(text string, changes []change) {
	offset, line, growth := 0, 0, 0
	for len(changes) > 0 {
		count := 1
		for count < len(changes) && changes[count].start <= linesAfter(text, changes[count-1].end, 2*contextLines) {
			count++
		}
		hunk := changes[:count]
		changes = changes[count:]

		start, end := linesBefore(text, hunk[0].start, contextLines), linesAfter(text, hunk[count-1].end, contextLines)
		line += strings.Count(text[offset:start], "\n")
		offset = start
		before := countLines(text[start:end])
		after := before
		for _, c := range hunk {
			after += len(c.added) - countLines(text[c.start:c.end])
		}
		p.line(cyan, "", fmt.Sprintf("@@ -%s +%s @@", lineRange(line, before), lineRange(line+growth, after)))
		growth += after - before

		for _, c := range hunk {
			p.content(plain, " ", text[start:c.start])
			p.content(red, "-", text[c.start:c.end])
			for _, added := range c.added {
				p.content(green, "+", added)
			}
			start = c.end
		}
		p.content(plain, " ", text[start:end])
	}
}

// lineRange spells count lines that follow the first skipped ones.
func lineRange(skipped, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", skipped)
	case 1:
		return fmt.Sprint(skipped + 1)
	}
	return fmt.Sprintf("%d,%d", skipped+1, count)
}

func (p *Printer) content(style, sign, lines string) {
	for line := range strings.Lines(lines) {
		body, ended := strings.CutSuffix(line, "\n")
		p.line(style, sign, body)
		if !ended {
			p.line(plain, "", `\ No newline at end of file`)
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
		_, _ = p.out.WriteString(part) // Flush reports it
	}
}
