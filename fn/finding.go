package fn

import (
	"errors"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Severity says whether a finding fails the run.
type Severity string

// The severities.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Resource identifies the object that a finding is about.
type Resource struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

// Finding is one message with its place. Its JSON form is that of the command's --report.
type Finding struct {
	Severity Severity `json:"severity"`
	// Code is the stable name of the kind of finding, such as "overridden".
	Code     string   `json:"code"`
	Message  string   `json:"message"`
	Resource Resource `json:"resource"`
	// Component names the pod spec, in a kind that has several.
	Component string `json:"component"`
	// Field is a path in the resource, or in the config.
	Field string `json:"field"`
	// File is "<config>" for the config, and an item's path annotation if it has one.
	File string `json:"file"`
	// Line counts from 1. It is 0 where there is none.
	Line int `json:"line"`
}

// String is the finding on one line, as the command prints it.
func (f Finding) String() string {
	return finding.Finding{
		Severity:  finding.Severity(f.Severity),
		Code:      finding.Code(f.Code),
		Message:   f.Message,
		Resource:  finding.Resource{Kind: f.Resource.Kind, Name: f.Resource.Name},
		Component: f.Component,
		File:      f.File,
		Line:      f.Line,
	}.String()
}

// findingsOf copies each string, as the engine's may point into the caller's bytes.
func findingsOf(found []finding.Finding) []Finding {
	findings := make([]Finding, len(found))
	for i, f := range found {
		findings[i] = Finding{
			Severity: Severity(f.Severity),
			Code:     string(f.Code),
			Message:  strings.Clone(f.Message),
			Resource: Resource{
				APIVersion: strings.Clone(f.Resource.APIVersion),
				Kind:       strings.Clone(f.Resource.Kind),
				Namespace:  strings.Clone(f.Resource.Namespace),
				Name:       strings.Clone(f.Resource.Name),
			},
			Component: strings.Clone(f.Component),
			Field:     strings.Clone(f.Field),
			File:      strings.Clone(f.File),
			Line:      f.Line,
		}
	}
	return findings
}

// failure is nil unless a finding is an error. It has a line for each that is.
func failure(findings []Finding) error {
	var errs []error
	for _, f := range findings {
		if f.Severity == Error {
			errs = append(errs, errors.New(f.String()))
		}
	}
	return errors.Join(errs...)
}
