package engine

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// pieceRun is the work on one document, or one item of a list.
type pieceRun struct {
	*run
	outcome
	source   *source
	piece    krm.Piece
	template *mask.Template
}

// processPiece takes the header of the list that the piece is an item of, or nil.
func (r *run) processPiece(s *source, piece krm.Piece, list *krm.Header) outcome {
	p := pieceRun{run: r, source: s, piece: piece}
	text := piece.In(s.text)
	var within krm.Header
	if list != nil {
		within = *list
	}
	header, sure := krm.Sniff(s.text, piece)
	if header = header.Within(within); sure && !r.mayHoldPod(header, text) {
		return outcome{unread: true}
	}
	if len(text) > krm.MaxWorkload && !slices.ContainsFunc(kindsOf(header, sure, text), func(kind string) bool { return krm.Header{Kind: kind}.IsList() }) {
		if r.seemsWorkload(header, sure, text) {
			p.reportUnread(header, 0, tooLarge())
		}
		return p.outcome
	}

	var fault *mask.Fault
	if p.template, fault = mask.Parse(text); fault != nil {
		p.broken, p.borrows = true, fault.ForeignAlias
		if r.seemsWorkload(header, sure, text) {
			header.Kind = kindsOf(header, sure, text)[0]
			p.reportUnread(header, fault.Offset, unreadable(fault))
		}
		return p.outcome
	}
	parsed := p.template.Root
	want := p.editAll(piece.Root(parsed), within)
	if want == piece.Root(parsed) {
		return p.outcome
	}
	if piece.Root(parsed) != parsed {
		want = parsed.WithItems([]*yamltree.Node{want})
	}
	p.lends = p.template.Anchors
	p.rewrite(want, header)
	return p.outcome
}

func tooLarge() finding.Finding {
	return finding.New(finding.Limit, "the workload is over the limit of 16 MiB, far more than Kubernetes stores; move its data elsewhere")
}

func codeOf(fault *yamltree.ParseError) finding.Code {
	if fault.Limit {
		return finding.Limit
	}
	return finding.InvalidInput
}

func unreadable(fault *mask.Fault) finding.Finding {
	switch {
	case fault.Templated:
		return finding.New(finding.Templated, "left alone, as the template is no YAML even without its expressions (%s); edit it by hand, or run on its output", fault.Message)
	case fault.Limit:
		return finding.New(finding.Limit, "%s", fault.Message)
	default:
		return finding.New(finding.InvalidInput, "does not parse: %s", fault.Message)
	}
}

// reportUnread notes a workload of which only the header is known.
func (p *pieceRun) reportUnread(header krm.Header, offset int, f finding.Finding) {
	p.workloads++
	p.reportPiece(header, offset, f)
}

func (p *pieceRun) reportPiece(header krm.Header, offset int, f finding.Finding) {
	f.Resource = finding.Resource{APIVersion: strings.Clone(header.APIVersion), Kind: strings.Clone(header.Kind)}
	p.findings = append(p.findings, placed[finding.Finding]{inFile(p.source.Name, f), p.piece.Start + offset})
}

// editAll returns the wanted data of a resource, or of a list of them.
func (p *pieceRun) editAll(root *yamltree.Node, list krm.Header) *yamltree.Node {
	if !root.IsMapping() {
		return root
	}
	header := krm.HeaderOf(root).Within(list)
	items := root.Get("items")
	if !header.IsList() || !items.IsSequence() {
		return p.editResource(root, header, list.IsResourceList())
	}
	edited := slices.Clone(items.Content)
	for i, item := range edited {
		edited[i] = p.editAll(item, header)
	}
	if slices.Equal(edited, items.Content) {
		return root
	}
	return root.Set("items", items.WithItems(edited))
}

// rewrite makes the splices, and keeps them only if the text that they give reads as the wanted data.
func (p *pieceRun) rewrite(want *yamltree.Node, header krm.Header) {
	arranged, safe := p.template.Arrange(want)
	splices := yamledit.Rewrite(p.template.Document, arranged, p.source.newline)
	edited, fault := mask.Parse(yamledit.Apply(p.template.Source, splices))
	if safe && fault == nil && disjoint(splices) && yamltree.Equal(edited.Root, arranged) && p.template.Preserves(edited) {
		for i := range splices {
			splices[i].Start += p.piece.Start
			splices[i].End += p.piece.Start
		}
		p.splices = splices
		return
	}
	p.findings, p.pods, p.edited = nil, nil, 0
	f := finding.New(finding.InvalidInput, "cannot be edited as it is written without changing its other data; rewrite its scheduling fields in plain block style")
	if p.template.HasExpressions() {
		f = finding.New(finding.Templated, "left alone, as the edit would disturb a template expression; edit it by hand, or run on its output")
	}
	p.reportPiece(header, int(p.template.Root.Start), f)
}

func disjoint(splices []yamledit.Splice) bool {
	for i := 1; i < len(splices); i++ {
		if splices[i].Start < splices[i-1].End {
			return false
		}
	}
	return true
}
