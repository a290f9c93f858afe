// Package finding describes what a run has to tell its user.
package finding

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Resource identifies the object that a finding is about.
type Resource struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	// Ordinal counts from 1 which object of its file this is, as a host has annotated it. It is 0 if no host has.
	Ordinal int `json:"-"`
}

func (r Resource) String() string {
	if r.Name == "" {
		return r.Kind
	}
	return r.Kind + "/" + r.Name
}

// Finding is one message with its place. Its JSON form is the format of --report.
type Finding struct {
	Severity  Severity `json:"severity"`
	Code      Code     `json:"code"`
	Message   string   `json:"message"`
	Resource  Resource `json:"resource"`
	Component string   `json:"component"`
	Field     string   `json:"field"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	// IsKnown is set on a warning that the baseline has, and HasRow if the pods that it is about have rows in explain.
	IsKnown bool `json:"-"`
	HasRow  bool `json:"-"`
}

// Cause is what findings share that one step would correct.
type Cause struct {
	Code   Code
	Remedy string
}

// Cause takes the remedy from the message, which reads "what happened (another program's words); what to do".
func (f Finding) Cause() Cause {
	depth := 0
	for i, r := range f.Message {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case depth <= 0 && strings.HasPrefix(f.Message[i:], "; "):
			return Cause{f.Code, f.Message[i+len("; "):]}
		}
	}
	return Cause{f.Code, f.Message}
}

// New returns a finding with the severity of its code and no place yet.
func New(code Code, format string, args ...any) Finding {
	return Finding{Severity: code.Severity(), Code: code, Message: fmt.Sprintf(format, args...)}
}

// Pending is the finding of a check for something that a run would change.
func Pending(what string) Finding {
	return New(PendingChange, "%s would change; run without check, and commit the result", what)
}

// Accepted reports whether the finding is a warning that the config has turned into information.
func (f Finding) Accepted() bool { return f.Severity == Info && f.Code.Severity() == Warning }

// In returns the finding with its file set.
func (f Finding) In(file string) Finding {
	f.File = file
	return f
}

// String is the finding's line on standard error.
func (f Finding) String() string {
	parts := []string{string(f.Severity)}
	switch {
	case f.File != "" && f.Line > 0:
		parts = append(parts, f.File+":"+strconv.Itoa(f.Line))
	case f.File != "":
		parts = append(parts, f.File)
	}
	parts = append(parts, f.Sentence())
	return Printable(strings.Join(parts, ": ")) + " [" + string(f.Code) + "]"
}

// Sentence is the message after the resource and component that it is about.
func (f Finding) Sentence() string {
	if subject := f.Subject(); subject != "" {
		return subject + ": " + f.Message
	}
	return f.Message
}

// Subject names the resource and the component.
func (f Finding) Subject() string {
	if f.Component == "" {
		return f.Resource.String()
	}
	return f.Resource.String() + " (" + f.Component + ")"
}

// Printable escapes control characters, so that a user's text can neither break a line nor steer a terminal.
func Printable(text string) string {
	if !strings.ContainsFunc(text, unprintable) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if unprintable(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func unprintable(r rune) bool { return !unicode.IsGraphic(r) }

// Plural is a count with its noun: "1 file", "2 files".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
