// Package document edits one YAML or JSON document, which may be a template. It masks and parses the text,
// splices the difference to the wanted data into it, and checks the result by parsing it again.
package document

import (
	"errors"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// The reasons why a document that parses cannot be edited.
var (
	ErrLayout   = errors.New("cannot be edited as it is written without changing its other data; rewrite its scheduling fields in plain block style")
	ErrTemplate = errors.New("left alone, as the edit would disturb a template expression; edit it by hand, or run on its output")
)

// Change returns the wanted data of a parsed document. That is its own Root if nothing is to change.
type Change func(parsed *mask.Template) *yamltree.Node

// Edit returns the sorted splices that make a text hold the data that change asks for. New lines end with newline
// where their neighbours do not tell. The error is a *mask.Fault if the text does not parse, or one of this package's.
func Edit(parser mask.Parser, text, newline string, change Change) ([]yamledit.Splice, error) {
	parsed, fault := parser.Parse(text)
	if fault != nil {
		return nil, fault
	}
	want := change(parsed)
	if want == parsed.Root {
		return nil, nil
	}

	ordered, safe := parsed.OrderNewKeys(want)
	splices := splicesFor(parsed, ordered, newline)
	if safe && holds(parser, parsed, splices, ordered) {
		return splices, nil
	}
	if parsed.HasExpressions() {
		return nil, ErrTemplate
	}
	return nil, ErrLayout
}

// EditString is Edit for a document inside a string, such as a block scalar. It returns the string's new node,
// which an Edit of the outer document writes by changing only the lines that differ.
func EditString(scalar *yamltree.Node, change Change) (*yamltree.Node, error) {
	text := scalar.Text()
	splices, err := Edit(mask.Parser{}, text, "\n", change)
	if err != nil || len(splices) == 0 {
		return scalar, err
	}
	return yamltree.Literal(yamledit.Apply(text, splices)), nil
}

func splicesFor(parsed *mask.Template, want *yamltree.Node, newline string) []yamledit.Splice {
	root := parsed.Root
	if root != nil && root.Start < root.End {
		return yamledit.Rewrite(parsed.Document, want, newline)
	}
	// An empty document has nothing to follow, so the data goes after its comments.
	text := yamledit.Format(want)
	if parsed.Source != "" && !strings.HasSuffix(parsed.Source, "\n") {
		text = "\n" + text
	}
	end := len(parsed.Source)
	return []yamledit.Splice{{Start: end, End: end, Text: strings.ReplaceAll(text, "\n", newline)}}
}

// holds reports whether the spliced text has the wanted data, and the same expressions as before.
func holds(parser mask.Parser, parsed *mask.Template, splices []yamledit.Splice, want *yamltree.Node) bool {
	for i := 1; i < len(splices); i++ {
		if splices[i].Start < splices[i-1].End {
			return false
		}
	}
	parser.Earlier = parsed.Document
	edited, fault := parser.Parse(yamledit.Apply(parsed.Source, splices))
	return fault == nil && yamltree.Equal(edited.Root, want) && parsed.Preserves(edited)
}
