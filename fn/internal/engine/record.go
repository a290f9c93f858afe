package engine

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// maxRecord is the API server's limit for all annotations of a resource.
const maxRecord = 256 << 10

// record is the state of tracking for one resource.
type record struct {
	// path leads to the annotation. It is nil if the resource is not tracked.
	path yamltree.Path
	// templated is set if the annotation cannot be written safely.
	templated bool
	next      track.Record
	// size is about that of next as text.
	size int
}

// remember adds a pod's changes to the record.
func (p *pod) remember(changes []track.Change) {
	entry := track.Pod{At: track.Pointer(p.input, p.site.Base), Changes: changes}
	p.record.next.Pods = append(p.record.next.Pods, entry)
	if p.record.size += len(track.Record{Pods: []track.Pod{entry}}.String()); p.record.size > maxRecord {
		p.report(finding.New(finding.Limit, "the record would be over the limit of 256 KiB for annotations; change less in one resource, or turn track off"), p.record.path)
	}
}

// undo takes back what the last run of this config did, except in pods that have opted out since.
func (r *resource) undo(pods []*pod) {
	optedOut := len(pods) > 0 && !slices.ContainsFunc(pods, func(p *pod) bool { return p.optOut() == "" })
	if !r.config.Track || r.patch || optedOut {
		return
	}
	path := yamltree.Path{}.Child("metadata", "annotations", track.AnnotationPrefix+r.config.Name)
	written := r.input.At(path)
	if written == nil && len(pods) == 0 {
		return
	}
	if r.record.templated = r.template.Decides(r.input, path, 0) && (written != nil || !r.canAnnotate(path)); r.record.templated {
		return
	}
	for _, parent := range []yamltree.Path{path[:1], path[:2]} {
		if n := r.input.At(parent); !n.IsMapping() && !n.IsEmpty() {
			r.report(finding.New(finding.InvalidInput, "%s must be a mapping, not %s", parent, n.Type()), parent)
			return
		}
	}
	if r.record.path = path; written == nil {
		return
	}
	last, err := track.Parse(written.Text())
	if err != nil {
		r.report(finding.New(finding.InvalidInput, "%s: the record cannot be read: %v; restore it from version control, or delete it to keep the pod as it is", path, err), path)
		return
	}
	skipped := map[string]bool{}
	for _, p := range pods {
		if p.optOut() != "" {
			skipped[track.Pointer(r.input, p.site.Base)] = true
		}
	}
	for _, changes := range slices.Backward(last.Pods) {
		if skipped[changes.At] {
			r.record.next.Pods = slices.Insert(r.record.next.Pods, 0, changes)
			continue
		}
		var found bool
		if r.root, found = changes.Undo(r.root); !found {
			r.report(finding.New(finding.NoMatch, "the record's pod at %s is gone; if it was moved or renamed, take its old constraints out by hand", changes.At), path)
		}
	}
}

// canAnnotate reports whether there is an unconditional mapping of annotations, to which a key can be added
// whatever else the template adds.
func (r *resource) canAnnotate(path yamltree.Path) bool {
	annotations := r.input.At(path[:2])
	return annotations.IsMapping() && len(annotations.Content) > 0 && r.template.Unconditional(r.input, path[:2])
}

func (r *resource) writeRecord() {
	path := r.record.path
	if path == nil {
		return
	}
	if len(r.record.next.Pods) == 0 {
		r.root = r.root.Prune(path, 0)
		return
	}
	if text := r.record.next.String(); !track.Same(text, r.input.At(path).Text()) {
		r.root = r.root.With(path, yamltree.String(text))
	}
}
