// Package validate walks a YAML document that a user wrote, and collects its faults with their fields and lines.
// It has the one check of the syntax of labels, taints and names.
package validate

import (
	"errors"
	"fmt"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Source is a document as it was written.
type Source struct {
	// Root is nil or empty if there is no document.
	Root *yamltree.Node
	File string
	// Line gives the line of a node in File. Without it, findings have no line.
	Line func(*yamltree.Node) int
}

// Report collects the findings about one document.
type Report struct {
	Source
	// Resource is what the findings name.
	Resource finding.Resource
	Findings []finding.Finding
	// undecoded holds the paths of values that could not be read, and faulty those with a fault at or below them.
	undecoded, faulty map[string]bool
}

// Cursor is a place in a document, or a flag, at which findings can be made.
type Cursor struct {
	Report *Report
	path   yamltree.Path
	// flag is set in place of path for the value of a flag.
	flag string
	// entry is the part of a string at this place that the findings are about. It has no fields to descend to.
	entry string
	// prefix starts each message.
	prefix string
}

// Start returns the cursor at the top of a document, with an empty report.
func Start(source Source) Cursor { return Cursor{Report: &Report{Source: source}} }

// Child descends through mappings.
func (c Cursor) Child(keys ...string) Cursor {
	if c.flag == "" && c.entry == "" {
		c.path = c.path.Child(keys...)
	}
	return c
}

// Item descends into a list.
func (c Cursor) Item(index int) Cursor {
	c.path = c.path.Item(index)
	return c
}

// Flag is the cursor for a flag that adds to the document.
func (c Cursor) Flag(name string) Cursor { return Cursor{Report: c.Report, flag: name} }

// Within is the cursor for a part of the string at this place, such as "b=2" of "a=1,b=2".
func (c Cursor) Within(entry string) Cursor {
	c.entry = entry
	return c
}

// Titled starts the messages at and below this place with a title, such as "NodePool gpu".
func (c Cursor) Titled(title string) Cursor {
	c.prefix += title + ": "
	return c
}

// Node is the source at this place, or nil.
func (c Cursor) Node() *yamltree.Node { return c.Report.Root.At(c.path) }

// Origin names the field or flag. The line is that of the field or, if that is absent, of the nearest one around it.
func (c Cursor) Origin() (field, file string, line int) {
	return c.originOf(c.Report.Root.Nearest(c.path))
}

func (c Cursor) originOf(node *yamltree.Node) (field, file string, line int) {
	if c.flag != "" {
		return c.flag, "", 0
	}
	if node != nil && c.Report.Line != nil {
		line = c.Report.Line(node)
	}
	return c.path.String(), c.Report.File, line
}

// Decode fills the target from the source at this place.
func (c Cursor) Decode(target any, mode decode.Mode) {
	for _, fault := range decode.Into(c.Node(), target, mode) {
		at := c
		at.path = append(c.path.Child(), fault.Path...)
		at.add(finding.InvalidConfig, fault.Node, fault.Message)
		// A fault at a key leaves its value to be read and checked.
		if at.Node() == fault.Node {
			c.Report.undecoded[at.path.String()] = true
		}
	}
}

// Fault reports the value at this place. It is silent below a value that did not decode, which has its fault
// already and was left zero.
func (c Cursor) Fault(format string, args ...any) {
	for end := len(c.path); end > 0; end-- {
		if c.Report.undecoded[c.path[:end].String()] {
			return
		}
	}
	c.Note(finding.InvalidConfig, fmt.Sprintf(format, args...))
}

// HasFault reports whether there is a fault at or below this place. The faults of flags count as below the top.
func (c Cursor) HasFault() bool { return len(c.Report.faulty) > 0 && c.Report.faulty[c.path.String()] }

// Note makes a finding of any code at this place.
func (c Cursor) Note(code finding.Code, message string) {
	c.add(code, c.Report.Root.Nearest(c.path), message)
}

func (c Cursor) add(code finding.Code, node *yamltree.Node, message string) {
	field, file, line := c.originOf(node)
	if c.entry != "" {
		message = fmt.Sprintf("in %q: %s", c.entry, message)
	}
	if field != "" {
		message = field + ": " + message
	}
	f := finding.New(code, "%s", c.prefix+message)
	f.Field, f.File, f.Line = field, file, line
	if c.flag == "" {
		f.Resource = c.Report.Resource
	}
	if c.Report.Findings == nil {
		// Most documents have no finding, and a cluster has thousands of nodes.
		c.Report.undecoded = map[string]bool{}
		c.Report.faulty = map[string]bool{}
	}
	c.Report.Findings = append(c.Report.Findings, f)

	if f.Severity == finding.Error {
		for end := range len(c.path) + 1 {
			c.Report.faulty[c.path[:end].String()] = true
		}
	}
}

// Err is the first finding, for a caller that reports only one. It is nil if there is none.
func (r *Report) Err() error {
	if len(r.Findings) == 0 {
		return nil
	}
	return errors.New(r.Findings[0].Message)
}
