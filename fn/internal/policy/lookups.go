package policy

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Lookups says what the selectors ask about a pod that its own resource does not tell.
type Lookups struct{ Paths, NamespaceLabels, Replicas bool }

func (l *Lookups) add(selectors []Selector) {
	for i := range selectors {
		l.Paths = l.Paths || selectors[i].Path != nil
		l.NamespaceLabels = l.NamespaceLabels || selectors[i].NamespaceLabels != nil
		l.Replicas = l.Replicas || selectors[i].Replicas != nil
	}
}

// Lookups tells which fields of a Subject have to be looked up. Those of accept count too.
func (d *Decider) Lookups() Lookups { return d.lookups }

// SelectsByPath reports whether it matters through which files and folders a pod is deployed.
func (d *Decider) SelectsByPath() bool { return d.lookups.Paths }

// The kinds in which selectors look things up.
const (
	NamespaceKind    = "Namespace"
	AutoscalerKind   = "HorizontalPodAutoscaler"
	ScaledObjectKind = "ScaledObject"
)

// KindsToSee are the kinds that hold no pod, but that a build must have for the selectors' sake.
func (d *Decider) KindsToSee() []string {
	var kinds []string
	if d.lookups.NamespaceLabels {
		kinds = append(kinds, NamespaceKind)
	}
	if d.lookups.Replicas {
		kinds = append(kinds, AutoscalerKind, ScaledObjectKind)
	}
	return kinds
}

func (s *Selector) matchPath(subject *Subject) Verdict {
	if s.Path == nil {
		return Yes
	}
	if slices.ContainsFunc(subject.Paths, func(path string) bool { return path != Unknown && s.Path.Match(path) }) {
		return Yes
	}
	if len(subject.Paths) == 0 || slices.Contains(subject.Paths, Unknown) {
		return Maybe
	}
	return No
}

func (s *Selector) matchNamespaceLabels(subject *Subject) Verdict {
	if s.NamespaceLabels == nil {
		return Yes
	}
	return agreed(subject.NamespaceLabels, s.NamespaceLabels.match)
}

func (s *Selector) matchReplicas(subject *Subject) Verdict {
	if s.Replicas == nil {
		return Yes
	}
	return agreed(subject.Replicas, s.Replicas.match)
}

// agreed is the verdict that all alternatives have, and Maybe if they differ or there is none.
func agreed[T any](alternatives []T, match func(T) Verdict) Verdict {
	if len(alternatives) == 0 {
		return Maybe
	}
	verdict := match(alternatives[0])
	if slices.ContainsFunc(alternatives[1:], func(other T) bool { return match(other) != verdict }) {
		return Maybe
	}
	return verdict
}

// failedLookup explains a Maybe that comes from what could not be looked up. It is nil for any other.
func (s *Selector) failedLookup(subject *Subject) *Reason {
	lead := "gave it no constraints, as " + s.Field + " asks for "
	switch {
	case s.matchNamespaceLabels(subject) == Maybe && subject.Namespace != Unknown:
		lead += "the labels of the Namespace " + cmp.Or(subject.Namespace, corev1.NamespaceDefault)
		if len(subject.NamespaceLabels) > 1 {
			return &Reason{finding.NoNamespace, lead + ", which the inputs give in ways that differ; run on one cluster's files at a time"}
		}
		return &Reason{finding.NoNamespace, lead + ", which the inputs do not show; add it to them, or narrow that selector by namespace"}
	case s.matchReplicas(subject) == Maybe:
		return &Reason{finding.Unreached, lead + "its replicas, and the inputs show no one number; write that out, or narrow the selector by kind"}
	case s.matchPath(subject) == Maybe:
		return &Reason{finding.Unreached, lead + "its path, which the input does not tell; run on the files, and not on a stream"}
	default:
		return nil
	}
}
