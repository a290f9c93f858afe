package inventory

import (
	"regexp"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// unparsedNodes reports the nodes and pools that the index leaves out because they do not parse.
func unparsedNodes(files manifest.Files) []finding.Finding {
	var findings []finding.Finding
	for _, file := range files {
		lines := yamltree.Lines{Text: file.Text}
		for _, document := range file.Documents {
			if !mayHaveBrokenNodes(file.Text, document) {
				continue
			}
			_, fault := mask.Parse(document.Piece.In(file.Text))
			if fault == nil {
				continue
			}
			unreadable := manifest.Unreadable(fault)
			if fault.Templated {
				unreadable = templated("this node or pool")
			}
			unreadable.Line = lines.At(document.Piece.Start + fault.Offset)
			findings = append(findings, unreadable.In(file.Name))
		}
	}
	return findings
}

// mayHaveBrokenNodes reports whether a document is worth parsing to find a fault. A list is so only if a node in it
// does not parse by itself, which is no fault yet, as it may use an anchor in another item.
func mayHaveBrokenNodes(text string, document manifest.Document) bool {
	if document.List == nil {
		return mayDescribeNodes(text, document.Piece, krm.Header{})
	}
	return slices.ContainsFunc(document.List.Items, func(item krm.Piece) bool {
		if !mayDescribeNodes(text, item, document.List.Header) {
			return false
		}
		_, fault := mask.Parse(item.In(text))
		return fault != nil
	})
}

var namesNodeKind = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`kind["']?:\s*["']?(Node|NodeList|NodePool|ClusterConfig)\b`)
})

func mayDescribeNodes(text string, piece krm.Piece, list krm.Header) bool {
	header, sure := krm.Sniff(text, piece)
	if sure && !header.IsList() {
		return nodes.DescribesNodes(header.Within(list))
	}
	return namesNodeKind().MatchString(piece.In(text))
}

func templated(what string) finding.Finding {
	return finding.New(finding.Templated, "%s is not counted, as a template decides what it holds; give --nodes the template's output", what)
}
