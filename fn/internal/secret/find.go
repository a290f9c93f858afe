// Package secret finds the Secrets in a text, and says what may be shown of them: the fields that change, and no more.
package secret

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Source is the text of a file.
type Source struct {
	Text string
	// IsGenerated is set if a secretGenerator makes a Secret from the file, so that all of it is secret.
	IsGenerated bool
}

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// spans are the secret parts of the text, in order.
func (s Source) spans() []Span {
	if s.IsGenerated {
		return []Span{{End: len(s.Text)}}
	}
	if !strings.Contains(s.Text, "ecret") && !strings.Contains(s.Text, "stringData") {
		return nil
	}
	var spans []Span
	for _, r := range resourcesOf(s.Text) {
		spans = append(spans, r.secretSpans(s.Text)...)
	}
	return spans
}

// resource is a document, or an item of a list. It is not parsed yet.
type resource struct {
	krm.Piece
	// list is the header of the list that it is an item of, if it is.
	list krm.Header
}

func resourcesOf(text string) []resource {
	var resources []resource
	for document := range krm.Pieces(text) {
		list := krm.CutList(text, document)
		// An item that uses another's anchor does not parse alone.
		mayShareAnchors := strings.Contains(document.In(text), " &") && strings.Contains(document.In(text), " *")
		if list == nil || mayShareAnchors {
			resources = append(resources, resource{Piece: document})
			continue
		}
		for _, item := range list.Items {
			resources = append(resources, resource{Piece: item, list: list.Header})
		}
	}
	return resources
}

// secretSpans is all of a Secret, with its comments and annotations, and of what may be one but does not parse.
// Of another resource it is the Secrets inside, such as those among a chart's extra objects.
func (r resource) secretSpans(stream string) []Span {
	whole := []Span{{r.Start, r.End}}
	header, _ := krm.Sniff(stream, r.Piece)
	if isSecretKind(header.Within(r.list).Kind) {
		return whole
	}
	text := r.In(stream)
	if !mayHoldSecret(text) {
		return nil
	}
	if len(text) > krm.MaxUnusualWorkload {
		return whole
	}
	parsed, fault := mask.Parse(text)
	if fault != nil || isSecret(r.Root(parsed.Root)) {
		return whole
	}
	var spans []Span
	eachSecret(parsed.Root, func(n *yamltree.Node) {
		end := int(n.End)
		if !parsed.JSON {
			end = yamltree.LineEnd(text, max(end-1, 0)) // A comment may follow the last value.
		}
		spans = append(spans, Span{r.Start + int(n.Start), r.Start + end})
	})
	return sortedAndJoined(spans)
}

func isSecretKind(kind string) bool { return kind == "Secret" || kind == "SecretList" }

// mayHoldSecret goes by the look of a text. A reference to a Secret looks the same.
func mayHoldSecret(text string) bool {
	for _, kind := range krm.ValuesOf(text, "kind") {
		if isSecretKind(kind) || kind == generatorKind {
			return true
		}
	}
	return strings.Contains(text, "stringData") || strings.Contains(text, generatorField)
}

// isSecret tells a Secret from a reference to one, which has no data.
func isSecret(n *yamltree.Node) bool {
	hasData := n.Get("data") != nil || n.Get("items") != nil
	return isSecretKind(n.Get("kind").Text()) && hasData || n.Get("stringData") != nil
}

// eachSecret visits the Secrets in a tree, the texts that hold one, the patches for one, and the literals that make one.
func eachSecret(n *yamltree.Node, visit func(*yamltree.Node)) {
	if n == nil {
		return
	}
	if isSecret(n) || n.Kind == yamltree.Scalar && holdsSecret(n.Value) {
		visit(n)
		return
	}
	if patch := n.Get("patch"); patch != nil && isSecretKind(n.Get("target", "kind").Text()) {
		visit(patch)
	}
	for _, generator := range generatorsIn(n) {
		if literals := generator.Get("literals"); literals != nil {
			visit(literals)
		}
	}
	for _, item := range n.Items() {
		eachSecret(item, visit)
	}
	for _, value := range n.Entries() {
		eachSecret(value, visit)
	}
}

// holdsSecret reports whether a string, such as an inline patch, has a Secret in it.
func holdsSecret(text string) bool {
	hasData := strings.Contains(text, "data:") || strings.Contains(text, `"data"`) || strings.Contains(text, "stringData")
	return mayHoldSecret(text) && (hasData || strings.Contains(text, "literals"))
}

func sortedAndJoined(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var joined []Span
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// The field of a kustomization that generates Secrets, and the kind of kustomize's plugin that does.
const (
	generatorField = "secretGenerator"
	generatorKind  = "SecretGenerator"
)

func generatorsIn(n *yamltree.Node) []*yamltree.Node {
	if n.Get("kind").Text() == generatorKind {
		return []*yamltree.Node{n}
	}
	return n.Get(generatorField).Items()
}

// GeneratorFiles lists the files that the generators in a text make Secrets from, by their paths as written.
func GeneratorFiles(text string) []string {
	if !strings.Contains(text, generatorField) && !strings.Contains(text, generatorKind) {
		return nil
	}
	var paths []string
	for document := range krm.Pieces(text) {
		parsed, fault := mask.Parse(document.In(text))
		if fault != nil {
			continue // No file is edited for its sake.
		}
		for _, generator := range generatorsIn(parsed.Root) {
			for _, source := range slices.Concat(generator.Get("files").Items(), generator.Get("envs").Items()) {
				path := source.Text()
				if _, renamed, hasKey := strings.Cut(path, "="); hasKey {
					path = renamed
				}
				paths = append(paths, path)
			}
		}
	}
	return paths
}
