package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// resourceList is the input of a KRM function.
type resourceList struct {
	source *source
	// envelope may lack the items. offset turns its offsets into the stream's.
	envelope *yamltree.Document
	offset   func(int) int
	// fault is set if it cannot be read.
	fault *finding.Finding
}

// asResourceList returns nil unless the one document of the one input is a ResourceList.
func asResourceList(sources []source) *resourceList {
	if len(sources) != 1 {
		return nil
	}
	s := &sources[0]
	if len(s.documents) != 1 {
		return nil
	}
	only := &s.documents[0]
	if only.list != nil && only.list.Header.IsResourceList() {
		return checked(&resourceList{source: s, envelope: only.list.Envelope, offset: only.list.Offset})
	}
	text := only.piece.In(s.text)
	header, sure := krm.Sniff(s.text, only.piece)
	if sure && !header.IsResourceList() || !strings.Contains(text, "ResourceList") {
		return nil
	}
	list := &resourceList{source: s, offset: func(offset int) int { return only.piece.Start + offset }}
	parsed, err := yamltree.Parse(text)
	if fault, failed := errors.AsType[*yamltree.ParseError](err); failed {
		if !sure && !slices.Contains(krm.GuessKinds(text), "ResourceList") {
			return nil
		}
		list.fail(codeOf(fault), fault.Offset, "the ResourceList does not parse: "+fault.Message)
		return list
	}
	if list.envelope = parsed; !krm.HeaderOf(parsed.Root).IsResourceList() {
		return nil
	}
	return checked(list)
}

func checked(l *resourceList) *resourceList {
	for _, key := range []string{"items", "results"} {
		if n := l.envelope.Root.Get(key); !n.IsEmpty() && !n.IsSequence() {
			l.fail(finding.InvalidInput, int(n.Start), "the ResourceList's "+key+" must be a list, not "+string(n.Type()))
		}
	}
	return l
}

func (l *resourceList) fail(code finding.Code, offset int, message string) {
	lines := yamltree.Lines{Text: l.source.text}
	l.fault = new(inFile(l.source.Name, finding.New(code, "%s", message)))
	l.fault.Line = lines.At(l.offset(offset))
}

// config names the file that the host read the config from, where it says so. Lines would then be of another text.
func (l *resourceList) config() config.Source {
	root := l.envelope.Root.Get("functionConfig")
	if file := pathAnnotation(root); file != "" {
		return config.Source{Root: root, File: file}
	}
	lines := &yamltree.Lines{Text: l.source.text}
	return config.Source{Root: root, File: l.source.Name, Line: func(n *yamltree.Node) int { return lines.At(l.offset(int(n.Start))) }}
}

func pathAnnotation(root *yamltree.Node) string {
	annotations := root.Get("metadata", "annotations")
	return cmp.Or(annotations.Get("internal.config.kubernetes.io/path").Text(), annotations.Get("config.kubernetes.io/path").Text())
}

// answer adds the findings to the results. After a failure the items are as they came.
func (l *resourceList) answer(result *Result) *krm.Stream {
	if l.fault != nil {
		return nil
	}
	var splices []yamledit.Splice
	if result.ExitCode == finding.ExitDone {
		splices = slices.Clone(result.Outputs[0].Splices())
	}
	if len(result.Findings) > 0 {
		for _, splice := range yamledit.Rewrite(l.envelope, l.withResults(result.Findings), l.source.newline) {
			length := splice.End - splice.Start
			splice.Start = l.offset(splice.Start)
			splice.End = splice.Start + length
			splices = append(splices, splice)
		}
		slices.SortStableFunc(splices, yamledit.Compare)
	}
	return l.source.stream.With(splices)
}

func (l *resourceList) withResults(findings []finding.Finding) *yamltree.Node {
	root := l.envelope.Root
	spell := yamledit.Inline
	if l.envelope.JSON {
		spell = yamledit.JSON
	}
	added := make([]*yamltree.Node, len(findings))
	parallel.For(len(findings), func(i int) { added[i] = yamledit.Verbatim(spell(resultOf(&findings[i], l.source.Name))) })
	results := slices.Concat(root.Get("results").Items(), added)
	last := len(root.Content) - 2
	if root.Get("results") != nil || root.Content[last].Value != "items" {
		return root.Set("results", yamltree.NewSequence(results...))
	}
	// The envelope does not show where the items end, so nothing is put after them.
	return yamltree.NewMapping(slices.Insert(slices.Clone(root.Content), last, yamltree.String("results"), yamltree.NewSequence(results...))...)
}

// resultOf spells a finding as the KRM functions specification does.
func resultOf(f *finding.Finding, inputName string) *yamltree.Node {
	file := f.File
	if file == inputName {
		file = ""
	}
	result := texts("message", f.Message, "severity", string(f.Severity))
	return result.
		Set("resourceRef", texts("apiVersion", f.Resource.APIVersion, "kind", f.Resource.Kind, "name", f.Resource.Name, "namespace", f.Resource.Namespace)).
		Set("field", texts("path", f.Field)).
		Set("file", texts("path", file)).
		Set("tags", texts("code", string(f.Code), "component", f.Component))
}

// texts is a mapping of keys and values in turn, less the empty values. It is nil if none is left.
func texts(pairs ...string) *yamltree.Node {
	var content []*yamltree.Node
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			content = append(content, yamltree.String(pairs[i]), yamltree.String(pairs[i+1]))
		}
	}
	if content == nil {
		return nil
	}
	return yamltree.NewMapping(content...)
}
