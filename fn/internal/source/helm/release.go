package helm

import (
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/store"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// chartAnnotation names the chart of a holder, as NAME or NAME@VERSION.
const chartAnnotation = "set-scheduling.fn/chart"

// release is one chart with its values.
type release struct {
	chartID
	// name and namespace are what selectors see. The holder's own apply where they are "".
	name, namespace string
	// helmName is the name that Helm gets, and holderNamespace applies where namespace is "". They may be unknown.
	helmName, holderNamespace string
	// at leads to the mapping in the holder that describes the release.
	at     yamltree.Path
	layers stack
	// variant tells it from other releases that are described at the same place.
	variant string

	// folder is set if the chart lies unpacked in the repository. replacesDefaults leaves its values.yaml out.
	folder           *chartFolder
	replacesDefaults bool
	// rendered is the chart, if it is at hand and renders. If something has gone wrong with it, whyNotRendered says what.
	rendered       *probe.Chart
	whyNotRendered string
	// first is its rendering with the values as they came.
	first *probe.Rendering
	// renderedBy is set for a dependency whose pods are in the rendering of a chart around it.
	renderedBy *probe.Chart
	// placeholders are rendered in place of values that cannot be seen.
	placeholders *yamltree.Node
	// dependencies are those that are on, and that the chart's entry does not cover.
	dependencies []*release
	// parent is the chart that a dependency is of, and key is where its values stand in those of that.
	parent *release
	key    string
	// hasNoPods is set if the chart only wraps others, and isWarnedOf if the warning about the chart around it covers it.
	hasNoPods, isWarnedOf bool

	// pods is set once it is known which values feed them.
	pods *chartPods

	// isOfValuesFile is set if only a file of values describes the release.
	isOfValuesFile bool
	// isFragment is set if the holder lacks a chart altogether, as only a patch can.
	isFragment bool
}

// leaveAlone keeps all values from being edited, and gives the reason for the warning.
func (r *release) leaveAlone(why string) {
	r.chartID = chartID{whyUnreached: why}
	r.folder = nil
	r.layers = nil
}

// lacks reports whether a resource surely has nothing at a path.
func lacks(resource *workspace.Resource, at yamltree.Path) bool {
	return resource.Root.At(at) == nil && !resource.Template.Decides(resource.Root, at, 0)
}

// chartID says which chart a release installs.
type chartID struct {
	// chart is "" if the inputs do not tell, and whyUnnamed then says why.
	chart, version string
	whyUnnamed     string
	// whyUnreached takes its place if the chart is out of reach, and says what to do.
	whyUnreached string
	// origin is the URL or the name of the chart's repository, as far as it is known.
	origin string
	// repository is the URL to pull it from, if that is known.
	repository string
}

// chartAt identifies a chart by a name, a path or a URL, and a version that may be absent.
func chartAt(resource *workspace.Resource, location, version *yamltree.Node) chartID {
	return chartOfText(resource.Template.TextOf(location), resource.Template.TextOf(version))
}

func chartOfText(text, version string) chartID {
	id := chartID{chart: path.Base(text), version: version, origin: text}
	if name, version, isArchive := store.ParseArchiveName(id.chart); isArchive {
		id.chart = name
		id.version = version
	}
	if strings.HasPrefix(text, "oci://") {
		id.repository = text[:strings.LastIndex(text, "/")]
	}
	// An OCI reference may end in a tag or a digest.
	id.chart, _, _ = strings.Cut(id.chart, "@")
	if name, tag, tagged := strings.Cut(id.chart, ":"); tagged && !strings.Contains(name, "{") {
		id.chart = name
		id.version = tag
	}
	switch {
	case text == "" || id.chart == "." || id.chart == "/":
		return chartID{whyUnnamed: "it names no chart"}
	case strings.ContainsAny(id.chart, "{}$ "):
		return chartID{whyUnnamed: "a template expression decides its chart"}
	default:
		return id
	}
}

// chartInOtherRepository is a folder whose Chart.yaml cannot be read from here.
func chartInOtherRepository(repository string) chartID {
	return chartID{whyUnreached: "its chart is a folder in another repository (" + store.WithoutLogins(repository) + "); " +
		"run there, or name the chart in the annotation " + chartAnnotation}
}

// chartNamed reads NAME or NAME@VERSION.
func chartNamed(text string) chartID {
	name, version, _ := strings.Cut(text, "@")
	return chartID{chart: name, version: version}
}

// applyAnnotation names the chart of a holder's only release, or of those that have no name.
func applyAnnotation(resource *workspace.Resource, releases []*release) {
	annotation := resource.Root.Get("metadata", "annotations", chartAnnotation)
	if annotation.Text() == "" || resource.Template.Opaque(annotation) {
		return
	}
	for _, r := range releases {
		if len(releases) > 1 && r.chart != "" || r.layers == nil {
			continue
		}
		named := chartNamed(annotation.Text())
		if named.version == "" && named.chart == r.chart {
			named.version = r.version
		}
		if named.chart == r.chart {
			named.repository = r.repository
		}
		r.chartID = named
		r.isFragment = false
	}
}

func keys(names ...string) yamltree.Path { return yamltree.Path{}.Child(names...) }

// valuesPath is where findings about the release's values point to: the holder's own place for them.
func (r *release) valuesPath() yamltree.Path {
	main := slices.IndexFunc(r.layers, func(l *layer) bool { return l.isMain })
	if main >= 0 && r.layers[main].resource != nil {
		return r.layers[main].path
	}
	return r.at
}

// places are the files of a release's values and the folders of its charts. One that a template decides is "".
func (r *release) places() []string {
	var places []string
	if r.parent != nil {
		places = r.parent.places()
	}
	if r.folder != nil {
		places = append(places, r.folder.path)
	}
	for _, l := range r.layers {
		switch {
		case l.whole != nil:
		case strings.Contains(l.place, "{"):
			places = append(places, "")
		case l.place != "":
			places = append(places, l.place)
		case l.resource != nil && l.resource.File.Path != "" && !l.resource.FromHost:
			places = append(places, pathOf(l.resource.File))
		}
	}
	return places
}
