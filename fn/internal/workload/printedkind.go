package workload

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
)

// hasPodOfUnknownKind reports whether a template prints the kind of a resource that seems to hold a pod.
func hasPodOfUnknownKind(r *target.Resource) bool {
	if r.Header.Kind != "" && !r.Template.Opaque(r.Input.Get("kind")) {
		return false
	}
	spec := r.Input.Get("spec")
	if spec.Get("template", "spec") != nil || spec.Get("jobTemplate") != nil {
		return true
	}
	// With a selector beside it, a template is that of a pod, even if a helper prints all of it.
	if spec.Get("template") != nil && spec.Get("selector") != nil {
		return true
	}
	return strings.Contains(r.Template.SourceOf(spec, nil), "containers:")
}

func (e *Editor) reportPrintedKind(resource *target.Resource, report *Report) {
	report.Workloads = 1
	hasWork := e.hasWorkIn(resource.Template.SourceOf(resource.Input, nil))
	if hasWork && resource.OptOut() == "" && !e.excludes(resource, nil) {
		report.Add(nil, finding.New(finding.Templated,
			"left alone, as the template prints the kind, which decides where the pod is; edit it by hand, or run on its output"))
	}
}

// seemsToPrintKind is for a template that does not parse, so it goes by how the lines start.
func seemsToPrintKind(text string) bool {
	if !hasLine(text, "spec:") {
		return false
	}
	if hasLine(text, "kind:") {
		return hasLine(text, "kind: {{")
	}
	return hasLine(text, "{{") || hasLine(text, "{% include")
}

// hasLine reports whether a line of the text starts with the prefix.
func hasLine(text, prefix string) bool {
	return strings.HasPrefix(text, prefix) || strings.Contains(text, "\n"+prefix)
}
