package workload

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// maxRecord is the API server's limit for all annotations of a resource.
const maxRecord = 256 << 10

// Record is what a tracked run is going to store on one resource.
type Record struct {
	// Hidden is set if a template decides the annotations, so that the record has no safe place.
	Hidden bool

	input *yamltree.Node
	// path leads to the annotation. It is nil if the resource is not tracked.
	path yamltree.Path
	next track.Record
	// size is about that of next as text.
	size int
}

// OpenRecord starts a new record, and returns the resource without what the last run of this config did to it.
// Pods that have opted out since keep their constraints and their part of the record.
func OpenRecord(resource *target.Resource, pods []sites.Site, report *Report) (*Record, *yamltree.Node, error) {
	input := resource.Input
	record := &Record{input: input}
	if resource.RecordKey == "" {
		return record, input, nil
	}
	optedOut := slices.DeleteFunc(slices.Clone(pods), func(site sites.Site) bool { return resource.Facts(site).OptOut() == "" })
	path := yamltree.Path{}.Child("metadata", "annotations", resource.RecordKey)
	stored := input.At(path)
	// A resource without pods may still have the record of a pod that is gone.
	if len(optedOut) == len(pods) && (len(pods) > 0 || stored == nil) {
		return record, input, nil
	}
	if resource.Template.Decides(input, path, 0) && (stored != nil || !canAnnotate(resource, path[:2])) {
		record.Hidden = true
		return record, input, nil
	}
	for _, parent := range []yamltree.Path{path[:1], path[:2]} {
		if n := input.At(parent); !n.IsMapping() && !n.IsEmpty() {
			return nil, nil, target.Invalid(parent, "%s must be a mapping, not %s", parent, n.Type())
		}
	}
	record.path = path
	if stored == nil {
		return record, input, nil
	}
	last, err := track.Parse(stored.Text())
	if err != nil {
		return nil, nil, target.Invalid(path,
			"%s: the record cannot be read: %v; restore it from version control, or delete it to keep the pod as it is", path, err)
	}
	return record, record.undo(last, optedOut, report), nil
}

// canAnnotate reports whether the annotations are a mapping that is always printed, so that a key can be added
// whatever else the template adds.
func canAnnotate(resource *target.Resource, path yamltree.Path) bool {
	annotations := resource.Input.At(path)
	return annotations.IsMapping() && !annotations.IsEmpty() && resource.Template.Unconditional(resource.Input, path)
}

func (r *Record) undo(last track.Record, optedOut []sites.Site, report *Report) *yamltree.Node {
	kept := map[string]bool{}
	for _, site := range optedOut {
		kept[track.Pointer(r.input, site.Base)] = true
	}
	root := r.input
	for _, pod := range slices.Backward(last.Pods) {
		if kept[pod.At] {
			r.next.Pods = slices.Insert(r.next.Pods, 0, pod)
			continue
		}
		undone, found := pod.Undo(root)
		if !found {
			report.Add(r.path, finding.New(finding.NoMatch,
				"the record's pod at %s is gone; if it was moved or renamed, take its old constraints out by hand", pod.At))
		}
		root = undone
	}
	return root
}

// Add remembers an edit, if the resource is tracked.
func (r *Record) Add(edit *target.Edit) error {
	if r.path == nil {
		return nil
	}
	return r.AddChanges(edit.Path, edit.Changes())
}

// AddChanges remembers changes below the mapping at a path, if the resource is tracked.
func (r *Record) AddChanges(at yamltree.Path, changes []track.Change) error {
	if r.path == nil || len(changes) == 0 {
		return nil
	}
	pod := track.Pod{At: track.Pointer(r.input, at), Changes: changes}
	r.next.Pods = append(r.next.Pods, pod)
	r.size += len(track.Record{Pods: []track.Pod{pod}}.String())
	if r.size > maxRecord {
		const message = "the record would be over the limit of 256 KiB for annotations; change less in one resource, or turn track off"
		return &target.Fault{Code: finding.Limit, Message: message, Path: r.path}
	}
	return nil
}

// Store returns the resource with the new record, or without any if there is nothing to take back.
func (r *Record) Store(root *yamltree.Node) *yamltree.Node {
	if r.path == nil {
		return root
	}
	if len(r.next.Pods) == 0 {
		return root.Prune(r.path, 0)
	}
	text := r.next.String()
	if track.Same(text, r.input.At(r.path).Text()) {
		return root
	}
	return root.With(r.path, yamltree.String(text))
}
