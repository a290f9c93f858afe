package probe

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var numberedTag = regexp.MustCompile(`probe-\d+-marker`)

// Outline sums up how a chart places its pods, in two renderings. It changes with most of what changes the chart's
// entry, and so finds the versions at which to pay for Derive.
func Outline(request Request) string {
	c := Open(request.Chart, request.Kinds)
	p, start := c.newProber(c.layout(), request.Values)
	values := p.valuesIn(start)
	lab := c.newQuickLab(anyRelease)

	var outline strings.Builder
	for _, file := range p.podFiles {
		fmt.Fprintln(&outline, file.name)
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
		for _, pod := range lab.render(own).Pods {
			fmt.Fprintln(&outline, pod.File, pod.Kind, pod.hostPaths, yamledit.JSON(chart.Coalesce(yamltree.NewMapping(), pod.Spec)))
		}
	}
	// A marker's number depends on values that reach no pod.
	paths := map[string]string{}
	for _, c := range p.candidates {
		paths[c.tag] = c.path.String()
	}
	return numberedTag.ReplaceAllStringFunc(outline.String(), func(tag string) string { return paths[tag] })
}
