package yamltree

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

var errTrailingText = errors.New("text follows the end of the document; put --- between documents")

func parseFully(text string) (*Document, error) {
	readable := withoutDirectives(text)
	root, err := readWithKyaml(readable)
	if err != nil {
		return nil, locate(readable, err)
	}
	document := &Document{Text: text}
	if root == nil {
		return document, nil
	}
	c := converter{document: document, text: text, anchors: map[*yaml.Node]anchored{}}
	document.Root = c.convert(root, 0)
	if c.err != nil {
		return nil, c.err
	}
	return document, nil
}

// withoutDirectives turns the directives that kyaml refuses, such as %YAML 1.2, into comments.
func withoutDirectives(text string) string {
	for pos := SkipBlank(text, 0); strings.HasPrefix(text[pos:], "%"); pos = SkipBlank(text, NextLine(text, pos)) {
		if !strings.HasPrefix(text[pos:], "%TAG") {
			text = text[:pos] + "#" + text[pos+1:]
		}
	}
	return text
}

func readWithKyaml(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, next yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	err = decoder.Decode(&next)
	if err == nil {
		return nil, errTrailingText
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return document.Content[0], nil
}

var errorPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^yaml: (?:line (\d+): )?`) })

// maxSearchedText bounds the cost of locate, which parses the text about twenty times.
const maxSearchedText = 1 << 20

// locate finds the line of a fault. kyaml often names the line where the enclosing mapping began, or none,
// so the answer is the first line that is enough to bring the same error.
func locate(text string, err error) *ParseError {
	fault := &ParseError{Message: err.Error()}
	if match := errorPrefix().FindStringSubmatch(fault.Message); match != nil {
		fault.Message = fault.Message[len(match[0]):]
		line, _ := strconv.Atoi(match[1]) // No number is line 0.
		for range line - 1 {
			fault.Offset = NextLine(text, fault.Offset)
		}
	}
	if strings.Contains(fault.Message, "exceeded max depth") {
		return tooDeep(fault.Offset)
	}
	if _, name, found := strings.Cut(fault.Message, "unknown anchor '"); found {
		name, _, _ = strings.Cut(name, "'")
		fault.Offset = max(strings.Index(text, "*"+name), 0)
		fault.ForeignAlias = true
		// The name is left out, as it may be a password that lacks its quotes.
		fault.Message = "an alias refers to an unknown anchor; if the value only starts with *, quote it"
	} else if len(text) <= maxSearchedText {
		fault.Offset = LineStart(text, sort.Search(len(text), func(offset int) bool {
			_, prefixErr := readWithKyaml(text[:NextLine(text, offset)])
			return prefixErr != nil && prefixErr.Error() == err.Error()
		}))
	}
	fault.Message += hiddenCause(text, fault.Offset)
	return fault
}

// hiddenCause names a character that looks like a space in an editor, and may be why a line does not parse.
func hiddenCause(text string, line int) string {
	if indentation := text[line:SkipSpaces(text, line)]; strings.Contains(indentation, "\t") {
		return "; indent with spaces, not tabs"
	}
	// A key that lacks its space is only noticed on the next line.
	lineAbove := LineStart(text, max(line-1, 0))
	if strings.Contains(text[lineAbove:NextLine(text, line)], "\u00a0") {
		return "; this line or the one above has a no-break space (U+00A0), which YAML does not take for a space"
	}
	return ""
}
