package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// A run shows progress once it has taken progressDelay, and then at most once in progressInterval.
const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// progress is one line on a terminal that is written over. A nil progress shows nothing.
// It is a courtesy, so a failed write is left for the findings to run into.
type progress struct {
	out   io.Writer
	next  time.Time
	width int
}

func startProgress(out io.Writer, delay time.Duration) *progress {
	return &progress{out: out, next: time.Now().Add(delay)}
}

// phase returns the callback for a part of the run that goes file by file.
func (p *progress) phase(verb string) func(done, total int) { return p.phaseOf(verb, "file") }

// phaseOf returns the callback for a part of the run that counts other things.
func (p *progress) phaseOf(verb, noun string) func(done, total int) {
	if p == nil {
		return nil
	}
	return func(done, total int) {
		if now := time.Now(); !now.Before(p.next) {
			p.next = now.Add(progressInterval)
			line := fmt.Sprintf("%s: %d of %s", verb, done, finding.Plural(total, noun))
			p.width = max(p.width, len(line))
			_, _ = fmt.Fprintf(p.out, "\r%-*s", p.width, line)
		}
	}
}

// clear leaves the line empty for what is printed next.
func (p *progress) clear() {
	if p != nil && p.width > 0 {
		_, _ = fmt.Fprint(p.out, "\r", strings.Repeat(" ", p.width), "\r")
		p.width = 0
	}
}
