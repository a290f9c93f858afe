package workload

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
)

// Accept turns the warnings that the config accepts into information. A Report has done so for those that it
// was given, as only it has the resource as it is built. The resources of the others are looked up in the files.
func (e *Editor) Accept(findings []finding.Finding, files manifest.Files) {
	var open []*finding.Finding
	kinds := map[string]bool{}
	for i := range findings {
		f := &findings[i]
		switch e.accepts(f, func() []*policy.Subject { return []*policy.Subject{namedBy(f)} }) {
		case policy.Yes:
			f.Severity = finding.Info
		case policy.Maybe:
			open = append(open, f)
			kinds[f.Resource.Kind] = true
		case policy.No:
		}
	}
	if len(open) == 0 {
		return
	}

	byID := map[finding.Resource][]*manifest.Resource{}
	for _, resource := range files.OfKind(slices.Collect(maps.Keys(kinds))...) {
		byID[resource.ID()] = append(byID[resource.ID()], resource)
	}
	for _, f := range open {
		namesakes := byID[f.Resource]
		inFile := slices.IndexFunc(namesakes, func(r *manifest.Resource) bool { return r.File.Name == f.File })
		if len(namesakes) > 0 {
			*f = e.accepted(namesakes[max(inFile, 0)], *f)
		}
	}
}

// accepted returns a finding about a resource, as information if the config accepts it.
func (e *Editor) accepted(resource *manifest.Resource, f finding.Finding) finding.Finding {
	if e.accepts(&f, func() []*policy.Subject { return e.subjectsOf(resource, &f) }) == policy.Yes {
		f.Severity = finding.Info
	}
	return f
}

// accepts says whether the finding is a warning that an entry accepts for one of the subjects.
func (e *Editor) accepts(f *finding.Finding, subjects func() []*policy.Subject) policy.Verdict {
	if f.Severity != finding.Warning {
		return policy.No
	}
	verdict := policy.No
	for _, acceptance := range e.Config.Accept {
		switch {
		case acceptance.Code != f.Code:
		case len(acceptance.Include) == 0:
			return policy.Yes
		case f.Resource.Kind != "" || isAboutKustomization(f):
			verdict = verdict.Or(includesAny(acceptance, subjects()))
		}
	}
	return verdict
}

func includesAny(acceptance policy.Acceptance, subjects []*policy.Subject) policy.Verdict {
	verdict := policy.No
	for _, subject := range subjects {
		verdict = verdict.Or(acceptance.Covers(subject))
	}
	return verdict
}

// isAboutKustomization reports whether a finding is about a whole build, which has no name but that of its folder.
func isAboutKustomization(f *finding.Finding) bool {
	return f.Resource.Name == "" && strings.HasPrefix(strings.ToLower(filepath.Base(f.File)), "kustomization")
}

// namedBy is what a finding itself tells of its resource.
func namedBy(f *finding.Finding) *policy.Subject {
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

// subjectsOf returns the pod that a finding points into, or else the pods of its component, or else the resource alone.
func (e *Editor) subjectsOf(input *manifest.Resource, f *finding.Finding) []*policy.Subject {
	resource := &target.Resource{Header: input.Header, Input: input.Root, Template: input.Template}
	resource.Entry = e.entryFor(resource)
	var ofComponent, pointedInto []*policy.Subject
	for _, site := range sitesOf(resource) {
		if f.Component != "" && f.Component != site.Component {
			continue
		}
		facts := resource.Facts(site)
		place := target.InTemplate(target.NewObject(site, e.Spellings), facts, e.Config.Migrations)
		placement, _ := place.Read(input.Root) // A fault is reported where the pod is edited.
		subject := e.Decider.SubjectOf(&policy.Pod{Facts: facts, Current: placement, Abilities: place.Abilities(input.Root)})
		ofComponent = append(ofComponent, subject)
		if strings.HasPrefix(f.Field+".", site.Base.String()+".") {
			pointedInto = append(pointedInto, subject)
		}
	}
	switch {
	case len(pointedInto) > 0:
		return pointedInto
	case len(ofComponent) > 0:
		return ofComponent
	}
	subject := resource.Subject()
	subject.Component = f.Component
	return []*policy.Subject{subject}
}

func sitesOf(resource *target.Resource) []sites.Site {
	if resource.Entry == nil {
		return nil
	}
	return resource.Entry.Find(resource.Input).Sites
}
