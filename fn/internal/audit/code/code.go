// Package code reads Terraform and Jsonnet just far enough to tell comments, strings and the keys around a word.
// It evaluates nothing, and takes any text.
package code

import (
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// Word is a name or a string, with its quotes. A comment has no words.
type Word struct {
	Start, End int
	// Text has no quotes. Its escapes are as they are written.
	Text string
	// Key is the name that the word is the value of, or a part of that value. IsKey is set if it is such a name itself.
	Key   string
	IsKey bool
	In    *Block
}

// Block is what stands between two brackets, or the whole file.
type Block struct {
	Start, End int
	// Names are the key whose value it is, or the type and labels of a Terraform block.
	Names []string
	// Outer is nil for the whole file.
	Outer *Block
}

// File is the words and the blocks of a text, in order.
type File struct {
	Words  []Word
	Blocks []*Block
}

// Keys are the names of all that the word stands in, from the outside in.
func (w *Word) Keys() []string {
	var keys []string
	if w.Key != "" {
		keys = append(keys, w.Key)
	}
	for block := w.In; block != nil; block = block.Outer {
		for _, name := range slices.Backward(block.Names) {
			keys = append(keys, name)
		}
	}
	slices.Reverse(keys)
	return keys
}

// WordAt is the word in which an offset lies, or nil.
func (f *File) WordAt(offset int) *Word {
	i := sort.Search(len(f.Words), func(i int) bool { return f.Words[i].End > offset })
	if i == len(f.Words) || f.Words[i].Start > offset {
		return nil
	}
	return &f.Words[i]
}

// stringReader returns the text of the string that a text starts with, and its length with its quotes, or else 0.
type stringReader func(text string) (content string, length int)

var languages = map[string]stringReader{
	".tf": terraformString, ".tfvars": terraformString, ".tofu": terraformString,
	".jsonnet": jsonnetString, ".libsonnet": jsonnetString,
}

// IsCode tells by a file's name whether Read knows its language.
func IsCode(name string) bool { return languages[filepath.Ext(name)] != nil }

// Read takes a file for which IsCode holds.
func Read(name, text string) *File {
	readString := languages[filepath.Ext(name)]
	r := reader{block: &Block{End: len(text)}}
	for at := 0; at < len(text); {
		rest := text[at:]
		if length := commentLength(rest); length > 0 {
			at += length
			continue
		}
		content, length := readString(rest)
		if length == 0 {
			length = len(rest) - len(strings.TrimLeftFunc(rest, isNameRune))
			content = rest[:length]
		}
		if length == 0 {
			r.takeSign(text[at], at, len(text))
			at++
			continue
		}
		r.Words = append(r.Words, Word{Start: at, End: at + length, Text: content, Key: r.key, In: r.block})
		r.names = append(r.names, content)
		r.awaitsValue = false
		at += length
	}
	return &r.File
}

type reader struct {
	File
	block *Block
	entry
	// outerEntries are those that the open blocks stand in.
	outerEntries []entry
}

// entry is what has been read of an attribute, a field or an item.
type entry struct {
	key string
	// names are the words since its start, or since its last bracket.
	names       []string
	awaitsValue bool
}

func (r *reader) takeSign(sign byte, at, textEnd int) {
	switch sign {
	case '=', ':':
		if r.key == "" && len(r.names) > 0 {
			last := &r.Words[len(r.Words)-1]
			last.IsKey = true
			r.key = last.Text
		}
		r.awaitsValue = true
	case '{', '[', '(':
		r.block = &Block{Start: at, End: textEnd, Names: r.namesOfBlock(sign), Outer: r.block}
		r.Blocks = append(r.Blocks, r.block)
		r.outerEntries = append(r.outerEntries, entry{key: r.key})
		r.entry = entry{}
	case '}', ']', ')':
		if last := len(r.outerEntries) - 1; last >= 0 {
			r.block.End = at + 1
			r.block = r.block.Outer
			r.entry, r.outerEntries = r.outerEntries[last], r.outerEntries[:last]
		}
	case '+':
		r.awaitsValue = true
	case ',', ';':
		r.entry = entry{}
	case '\n':
		if !r.awaitsValue {
			r.entry = entry{}
		}
	}
}

func (r *reader) namesOfBlock(bracket byte) []string {
	if bracket == '(' && len(r.names) > 0 {
		// Jsonnet's libraries set a field by a function such as withNodeSelectorMixin.
		if field, isSetter := strings.CutPrefix(r.names[len(r.names)-1], "with"); isSetter {
			return []string{strings.TrimSuffix(field, "Mixin")}
		}
	}
	switch {
	case r.key != "":
		return []string{r.key}
	case bracket == '(':
		return nil
	default:
		return r.names
	}
}

func isNameRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' || r == '_'
}

// commentLength is 0 unless the text starts with a comment. Both languages have the same three sorts.
func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "#"), strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	case strings.HasPrefix(text, "/*"):
		_, length := enclosed(text, "/*", "*/")
		return length
	default:
		return 0
	}
}

// enclosed reads up to the closing mark, or else to the end.
func enclosed(text, opening, closing string) (content string, length int) {
	content, rest, _ := strings.Cut(text[len(opening):], closing)
	return content, len(text) - len(rest)
}

func terraformString(text string) (content string, length int) {
	switch {
	case strings.HasPrefix(text, `"`):
		return quoted(text, true)
	case strings.HasPrefix(text, "<<"):
		return heredoc(text)
	default:
		return "", 0
	}
}

func jsonnetString(text string) (content string, length int) {
	switch {
	case strings.HasPrefix(text, `"`), strings.HasPrefix(text, "'"):
		return quoted(text, false)
	case strings.HasPrefix(text, `@"`), strings.HasPrefix(text, "@'"):
		return enclosed(text, text[:2], text[1:2])
	case strings.HasPrefix(text, "|||"):
		return enclosed(text, "|||", "|||")
	default:
		return "", 0
	}
}

// quoted reads a string with backslash escapes. One of Terraform may have more strings in a ${ } or %{ }.
func quoted(text string, interpolates bool) (content string, length int) {
	openBraces := 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '{' && (openBraces > 0 || interpolates && endsInInterpolationMark(text[:i])):
			openBraces++
		case c == '}' && openBraces > 0:
			openBraces--
		case c == text[0] && openBraces == 0:
			return text[1:i], i + 1
		}
	}
	return text[1:], len(text)
}

// endsInInterpolationMark is false for a doubled mark, which is plain text.
func endsInInterpolationMark(text string) bool {
	endsIn := func(mark string) bool { return strings.HasSuffix(text, mark) && !strings.HasSuffix(text, mark+mark) }
	return endsIn("$") || endsIn("%")
}

// heredoc reads from a line that ends in <<NAME or <<-NAME to the line that has only NAME.
func heredoc(text string) (content string, length int) {
	opening, body, _ := strings.Cut(text, "\n")
	name := strings.TrimSpace(strings.TrimLeft(opening, "<-"))
	size := 0
	for line := range strings.Lines(body) {
		if strings.TrimSpace(line) == name {
			return body[:size], len(opening) + 1 + size + len(strings.TrimSuffix(line, "\n"))
		}
		size += len(line)
	}
	return body, len(text)
}
