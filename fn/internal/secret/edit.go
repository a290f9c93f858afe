package secret

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// Edit is an edit of a text with Secrets in it. It knows which of their words may be shown.
type Edit struct {
	// Changes are all that the edit does, in the Secrets and beside them.
	Changes []Change

	text  string
	spans []Span
	// public has the words of the changes, and those that say that a resource is a Secret.
	public map[string]bool
}

// NewEdit returns nil if the source has no Secret. The splices are sorted.
func NewEdit(source Source, splices []yamledit.Splice) *Edit {
	spans := source.spans()
	if len(spans) == 0 {
		return nil
	}
	e := &Edit{Changes: changesOf(source.Text, splices), text: source.Text, spans: spans, public: map[string]bool{}}
	e.allowWords("apiVersion: v1, kind: Secret")
	for _, change := range e.Changes {
		e.allowWords(change.Before)
		e.allowWords(change.After)
		for _, step := range change.Path {
			e.allowWords(step.Key)
		}
	}
	return e
}

func (e *Edit) allowWords(text string) {
	for word := range words(text) {
		e.public[text[word.Start:word.End]] = true
	}
}

// MayShow reports whether a range of the text has nothing of a Secret but the words of the changes.
func (e *Edit) MayShow(start, end int) bool {
	return !slices.ContainsFunc(e.spansIn(start, end), func(span Span) bool {
		return len(e.SecretWords(e.text[max(start, span.Start):min(end, span.End)])) > 0
	})
}

// Touches reports whether new text for a range may repeat something of a Secret.
func (e *Edit) Touches(start, end int) bool {
	if start == end {
		start-- // What is inserted goes on from the text before it.
	}
	return len(e.spansIn(start, end)) > 0
}

func (e *Edit) spansIn(start, end int) []Span {
	first := sort.Search(len(e.spans), func(i int) bool { return e.spans[i].End > start })
	count := sort.Search(len(e.spans)-first, func(i int) bool { return e.spans[first+i].Start >= end })
	return e.spans[first : first+count]
}

// SecretWords finds the words in a Secret's old or new text that are not those of the changes.
func (e *Edit) SecretWords(text string) []Span {
	var found []Span
	for span := range words(text) {
		word := text[span.Start:span.End]
		isIndicator := strings.Trim(word, "-+|>") == ""
		if !isIndicator && !e.public[word] {
			found = append(found, span)
		}
	}
	return found
}

// words yields what stands between blanks and YAML's punctuation. The line ends in a quoted string are blanks too.
func words(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && strings.IndexByte(" \t\r\n{}[],:\"'\\", text[i]) < 0 {
				continue
			}
			if i > start && !yield(Span{start, i}) {
				return
			}
			if i+1 < len(text) && text[i] == '\\' && strings.IndexByte(`nrt\`, text[i+1]) >= 0 {
				i++
			}
			start = i + 1
		}
	}
}
