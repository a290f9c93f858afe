package workspace

import (
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Result is what became of all inputs.
type Result struct {
	// Outputs has one stream for each input, with the edits in it even if the run failed.
	// An entry is nil if its input could not be decoded.
	Outputs   []*krm.Stream
	Findings  []finding.Finding
	Pods      []explain.Explanation
	PodGroups []nodes.PodGroup
	// Workloads counts the resources that hold a pod, and Edited those that changed.
	Workloads, Edited int
	// Releases and EditedReleases count those among them that describe Helm releases.
	Releases, EditedReleases int
}

// Edit makes the view's edits, and runs every other resource through the editor. Those are independent, so they share
// the processors, and each is parsed, edited and dropped in one go.
// If progress is set, it is told how many files are done, by one goroutine at a time.
func (w *Workspace) Edit(editor Editor, progress func(done int)) Result {
	files := w.Files
	ahead := map[*File][]int{}
	for key := range w.outcomes {
		ahead[key.file] = append(ahead[key.file], key.offset)
	}
	results := make([][]*partResult, len(files))
	fileDone := counter(progress)
	parallel.For(len(files), func(i int) {
		if !w.spared[files[i]] {
			results[i] = files[i].edit(&fileEditor{editor, w.outcomes, slices.Sorted(slices.Values(ahead[files[i]]))})
		}
		fileDone()
	})

	var all Result
	for i, file := range files {
		all.add(file, results[i])
	}
	return all
}

// fileEditor is an Editor with the outcomes that need not be asked for.
type fileEditor struct {
	Editor
	outcomes map[resourceKey]Outcome
	// offsets are those of the file's resources that have one, in order.
	offsets []int
}

// hasOutcomeIn reports whether a resource in a piece of the file has an outcome already.
func (e *fileEditor) hasOutcomeIn(piece krm.Piece) bool {
	next, found := slices.BinarySearch(e.offsets, piece.Start)
	return found || next < len(e.offsets) && e.offsets[next] < piece.End
}

func (e *fileEditor) outcomeOf(resource *Resource) Outcome {
	if outcome, isKnown := e.outcomes[resource.key()]; isKnown {
		return outcome
	}
	hasKind := resource.Header.Kind != "" || resource.HasUnseenKind()
	if !hasKind || !resource.Root.IsMapping() {
		return Outcome{}
	}
	return e.Edit(resource)
}

// edit returns the results of the file's parts, in order. That of one that was not even parsed may be nil.
func (f *File) edit(editor *fileEditor) []*partResult {
	results := make([][]*partResult, len(f.Documents))
	parallel.For(len(f.Documents), func(i int) {
		document := &f.Documents[i]
		if document.List != nil {
			results[i] = f.editList(document, editor)
		} else if result := f.whole(*document).edit(editor); result != nil {
			results[i] = []*partResult{result}
		}
	})
	return slices.Concat(results...)
}

func (f *File) editList(document *Document, editor *fileEditor) []*partResult {
	items := make([]*partResult, document.partCount())
	parallel.For(len(items), func(i int) { items[i] = f.part(document, i).edit(editor) })
	return f.rejoin(*document, items, editor)
}

// counter returns a function that tells progress how often it has been called.
func counter(progress func(done int)) func() {
	if progress == nil {
		return func() {}
	}
	var lock sync.Mutex
	done := 0
	return func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		progress(done)
	}
}

// rejoin edits a list again as one document, if its items turn out not to stand alone.
func (f *File) rejoin(document Document, items []*partResult, editor *fileEditor) []*partResult {
	sharesAnchors := f.sharesAnchors(document.List, items)
	// An item that does not parse may have been cut in the wrong place.
	broken := slices.ContainsFunc(items, func(item *partResult) bool { return item != nil && item.parseFault != nil && !item.parseFault.Limit })
	tooLarge := document.Piece.End-document.Piece.Start > krm.MaxWorkload
	if !sharesAnchors && (!broken || tooLarge) {
		return items
	}
	whole := f.whole(document).edit(editor)
	if !sharesAnchors && whole != nil && whole.parseFault != nil {
		return items // Their findings name the item that is broken.
	}
	return []*partResult{whole}
}

// sharesAnchors reports whether an item uses another's anchor, and that matters to the edit.
func (f *File) sharesAnchors(list *List, items []*partResult) bool {
	editedAnchors := slices.ContainsFunc(items, func(item *partResult) bool { return item != nil && item.editedAnchors })
	for i, item := range items {
		if item != nil && item.parseFault != nil && item.parseFault.ForeignAlias {
			return true
		}
		text := list.Items[i].In(f.Text)
		if item == nil && editedAnchors && strings.Contains(text, "*") {
			if _, err := yamltree.Parse(text); err != nil {
				return true
			}
		}
	}
	return false
}

// add takes in the results of one file's parts, in order.
func (r *Result) add(file *File, parts []*partResult) {
	if file.Stream == nil {
		r.Outputs = append(r.Outputs, nil)
		r.Findings = append(r.Findings, finding.New(finding.InvalidInput, "%v", file.fault).In(file.Name))
		return
	}
	lines := yamltree.Lines{Text: file.Text}
	lineOf := func(at location) int {
		if at.offset < 0 {
			return 0
		}
		return lines.At(at.offset)
	}
	r.Findings = slices.Grow(r.Findings, countFindings(parts))
	splices := make([]yamledit.Splice, 0, len(parts))
	for _, part := range parts {
		if part == nil {
			continue
		}
		splices = append(splices, part.splices...)
		r.Workloads += part.workloads
		r.Edited += part.edited
		r.Releases += part.releases
		r.EditedReleases += part.editedReleases
		for _, f := range part.findings {
			f.value.File = f.file
			f.value.Line = lineOf(f.location)
			r.Findings = append(r.Findings, f.value)
		}
		for _, pod := range part.pods {
			pod.value.File = pod.file
			pod.value.Line = lineOf(pod.location)
			r.Pods = append(r.Pods, pod.value)
		}
		for _, group := range part.podGroups {
			group.value.File = group.file
			group.value.Line = lineOf(group.location)
			r.PodGroups = append(r.PodGroups, group.value)
		}
	}
	r.Outputs = append(r.Outputs, file.Stream.With(splices))
}

func countFindings(parts []*partResult) int {
	count := 0
	for _, part := range parts {
		if part != nil {
			count += len(part.findings)
		}
	}
	return count
}
