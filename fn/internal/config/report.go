package config

import (
	"fmt"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// report collects the findings of one Load.
type report struct {
	source   Source
	resource finding.Resource
	findings []finding.Finding
	faults   int
	// undecoded holds the paths of values that could not be read, and faulty those with a fault at or below them.
	undecoded, faulty map[string]bool
}

func newReport(source Source) *report {
	return &report{source: source, undecoded: map[string]bool{}, faulty: map[string]bool{}}
}

// cursor is a place in the config, or a flag, at which findings can be made.
type cursor struct {
	report *report
	path   yamltree.Path
	// flag is set in place of path for the value of a flag.
	flag string
	// entry is the part of a string at this place that the findings are about. It has no fields to descend to.
	entry string
}

func (c cursor) child(keys ...string) cursor {
	if c.flag == "" && c.entry == "" {
		c.path = c.path.Child(keys...)
	}
	return c
}

func (c cursor) item(index int) cursor {
	c.path = c.path.Item(index)
	return c
}

func (c cursor) within(entry string) cursor {
	c.entry = entry
	return c
}

// node is the source at this place, or nil.
func (c cursor) node() *yamltree.Node { return c.report.source.Root.At(c.path) }

// origin has the line of the field or, if that is absent, of the nearest one around it.
func (c cursor) origin() policy.Origin {
	if c.flag != "" {
		return policy.Origin{Field: c.flag}
	}
	return c.originOf(c.report.source.Root.Nearest(c.path))
}

func (c cursor) originOf(node *yamltree.Node) policy.Origin {
	source := c.report.source
	origin := policy.Origin{Field: c.path.String(), File: source.File}
	if node != nil && source.Line != nil {
		origin.Line = source.Line(node)
	}
	return origin
}

// decode fills the target from the source at this place.
func (c cursor) decode(target any, mode decode.Mode) {
	for _, fault := range decode.Into(c.node(), target, mode) {
		at := cursor{report: c.report, path: append(c.path.Child(), fault.Path...)}
		at.add(finding.InvalidConfig, at.originOf(fault.Node), fault.Message)
		// A fault at a key leaves its value to be read and checked.
		if at.node() == fault.Node {
			c.report.undecoded[at.path.String()] = true
		}
	}
}

// fault reports the value at this place. It is silent below a value that did not decode, which has its fault
// already and was left zero.
func (c cursor) fault(format string, args ...any) {
	for end := len(c.path); end > 0; end-- {
		if c.report.undecoded[c.path[:end].String()] {
			return
		}
	}
	c.note(finding.InvalidConfig, fmt.Sprintf(format, args...))
}

// hasFault reports whether there is a fault at or below this place.
func (c cursor) hasFault() bool { return c.report.faults > 0 && c.report.faulty[c.path.String()] }

func (c cursor) note(code finding.Code, message string) { c.add(code, c.origin(), message) }

func (c cursor) add(code finding.Code, origin policy.Origin, message string) {
	if c.entry != "" {
		message = fmt.Sprintf("in %q: %s", c.entry, message)
	}
	if origin.Field != "" {
		message = origin.Field + ": " + message
	}
	f := finding.New(code, "%s", message)
	f.Field = origin.Field
	f.File = origin.File
	f.Line = origin.Line
	if c.flag == "" {
		f.Resource = c.report.resource
	}
	c.report.findings = append(c.report.findings, f)

	if f.Severity == finding.Error {
		c.report.faults++
		for end := range c.path {
			c.report.faulty[c.path[:end+1].String()] = true
		}
	}
}
