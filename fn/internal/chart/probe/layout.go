package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// chartUse is the chart itself, or one use of a subchart under its name or an alias.
type chartUse struct {
	*helmchart.Chart
	// folder starts the paths of its templates in a rendering, such as charts/cache/.
	folder string
	// values is where its values are among the release's.
	values yamltree.Path
	// switches are the values that turn it on and off.
	switches []yamltree.Path
	// overlays are the values that its templates merge into its top level, as a chart does that has moved its keys.
	overlays []reference
}

func (m *chartUse) isLibrary() bool { return m.Metadata.Type == "library" }

// layout is what the text of a chart and of its subcharts tells.
type layout struct {
	charts []*chartUse
	// defaults are the values of all of them, as a release without values of its own has them.
	defaults *yamltree.Node
	// ofSubcharts are those that lie below the chart's own values.yaml.
	ofSubcharts *yamltree.Node
	// podFiles are the templates that may render a pod, and irrelevant has those that have no bearing on any.
	podFiles   []*podFile
	irrelevant map[string]bool
}

// add takes in a chart and its subcharts, and returns their default values.
func (l *layout) add(parent *chartUse) *yamltree.Node {
	l.charts = append(l.charts, parent)
	defaults := render.DefaultsOf(parent.Chart)
	for _, subchart := range parent.Dependencies() {
		for _, use := range parent.usesOf(subchart.Name()) {
			key := cmp.Or(use.Alias, use.Name)
			child := parent.child(use, subchart)
			below := l.add(child)
			if child.isLibrary() {
				continue
			}
			if parent.folder == "" {
				l.ofSubcharts = l.ofSubcharts.Set(key, below)
			}
			defaults = defaults.Set(key, chart.Coalesce(below, chart.WithoutNulls(defaults.Get(key))))
		}
	}
	return defaults
}

// usesOf lists the dependencies on a subchart. Helm also renders a subchart that no dependency names.
func (m *chartUse) usesOf(name string) []*helmchart.Dependency {
	uses := slices.DeleteFunc(slices.Clone(m.Metadata.Dependencies), func(use *helmchart.Dependency) bool { return use.Name != name })
	if len(uses) == 0 {
		return []*helmchart.Dependency{{Name: name}}
	}
	return uses
}

func (m *chartUse) child(use *helmchart.Dependency, subchart *helmchart.Chart) *chartUse {
	key := cmp.Or(use.Alias, use.Name)
	child := &chartUse{Chart: subchart, folder: m.folder + "charts/" + key + "/"}
	child.values = m.values.Child(key)
	child.switches = slices.Clone(m.switches)
	for condition := range strings.SplitSeq(use.Condition, ",") {
		if dotted := strings.TrimSpace(condition); dotted != "" {
			child.switches = append(child.switches, m.pathOf(strings.Split(dotted, ".")))
		}
	}
	for _, tag := range use.Tags {
		child.switches = append(child.switches, yamltree.Path{}.Child("tags", tag))
	}
	return child
}

// pathOf is the place among the release's values of what this chart's templates find under .Values.
func (m *chartUse) pathOf(keys []string) yamltree.Path {
	if len(keys) > 0 && keys[0] == "global" {
		return yamltree.Path{}.Child(keys...)
	}
	return m.values.Child(keys...)
}

// ParseValues reads a values file as Helm does.
func ParseValues(data []byte) (*yamltree.Node, error) {
	asJSON, err := yaml.YAMLToJSON(data)
	if err != nil {
		return nil, err
	}
	document, err := yamltree.Parse(string(asJSON))
	switch {
	case err != nil:
		return nil, err
	case document.Root.IsNull():
		return yamltree.NewMapping(), nil
	case !document.Root.IsMapping():
		return nil, fmt.Errorf("values must be a mapping, not %s", document.Root.Type())
	default:
		return document.Root, nil
	}
}
