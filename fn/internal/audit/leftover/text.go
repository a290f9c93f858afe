package leftover

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// These bound the text that is read for one key, as a dashboard may be one line of megabytes.
const (
	maxLine  = 256
	maxAbove = 8 << 10
)

// quotes are left aside around a key, also the escaped ones of JSON in a string.
const quotes = `"'\ `

// surroundings is what stands around a key. In a string, and in a template that does not parse,
// it is read from the indentation, so that YAML and JSON in there count as they would outside.
type surroundings struct {
	// keys are those of the mappings that it stands in, from the outside in.
	keys []string
	// before is the start of its line.
	before string
	// nearby is the text a few lines around it, for want of a parsed list.
	nearby string
	// isKey is set if it is the key of a mapping, and isWhole if it is all of a key or a value.
	isKey, isWhole bool
	inComment      bool
}

func surround(text string, at span) surroundings {
	above := text[max(0, at.start-maxAbove):at.start]
	lineStart := strings.LastIndexByte(above, '\n') + 1
	line := above[lineStart:]
	before := line[max(0, len(line)-maxLine):]

	lead, after := outsideAnchor(line, text[at.end:min(len(text), at.end+maxLine)])
	lead = strings.TrimRight(lead, quotes)
	after = strings.TrimLeft(after, quotes)
	startsScalar := lead == "" || strings.ContainsAny(lead[len(lead)-1:], ":-[{,")
	endsScalar := after == "" || strings.ContainsAny(after[:1], ":\r\n,]}#")

	return surroundings{
		keys:      slices.Concat(keysAbove(above[:lineStart], line), openKeys(before)),
		before:    before,
		nearby:    text[max(0, at.start-2*maxLine):min(len(text), at.end+2*maxLine)],
		isKey:     startsScalar && strings.HasPrefix(after, ":"),
		isWhole:   startsScalar && endsScalar,
		inComment: isComment(line) || endsInTemplateComment(above),
	}
}

// isComment reports whether a comment has started in the first part of a line.
func isComment(line string) bool {
	start := strings.Index(" "+line, " #")
	if start < 0 {
		return strings.HasPrefix(strings.TrimSpace(line), "#")
	}
	return strings.Count(line[:start], `"`)%2 == 0 && strings.Count(line[:start], "'")%2 == 0
}

// endsInTemplateComment reports whether a text ends in a Go template's comment that is still open.
func endsInTemplateComment(text string) bool {
	start := strings.LastIndex(text, "/*")
	return start > strings.LastIndex(text, "*/") && strings.HasSuffix(strings.TrimRight(text[:start], "- "), "{{")
}

// keysAbove returns the keys of the earlier lines under which a line is indented.
func keysAbove(above, line string) []string {
	var keys []string
	depth := indentOf(line)
	for above != "" && depth > 0 {
		start := yamltree.LineStart(above, len(above)-1)
		earlier := strings.TrimSpace(above[start:])
		indent := indentOf(above[start:])
		above = above[:start]
		isTemplateLine := strings.HasPrefix(earlier, "{{") || strings.HasPrefix(earlier, "{%") || strings.HasPrefix(earlier, "%{")
		if indent >= depth || earlier == "" || strings.HasPrefix(earlier, "#") || isTemplateLine {
			continue
		}
		depth = indent
		if key, _, isEntry := strings.Cut(earlier, ":"); isEntry {
			keys = append(keys, withoutAnchor(strings.Trim(key, `-"' `)))
		}
	}
	slices.Reverse(keys)
	return keys
}

// indentOf counts a list's dash as indentation, so that an item lies deeper than its key wherever the dash stands.
func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }

var flowToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w./-]+)\)?\\?["']?\s*:|[\[\]{},]`) })

// openKeys returns the keys in the first part of a line whose values have not ended there.
func openKeys(line string) []string {
	// Each open bracket has the key that was last read in it.
	open := []string{""}
	for _, token := range flowToken().FindAllStringSubmatch(line, -1) {
		last := len(open) - 1
		switch token[0] {
		case "{", "[":
			open = append(open, "")
		case "}", "]":
			open = open[:max(last, 1)]
		default:
			open[last] = token[1]
		}
	}
	return slices.DeleteFunc(open, func(key string) bool { return key == "" })
}

// isInQuery reports whether a word is spelled as the label of a metric is in PromQL or in a legend.
// A dashboard has thousands of those, and this spares parsing it.
func isInQuery(text string, at span) bool {
	after := text[at.end:]
	isStepOfPath := strings.HasSuffix(text[:at.start], ".")
	isInAnchor := strings.HasPrefix(after, ")") && strings.HasPrefix(strings.TrimLeft(after[1:], quotes), ":")
	if isStepOfPath || isInAnchor {
		return false
	}
	endsAsInQuery := func(end string) bool { return strings.HasPrefix(after, end) }
	if strings.HasSuffix(text[:at.start], "{") && (endsAsInQuery("=") || endsAsInQuery("}}")) {
		return true
	}
	return slices.ContainsFunc([]string{")", "=~", "!~"}, endsAsInQuery)
}

// anchorSigns may stand before the brackets of a Kyverno anchor. That wraps a key, as in +(role), and says when the key applies.
const anchorSigns = "+=X^<"

// withoutAnchor returns the key that an anchor wraps, and any other key as it is.
func withoutAnchor(key string) string {
	inner, opens := strings.CutPrefix(strings.TrimLeft(key, anchorSigns), "(")
	inner, closes := strings.CutSuffix(inner, ")")
	if opens && closes {
		return inner
	}
	return key
}

// outsideAnchor takes the two halves of an anchor, if there is one, off the texts before and after a key.
func outsideAnchor(before, after string) (string, string) {
	lead, opens := strings.CutSuffix(before, "(")
	rest, closes := strings.CutPrefix(after, ")")
	if opens && closes {
		return strings.TrimRight(lead, anchorSigns), rest
	}
	return before, after
}

// fieldOf returns the text of an object's field, whose name may be in an anchor.
func fieldOf(object *yamltree.Node, name string) string {
	for key, value := range object.Entries() {
		if withoutAnchor(key.Value) == name {
			return value.Text()
		}
	}
	return ""
}
