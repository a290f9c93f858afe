package policy

import (
	"cmp"
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/glob"
)

// Subject is what selectors see of one pod. Any of its strings may be Unknown.
type Subject struct {
	Group, Version, Kind, Name, Namespace, Component, OS string
	// Labels and Annotations are the resource's own.
	Labels, Annotations, PodLabels map[string]string
	// Requests are the names of the resources that the containers request or limit.
	Images, Requests []string
	// Chart and Rendered are set for a pod of a Helm release. Rendered is the type of the resource that the chart makes for it.
	Chart    string
	Rendered *Type
	// Paths are the files and folders through which the pod is deployed, from the top of the repository.
	// They and the next two are filled only if a selector asks, and are not known while they are empty.
	Paths []string
	// NamespaceLabels and Replicas have several alternatives where the inputs leave open which holds.
	NamespaceLabels []map[string]string
	Replicas        []Count
	// nodes is nil where the pod's node constraints are not known.
	nodes *podNodes
}

// Type is the type of a resource.
type Type struct{ Group, Version, Kind string }

// Selector is an entry of include or exclude. A field that is nil matches everything.
type Selector struct {
	Origin
	Group, Version, Kind, Name, Namespace, Component, OS *Pattern
	Chart, Image, Requests                               *Pattern
	Labels, Annotations, PodLabels, NamespaceLabels      LabelSelector
	Path                                                 *glob.Glob
	Replicas                                             CountSelector
	RunsOn                                               *corev1.NodeSelectorTerm
}

// Match says whether all given fields match. No namespace counts as "default".
func (s *Selector) Match(subject *Subject) Verdict {
	verdict := s.Namespace.match(cmp.Or(subject.Namespace, corev1.NamespaceDefault))
	if verdict == No {
		return No
	}
	return verdict.And(s.matchNamespaceLabels(subject)).And(s.MatchButNamespace(subject))
}

// NamesNamespace reports whether the selector asks about the namespace.
func (s *Selector) NamesNamespace() bool { return s.Namespace != nil || s.NamespaceLabels != nil }

// MatchButNamespace says whether all given fields match that are not about the namespace.
func (s *Selector) MatchButNamespace(subject *Subject) Verdict {
	verdict := s.matchType(Type{subject.Group, subject.Version, subject.Kind})
	if subject.Rendered != nil {
		verdict = verdict.Or(s.matchType(*subject.Rendered))
	}
	verdict = verdict.
		And(s.Chart.match(subject.Chart)).
		And(s.Name.match(subject.Name)).
		And(s.matchComponent(subject)).
		And(s.OS.match(subject.OS))
	if verdict == No {
		return No
	}
	return verdict.
		And(s.Labels.match(subject.Labels)).
		And(s.Annotations.match(subject.Annotations)).
		And(s.PodLabels.match(subject.PodLabels)).
		And(s.Image.matchAny(subject.Images)).
		And(s.Requests.matchAny(subject.Requests)).
		And(s.matchPath(subject)).
		And(s.matchReplicas(subject)).
		And(subject.nodes.within(s.RunsOn))
}

func (s *Selector) matchType(t Type) Verdict {
	return s.Kind.match(t.Kind).And(s.Group.match(t.Group)).And(s.Version.match(t.Version))
}

// AnyText is the pattern that matches every string, even an Unknown one.
const AnyText = ".*"

// Pattern is a selector's field for a string.
type Pattern struct {
	Text string
	// Compiled is nil where the text is a plain string or AnyText, which saves compiling it.
	Compiled *regexp.Regexp
}

// Matches reports whether the pattern surely matches a value.
func (p *Pattern) Matches(value string) bool { return p.match(value) == Yes }

func (p *Pattern) match(value string) Verdict {
	switch {
	case p == nil || p.Text == AnyText:
		return Yes
	case value == Unknown:
		return Maybe
	case p.Compiled != nil:
		return VerdictOf(p.Compiled.MatchString(value))
	default:
		return VerdictOf(value == p.Text)
	}
}

func (p *Pattern) matchAny(values []string) Verdict {
	verdict := VerdictOf(p == nil)
	for _, value := range values {
		verdict = verdict.Or(p.match(value))
	}
	return verdict
}

// Unknown stands in a Subject for a string that a template expression decides.
// As a key of a map, it means that the map may have more keys.
const Unknown = "\x00unknown"

// Verdict says whether a selector matches.
type Verdict uint8

// The verdicts. Maybe means that the answer depends on an Unknown.
const (
	No Verdict = iota
	Yes
	Maybe
)

// VerdictOf is Yes or No.
func VerdictOf(matches bool) Verdict {
	if matches {
		return Yes
	}
	return No
}

// And is the verdict that both hold.
func (v Verdict) And(other Verdict) Verdict {
	if v == Yes || other == No {
		return other
	}
	return v
}

// Or is the verdict that at least one holds.
func (v Verdict) Or(other Verdict) Verdict {
	if v == No || other == Yes {
		return other
	}
	return v
}
