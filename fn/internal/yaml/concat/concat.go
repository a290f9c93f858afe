// Package concat joins YAML and JSON files into one YAML stream that has the same documents.
package concat

import (
	"encoding/json"
	"io"
	"regexp"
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

func opensFlow(content string) bool {
	return strings.HasPrefix(content, "[") || strings.HasPrefix(content, "{") &&
		!strings.HasPrefix(content, "{{") && !strings.HasPrefix(content, "{%") && !strings.HasPrefix(content, "{#")
}

func startsWithMarker(text string) bool {
	rest, found := strings.CutPrefix(text, "---")
	return found && (rest == "" || strings.ContainsAny(rest[:1], " \t\r\n"))
}

// splitJSON cuts concatenated JSON, which is not YAML, into its values. Any other text stays whole.
func splitJSON(text string) []string {
	if !opensFlow(strings.TrimSpace(text)) {
		return []string{text}
	}
	var values []string
	decoder := json.NewDecoder(strings.NewReader(text))
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(text[decoder.InputOffset():]) {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return []string{text}
		}
		values = append(values, rest[:len(value)])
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
	header, open := openBlockScalar(text)
	if bare := strings.TrimRight(text, " "); !open && strings.HasSuffix(bare, "\n") {
		return []string{bare} // under "|+", one more blank line would count
	}
	if !open {
		return []string{text, "\n"}
	}
	// The newline would become part of the scalar, unless its header strips it.
	width := len(regexp.MustCompile(`^[|>][0-9+-]*`).FindString(text[header:]))
	stripping := strings.NewReplacer("+", "", "-", "").Replace(text[header:header+width]) + "-"
	return []string{text[:header], stripping, text[header+width:], "\n"}
}

// openBlockScalar finds the header of a block scalar whose last line is the last of the text.
func openBlockScalar(text string) (header int, found bool) {
	start := strings.LastIndex(text, "\n---")
	for start >= 0 && !startsWithMarker(text[start+1:]) {
		start = strings.LastIndex(text[:start], "\n---")
	}
	last := text[start+1:]
	if !strings.ContainsAny(last, "|>") {
		return 0, false
	}
	document, err := yamltree.Parse(last)
	if err != nil {
		return 0, false // a template, or no manifest: it has no values to keep
	}
	node := document.Root
	for node != nil {
		content := node.Content
		if node.Markup != nil && node.Markup.Alias != nil {
			return 0, false
		} else if node.Markup != nil && node.Markup.Written != nil {
			content = node.Markup.Written
		}
		if len(content) == 0 {
			break
		}
		node = content[len(content)-1]
	}
	if node == nil || node.Kind != yamltree.Scalar || node.Style != yamltree.Block || node.Value == "" || strings.HasSuffix(node.Value, "\n") {
		return 0, false
	}
	header = int(node.Start)
	if node.Markup != nil {
		header = max(header, int(node.Markup.Body))
	}
	return start + 1 + yamltree.SkipBlank(last, header), true
}
