package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/workload"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// carrierEdit is the work on one carrier.
type carrierEdit struct {
	*carrier
	editor *Editor
	report *workload.Report
	// object is the carrier as selectors and opt-outs see it.
	object *target.Resource
	record *workload.Record
	// isPatch is set for a kustomize patch of a carrier. The layers that it names are only migrated.
	isPatch bool
	// migrationOnly, if set, is why the releases take no constraint.
	migrationOnly *policy.Reason
	// optOut says how the carrier opts out, if it does.
	optOut string
}

func (e *Editor) newCarrierEdit(c *carrier) *carrierEdit {
	resource := c.resource
	job := &carrierEdit{carrier: c, editor: e, report: e.NewReport(resource)}
	job.object = &target.Resource{Header: resource.Header, Input: resource.Root, Template: resource.Template}
	if c.isValues {
		// Keys such as kind and metadata mean something else among values.
		job.report = e.NewNamelessReport(resource)
		job.object = &target.Resource{Input: yamltree.NewMapping(), Template: plainTemplate}
	}
	job.isPatch = resource.IsPatch() && resource.Fragment == nil
	if e.Config.Track && !job.isPatch && !c.isValues && resource.Fragment == nil {
		job.object.RecordKey = track.AnnotationPrefix + e.Config.Name
	}
	if len(c.releases) > 0 {
		job.report.Workloads = 1
		job.report.IsRelease = true
	}
	// A kustomization is never applied itself, so local-config on it says nothing of its pods.
	if !c.isKustomization || job.object.Skips() == policy.Yes {
		job.optOut = job.object.OptOut()
	}
	if job.optOut != "" {
		// It keeps its constraints and its record.
		job.object.RecordKey = ""
	}
	return job
}

// editCarrier returns what becomes of a carrier, and the layers outside it that have changed.
func (e *Editor) editCarrier(c *carrier) (manifest.Outcome, []*layer) {
	job := e.newCarrierEdit(c)
	root, err := job.edit()
	elsewhere := slices.DeleteFunc(c.layersElsewhere(), func(l *layer) bool { return !l.hasChanged() })
	if err == nil {
		err = checkStorable(elsewhere)
	}
	outcome := job.report.Finish(root, err)
	if err != nil {
		return outcome, nil
	}
	if len(elsewhere) > 0 && outcome.Edited == 0 {
		job.reportChangeElsewhere(elsewhere)
		outcome = job.report.Outcome
	}
	outcome.EditsOthers = len(elsewhere) > 0
	return outcome, elsewhere
}

func checkStorable(layers []*layer) error {
	for _, l := range layers {
		if _, err := l.storeIn(l.resource.Root); err != nil {
			return err
		}
	}
	return nil
}

func (job *carrierEdit) reportChangeElsewhere(layers []*layer) {
	job.report.Edited = 1
	if !job.editor.Config.Check {
		return
	}
	var names []string
	for _, l := range layers {
		names = append(names, l.name)
	}
	job.report.Add(nil, finding.Pending(schedule.List(names)))
}

// edit returns the wanted data of the carrier, and leaves the wanted values in all layers.
func (job *carrierEdit) edit() (*yamltree.Node, error) {
	if err := job.checkLayers(); err != nil {
		return nil, err
	}
	root, err := job.openRecord()
	if err != nil {
		return nil, err
	}
	for _, r := range job.releases {
		if err := job.editRelease(r); err != nil {
			return nil, err
		}
	}
	for _, l := range job.ownLayers() {
		root, err = l.storeIn(root)
		if err != nil {
			return nil, err
		}
	}
	return job.record.Store(root), nil
}

// checkLayers finds the first fault in the values, and protects the layers that are not this carrier's to edit.
func (job *carrierEdit) checkLayers() error {
	for _, r := range job.releases {
		for _, l := range r.layers {
			isElsewhere := l.resource != job.resource
			switch {
			case l.fault == nil || job.optOut != "":
			case isElsewhere:
				return target.Invalid(r.at, "%s: %s", l.name, l.fault.Message)
			default:
				return l.fault
			}
			// Another release may need other values there. And a record takes back only what is in its own carrier.
			if isElsewhere && !job.isValues && (job.editor.users[l.id()] != 1 || job.editor.Config.Track) {
				l.isReadOnly = true
			}
			if l.resource != nil && (l.resource.IsSealed() || isElsewhere && l.resource.IsEncrypted()) {
				l.isReadOnly = true
				l.name = "an encrypted file"
			}
		}
	}
	return nil
}

func (job *carrierEdit) editRelease(r *release) error {
	if job.isPatch {
		return job.migrateByShape(r, nil)
	}
	entry, err := job.editor.lookUp(r.chartID)
	if err != nil {
		return err
	}
	if entry == nil {
		if err := job.migrateByShape(r, nil); err != nil {
			return err
		}
		return job.pointOutUnknownChart(r)
	}
	if r.folder != nil {
		r.folder.spareTemplates(entry)
		entry = r.folder.ownEntry(entry)
	}
	return job.placePods(r, entry)
}
