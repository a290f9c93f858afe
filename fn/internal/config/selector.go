package config

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
)

var operatingSystems = []string{string(corev1.Linux), string(corev1.Windows)}

// Subject is what selectors see of one pod spec. Any of its strings may be Unknown.
type Subject struct {
	Group, Version, Kind, Name, Namespace, Component, OS string
	// Labels and Annotations are the resource's own.
	Labels, Annotations, PodLabels map[string]string
	// Requests are the names of the resources that the containers request or limit.
	Images, Requests []string
}

// Selector is an entry of include or exclude.
type Selector struct {
	Place
	group, version, kind, name, namespace, component, os *pattern
	image, requests                                      *pattern
	labels, annotations, podLabels                       labelSelector
}

func compileSelectors(at cursor, written []api.Selector) []Selector {
	var selectors []Selector
	for i := range written {
		selectors = append(selectors, compileSelector(at.item(i), &written[i]))
	}
	return selectors
}

func compileSelector(at cursor, s *api.Selector) Selector {
	selector := Selector{
		Place:       at.place(),
		group:       compilePattern(at.child("group"), s.Group),
		version:     compilePattern(at.child("version"), s.Version),
		kind:        compilePattern(at.child("kind"), s.Kind),
		name:        compilePattern(at.child("name"), s.Name),
		namespace:   compilePattern(at.child("namespace"), s.Namespace),
		component:   compilePattern(at.child("component"), s.Component),
		image:       compilePattern(at.child("image"), s.Image),
		requests:    compilePattern(at.child("requests"), s.Requests),
		labels:      compileLabelSelector(at.child("labelSelector"), s.LabelSelector),
		annotations: compileLabelSelector(at.child("annotationSelector"), s.AnnotationSelector),
		podLabels:   compileLabelSelector(at.child("podLabelSelector"), s.PodLabelSelector),
	}
	if s.OS != nil && at.child("os").oneOf("operating system", *s.OS, operatingSystems) {
		selector.os = &pattern{text: *s.OS}
	}
	return selector
}

// Match says whether all given fields match. No namespace counts as "default".
func (s *Selector) Match(subject *Subject) Verdict {
	verdict := s.namespace.match(cmp.Or(subject.Namespace, corev1.NamespaceDefault))
	if verdict == No {
		return No
	}
	return verdict.And(s.MatchButNamespace(subject))
}

// NamesNamespace reports whether the selector has a namespace field.
func (s *Selector) NamesNamespace() bool { return s.namespace != nil }

// MatchButNamespace says whether all given fields other than namespace match.
func (s *Selector) MatchButNamespace(subject *Subject) Verdict {
	verdict := s.kind.match(subject.Kind).
		And(s.group.match(subject.Group)).
		And(s.version.match(subject.Version)).
		And(s.name.match(subject.Name)).
		And(s.component.match(subject.Component)).
		And(s.os.match(subject.OS))
	if verdict == No {
		return No
	}
	return verdict.
		And(s.labels.match(subject.Labels)).
		And(s.annotations.match(subject.Annotations)).
		And(s.podLabels.match(subject.PodLabels)).
		And(s.image.matchAny(subject.Images)).
		And(s.requests.matchAny(subject.Requests))
}
