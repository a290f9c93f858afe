package helm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// helmfileKeys are all that helmfile takes at the top of a document.
var helmfileKeys = strings.Fields("releases repositories environments bases templates defaultInherit helmDefaults helmfiles values " +
	"namespace chart commonLabels kubeContext kubeVersion apiVersions hooks helmBinary kustomizeBinary lockFilePath " +
	"missingFileHandler missingFileHandlerConfig")

func mayBeHelmfile(file *workspace.File) bool {
	return file.MayHave("") && hasAny(file.Text, "releases:", `"releases"`)
}

// IsHelmfileTemplate reports whether a file is a .gotmpl with releases. Other templates are only searched.
func IsHelmfileTemplate(name string, data []byte) bool {
	return strings.HasSuffix(name, ".gotmpl") && krm.HasLine(string(data), "releases:")
}

// isHelmfile reports whether a document lists helmfile's releases. Its file may have any name.
func isHelmfile(document *workspace.Resource) bool {
	hasChart := func(item *yamltree.Node) bool {
		inherits := item.Get("inherit") != nil || document.Root.Get("defaultInherit") != nil
		return item.Get("name") != nil && item.Get("chart") != nil && item.Get("chart").Kind == yamltree.Scalar || item.IsMapping() && inherits
	}
	if document.Header.Kind != "" || !slices.ContainsFunc(document.Root.Get("releases").Items(), hasChart) {
		return false
	}
	for key := range document.Root.Entries() {
		// Other data may have releases too, such as a chart's values.
		if !slices.Contains(helmfileKeys, key.Value) && !strings.Contains(document.File.Name, "helmfile") {
			return false
		}
	}
	return true
}

// findIncluders reads the bases of all helmfiles.
func (x *index) findIncluders() map[*workspace.File][]*workspace.File {
	includers := map[*workspace.File][]*workspace.File{}
	for _, document := range x.documentsWith("bases:", func(file *workspace.File) bool { return !isKustomizationFile(file) && file.MayHave("") }) {
		for _, base := range document.Root.Get("bases").Items() {
			if file := x.fileAt(beside(document.File, base.Text())); file != nil {
				includers[file] = append(includers[file], document.File)
			}
		}
	}
	return includers
}

// helmfile is the documents that helmfile merges into one state. Of a field that several have, the last counts.
type helmfile struct {
	*index
	// file is where its paths start, also those in its bases.
	file      *workspace.File
	documents []*workspace.Resource
}

// helmfileReleases reads the releases in one document of a helmfile.
func helmfileReleases(x *index, resource *workspace.Resource) []*release {
	starts := x.includers()[resource.File]
	if len(starts) == 0 {
		starts = []*workspace.File{resource.File}
	}
	var releases []*release
	for _, start := range slices.Compact(slices.Clone(starts)) {
		h := &helmfile{index: x, file: start}
		h.load(start, nil)
		for i, item := range resource.Root.Get("releases").Items() {
			if r := h.release(helmfilePart{resource: resource, at: keys("releases").Item(i)}); r != nil && item.IsMapping() {
				releases = append(releases, r)
			}
		}
	}
	return releases
}

func (h *helmfile) load(file *workspace.File, around []*workspace.File) {
	if file == nil || slices.Contains(around, file) {
		return
	}
	documents, _ := file.Resources() // A release template in a document that does not parse becomes a hidden layer.
	for _, document := range documents {
		for _, base := range document.Root.Get("bases").Items() {
			h.load(h.fileAt(beside(h.file, base.Text())), append(slices.Clip(around), file))
		}
		if document.Header.Kind == "" {
			h.documents = append(h.documents, document)
		}
	}
}

// helmfilePart is a release, or a template that it inherits. Without a resource, it is a template that was not found.
type helmfilePart struct {
	resource *workspace.Resource
	at       yamltree.Path
	// except are the lists that are not inherited from it.
	except []string
}

func (p helmfilePart) get(field string) *yamltree.Node {
	if p.resource == nil || slices.Contains(p.except, field) {
		return nil
	}
	return p.resource.Root.At(p.at).Get(field)
}

// find is the last document's part at a path.
func (h *helmfile) find(at yamltree.Path) helmfilePart {
	for _, document := range slices.Backward(h.documents) {
		if document.Root.At(at) != nil {
			return helmfilePart{resource: document, at: at}
		}
	}
	return helmfilePart{at: at}
}

func (h *helmfile) get(field string) *yamltree.Node {
	top := h.find(keys(field))
	top.at = nil
	return top.get(field)
}

