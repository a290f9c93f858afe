package workload

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
)

func (e *Editor) lookUp(header krm.Header) *sites.Entry {
	group, version := header.GroupVersion()
	return e.Config.Catalogue.Lookup(group, version, header.Kind)
}

// Concerns implements manifest.Editor.
func (e *Editor) Concerns(header krm.Header, text string) bool {
	if header.Kind == "" {
		return hasLine(text, "spec:") // A template may print the kind.
	}
	if e.Config.Track && strings.Contains(text, track.AnnotationPrefix) {
		return true
	}
	// A second kind or apiVersion may be that of a workload in this resource.
	if holdsFiles(header) {
		return strings.Count(text, "kind") > 1 && e.hasWorkIn(text)
	}
	if entry := e.lookUp(header); entry != nil {
		return len(entry.Pods) > 0
	}
	if e.Decider.HasConstraints() && namesSchedulingField(text) || strings.Count(text, "apiVersion") > 1 && e.hasWorkIn(text) {
		return true
	}
	// An alias may bring containers in from another item of a list.
	return header.IsList() || strings.Contains(text, "containers") || strings.Contains(text, ": *")
}

// IsWorkload implements manifest.Editor.
func (e *Editor) IsWorkload(header krm.Header, sure bool, text string) bool {
	if entry := e.lookUp(header); sure && entry != nil {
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
		entries := e.Config.Catalogue.ByKind(kind)
		if sure || len(entries) == 0 {
			return hasContainers && (krm.Header{Kind: kind}.IsList() || strings.Contains(text, "template"))
		}
		// Names such as Service and Cluster are used in several groups.
		return slices.ContainsFunc(entries, func(entry *sites.Entry) bool {
			return len(entry.Pods) > 0 && (entry.IsBuiltIn() || strings.Contains(text, entry.Group+"/"))
		})
	})
}

// entryFor says where a resource keeps its pods. It is nil if there are none, or none that are known.
func (e *Editor) entryFor(r *target.Resource) *sites.Entry {
	if r.Header.Kind == "" {
		return nil
	}
	entry := e.lookUp(r.Header)
	if entry == nil && r.Undecided("apiVersion") {
		// Charts choose between the API versions of a built-in kind.
		entry = e.Config.Catalogue.BuiltInKind(r.Header.Kind)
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
func (e *Editor) kindsDiffer(r *target.Resource) bool {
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
		if builtIn := e.Config.Catalogue.BuiltInKind(kind.Text()); builtIn != nil && len(builtIn.Pods) > 0 {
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
	return slices.ContainsFunc(entry.Pods, func(pod sites.Pod) bool {
		return pod.IsLevel() || pod.Implied != nil || len(pod.Cases) > 0 || pod.Patches != ""
	})
}
