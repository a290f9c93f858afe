package probe

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// metadata is a Chart.yaml.
type metadata struct {
	Name         string       `json:"name"`
	Version      string       `json:"version"`
	Type         string       `json:"type"`
	Dependencies []dependency `json:"dependencies"`
}

type dependency struct {
	Name      string   `json:"name"`
	Alias     string   `json:"alias"`
	Condition string   `json:"condition"`
	Tags      []string `json:"tags"`
}

// chartUse is the chart itself, or one use of a subchart under its name or an alias.
type chartUse struct {
	metadata
	// folder is where its files are, with a final slash unless it is "".
	folder string
	// source is what Helm calls that folder in the comments of a rendering.
	source string
	// values is where its values are among the release's.
	values yamltree.Path
	// switches are the values that turn it on and off.
	switches []yamltree.Path
	// overlays are the values that its templates merge into its top level, as a chart does that has moved its keys.
	overlays []reference
}

// layout is a chart with its subcharts.
type layout struct {
	files  map[string][]byte
	charts []*chartUse
	// defaults are the values of all of them, as a release without values of its own has them.
	defaults *yamltree.Node
	// ofSubcharts are those that lie below the chart's own values.yaml.
	ofSubcharts *yamltree.Node
}

func readLayout(files map[string][]byte) (*layout, error) {
	l := &layout{files: files}
	root, err := l.readMetadata("")
	if err != nil {
		return nil, err
	}
	l.defaults, err = l.add(&chartUse{metadata: root, source: root.Name + "/"})
	return l, err
}

func (l *layout) readMetadata(folder string) (metadata, error) {
	var read metadata
	name := folder + "Chart.yaml"
	if err := yaml.Unmarshal(l.files[name], &read); err != nil {
		return read, fmt.Errorf("%s: %w", name, err)
	}
	if read.Name == "" {
		return read, fmt.Errorf("%s is missing, or has no name", name)
	}
	return read, nil
}

// add takes in a chart and its subcharts, and returns their default values.
func (l *layout) add(parent *chartUse) (*yamltree.Node, error) {
	l.charts = append(l.charts, parent)
	defaults, err := ParseValues(l.files[parent.folder+"values.yaml"])
	if err != nil {
		return nil, fmt.Errorf("%svalues.yaml: %w", parent.folder, err)
	}
	for _, folder := range l.subchartFolders(parent.folder) {
		subchart, err := l.readMetadata(folder)
		if err != nil {
			return nil, err
		}
		for _, use := range parent.usesOf(subchart.Name) {
			key := cmp.Or(use.Alias, use.Name)
			below, err := l.add(parent.child(use, subchart, folder))
			if err != nil {
				return nil, err
			}
			if subchart.Type != "library" && parent.folder == "" {
				l.ofSubcharts = l.ofSubcharts.Set(key, below)
			}
			if subchart.Type != "library" {
				defaults = defaults.Set(key, chart.Coalesce(below, chart.WithoutNulls(defaults.Get(key))))
			}
		}
	}
	return defaults, nil
}

func (l *layout) subchartFolders(parent string) []string {
	var folders []string
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		folder, base := path.Split(name)
		if base == "Chart.yaml" && path.Dir(path.Clean(folder)) == parent+"charts" {
			folders = append(folders, folder)
		}
	}
	return folders
}

// usesOf lists the dependencies on a subchart. Helm also renders a subchart that no dependency names.
func (m *chartUse) usesOf(name string) []dependency {
	uses := slices.DeleteFunc(slices.Clone(m.Dependencies), func(use dependency) bool { return use.Name != name })
	if len(uses) == 0 {
		return []dependency{{Name: name}}
	}
	return uses
}

func (m *chartUse) child(use dependency, subchart metadata, folder string) *chartUse {
	key := cmp.Or(use.Alias, use.Name)
	child := &chartUse{metadata: subchart, folder: folder, source: m.source + "charts/" + key + "/"}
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
