package probe

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var numberedTag = regexp.MustCompile(`probe-\d+-marker`)

// Outline sums up how a chart places its pods, in two renderings. It changes with most of what changes the chart's
// entry, and so finds the versions at which to pay for Derive.
func Outline(request Request) (string, error) {
	layout, err := readLayout(request.Chart.Files)
	if err != nil {
		return "", err
	}
	p := &prober{layout: layout}
	start := situation{own: chart.Coalesce(yamltree.NewMapping(), request.Values)}
	values := p.valuesIn(start)
	podFiles, irrelevant := readTemplates(layout, request.Kinds)
	p.candidates = findCandidates(layout, podFiles, values, request.Kinds)
	blank := func(source string) bool { return irrelevant[source] }
	p.lab = newLab(request.Chart, render.Release{Name: releaseName, Namespace: releaseName, Blank: blank}, request.Kinds)

	var outline strings.Builder
	for _, file := range podFiles {
		fmt.Fprintln(&outline, file.source)
		for _, used := range file.references {
			if len(used.keys) > 0 && fieldNamed(used.keys[len(used.keys)-1]) != "" {
				fmt.Fprintln(&outline, used.keys)
			}
		}
	}
	for _, c := range p.candidates {
		if value := values.At(c.path); !chart.IsBlank(value) {
			fmt.Fprintln(&outline, c.path, yamledit.JSON(value))
		}
	}
	for _, own := range []*yamltree.Node{start.own, p.marked(start.own, p.candidates, p.candidates)} {
		for _, pod := range p.lab.render(own).pods {
			fmt.Fprintln(&outline, pod.source, pod.Kind, pod.hostPaths, yamledit.JSON(chart.Coalesce(yamltree.NewMapping(), pod.spec)))
		}
	}
	// A marker's number depends on values that reach no pod.
	paths := map[string]string{}
	for _, c := range p.candidates {
		paths[c.tag] = c.path.String()
	}
	return numberedTag.ReplaceAllStringFunc(outline.String(), func(tag string) string { return paths[tag] }), nil
}