// withInherited lists the templates that a part inherits, and then the part. around are the templates that inherit it.
func (h *helmfile) withInherited(part helmfilePart, around []string) []helmfilePart {
	inherits := part.get("inherit").Items()
	if part.get("inherit").IsMapping() {
		inherits = []*yamltree.Node{part.get("inherit")}
	}
	if len(around) == 0 {
		defaults := h.get("defaultInherit").Items()
		if h.get("defaultInherit").Text() != "" {
			defaults = []*yamltree.Node{h.get("defaultInherit")}
		}
		for _, name := range slices.Backward(defaults) {
			if !slices.ContainsFunc(inherits, func(own *yamltree.Node) bool { return own.Get("template").Text() == name.Text() }) {
				inherits = slices.Concat([]*yamltree.Node{yamltree.Strings("template", name.Text())}, inherits)
			}
		}
	}
	var parts []helmfilePart
	for _, inherit := range inherits {
		name := inherit.Get("template").Text()
		if slices.Contains(around, name) {
			continue // helmfile refuses a cycle.
		}
		template := h.find(keys("templates", name))
		template.except = slices.Clone(part.except)
		for _, field := range inherit.Get("except").Items() {
			template.except = append(template.except, field.Text())
		}
		parts = append(parts, h.withInherited(template, append(slices.Clip(around), name))...)
	}
	return append(parts, part)
}

// helmfileRelease is a release with the templates that it inherits. Their lists are joined.
// Of any other field the first counts, so that a template's wins.
type helmfileRelease struct {
	*helmfile
	parts []helmfilePart
}

var releaseField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?:{{ *`)?{{-? *\\.Release\\.(Name|Namespace) *-?}}(?:` *}})?")
})

// written is a field as its author wrote it.
func (r helmfileRelease) written(field string) string {
	for _, part := range r.parts {
		if value := part.get(field); !value.IsNull() {
			return part.resource.Template.TextOf(value)
		}
	}
	return ""
}

// fill puts the release's name and namespace into a text that asks for them.
func (r helmfileRelease) fill(text string) string {
	return releaseField().ReplaceAllStringFunc(text, func(expression string) string {
		field := strings.ToLower(releaseField().FindStringSubmatch(expression)[1])
		return cmp.Or(r.written(field), expression)
	})
}

// release is nil for one that is not installed, or that is a folder of manifests.
func (h *helmfile) release(own helmfilePart) *release {
	described := helmfileRelease{h, h.withInherited(own, nil)}
	if described.written("installed") == "false" && described.written("installedTemplate") == "" {
		return nil
	}
	r := &release{at: own.at, name: forSelectors(described.written("name"))}
	r.namespace = forSelectors(cmp.Or(h.get("namespace").Text(), described.fill(described.written("namespace"))))
	location := described.fill(cmp.Or(described.written("chart"), described.written("directory")))
	r.chartID = chartOfText(location, described.written("version"))
	repository, _, isInRepository := strings.Cut(location, "/")
	switch place := beside(h.file, location); {
	case location == "" || isPattern(location) && !strings.Contains(location, "://") || strings.HasSuffix(location, ".tgz"):
	case strings.Contains(location, "::"):
		r.chartID = chartInOtherRepository(location)
	case h.folderAt(place) != nil:
		r.chartID, r.folder = h.chartIn(place, location)
	case len(h.namesIn(place)) > 0:
		return nil
	case !isInRepository || strings.HasPrefix(location, ".") || path.IsAbs(location):
		r.chartID, _ = h.chartIn(place, location)
	default:
		r.origin = cmp.Or(h.urlOf(repository), location)
		r.repository = cmp.Or(withScheme(h.urlOf(repository)), r.repository)
		// The plugin helm-git takes a folder in Git for a repository.
		if strings.HasPrefix(r.origin, "git+") {
			r.chartID = chartInOtherRepository(r.origin)
		}
	}
	r.helmName = r.name
	r.layers = described.layers(own)
	return r
}

func (h *helmfile) urlOf(repository string) string {
	for _, document := range slices.Backward(h.documents) {
		for _, item := range document.Root.Get("repositories").Items() {
			if item.Get("name").Text() == repository {
				return item.Get("url").Text()
			}
		}
	}
	return ""
}

