package helm

import (
	"path"
	"regexp"
	"slices"
	"strings"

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
	// at leads to the mapping in the holder that describes the release.
	at     yamltree.Path
	layers stack
	// folder is set for the values.yaml of a chart whose templates may be among the inputs.
	folder *chartFolder
}

// chartID says which chart a release installs.
type chartID struct {
	// chart is "" if the inputs do not tell, and whyUnnamed then says why.
	chart, version string
	whyUnnamed     string
	// origin is the URL or the name of the chart's repository, as far as it is known.
	origin string
}

// archiveName matches the name of a packaged chart, such as podinfo-6.7.1.tgz.
var archiveName = regexp.MustCompile(`^(.+?)-(v?\d+\.\d+\.\d+.*)\.tgz$`)

// chartAt identifies a chart by a name, a path or a URL, and a version that may be absent.
func chartAt(resource *workspace.Resource, location, version *yamltree.Node) chartID {
	text := resource.Template.TextOf(location)
	id := chartID{chart: path.Base(text), version: resource.Template.TextOf(version), origin: text}
	if match := archiveName.FindStringSubmatch(id.chart); match != nil {
		id.chart = match[1]
		id.version = match[2]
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

// chartNamed reads NAME or NAME@VERSION.
func chartNamed(text string) chartID {
	name, version, _ := strings.Cut(text, "@")
	return chartID{chart: name, version: version}
}

// isRepackaged reports whether the chart comes from Bitnami, whose charts have the names of the projects' own,
// and other values.
func (id chartID) isRepackaged() bool {
	if strings.Contains(id.origin, "bitnamicharts") {
		return true
	}
	// Sealed Secrets and the charts of bitnami-labs are Bitnami's own projects.
	return id.chart != "sealed-secrets" && strings.Contains(strings.ReplaceAll(id.origin, "bitnami-labs", ""), "bitnami")
}

// applyAnnotation names the chart of a holder's only release, or of those that have no name.
func applyAnnotation(resource *workspace.Resource, releases []*release) {
	annotation := resource.Root.Get("metadata", "annotations", chartAnnotation)
	if annotation.Text() == "" || resource.Template.Opaque(annotation) {
		return
	}
	for _, r := range releases {
		if len(releases) > 1 && r.chart != "" {
			continue
		}
		named := chartNamed(annotation.Text())
		if named.version == "" && named.chart == r.chart {
			named.version = r.version
		}
		r.chartID = named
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
