package resource

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/audit"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
)

// Concerns implements place.Source.
func (s *Source) Concerns(header krm.Header, text string) bool {
	if header.Kind == "" {
		return krm.HasLine(text, "spec:") // A template may print the kind.
	}
	if s.Config.Track && strings.Contains(text, track.AnnotationPrefix) {
		return true
	}
	if entry := s.Config.Catalogue.For(header); entry != nil && !audit.HoldsFiles(header) {
		return len(entry.Pods) > 0
	}
	if mayHidePods := s.audit.MayHidePods(header, text); mayHidePods || audit.HoldsFiles(header) {
		return mayHidePods
	}
	// An alias may bring containers in from another item of a list.
	return header.IsList() || strings.Contains(text, "containers") || strings.Contains(text, ": *")
}

// IsWorkload implements place.Source.
func (s *Source) IsWorkload(header krm.Header, sure bool, text string) bool {
	if entry := s.Config.Catalogue.For(header); sure && entry != nil {
		return len(entry.Pods) > 0
	}
	hasContainers := strings.Contains(text, "containers")
	if hasContainers && seemsToPrintKind(text) {
		return true
	}
	if sure && header.Kind == "" {
		return false
	}
	return slices.ContainsFunc(krm.PossibleKinds(header, sure, text), func(kind string) bool {
		if sure || len(s.Config.Catalogue.ByKind(kind)) == 0 {
			return hasContainers && (krm.Header{Kind: kind}.IsList() || strings.Contains(text, "template"))
		}
		return s.Config.Catalogue.MayHavePod(kind, text)
	})
}

// entryFor says where a resource keeps its pods. It is nil if there are none, or none that are known.
func (s *Source) entryFor(r *target.Resource) *sites.Entry {
	if r.Header.Kind == "" {
		return nil
	}
	entry := s.Config.Catalogue.For(r.Header)
	if entry == nil && r.Undecided("apiVersion") {
		// Charts choose between the API versions of a built-in kind.
		entry = s.Config.Catalogue.BuiltInKind(r.Header.Kind)
	}
	switch template := r.Input.Get("spec", "template"); {
	case entry != nil && len(entry.Pods) > 0:
		return entry
	case entry != nil:
		return nil
	case len(template.Get("spec", "containers").Items()) > 0, template != nil && r.Undecided("kind"):
		return sites.UsualTemplate
	default:
		return nil
	}
}

// kindsDiffer reports whether the branches of a template give kinds that keep their pods in different places.
func (s *Source) kindsDiffer(r *target.Resource) bool {
	if !r.Template.HasExpressions() || r.Input.Count("kind") < 2 {
		return false
	}
	podPaths := map[string]bool{}
	last, _ := r.Input.Entry("kind")
	for key, kind := range r.Input.Entries() {
		// Of two keys in one branch, only the last counts.
		if key.Value != "kind" || key != last && r.Template.SameBranch(key, last) {
			continue
		}
		path := ""
		if builtIn := s.Config.Catalogue.BuiltInKind(kind.Text()); builtIn != nil && len(builtIn.Pods) > 0 {
			path = builtIn.Pods[0].Path
		} else if r.Entry != nil && (builtIn == nil || key == last) {
			path = r.Entry.Pods[0].Path
		}
		podPaths[path] = true
	}
	return len(podPaths) > 1
}

// hasLevelsOrDefaults reports whether a kind's pods can get a nodeSelector or node affinity from elsewhere.
func hasLevelsOrDefaults(entry *sites.Entry) bool {
	return slices.ContainsFunc(entry.Pods, func(pod sites.PodEntry) bool {
		return pod.IsLevel() || pod.Implied != nil || len(pod.Cases) > 0 || pod.Patches != ""
	})
}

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

func (w *workload) reportPrintedKind() {
	resource := w.resource
	hasWork := w.audit.HasWorkIn(resource.Template.SourceOf(resource.Input, nil))
	if hasWork && resource.OptOut() == "" && !w.audit.Excludes(w.job.Surroundings(), resource, nil) {
		w.job.Add(nil, finding.New(finding.Templated,
			"left alone, as the template prints the kind, which decides where the pod is; edit it by hand, or run on its output"))
	}
}

// seemsToPrintKind is for a template that does not parse, so it goes by how the lines start.
func seemsToPrintKind(text string) bool {
	if !krm.HasLine(text, "spec:") {
		return false
	}
	if krm.HasLine(text, "kind:") {
		return krm.HasLine(text, "kind: {{")
	}
	return krm.HasLine(text, "{{") || krm.HasLine(text, "{% include")
}
