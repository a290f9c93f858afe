package helm

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// argoReleases reads each source of an Application or an ApplicationSet that installs a chart.
func argoReleases(x *index, resource *workspace.Resource) []*release {
	var releases []*release
	for _, source := range argoSources(resource) {
		r := x.argoChart(source)
		if r == nil {
			continue
		}
		for i, files := range x.valueFilesOf(source, r.folder) {
			releases = append(releases, x.argoRelease(source, *r, files, i))
		}
	}
	return releases
}

// argoRelease adds the values to a release that has its chart. Its list of files is one of several, with a number.
func (x *index) argoRelease(source argoSource, r release, files []string, number int) *release {
	r.at = source.ownerOfValues()
	r.variant = source.variant + "#" + strconv.Itoa(number)
	application := cmp.Or(source.resource.Root.Get("spec", "template", "metadata"), source.resource.Root.Get("metadata"))
	r.helmName = textOf(source.resource, cmp.Or(source.get("helm", "releaseName"), application.Get("name")))
	r.namespace = textOf(source.resource, cmp.Or(source.get("helm", "namespace"), source.namespace))
	for _, file := range files {
		r.layers = append(r.layers, x.argoFileLayers(source, &r, file)...)
	}
	r.layers = append(r.layers, source.ownLayers()...)
	if strings.Contains(source.resource.Root.Get("spec", "templatePatch").Text(), "helm") {
		r.layers = append(r.layers, hiddenLayer("spec.templatePatch"))
	}
	for _, tool := range []string{"plugin", "directory"} {
		if !source.get(tool).IsNull() {
			r.leaveAlone("Argo CD refuses helm values in a source with " + tool + "; place them by hand, or accept this")
		}
	}
	return &r
}

var expression = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`{{.*?}}`) })

// valueFilesOf returns the valueFiles of each Application that a source stands for. Where one entry of an
// ApplicationSet picks a file in the chart's folder, as values-{{env}}.yaml does, each file that fits is deployed.
func (x *index) valueFilesOf(source argoSource, folder *chartFolder) [][]string {
	files := lists.Map(source.get("helm", "valueFiles").Items(), source.resource.Template.TextOf)
	picking := slices.IndexFunc(files, isPattern)
	if picking < 0 || folder == nil || source.resource.Header.Kind != "ApplicationSet" || slices.ContainsFunc(files[picking+1:], isPattern) {
		return [][]string{files}
	}
	pattern := expression().ReplaceAllString(files[picking], "*")
	if strings.ContainsAny(files[picking], "*$") || pattern == "*" || !filepath.IsLocal(pattern) || !x.isOnDisk(folder.path) {
		return [][]string{files}
	}
	matches, _ := fs.Glob(os.DirFS(folder.path), path.Clean(pattern)) // A faulty pattern has no match, and stays unseen.
	var lists [][]string
	for _, match := range matches {
		top, _, _ := strings.Cut(match, "/")
		if !slices.Contains([]string{"Chart.yaml", "requirements.yaml", "templates", "charts", "crds"}, top) {
			lists = append(lists, slices.Replace(slices.Clone(files), picking, picking+1, match))
		}
	}
	switch {
	case source.get("helm", "ignoreMissingValueFiles").Bool():
		return append(lists, slices.Delete(files, picking, picking+1))
	case len(lists) == 0:
		return [][]string{files}
	default:
		return lists
	}
}

