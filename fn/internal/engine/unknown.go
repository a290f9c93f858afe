package engine

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// maxSuggested bounds the entry in a message.
const maxSuggested = 16

// pointOutUnknownPods warns of pod specs in a kind that has no entry, and gives the entry to paste.
func (r *resource) pointOutUnknownPods() {
	if r.entryFor(r.header) != nil || r.entry != nil && r.entry != sites.UsualTemplate || r.patch {
		return
	}
	var found podSearch
	for key, value := range r.input.Entries() {
		if key.Value != "status" && key.Value != "metadata" {
			found.walk(value, yamltree.Path{}.Child(key.Value))
		}
	}
	missed := slices.IndexFunc(found.patterns, func(pattern string) bool { return r.entry == nil || pattern != r.entry.Pods[0].Path })
	migrations, text := r.config.Migrations, r.template.SourceOf(r.input, nil)
	if missed < 0 || !r.selection.hasConstraints && !migrations.NamedIn(schedule.NodeSelector, text) && !migrations.NamedIn(schedule.Tolerations, text) {
		return
	}
	if r.excludedAt(found.paths[missed]) {
		return
	}
	pods := make([]*yamltree.Node, len(found.patterns))
	for i, pattern := range found.patterns {
		pods[i] = texts("path", pattern)
	}
	group, _ := r.header.GroupVersion()
	entry := yamltree.NewMapping().Set("group", yamltree.String(group)).Set("kind", yamltree.String(r.header.Kind)).Set("pods", yamltree.NewSequence(pods...))
	r.report(finding.New(finding.UnknownWorkload, "%s seems to be a pod spec, and was left alone; if it is one, add to customResources: %s",
		found.patterns[missed], yamledit.Inline(entry)), found.paths[missed])
}

// podSearch collects the objects that have containers, once for each pattern.
type podSearch struct {
	patterns []string
	paths    []yamltree.Path
}

func (s *podSearch) walk(n *yamltree.Node, path yamltree.Path) {
	if slices.ContainsFunc(n.Get("containers").Items(), isContainer) {
		if pattern := patternOf(path); len(s.patterns) < maxSuggested && !slices.Contains(s.patterns, pattern) {
			s.patterns, s.paths = append(s.patterns, pattern), append(s.paths, path)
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
