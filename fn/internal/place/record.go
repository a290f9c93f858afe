package place

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// maxRecord is the API server's limit for all annotations of a resource.
const maxRecord = 256 << 10

// record is what a tracked run is going to store on one resource.
type record struct {
	// isHidden is set if a template decides the annotations, so that the record has no safe place.
	isHidden bool
	// data is what the record refers to. path leads to its annotation, and is nil if the resource is not tracked.
	data *yamltree.Node
	path yamltree.Path
	next track.Record
	// size is about that of next as text.
	size int
}

// StoredRecord is the annotation that the last tracked run has left, or nil.
func (job *Job) StoredRecord() *yamltree.Node {
	if job.RecordKey == "" {
		return nil
	}
	return job.Resource.Root.Get("metadata", "annotations", job.RecordKey)
}

// Undone returns a resource without what the last tracked run did to it. Place reports the faults.
func (p *Placer) Undone(resource *workspace.Resource, setting Setting) *yamltree.Node {
	undone, _ := p.newJob(resource, setting).undo()
	return cmp.Or(undone, resource.Root)
}

// undo starts a new record. It returns the tracked data without what the last run did to it, or nil if there was none.
// Pods that have opted out since keep their constraints and their part of the record.
func (job *Job) undo() (*yamltree.Node, error) {
	if job.RecordKey == "" {
		return nil, nil
	}
	data, optedOut := job.workload.Tracked()
	if data == nil {
		return nil, nil
	}
	path := yamltree.Path{}.Child("metadata", "annotations", job.RecordKey)
	stored, template := job.StoredRecord(), job.Resource.Template
	// A key can be added to annotations that are always printed, whatever else the template adds.
	annotations := data.At(path[:2])
	canAnnotate := annotations.IsMapping() && !annotations.IsEmpty() && template.Unconditional(data, path[:2])
	if template.Decides(data, path, 0) && (stored != nil || !canAnnotate) {
		job.record.isHidden = true
		return nil, nil
	}
	for _, parent := range []yamltree.Path{path[:1], path[:2]} {
		if n := data.At(parent); !n.IsMapping() && !n.IsEmpty() {
			return nil, target.Invalid(parent, "%s must be a mapping, not %s", parent, n.Type())
		}
	}
	job.record = record{data: data, path: path}
	if stored == nil {
		return nil, nil
	}
	last, err := track.Parse(stored.Text())
	if err != nil {
		return nil, target.Invalid(path,
			"%s: the record cannot be read: %v; restore it from version control, or delete it to keep the pod as it is", path, err)
	}
	return job.takeBack(last, optedOut), nil
}

func (job *Job) takeBack(last track.Record, optedOut []yamltree.Path) *yamltree.Node {
	r := &job.record
	root := r.data
	for _, pod := range slices.Backward(last.Pods) {
		if slices.ContainsFunc(optedOut, func(path yamltree.Path) bool { return track.Pointer(r.data, path) == pod.At }) {
			r.next.Pods = slices.Insert(r.next.Pods, 0, pod)
			continue
		}
		var found bool
		root, found = pod.Undo(root)
		if !found {
			job.Add(r.path, finding.New(finding.NoMatch,
				"the record's pod at %s is gone; if it was moved or renamed, take its old constraints out by hand", pod.At))
		}
	}
	return root
}

// IsTracked reports whether changes are recorded.
func (job *Job) IsTracked() bool { return job.record.path != nil }

// Record remembers changes below the mapping at a path, if the resource is tracked.
func (job *Job) Record(at yamltree.Path, changes []track.Change) error {
	r := &job.record
	if r.path == nil || len(changes) == 0 {
		return nil
	}
	pod := track.PodChanges{At: track.Pointer(r.data, at), Changes: changes}
	r.next.Pods = append(r.next.Pods, pod)
	r.size += len(track.Record{Pods: []track.PodChanges{pod}}.String())
	if r.size > maxRecord {
		const message = "the record would be over the limit of 256 KiB for annotations; change less in one resource, or turn track off"
		return &target.Fault{Code: finding.Limit, Message: message, Path: r.path}
	}
	return nil
}

// store returns the resource with the new record, or without any if there is nothing to take back.
func (r *record) store(root *yamltree.Node) *yamltree.Node {
	if r.path == nil {
		return root
	}
	if len(r.next.Pods) == 0 {
		return root.Prune(r.path, 0)
	}
	text := r.next.String()
	if track.Same(text, r.data.At(r.path).Text()) {
		return root
	}
	return root.With(r.path, yamltree.String(text))
}