// layers are in the order in which helmfile gives them to Helm.
func (r helmfileRelease) layers(own helmfilePart) stack {
	var layers stack
	for _, part := range r.parts {
		if part.resource == nil {
			layers = append(layers, hiddenLayer(part.at.String()))
		}
	}
	for _, field := range []string{"valuesTemplate", "values"} {
		for _, part := range r.parts {
			layers = append(layers, r.listedLayers(part, field, own.resource)...)
		}
	}
	listed := own.get("values").Items()
	switch {
	case len(listed) > 0 && listed[len(listed)-1].IsMapping():
		layers[len(layers)-1].isMain = true
	case own.get("values").IsNull() || own.get("values").IsSequence():
		layers = append(layers, dataLayer(own.resource, own.at.Child("values").Item(len(listed))).asMain())
	}
	var settings []setting
	for _, field := range []string{"secrets", "setTemplate", "set", "setString", "strategicMergePatches", "jsonPatches", "transformers"} {
		for _, part := range r.parts {
			for _, item := range part.get(field).Items() {
				switch {
				case strings.HasPrefix(field, "set"):
					settings = append(settings, helmfileSetting(part.resource, item))
				case field == "secrets" && !r.isAbsent(part, item):
					layers = append(layers, hiddenLayer(strings.TrimSpace("the secrets "+item.Text())))
				case field != "secrets" && r.mayPlace(item):
					layers = append(layers, hiddenLayer("an entry of "+field))
				}
			}
		}
	}
	return append(layers, settingsLayers("set", settings)...)
}

// listedLayers reads a list of files and inline values.
func (r helmfileRelease) listedLayers(part helmfilePart, field string, holder *workspace.Resource) stack {
	list := part.get(field)
	if part.resource == nil || slices.Contains(part.except, field) {
		return nil
	}
	var layers stack
	for i, item := range list.Items() {
		if item.Kind != yamltree.Scalar {
			inline := dataLayer(part.resource, part.at.Child(field).Item(i))
			// Another document is edited for its own releases.
			inline.isReadOnly = part.resource != holder
			layers = append(layers, inline)
			continue
		}
		switch name := r.pathOf(part, item); {
		case r.isAbsent(part, item):
		case isPattern(name) || strings.HasSuffix(name, ".gotmpl"):
			templated := templatedLayer("the file " + name)
			templated.place = beside(r.file, name)
			layers = append(layers, templated)
		default:
			layers = append(layers, r.layersAt(beside(r.file, name), name, false)...)
		}
	}
	if at := part.at.Child(field); part.resource.Template.Decides(part.resource.Root, at, 0) || !list.IsNull() && !list.IsSequence() {
		// Nothing may be added to a list whose end is not known.
		layers = append(layers, templatedLayer(at.String()))
	}
	return layers
}

func (r helmfileRelease) pathOf(part helmfilePart, item *yamltree.Node) string {
	return r.fill(r.written("valuesPathPrefix") + part.resource.Template.TextOf(item))
}

// isAbsent reports whether a listed file does not exist, and helmfile goes on without it.
func (r helmfileRelease) isAbsent(part helmfilePart, item *yamltree.Node) bool {
	handler := cmp.Or(r.written("missingFileHandler"), r.get("missingFileHandler").Text(), "Error")
	name := r.pathOf(part, item)
	return handler != "Error" && name != "" && !isPattern(name) && r.isMissing(beside(r.file, name))
}

// mayPlace reports whether a patch of the rendered chart may have the last word on where a pod runs.
func (r helmfileRelease) mayPlace(patch *yamltree.Node) bool {
	text := yamledit.JSON(patch)
	if patch.Kind == yamltree.Scalar {
		file := r.fileAt(beside(r.file, r.fill(patch.Text())))
		if file == nil {
			return true
		}
		text = file.Text
	}
	return hasAny(text, catalog.FieldNames...)
}

func helmfileSetting(resource *workspace.Resource, item *yamltree.Node) setting {
	s := setting{name: resource.Template.TextOf(item.Get("name")), value: item.Get("value")}
	if resource.Template.Opaque(s.value) || strings.HasPrefix(s.value.Text(), "ref+") {
		s.value = nil
	}
	return s
}

// reportUnreadHelmfiles reports the documents that do not parse, in files that have helmfile's name and releases.
func (s *Source) reportUnreadHelmfiles() {
	for _, file := range s.index.inputs.Files {
		if !hasAny(file.Name, "helmfile", ".gotmpl") || !mayBeHelmfile(file) || !krm.HasLine(file.Text, "releases:") {
			continue
		}
		documents, faults := file.Resources()
		for _, fault := range faults {
			if !fault.Templated || s.Decider.HasConstraints() {
				s.Faults = append(s.Faults, fault.Finding)
			}
		}
		for _, document := range documents {
			isPrinted := !s.helmfiles[document] && document.Root.Get("releases") != nil && document.Template.Decides(document.Root, keys("releases"), 0)
			if isPrinted && s.Decider.HasConstraints() {
				f := finding.New(finding.Templated, "left alone, as a template prints its releases; place them by hand, or run on the output of helmfile template")
				s.Faults = append(s.Faults, f.In(file.Name))
			}
		}
	}
}
