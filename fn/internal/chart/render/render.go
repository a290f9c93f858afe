package render

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Release is what a chart is rendered with.
type Release struct {
	Name, Namespace string
	// Values are laid over the chart's own, like a file that is given to Helm. They may be nil.
	Values *yamltree.Node
	// Defaults, if set, take the place of the chart's own values.yaml.
	Defaults *yamltree.Node
	// IsLater renders the next revision, at another time and with other random values.
	// What differs then, such as the name of a Job, cannot be relied on.
	IsLater bool
	// Blank has the templates that are to count as empty, by their Output.File.
	Blank map[string]bool
}

// Output is what one template has rendered.
type Output struct {
	// File is the template's path in the chart, such as charts/cache/templates/cache.yaml. A dependency goes by its alias.
	File string
	Text string
}

// capabilities are those of "helm template", with a version of Kubernetes that does not depend on how we were built.
func capabilities() *common.Capabilities {
	known := common.DefaultCapabilities.Copy()
	known.KubeVersion = common.KubeVersion{Version: "v1.34.0", Major: "1", Minor: "34"}
	return known
}

// maxDuration is for what the count of steps does not catch. It is long, so that a busy machine gets the same result.
const maxDuration = 30 * time.Second

// Render returns the output of each template that has any, in the order of their names.
// It does not check the values against the chart's schema; Violations does.
func (c *Chart) Render(release Release) ([]Output, error) {
	if err := c.endless.Load(); err != nil {
		return nil, *err
	}
	type result struct {
		texts map[string]string
		err   error
	}
	steps := &stepCounter{}
	done := make(chan result, 1)
	go func() {
		texts, err := c.execute(release, steps)
		done <- result{texts, err}
	}()
	select {
	case finished := <-done:
		if steps.err != nil {
			return nil, steps.err
		}
		if finished.err != nil {
			return nil, errors.New(oneLine(finished.err.Error()))
		}
		return outputsOf(finished.texts), nil
	case <-time.After(maxDuration):
		steps.isAbandoned.Store(true)
		err := fmt.Errorf("a template has not come to an end within the limit of %s", maxDuration)
		c.endless.Store(&err)
		return nil, err
	}
}

func (c *Chart) execute(release Release, steps *stepCounter) (map[string]string, error) {
	chart, values, err := c.withValues(release)
	if err != nil {
		return nil, err
	}
	options := common.ReleaseOptions{Name: release.Name, Namespace: release.Namespace, Revision: 1, IsInstall: true}
	if release.IsLater {
		options.Revision++
	}
	top, err := util.ToRenderValuesWithSchemaValidation(chart, values, options, capabilities(), true)
	if err != nil {
		return nil, err
	}
	if release.Blank != nil {
		blankTemplates(chart, release.Blank)
	}
	functions := deterministicFunctions(options.Revision)
	maps.Copy(functions, steps.functions())
	// An engine without a client finds nothing by lookup, and asks no name server.
	return engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), chart, top)
}

// withValues returns a copy of the chart that has only the dependencies that the values turn on.
func (c *Chart) withValues(release Release) (*helmchart.Chart, map[string]any, error) {
	chart := copyOf(c.Loaded)
	if release.Defaults != nil {
		chart.Values = plainMap(release.Defaults)
	}
	values := plainMap(release.Values)
	return chart, values, chartutil.ProcessDependencies(chart, values)
}

func blankTemplates(chart *helmchart.Chart, isBlank map[string]bool) {
	chart.Templates = slices.Clone(chart.Templates)
	for i, file := range chart.Templates {
		if isBlank[withinChart(chart.ChartFullPath()+"/"+file.Name)] {
			chart.Templates[i] = &common.File{Name: file.Name}
		}
	}
	for _, subchart := range chart.Dependencies() {
		blankTemplates(subchart, isBlank)
	}
}

func outputsOf(texts map[string]string) []Output {
	var outputs []Output
	for _, source := range slices.Sorted(maps.Keys(texts)) {
		if text := texts[source]; strings.TrimSpace(text) != "" && !strings.HasSuffix(path.Base(source), "NOTES.txt") {
			outputs = append(outputs, Output{File: withinChart(source), Text: text})
		}
	}
	return outputs
}

// withinChart takes the chart's name off the start of what Helm calls a template.
func withinChart(source string) string {
	_, inner, _ := strings.Cut(source, "/")
	return inner
}

// oneLine keeps the start and the end of a long message. Those have the place and the cause.
func oneLine(message string) string {
	const kept = 30
	words := strings.Fields(message)
	if len(words) > 2*kept {
		words = slices.Concat(words[:kept], []string{"..."}, words[len(words)-kept:])
	}
	return strings.Join(words, " ")
}
