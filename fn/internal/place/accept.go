package place

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Accept turns the warnings that the config accepts into information. Where a finding does not tell enough of its
// resource, that is looked up in the inputs.
func (p *Placer) Accept(findings []finding.Finding, setting Setting) {
	for i := range findings {
		f := &findings[i]
		verdict := p.accepts(f, func() []*policy.Subject { return []*policy.Subject{p.namedBy(f, setting.Inputs)} })
		if verdict == policy.Maybe {
			verdict = p.accepts(f, func() []*policy.Subject { return p.subjectsOf(f, setting) })
		}
		if verdict == policy.Yes {
			f.Severity = finding.Info
		}
	}
}

// subjectsOf finds the resource that a finding names, in its file if it can, and returns what the finding is about.
func (p *Placer) subjectsOf(f *finding.Finding, setting Setting) []*policy.Subject {
	type byIDOfKind string
	byID := workspace.Index(setting.Inputs, byIDOfKind(f.Resource.Kind), func() map[finding.Resource][]*workspace.Resource {
		byID := map[finding.Resource][]*workspace.Resource{}
		for _, resource := range setting.Inputs.OfKind(f.Resource.Kind) {
			byID[resource.ID()] = append(byID[resource.ID()], resource)
		}
		return byID
	})
	var found *workspace.Resource
	for _, namesake := range byID[f.Resource] {
		if found == nil || namesake.File.Name == f.File {
			found = namesake
		}
	}
	if found == nil {
		return nil
	}
	return p.survey(found, setting).subjectsFor(f)
}

// accept is Accept for the job's own findings. A resource that kustomize has built could not be looked up later.
func (job *Job) accept() {
	for i := range job.Findings {
		f := &job.Findings[i].Value
		if job.accepts(f, func() []*policy.Subject { return job.subjectsFor(f) }) == policy.Yes {
			f.Severity = finding.Info
		}
	}
}

// accepts says whether the finding is a warning that an entry accepts for one of the subjects.
func (p *Placer) accepts(f *finding.Finding, subjects func() []*policy.Subject) policy.Verdict {
	verdict := policy.No
	for _, acceptance := range p.Config.Accept {
		switch {
		case acceptance.Code != f.Code || f.Severity != finding.Warning:
			continue
		case len(acceptance.Include) == 0:
			return policy.Yes
		case f.Resource.Kind == "" && !isAboutKustomization(f):
			// A finding without a resource can only be meant by its file.
			acceptance.Include = slices.DeleteFunc(slices.Clone(acceptance.Include), func(s policy.Selector) bool { return s.Path == nil })
			if len(acceptance.Include) == 0 {
				continue
			}
		}
		for _, subject := range subjects() {
			verdict = verdict.Or(acceptance.Covers(subject))
		}
	}
	return verdict
}

// isAboutKustomization reports whether a finding is about a whole build, which has no name but that of its folder.
func isAboutKustomization(f *finding.Finding) bool {
	return f.Resource.Name == "" && strings.HasPrefix(strings.ToLower(filepath.Base(f.File)), "kustomization")
}

// namedBy is what a finding itself tells of its file and its resource.
func (p *Placer) namedBy(f *finding.Finding, inputs *workspace.Workspace) *policy.Subject {
	subject := resourceNamedBy(f)
	if p.Decider.SelectsByPath() {
		subject.Paths = target.PathsOf(&inputs.Repository, f.File)
	}
	return subject
}

func resourceNamedBy(f *finding.Finding) *policy.Subject {
	if isAboutKustomization(f) {
		return &policy.Subject{Group: krm.KustomizeGroup, Kind: "Kustomization", Name: filepath.ToSlash(filepath.Dir(f.File))}
	}
	group, version := krm.Header{APIVersion: f.Resource.APIVersion}.GroupVersion()
	anyLabels := map[string]string{policy.Unknown: policy.Unknown}
	return &policy.Subject{
		Group: group, Version: version, Kind: f.Resource.Kind,
		Name: f.Resource.Name, Namespace: f.Resource.Namespace, Component: f.Component,
		OS: policy.Unknown, Labels: anyLabels, Annotations: anyLabels, PodLabels: anyLabels,
		Images: []string{policy.Unknown}, Requests: []string{policy.Unknown},
	}
}

// subjectsFor returns the pod that a finding points into, or else the pods of its component, or else the resource alone.
func (job *Job) subjectsFor(f *finding.Finding) []*policy.Subject {
	var ofComponent, pointedInto []*policy.Subject
	for _, pod := range job.pods {
		if f.Component != "" && f.Component != pod.Component {
			continue
		}
		subject := job.Decider.SubjectOf(&pod.Pod)
		ofComponent = append(ofComponent, subject)
		if strings.HasPrefix(f.Field+".", pod.Path(schedule.WholePod).String()+".") {
			pointedInto = append(pointedInto, subject)
		}
	}
	if len(pointedInto) > 0 {
		ofComponent = pointedInto
	}
	// A release's pods may be in another namespace than its resource, and either can be meant.
	if len(ofComponent) > 0 && !job.IsRelease {
		return ofComponent
	}
	own := job.Surroundings().AddTo(job.workload.Subject())
	own.Component = f.Component
	return append(ofComponent, own)
}
