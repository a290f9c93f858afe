// Package function is the protocol of KRM functions: a ResourceList comes in, and goes out with results.
// The bytes are read and written here, as the kpt SDK would reorder the items.
package function

import (
	"errors"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// List is an input that is a ResourceList.
type List struct {
	// Fault is set if the list cannot be read.
	Fault *finding.Finding

	file *workspace.File
	// envelope is the parsed list, which may lack the items. inFile turns its offsets into the file's.
	envelope *yamltree.Document
	inFile   func(offset int) int
}

// Detect returns nil unless the one document of the one input is a ResourceList.
func Detect(files []*workspace.File) *List {
	if len(files) != 1 || len(files[0].Documents) != 1 {
		return nil
	}
	file, only := files[0], files[0].Documents[0]
	if only.List != nil && only.List.Header.IsResourceList() {
		list := &List{file: file, envelope: only.List.Envelope, inFile: only.List.Offset}
		list.checkShape()
		return list
	}
	return parseWhole(file, only.Piece)
}

// parseWhole is Detect for a document whose items could not be cut out.
func parseWhole(file *workspace.File, piece krm.Piece) *List {
	text := piece.In(file.Text)
	header, sure := krm.Sniff(file.Text, piece)
	if sure && !header.IsResourceList() || !strings.Contains(text, krm.ResourceList) {
		return nil
	}
	parsed, err := yamltree.Parse(text)
	list := &List{file: file, envelope: parsed, inFile: func(offset int) int { return piece.Start + offset }}
	if fault, failed := errors.AsType[*yamltree.ParseError](err); failed {
		if !slices.Contains(krm.PossibleKinds(header, sure, text), krm.ResourceList) {
			return nil
		}
		code := finding.InvalidInput
		if fault.Limit {
			code = finding.Limit
		}
		list.fail(fault.Offset, finding.New(code, "the ResourceList does not parse: %s", fault.Message))
		return list
	}
	if !krm.HeaderOf(parsed.Root).IsResourceList() {
		return nil
	}
	list.checkShape()
	return list
}

func (l *List) checkShape() {
	for _, key := range []string{"items", "results"} {
		if n := l.envelope.Root.Get(key); !n.IsEmpty() && !n.IsSequence() {
			l.fail(int(n.Start), finding.New(finding.InvalidInput, "the ResourceList's %s must be a list, not %s", key, n.Type()))
		}
	}
}

func (l *List) fail(offset int, fault finding.Finding) {
	fault.Line = l.file.LineAt(l.inFile(offset))
	l.Fault = new(fault.In(l.file.Name))
}

// Config is the list's functionConfig.
func (l *List) Config() config.Source {
	root := l.envelope.Root.Get("functionConfig")
	if file := krm.HostPath(root); file != "" {
		// Findings name the host's file, whose lines are not known.
		return config.Source{Root: root, File: file}
	}
	lineOf := func(n *yamltree.Node) int { return l.file.LineAt(l.inFile(int(n.Start))) }
	return config.Source{Root: root, File: l.file.Name, Line: lineOf}
}

// Answer returns the list with the edits to its items, and the findings added to its results.
// It is nil if the list cannot be read.
func (l *List) Answer(edits []yamledit.Splice, findings []finding.Finding) *krm.Stream {
	if l.Fault != nil {
		return nil
	}
	splices := slices.Clone(edits)
	if len(findings) > 0 {
		for _, splice := range yamledit.Rewrite(l.envelope, l.withResults(findings), l.file.Stream.Newline()) {
			start := l.inFile(splice.Start)
			splices = append(splices, yamledit.Splice{Start: start, End: start + splice.End - splice.Start, Text: splice.Text})
		}
		slices.SortStableFunc(splices, yamledit.Compare)
	}
	return l.file.Stream.With(splices)
}

func (l *List) withResults(findings []finding.Finding) *yamltree.Node {
	// A config knows its file, but not its place among the host's objects there.
	functionConfig := l.envelope.Root.Get("functionConfig")
	configFile := krm.HostPath(functionConfig)
	configOrdinal := krm.Ordinal(functionConfig)

	added := parallel.Map(findings, func(f finding.Finding) *yamltree.Node {
		if f.File == configFile && f.Resource.Ordinal == 0 {
			f.Resource.Ordinal = configOrdinal
		}
		return yamledit.Verbatim(Result(f, l.file.Name, l.envelope.JSON))
	})

	root := l.envelope.Root
	results := yamltree.NewSequence(slices.Concat(root.Get("results").Items(), added)...)
	lastKey := len(root.Content) - 2
	if root.Get("results") != nil || root.Content[lastKey].Value != "items" {
		return root.Set("results", results)
	}
	// The envelope does not show where the items end, so nothing is put after them.
	return yamltree.NewMapping(slices.Insert(slices.Clone(root.Content), lastKey, yamltree.String("results"), results)...)
}
