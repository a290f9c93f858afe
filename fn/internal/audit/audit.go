// Package audit points out the pods that a run does not reach: those of unknown kinds, and those inside other data.
package audit

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Auditor knows what a run has to do, and so what is worth pointing out.
type Auditor struct {
	*place.Placer
	catalogue *sites.Catalogue
}

// New prepares a run.
func New(placer *place.Placer) *Auditor {
	return &Auditor{Placer: placer, catalogue: placer.Config.Catalogue}
}

// HasWorkIn reports whether the config has constraints, or a text names a key that is migrated.
func (a *Auditor) HasWorkIn(text string) bool {
	migrations := a.Config.Migrations
	return a.Decider.HasConstraints() || migrations.NamedIn(schedule.NodeSelector, text) || migrations.NamedIn(schedule.Tolerations, text)
}

// MayHidePods reports whether UnknownPods could find anything in a resource, other than by its containers.
func (a *Auditor) MayHidePods(header krm.Header, text string) bool {
	// A second kind or apiVersion may be that of a workload in this resource.
	if HoldsFiles(header) {
		return strings.Count(text, "kind") > 1 && a.HasWorkIn(text)
	}
	return a.Decider.HasConstraints() && namesSchedulingField(text) || strings.Count(text, "apiVersion") > 1 && a.HasWorkIn(text)
}

// Excludes reports whether the config's top level leaves out a pod of which only the path is known.
func (a *Auditor) Excludes(around target.Surroundings, resource *target.Resource, path yamltree.Path) bool {
	subject := resource.Facts(sites.Site{Pod: &sites.PodEntry{}, Object: path}).Subject()
	subject.OS = new(schedule.Placement).OS("")
	return a.Decider.Excludes(around.AddTo(subject))
}

// excludesWhatItDeploys reports whether the config's top level leaves out all that something may deploy.
// Only the type, the name and the path of that something are known.
func (a *Auditor) excludesWhatItDeploys(around target.Surroundings, holder *policy.Subject) bool {
	const unknown = policy.Unknown
	anyLabels := map[string]string{unknown: unknown}
	return a.Decider.Excludes(around.AddTo(&policy.Subject{
		Group: holder.Group, Version: holder.Version, Kind: holder.Kind, Name: holder.Name,
		Rendered:  &policy.Type{Group: unknown, Version: unknown, Kind: unknown},
		Namespace: unknown, Component: unknown, Chart: unknown, OS: unknown,
		Labels: anyLabels, Annotations: anyLabels, PodLabels: anyLabels,
		Images: []string{unknown}, Requests: []string{unknown},
	}))
}

func (a *Auditor) around(inputs *workspace.Workspace, resource *workspace.Resource) target.Surroundings {
	return target.Surroundings{Lookups: a.Decider.Lookups(), Inputs: inputs, Resource: resource}
}
