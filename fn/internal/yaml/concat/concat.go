// Package concat joins YAML and JSON files into one YAML stream that has the same documents.
package concat

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Joiner writes files one after another.
type Joiner struct {
	Out io.Writer
	// started is set once there is more than comments in the stream.
	started bool
}

// Add writes one file, given as UTF-8 without a byte order mark.
func (j *Joiner) Add(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	for _, part := range splitJSON(text) {
		for _, piece := range append([]string{j.separator(part)}, endLine(part)...) {
			if _, err := io.WriteString(j.Out, piece); err != nil {
				return err
			}
		}
		j.started = j.started || yamltree.SkipBlank(part, 0) < len(part)
	}
	return nil
}

func (j *Joiner) separator(text string) string {
	content := text[yamltree.SkipBlank(text, 0):]
	switch {
	case !j.started && opensFlow(content):
		// kubectl reads a stream that starts with a brace as JSON throughout.
		return "---\n"
	case !j.started, startsWithMarker(text):
		return ""
	case strings.HasPrefix(content, "%"):
		// A directive may only follow the end of a document, and brings its own "---".
		return "...\n"
	}
	return "---\n"
}

// opensFlow reports whether a text starts with a bracket or brace of YAML, and not with one of a template.
func opensFlow(content string) bool {
	isTemplate := strings.HasPrefix(content, "{{") || strings.HasPrefix(content, "{%") || strings.HasPrefix(content, "{#")
	return strings.HasPrefix(content, "[") || strings.HasPrefix(content, "{") && !isTemplate
}

func startsWithMarker(text string) bool { return yamltree.IsMarker(text) && text[0] == '-' }

// splitJSON cuts concatenated JSON, which is not YAML, into its values. Any other text stays whole.
func splitJSON(text string) []string {
	if !opensFlow(strings.TrimSpace(text)) {
		return []string{text}
	}
	var values []string
	decoder := json.NewDecoder(strings.NewReader(text))
	rest := strings.TrimSpace(text)
	for rest != "" {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return []string{text}
		}
		values = append(values, rest[:len(value)])
		rest = strings.TrimSpace(text[decoder.InputOffset():])
	}
	if len(values) == 1 {
		return []string{text}
	}
	return values
}

// endLine returns the text in pieces, with a final newline that changes no value.
func endLine(text string) []string {
	if strings.HasSuffix(text, "\n") {
		return []string{text}
	}
	if start, found := openBlockScalar(text); found {
		// The newline would become part of the scalar, unless its header strips it.
		body := strings.TrimLeft(text[start+1:], "0123456789+-")
		header := text[start : len(text)-len(body)]
		stripping := strings.NewReplacer("+", "", "-", "").Replace(header) + "-"
		return []string{text[:start], stripping, body, "\n"}
	}
	if trimmed := strings.TrimRight(text, " "); strings.HasSuffix(trimmed, "\n") {
		// The last line is blank. With a newline, it would count in a scalar that keeps its blank lines.
		return []string{trimmed}
	}
	return []string{text, "\n"}
}

// openBlockScalar finds the header of a block scalar whose last line is the last of the text.
func openBlockScalar(text string) (header int, found bool) {
	start := lastDocument(text)
	if yamltree.IsLooseSeparator(text[start:]) {
		start = yamltree.NextLine(text, start)
	}
	if !strings.ContainsAny(text[start:], "|>") {
		return 0, false
	}
	document, err := yamltree.Parse(text[start:])
	if err != nil || document.Root == nil {
		return 0, false // A text that does not parse, such as a template, has no values to keep.
	}
	last := document.Root
	for len(last.Written()) > 0 {
		children := last.Written()
		last = children[len(children)-1]
	}
	if !last.IsBlockScalar() || last.Value == "" || strings.HasSuffix(last.Value, "\n") {
		return 0, false
	}
	return yamltree.SkipBlank(text, start+max(int(last.Start), last.Body())), true
}

// lastDocument is the offset of the last "---" marker, or 0.
func lastDocument(text string) int {
	newline := strings.LastIndex(text, "\n---")
	for newline >= 0 && !startsWithMarker(text[newline+1:]) {
		newline = strings.LastIndex(text[:newline], "\n---")
	}
	return newline + 1
}
