package yamledit

import (
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Line writes a mapping of strings as Inline or JSON would, without making its nodes first.
// Its keys must be words that need no quotes.
type Line struct {
	text   strings.Builder
	asJSON bool
	// isFirst is set until the innermost open mapping has an entry.
	isFirst bool
}

// usualLine is enough for most lines.
const usualLine = 256

// NewLine opens a mapping.
func NewLine(asJSON bool) *Line {
	line := &Line{asJSON: asJSON, isFirst: true}
	line.text.Grow(usualLine)
	line.text.WriteByte('{')
	return line
}

// Strings adds keys and values in turn, less the empty values.
func (l *Line) Strings(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			l.key(pairs[i])
			l.scalar(pairs[i+1])
		}
	}
}

// Number adds a key with a whole number.
func (l *Line) Number(key string, value int) {
	l.key(key)
	l.text.WriteString(strconv.Itoa(value))
}

// Mapping adds a key with a mapping of such pairs as Strings takes.
func (l *Line) Mapping(key string, pairs ...string) {
	l.Open(key)
	l.Strings(pairs...)
	l.Close()
}

// Open adds a key with a mapping, which takes the entries up to Close.
func (l *Line) Open(key string) {
	l.key(key)
	l.text.WriteByte('{')
	l.isFirst = true
}

// Close ends the mapping that Open began.
func (l *Line) Close() {
	l.text.WriteByte('}')
	l.isFirst = false
}

// End closes the mapping, and returns the line.
func (l *Line) End() string {
	l.text.WriteByte('}')
	return l.text.String()
}

func (l *Line) key(name string) {
	if !l.isFirst {
		l.punctuation(',')
	}
	l.isFirst = false
	if l.asJSON {
		l.scalar(name)
	} else {
		l.text.WriteString(name)
	}
	l.punctuation(':')
}

func (l *Line) punctuation(mark byte) {
	l.text.WriteByte(mark)
	if !l.asJSON {
		l.text.WriteByte(' ')
	}
}

func (l *Line) scalar(text string) {
	switch {
	case !l.asJSON && isPlainSafe(text):
		l.text.WriteString(text)
	case needsOnlyQuotes(text):
		writeAll(&l.text, `"`, text, `"`)
	default:
		l.text.WriteString(scalar(yamltree.String(text), yamltree.Plain, l.asJSON))
	}
}

// needsOnlyQuotes reports whether a text is ASCII with nothing to escape.
func needsOnlyQuotes(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
