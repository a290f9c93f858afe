package workload

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// maxSuggested bounds the entry in a message.
const maxSuggested = 16

// pointOutUnknownPods warns of pod specs in a kind that has no entry, and gives the entry to paste.
func (e *Editor) pointOutUnknownPods(resource *target.Resource, report *Report) {
	isKnown := e.lookUp(resource.Header) != nil || resource.Entry != nil && resource.Entry != sites.UsualTemplate
	if isKnown || !e.hasWorkFor(resource) {
		return
	}
	var found podSearch
	for key, value := range resource.Input.Entries() {
		if key.Value != "status" && key.Value != "metadata" {
			found.walk(value, yamltree.Path{}.Child(key.Value))
		}
	}
	missed := slices.IndexFunc(found.patterns, func(pattern string) bool {
		return resource.Entry == nil || pattern != resource.Entry.Pods[0].Path
	})
	if missed < 0 || e.excludes(resource, found.paths[missed]) {
		return
	}
	report.Add(found.paths[missed], finding.New(finding.UnknownWorkload,
		"%s seems to be a pod spec, and was left alone; if it is one, add to customResources: %s",
		found.patterns[missed], suggestEntry(resource.Header, found.patterns)))
}

// hasWorkFor reports whether the config has constraints, or the resource names a key that is migrated.
func (e *Editor) hasWorkFor(resource *target.Resource) bool {
	if e.Decider.HasConstraints() {
		return true
	}
	text := resource.Template.SourceOf(resource.Input, nil)
	return e.Config.Migrations.NamedIn(schedule.NodeSelector, text) || e.Config.Migrations.NamedIn(schedule.Tolerations, text)
}

func suggestEntry(header krm.Header, patterns []string) string {
	pods := make([]*yamltree.Node, len(patterns))
	for i, pattern := range patterns {
		pods[i] = yamltree.Strings("path", pattern)
	}
	group, _ := header.GroupVersion()
	entry := yamltree.NewMapping().
		Set("group", yamltree.String(group)).
		Set("kind", yamltree.String(header.Kind)).
		Set("pods", yamltree.NewSequence(pods...))
	return yamledit.Inline(entry)
}

// podSearch collects the objects that have containers, once for each pattern.
type podSearch struct {
	patterns []string
	paths    []yamltree.Path
}

func (s *podSearch) walk(n *yamltree.Node, path yamltree.Path) {
	if slices.ContainsFunc(n.Get("containers").Items(), isContainer) {
		pattern := patternOf(path)
		if len(s.patterns) < maxSuggested && !slices.Contains(s.patterns, pattern) {
			s.patterns = append(s.patterns, pattern)
			s.paths = append(s.paths, path)
		}
		return
	}
	for i, item := range n.Items() {
		if len(item.Content) > 0 {
			s.walk(item, path.Item(i))
		}
	}
	for key, value := range n.Entries() {
		if len(value.Content) > 0 {
			s.walk(value, path.Child(key.Value))
		}
	}
}

func isContainer(n *yamltree.Node) bool { return n.Get("image") != nil || n.Get("name") != nil }

func patternOf(path yamltree.Path) string {
	var pattern strings.Builder
	for _, step := range path {
		switch {
		case step.InList:
			pattern.WriteString("[]")
		case sites.IsPathKey(step.Key):
			pattern.WriteString("." + step.Key)
		default:
			pattern.WriteString(".*")
		}
	}
	return strings.TrimPrefix(pattern.String(), ".")
}
