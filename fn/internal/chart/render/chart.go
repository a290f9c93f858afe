// Package render runs Helm's template engine in the process.
//
// A Chart is loaded once, and can then be rendered by many goroutines. A rendering depends on nothing but the chart
// and the release: there is no cluster and no network, the clock stands still, and random functions are not random.
package render

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
)

// Chart is a chart with its dependencies. It is safe for concurrent use.
type Chart struct {
	// Loaded is the chart as Helm has read it, with its dependencies. It must not be changed.
	Loaded *helmchart.Chart
	// Origins has the real path of each file that is not from an archive.
	Origins map[string]string
	// Missing are the dependencies that are not at hand. They are left out of every rendering.
	Missing []Dependency

	// files has the content of each file by its slash-separated path. Dependencies are unpacked under charts.
	files map[string][]byte
	// schemas is by the address of the schema's text, which the copies of a chart share.
	schemas parallel.Once[*byte, *jsonschema.Schema]
	// endless is set once a rendering has not come to an end, so that no other is waited for.
	endless atomic.Pointer[error]
}

// Dependency is a chart that another one needs.
type Dependency struct {
	Name string `json:"name"`
	// Version is a version or a range.
	Version    string `json:"version"`
	Repository string `json:"repository"`
	Alias      string `json:"alias"`
	Condition  string `json:"condition"`
	// Parent is the folder, within the chart, of the chart that needs it. It is "" for the chart itself.
	Parent string `json:"-"`
}

// metadata is a Chart.yaml, or the requirements.yaml of an older chart.
type metadata struct {
	Name         string       `json:"name"`
	Dependencies []Dependency `json:"dependencies"`
}

// Finder returns the folder or the archive of a dependency that is neither vendored nor named by a path, or "".
type Finder func(Dependency) string

// Load reads the chart in a folder or an archive. The finder may be nil.
func Load(location string, find Finder) (*Chart, error) {
	r := &reader{files: map[string][]byte{}, origins: map[string]string{}}
	missing, err := r.addWithDependencies(location, "", find)
	if err != nil {
		return nil, err
	}
	return fromFiles(r.files, r.origins, missing)
}

// addWithDependencies puts a chart under prefix, and returns the dependencies that it lacks.
func (r *reader) addWithDependencies(location, prefix string, find Finder) (missing []Dependency, err error) {
	if err := r.addChart(location, prefix); err != nil {
		return nil, err
	}
	own, err := r.metadataAt(prefix)
	if err != nil {
		return nil, err
	}
	vendored := r.subchartNames(prefix)
	for i, needed := range own.Dependencies {
		if vendored[needed.Name] {
			continue
		}
		needed.Parent = prefix
		source := locate(needed, location, find)
		if source == "" {
			missing = append(missing, needed)
			continue
		}
		// Two aliases share one copy, unless they ask for different versions.
		isCopied := func(earlier Dependency) bool { return earlier.Name == needed.Name && earlier.Version == needed.Version }
		if slices.ContainsFunc(own.Dependencies[:i], isCopied) {
			continue
		}
		lacking, err := r.addWithDependencies(source, path.Join(prefix, "charts", path.Base(cmp.Or(needed.Alias, needed.Name))), find)
		if err != nil {
			return nil, err
		}
		missing = append(missing, lacking...)
	}
	return missing, nil
}

func locate(needed Dependency, parent string, find Finder) string {
	relative, isPath := strings.CutPrefix(needed.Repository, "file://")
	switch folder := filepath.Join(parent, relative); {
	case isPath && !isArchive(parent) && IsChart(folder):
		return folder
	case isPath || find == nil:
		return ""
	default:
		return find(needed)
	}
}

func (r *reader) metadataAt(folder string) (metadata, error) {
	var read metadata
	for _, name := range []string{path.Join(folder, "Chart.yaml"), path.Join(folder, "requirements.yaml")} {
		if err := yaml.Unmarshal(r.files[name], &read); err != nil {
			return read, fmt.Errorf("%s: %w", name, err)
		}
	}
	return read, nil
}

func (r *reader) subchartNames(parent string) map[string]bool {
	names := map[string]bool{}
	for name := range r.files {
		if folder := path.Dir(name); path.Base(name) == "Chart.yaml" && path.Dir(folder) == path.Join(parent, "charts") {
			subchart, _ := r.metadataAt(folder) // Helm's loader reports a fault.
			names[subchart.Name] = true
		}
	}
	return names
}

func fromFiles(files map[string][]byte, origins map[string]string, missing []Dependency) (*Chart, error) {
	var buffered []*archive.BufferedFile
	for _, name := range slices.Sorted(maps.Keys(files)) {
		buffered = append(buffered, &archive.BufferedFile{Name: name, Data: files[name]})
	}
	loaded, err := loader.LoadFiles(buffered)
	if err != nil {
		return nil, err
	}
	prepare(loaded)
	return &Chart{Loaded: loaded, Origins: origins, Missing: missing, files: files}, nil
}

// prepare makes the templates count their steps, and forgets the dependencies that are missing.
func prepare(chart *helmchart.Chart) {
	for _, template := range chart.Templates {
		template.Data = []byte(withStepCounts(string(template.Data)))
	}
	subcharts := chart.Dependencies()
	// Helm's loader lists them in the order of a map.
	slices.SortFunc(subcharts, func(a, b *helmchart.Chart) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Metadata.Version, b.Metadata.Version))
	})
	chart.Metadata.Dependencies = slices.DeleteFunc(chart.Metadata.Dependencies, func(needed *helmchart.Dependency) bool {
		return !slices.ContainsFunc(subcharts, func(subchart *helmchart.Chart) bool { return subchart.Name() == needed.Name })
	})
	for _, subchart := range subcharts {
		prepare(subchart)
	}
}

// With returns a chart in which some files have other content.
func (c *Chart) With(changed map[string][]byte) (*Chart, error) {
	files := maps.Clone(c.files)
	maps.Copy(files, changed)
	return fromFiles(files, c.Origins, c.Missing)
}

// copyOf copies all of a chart that Helm changes when it applies the conditions and aliases of its dependencies.
func copyOf(chart *helmchart.Chart) *helmchart.Chart {
	copied := *chart
	copied.Metadata = new(*chart.Metadata)
	copied.Metadata.Dependencies = slices.Clone(chart.Metadata.Dependencies)
	for i, needed := range copied.Metadata.Dependencies {
		copied.Metadata.Dependencies[i] = new(*needed)
	}
	copied.SetDependencies()
	for _, subchart := range chart.Dependencies() {
		copied.AddDependency(copyOf(subchart))
	}
	return &copied
}
