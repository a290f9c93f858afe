package engine

import (
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// run is what all resources of one Request share.
type run struct {
	config    *config.Config
	selection *selection
	spellings *spellings
	// cluster is nil unless nodes were given.
	cluster          *nodes.Cluster
	details, explain bool
	// patches holds the files that are kustomize patches, as a host names them.
	patches map[string]bool
}

// source is one input, cut into documents.
type source struct {
	Input
	// stream is nil if the input cannot be decoded, and fault says why.
	stream        *krm.Stream
	fault         error
	text, newline string
	documents     []document
}

type document struct {
	piece krm.Piece
	// list is set if the document's items are handled one by one.
	list *krm.List
	// outcomes has one for each item of list, or else one.
	outcomes []outcome
}

// outcome is what became of one piece. Its offsets are those of the stream.
type outcome struct {
	splices           []yamledit.Splice
	findings          []placed[finding.Finding]
	pods              []placed[Pod]
	workloads, edited int
	// broken is set if the piece does not parse, and borrows if that is for an alias to something outside it.
	broken, borrows bool
	// lends is set if it was edited and has anchors, and unread if it was not parsed.
	lends, unread bool
}

// placed is something whose line is still to be counted. A negative offset has none.
type placed[T any] struct {
	value  T
	offset int
}

// Run does the whole job, and touches no file.
func Run(request Request) Result {
	result := Result{Check: request.Flags.Check}
	size := 0
	for _, input := range request.Inputs {
		if size += len(input.Data); size > krm.MaxInput {
			result.Findings = []finding.Finding{inFile(input.Name, finding.New(finding.Limit, "the input is over the limit of 1 GiB; split it over several runs"))}
			result.ExitCode = finding.ExitBadInput
			return result
		}
	}
	sources := make([]source, len(request.Inputs))
	parallel.For(len(sources), func(i int) { sources[i] = open(request.Inputs[i]) })

	function := asResourceList(sources)
	r, findings := prepare(request, function)
	if result.Findings = findings; r != nil {
		result.Check, result.Cluster = r.config.Check, r.cluster
		r.patches = hostPatches(sources)
		r.process(sources, request.Progress)
		for i := range sources {
			result.collect(&sources[i])
		}
		if finding.ExitCode(result.Findings, false) != finding.ExitBadInput {
			result.Findings = append(result.Findings, r.selection.unused(result.Workloads)...)
		}
	}
	result.ExitCode = finding.ExitCode(result.Findings, request.Strict)
	if function != nil {
		result.ResourceList = function.answer(&result)
	}
	return result
}

func inFile(name string, f finding.Finding) finding.Finding {
	f.File = name
	return f
}

func open(input Input) source {
	s := source{Input: input}
	if s.stream, s.fault = krm.Decode(input.Data); s.fault != nil {
		return s
	}
	s.text, s.newline = s.stream.Source(), s.stream.Newline()
	pieces := krm.Split(s.text)
	s.documents = make([]document, len(pieces))
	parallel.For(len(pieces), func(i int) { s.documents[i] = document{piece: pieces[i], list: krm.CutList(s.text, pieces[i])} })
	return s
}

// process fills in the outcomes. Resources are independent, so all pieces of all inputs share the processors.
func (r *run) process(sources []source, progress func(done int)) {
	type task struct {
		source   *source
		document *document
		item     int
	}
	var tasks []task
	for i := range sources {
		for j := range sources[i].documents {
			d := &sources[i].documents[j]
			if d.outcomes = make([]outcome, 1); d.list != nil {
				d.outcomes = make([]outcome, len(d.list.Items))
			}
			for item := range d.outcomes {
				tasks = append(tasks, task{&sources[i], d, item})
			}
		}
	}
	var progressLock sync.Mutex
	done := 0
	parallel.For(len(tasks), func(i int) {
		t := tasks[i]
		if list := t.document.list; list != nil {
			t.document.outcomes[t.item] = r.processPiece(t.source, list.Items[t.item], &list.Header)
		} else {
			t.document.outcomes[0] = r.processPiece(t.source, t.document.piece, nil)
		}
		if progress != nil && (i+1 == len(tasks) || tasks[i+1].source != t.source) {
			progressLock.Lock()
			defer progressLock.Unlock()
			done++
			progress(done)
		}
	})
	for _, t := range tasks {
		if t.item == 0 && t.document.list != nil {
			r.rejoin(t.source, t.document)
		}
	}
}

// rejoin handles a list as one document, if its items turn out not to stand alone.
func (r *run) rejoin(s *source, d *document) {
	lends := slices.ContainsFunc(d.outcomes, func(o outcome) bool { return o.lends })
	entangled, broken := false, false
	for i, o := range d.outcomes {
		if text := d.list.Items[i].In(s.text); lends && o.unread && strings.Contains(text, "*") {
			_, err := yamltree.Parse(text)
			o.borrows = err != nil
		}
		entangled, broken = entangled || o.borrows, broken || o.broken
	}
	if !entangled && (!broken || d.piece.End-d.piece.Start > krm.MaxWorkload) {
		return
	}
	if whole := r.processPiece(s, d.piece, nil); entangled || !whole.broken {
		d.outcomes = []outcome{whole}
	}
}

// collect adds an input's outcomes in order.
func (result *Result) collect(s *source) {
	if s.stream == nil {
		result.Outputs = append(result.Outputs, nil)
		result.Findings = append(result.Findings, inFile(s.Name, finding.New(finding.InvalidInput, "%v", s.fault)))
		return
	}
	var splices []yamledit.Splice
	lines := yamltree.Lines{Text: s.text}
	lineAt := func(offset int) int {
		if offset < 0 {
			return 0
		}
		return lines.At(offset)
	}
	for _, d := range s.documents {
		for _, o := range d.outcomes {
			splices = append(splices, o.splices...)
			result.Workloads, result.Edited = result.Workloads+o.workloads, result.Edited+o.edited
			for _, f := range o.findings {
				f.value.Line = lineAt(f.offset)
				result.Findings = append(result.Findings, f.value)
			}
			for _, pod := range o.pods {
				pod.value.Line = lineAt(pod.offset)
				result.Pods = append(result.Pods, pod.value)
			}
		}
	}
	s.documents = nil
	result.Outputs = append(result.Outputs, s.stream.With(splices))
}
