package workspace

import (
	"errors"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Result is what became of all inputs.
type Result struct {
	// Outputs has one stream for each input, with the edits in it even if the run failed.
	// An entry is nil if its input could not be decoded.
	Outputs []*krm.Stream
	Tally
}

// Tally is what was found in some resources.
type Tally struct {
	Findings []finding.Finding
	Pods     []*explain.Explanation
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
	}
	r.Outputs = append(r.Outputs, file.Stream.With(splices))
}

// Editor says what resources should hold. It is called by several goroutines.
type Editor interface {
	// Concerns reports whether a document is worth parsing. Most are not.
	Concerns(header krm.Header, text string) bool
	// IsWorkload reports whether a document that cannot be read is the editor's business, and so a fault.
	// Unless the header is sure, it is a guess.
	IsWorkload(header krm.Header, sure bool, text string) bool
	// Edit is given each resource that has a kind, or whose template may print one.
	// It must not keep the resource's nodes, as their memory is used again.
	Edit(resource *Resource) Outcome
}

// partResult is what became of one part. Its splices have the offsets of the file.
type partResult struct {
	Tally
	splices []yamledit.Splice
	// parseFault is set if the part does not parse.
	parseFault *mask.Fault
	// editedAnchors is set if the part has changed, and has anchors that another part may use.
	editedAnchors bool
}

// edit returns nil for a part that was not even parsed.
func (p Part) edit(editor *fileEditor) *partResult {
	if !p.isWorthParsing(editor) {
		return nil
	}
	result := &partResult{}
	if p.isOver(krm.MaxWorkload) {
		if p.isWorkload(editor) {
			result.Workloads = 1
			result.report(p, p.header, 0, TooLarge())
		}
		return result
	}

	parser := p.parser()
	if p.isOver(krm.MaxUnusualWorkload) && p.isWorkload(editor) {
		parser.Unusual = tooLargeForKyaml
	}
	parser.Arena = yamltree.BorrowArena()
	defer parser.Arena.Return()

	var parsed *mask.Template
	splices, err := document.Edit(parser, p.text(), p.file.newline, func(template *mask.Template) *yamltree.Node {
		parsed = template
		return p.mapResources(parsed, func(r *Resource) *yamltree.Node { return result.add(r, editor.outcomeOf(r)) })
	})
	switch {
	case errors.As(err, &result.parseFault):
		if p.isWorkload(editor) {
			result.Workloads = 1
			result.report(p, p.likelyHeader(), result.parseFault.Offset, Unreadable(err))
		}
	case err != nil:
		// What was said of the edit does not hold, as it is not made.
		result = &partResult{Tally: Tally{Workloads: result.Workloads}, editedAnchors: parsed.Anchors}
		result.report(p, p.header, yamltree.SkipBlank(parsed.Text, startOf(parsed.Root)), Unreadable(err))
	default:
		result.splices = yamledit.Shift(splices, p.Piece.Start)
		result.editedAnchors = parsed.Anchors && len(splices) > 0
	}
	return result
}

func (p Part) isWorkload(editor Editor) bool {
	return editor.IsWorkload(p.header, p.sure, p.text())
}

func (p Part) possibleKinds() []string {
	return krm.PossibleKinds(p.header, p.sure, p.text())
}

// likelyHeader is for a part that does not parse.
func (p Part) likelyHeader() krm.Header {
	header := p.header
	if kinds := p.possibleKinds(); len(kinds) > 0 {
		header.Kind = kinds[0]
	}
	return header
}

// add takes in the outcome of one resource, and returns the data that the resource is to have.
func (result *partResult) add(resource *Resource, outcome Outcome) *yamltree.Node {
	if outcome.Root != nil && !resource.MayBecome(outcome.Root) {
		outcome = resource.LeftEncrypted(outcome)
	}
	if outcome.Root != nil && resource.File.IsGenerated() {
		outcome = resource.Left(outcome, "its file says DO NOT EDIT", "list the file in a kustomization, which then gets a patch, or name it as a path")
	}
	result.Workloads += outcome.Workloads
	result.Edited += outcome.Edited
	if outcome.IsRelease {
		result.Releases += outcome.Workloads
		result.EditedReleases += outcome.Edited
	}
	result.Findings = slices.Grow(result.Findings, len(outcome.Findings))
	for _, f := range outcome.Findings {
		f.Value.File, f.Value.Line = resource.locate(f.Path)
		result.Findings = append(result.Findings, f.Value)
	}
	for _, pod := range outcome.Pods {
		pod.Value.File, pod.Value.Line = resource.locate(pod.Path)
		result.Pods = append(result.Pods, new(pod.Value))
	}
	if outcome.Root == nil || yamltree.Equal(outcome.Root, resource.Root) {
		return resource.Root
	}
	return outcome.Root
}

// report adds a finding about a part of which only the header is known.
func (result *partResult) report(p Part, header krm.Header, offset int, f finding.Finding) {
	f.Resource = finding.Resource{APIVersion: strings.Clone(header.APIVersion), Kind: strings.Clone(header.Kind)}
	f.Line = p.file.LineAt(p.Piece.Start + offset)
	result.Findings = append(result.Findings, f.In(p.file.Name))
}

// Unreadable is the finding for an error of the package document.
func Unreadable(err error) finding.Finding {
	fault, failedToParse := errors.AsType[*mask.Fault](err)
	switch {
	case errors.Is(err, document.ErrTemplate):
		return finding.New(finding.Templated, "%v", err)
	case !failedToParse:
		return finding.New(finding.InvalidInput, "%v", err)
	case fault.Templated:
		return finding.New(finding.Templated,
			"left alone, as the template is no YAML even without its expressions (%s); edit it by hand, or run on its output", fault.Message)
	case fault.Limit:
		return finding.New(finding.Limit, "%s", fault.Message)
	default:
		return finding.New(finding.InvalidInput, "does not parse: %s", fault.Message)
	}
}

// largeData is more than Kubernetes takes of a resource.
const largeData = 2 << 20

func (p Part) isWorthParsing(editor *fileEditor) bool {
	text := p.text()
	isLargeData := len(text) > largeData && p.header.APIVersion == "" && !strings.Contains(text, "apiVersion")
	mayConcern := !p.sure || editor.Concerns(p.header, text)
	return mayConcern && !isLargeData || editor.hasOutcomeIn(p.Piece)
}

// isOver reports whether the part is one resource, and has more bytes than a limit.
func (p Part) isOver(limit int) bool {
	isList := func(kind string) bool { return krm.Header{Kind: kind}.IsList() }
	return len(p.text()) > limit && !slices.ContainsFunc(p.possibleKinds(), isList)
}

// TooLarge is the finding for a workload of more than krm.MaxWorkload bytes.
func TooLarge() finding.Finding {
	return finding.New(finding.Limit, "the workload is over the limit of 16 MiB, far more than Kubernetes stores; move its data elsewhere")
}

var tooLargeForKyaml = &yamltree.ParseError{
	Limit: true,
	Message: "the workload is over 4 MiB, and is then read only if it is valid YAML without anchors, tags, tabs, " +
		"templates or brackets over several lines; move its data elsewhere",
}
