// Package diff prints splices as a patch that git apply accepts.
package diff

import (
	"bufio"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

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
func (p *Printer) Text(path, text string, splices []yamledit.Splice) error {
	changes := lineChanges(text, splices)
	if len(changes) == 0 {
		return nil
	}
	p.header(path)
	end := ""
	if strings.Contains(path, " ") {
		end = "\t" // Git ends such a name with a tab, as a space could start a timestamp.
	}
	p.line(bold, "--- ", quote("a/"+path)+end)
	p.line(bold, "+++ ", quote("b/"+path)+end)
	return p.hunks(text, changes)
}

// Comment prints the same hunks as Text behind "# ", where git apply passes over them.
func (p *Printer) Comment(title, text string, splices []yamledit.Splice) error {
	p.margin = "# "
	defer func() { p.margin = "" }()
	p.line(bold, "", finding.Printable(title))
	return p.hunks(text, lineChanges(text, splices))
}

func (p *Printer) header(path string) {
	p.line(bold, "diff --git ", quote("a/"+path)+" "+quote("b/"+path))
}

const contextLines = udiff.DefaultContextLines

// hunks has the library print one hunk at a time. Given the whole text, it would count the lines from the
// top for every edit, which takes minutes on a large file.
func (p *Printer) hunks(text string, changes []udiff.Edit) error {
	// linesAbove counts the lines before offset, and growth those that the earlier hunks have added.
	var offset, linesAbove, growth int
	for len(changes) > 0 {
		count := 1
		for count < len(changes) && changes[count].Start <= linesAfter(text, changes[count-1].End, 2*contextLines) {
			count++
		}
		edits := changes[:count]
		changes = changes[count:]

		start := linesBefore(text, edits[0].Start, contextLines)
		end := linesAfter(text, edits[count-1].End, contextLines)
		linesAbove += strings.Count(text[offset:start], "\n")
		offset = start
		added := 0
		for i := range edits {
			added += strings.Count(edits[i].New, "\n") - strings.Count(text[edits[i].Start:edits[i].End], "\n")
			edits[i].Start -= start
			edits[i].End -= start
		}
		patch, err := udiff.ToUnifiedDiff("", "", text[start:end], edits, contextLines)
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
