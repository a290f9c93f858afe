package config

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

var operatingSystems = []string{string(corev1.Linux), string(corev1.Windows)}

func compileSelectors(at cursor, written []api.Selector) []policy.Selector {
	var selectors []policy.Selector
	for i := range written {
		selectors = append(selectors, compileSelector(at.item(i), &written[i]))
	}
	return selectors
}

func compileSelector(at cursor, s *api.Selector) policy.Selector {
	selector := policy.Selector{
		Origin:      at.origin(),
		Group:       compilePattern(at.child("group"), s.Group),
		Version:     compilePattern(at.child("version"), s.Version),
		Kind:        compilePattern(at.child("kind"), s.Kind),
		Name:        compilePattern(at.child("name"), s.Name),
		Namespace:   compilePattern(at.child("namespace"), s.Namespace),
		Component:   compilePattern(at.child("component"), s.Component),
		Chart:       compilePattern(at.child("chart"), s.Chart),
		Image:       compilePattern(at.child("image"), s.Image),
		Requests:    compilePattern(at.child("requests"), s.Requests),
		Labels:      compileLabelSelector(at.child("labelSelector"), s.LabelSelector),
		Annotations: compileLabelSelector(at.child("annotationSelector"), s.AnnotationSelector),
		PodLabels:   compileLabelSelector(at.child("podLabelSelector"), s.PodLabelSelector),
		RunsOn:      compileLabelSelector(at.child("runsOn"), s.RunsOn).NodeTerm(),
	}
	if s.OS != nil && at.child("os").checkOneOf("operating system", *s.OS, operatingSystems) {
		selector.OS = &policy.Pattern{Text: *s.OS}
	}
	return selector
}

func compileLabelSelector(at cursor, text string) policy.LabelSelector {
	if text == "" {
		return nil
	}
	selector, err := policy.ParseLabelSelector(text)
	if err != nil {
		at.fault(`%q is no selector such as "app=web,tier in (db,cache),!canary": %v`, text, err)
	}
	return selector
}