// argoChart starts a release with the chart of a source. It is nil if the source is not known to have one.
func (x *index) argoChart(source argoSource) *release {
	resource := source.resource
	repository := source.get("repoURL")
	folder := resource.Template.TextOf(source.get("path"))
	hasHelm := source.get("helm") != nil
	location := source.get("chart")
	if location.IsNull() && strings.HasPrefix(repository.Text(), "oci://") {
		switch {
		case hasHelm:
		case source.get("kustomize") != nil || source.get("ref") != nil && folder == "":
			return nil
		case path.Clean(folder) != ".": // A chart is the whole artifact.
			return &release{chartID: chartID{whyUnreached: "it deploys a folder of an OCI artifact; run where that is made"}}
		}
		location = repository
	}
	r := &release{}
	switch url := resource.Template.TextOf(repository); {
	case !location.IsNull():
		r.chartID = chartAt(resource, location, source.get("targetRevision"))
		r.origin = repository.Text()
		if location != repository {
			r.repository = withScheme(url)
		}
		return r
	case folder == "" || url == "":
		r.chartID = chartID{whyUnnamed: "a template expression decides its chart"}
		if lacks(resource, source.paths[0].Child("chart")) {
			r.chartID = chartID{whyUnnamed: "it names no chart"}
			r.isFragment = true
		}
	case strings.ContainsAny(url, "{$"):
		r.chartID = chartID{whyUnnamed: "a template expression decides its repository"}
	case !x.hasURL(url):
		r.chartID = chartInOtherRepository(url)
	default:
		r.chartID, r.folder = x.chartInGit(folder)
	}
	// Left to itself, Argo CD prefers a kustomization to a Chart.yaml beside it.
	isChart := r.folder != nil && cmp.Or(source.get("kustomize"), source.get("directory"), source.get("plugin")) == nil && !x.hasKustomization(r.folder.path)
	if !hasHelm && !isChart {
		return nil
	}
	return r
}

// withScheme completes the address of an OCI registry, which Argo CD and helmfile take without its scheme.
func withScheme(url string) string {
	if url == "" || strings.Contains(url, "://") {
		return url
	}
	return "oci://" + url
}

// argoFileLayers finds an entry of valueFiles. It starts at another source's repository, or at the chart.
func (x *index) argoFileLayers(source argoSource, r *release, file string) []*layer {
	mayBeMissing := source.get("helm", "ignoreMissingValueFiles").Bool()
	reference, inRepository, _ := strings.Cut(file, "/")
	switch {
	case isPattern(file):
	case strings.HasPrefix(reference, "$"):
		if x.hasURL(source.repositoryOf(reference[1:])) {
			return x.layersAt(x.fromTop(inRepository), file, mayBeMissing)
		}
		return []*layer{hiddenLayer("the file " + file + " of another repository")}
	case r.folder != nil && reference == "":
		return x.layersAt(x.fromTop(inRepository), file, mayBeMissing)
	case r.folder != nil:
		return x.layersAt(path.Join(r.folder.path, file), file, mayBeMissing)
	case path.Clean(file) == "values.yaml":
		return defaultsOver(r.layers)
	}
	return []*layer{hiddenLayer("the file " + file)}
}

// defaultsOver is the values.yaml of a chart that is not at hand, listed after other layers. The chart's entry has
// the switches that it turns back. Whether it empties a list that those layers set is not known.
func defaultsOver(below stack) []*layer {
	if len(below) == 0 {
		return nil
	}
	const name = "the chart's values.yaml, which is listed after other files,"
	layers := []*layer{{name: name, isReadOnly: true, isFromEntry: true}}
	below.input().Walk(nil, func(n *yamltree.Node, at yamltree.Path) bool {
		if !n.IsMapping() && !n.IsEmpty() && slices.ContainsFunc(at, isReplacedField) {
			layers = append(layers, &layer{name: name, isHidden: true, hides: slices.Clone(at)})
		}
		return n.IsMapping()
	})
	return layers
}

// isReplacedField reports whether a key is a scheduling field of which a later layer may replace a part.
func isReplacedField(step yamltree.Step) bool {
	return step.Key != "nodeSelector" && slices.Contains(catalog.FieldNames, step.Key)
}

// ownLayers are the values in the source itself.
func (s argoSource) ownLayers() stack {
	helm := s.ownerOfValues().Child("helm")
	own := dataLayer(s.resource, helm.Child("valuesObject"))
	// kubectl apply takes a null for the deletion of the key from the Application.
	own.dropsNulls = true
	// Argo CD ignores the text beside an object.
	if s.get("helm", "valuesObject").IsNull() && (s.needsText || !s.get("helm", "values").IsNull()) {
		own = textLayer(s.resource, helm.Child("values"), "")
	}
	var settings []setting
	for _, parameter := range slices.Concat(s.get("helm", "parameters").Items(), s.get("helm", "fileParameters").Items()) {
		settings = append(settings, setting{name: parameter.Get("name").Text(), value: parameter.Get("value")})
	}
	return append(stack{own.asMain()}, settingsLayers("helm.parameters", settings)...)
}
