package workspace

import (
	"slices"
	"strings"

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
// If tell is set, it is told how many files are done, by one goroutine at a time.
func (w *Workspace) Edit(editor Editor, tell func(done, total int)) Result {
	ahead := map[*File][]int{}
	for key := range w.outcomes {
		ahead[key.file] = append(ahead[key.file], key.offset)
	}
	progress := parallel.Progress{Tell: tell, Total: len(w.Files)}
	results := parallel.Map(w.Files, func(file *File) []*partResult {
		defer progress.Step()
		if w.spared[file] {
			return nil
		}
		return file.edit(&fileEditor{editor, w.outcomes, slices.Sorted(slices.Values(ahead[file]))})
	})

	var all Result
	for i, file := range w.Files {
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

// edit returns the results of the file's parts that were parsed, in order.
func (f *File) edit(editor *fileEditor) []*partResult {
	results := parallel.Map(f.Documents, func(document Part) []*partResult {
		if document.List != nil {
			return document.editList(editor)
		}
		if result := document.edit(editor); result != nil {
			return []*partResult{result}
		}
		return nil
	})
	return slices.DeleteFunc(slices.Concat(results...), func(result *partResult) bool { return result == nil })
}

// editList edits each item by itself. If they turn out not to stand alone, it edits the list again as one document.
func (p Part) editList(editor *fileEditor) []*partResult {
	items := parallel.Map(p.List.parts, func(item Part) *partResult { return item.edit(editor) })
	sharesAnchors := p.List.sharesAnchors(items)
	// An item that does not parse may have been cut in the wrong place.
	broken := slices.ContainsFunc(items, func(item *partResult) bool { return item != nil && item.parseFault != nil && !item.parseFault.Limit })
	tooLarge := len(p.text()) > krm.MaxWorkload
	if !sharesAnchors && (!broken || tooLarge) {
		return items
	}
	whole := p.edit(editor)
	if !sharesAnchors && whole != nil && whole.parseFault != nil {
		return items // Their findings name the item that is broken.
	}
	return []*partResult{whole}
}

// sharesAnchors reports whether an item uses another's anchor, and that matters to the edit.
func (l *List) sharesAnchors(items []*partResult) bool {
	editedAnchors := slices.ContainsFunc(items, func(item *partResult) bool { return item != nil && item.editedAnchors })
	for i, item := range items {
		if item != nil && item.parseFault != nil && item.parseFault.ForeignAlias {
			return true
		}
		text := l.parts[i].text()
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
	findings := 0
	for _, part := range parts {
		findings += len(part.Findings)
	}
	r.Findings = slices.Grow(r.Findings, findings)
	splices := make([]yamledit.Splice, 0, len(parts))
	for _, part := range parts {
		splices = append(splices, part.splices...)
		r.Workloads += part.Workloads
		r.Edited += part.Edited
		r.Releases += part.Releases
		r.EditedReleases += part.EditedReleases
		r.Findings = append(r.Findings, part.Findings...)
		r.Pods = append(r.Pods, part.Pods...)
		r.PodGroups = append(r.PodGroups, part.PodGroups...)
	}
	r.Outputs = append(r.Outputs, file.Stream.With(splices))
}
