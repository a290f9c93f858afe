package manifest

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
	Pods      []explain.Pod
	PodGroups []nodes.PodGroup
	// Workloads counts the resources that hold a pod, and Edited those that changed.
	Workloads, Edited int
	// Releases and EditedReleases count those among them that describe Helm releases.
	Releases, EditedReleases int
}

// Edit runs every resource through the editor. Resources are independent, so the parts of all files share
// the processors. If progress is set, it is told how many files are done, by one goroutine at a time.
func (files Files) Edit(editor Editor, progress func(done int)) Result {
	var parts []part
	for _, file := range files {
		for _, document := range file.Documents {
			parts = append(parts, file.partsOf(document)...)
		}
	}
	results := make([]*partResult, len(parts))
	fileDone := counter(progress)
	parallel.For(len(parts), func(i int) {
		results[i] = parts[i].edit(editor)
		if i+1 == len(parts) || parts[i+1].file != parts[i].file {
			fileDone()
		}
	})

	var all Result
	for _, file := range files {
		var ofFile []*partResult
		for _, document := range file.Documents {
			count := 1
			if document.List != nil {
				count = len(document.List.Items)
			}
			ofFile = append(ofFile, file.rejoin(document, results[:count], editor)...)
			results = results[count:]
		}
		all.add(file, ofFile)
	}
	return all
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
func (f *File) rejoin(document Document, items []*partResult, editor Editor) []*partResult {
	if document.List == nil {
		return items
	}
	sharesAnchors := f.sharesAnchors(document.List, items)
	// An item that does not parse may have been cut in the wrong place.
	broken := slices.ContainsFunc(items, func(item *partResult) bool { return item != nil && item.parseFault != nil })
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
func (f *File) sharesAnchors(list *krm.List, items []*partResult) bool {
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
	var splices []yamledit.Splice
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
