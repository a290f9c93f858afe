package helm

import (
	"os"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// holderKind is a kind of resource that describes releases.
type holderKind struct {
	group, kind string
	// refersBy has a word in the text of each that takes values from elsewhere.
	refersBy []string
	releases func(*index, *workspace.Resource) []*release
}

// holderKinds does not list the kustomization, which need not say its kind.
var holderKinds = []holderKind{
	{"helm.toolkit.fluxcd.io", "HelmRelease", []string{"valuesFrom", "GitRepository", "HelmChart"}, fluxReleases},
	{"argoproj.io", "Application", []string{"valueFiles", "path"}, argoReleases},
	{"argoproj.io", "ApplicationSet", []string{"generators", "valueFiles", "path"}, argoReleases},
	{"helm.cattle.io", "HelmChart", []string{"helm.cattle.io"}, k3sReleases},
	{"helm.cattle.io", "HelmChartConfig", []string{"helm.cattle.io"}, k3sConfigReleases},
}

// textOf is a scalar's text for selectors.
func textOf(resource *workspace.Resource, n *yamltree.Node) string {
	if resource.Template.Opaque(n) {
		return policy.Unknown
	}
	return n.Text()
}

// forSelectors is textOf for a text as its author wrote it.
func forSelectors(text string) string {
	if strings.Contains(text, "{{") {
		return policy.Unknown
	}
	return text
}

// holder is a resource with the releases that it describes.
type holder struct {
	resource *workspace.Resource
	releases []*release
	// isValues is set if the resource is a file of values, and isHelmfile if it is a document of a helmfile.
	isValues, isHelmfile bool
	// isKustomization is set if the releases are a kustomization's helmCharts.
	isKustomization bool
	// isOutside is set if it is no input. Its own values cannot change.
	isOutside bool
}

// isResource is false for a holder that has no metadata.
func (h *holder) isResource() bool { return !h.isValues && !h.isHelmfile }

// owns reports whether a layer is in the holder itself. A file of values may have several documents.
func (h *holder) owns(l *layer) bool {
	return l.resource == h.resource || h.isValues && l.resource != nil && l.resource.File == h.resource.File
}

// ownLayers lists the layers that the holder holds itself.
func (h *holder) ownLayers() []*layer {
	return slices.DeleteFunc(h.layers(), func(l *layer) bool { return l.resource != h.resource })
}

// layersElsewhere lists the layers that other resources hold.
func (h *holder) layersElsewhere() []*layer {
	return slices.DeleteFunc(h.layers(), func(l *layer) bool { return l.resource == nil || l.resource == h.resource })
}

// layers leaves out those that are parts of others.
func (h *holder) layers() []*layer {
	var layers []*layer
	for _, r := range h.allReleases() {
		layers = append(layers, r.layers...)
	}
	return slices.DeleteFunc(layers, func(l *layer) bool { return l.whole != nil })
}

// allReleases includes the dependencies.
func (h *holder) allReleases() []*release {
	var all []*release
	for _, r := range h.releases {
		all = append(all, r.withDependencies()...)
	}
	return all
}

// kindOf is nil for a kind that is no holder, or that the config has an entry of its own for.
func (s *Source) kindOf(header krm.Header) *holderKind {
	for i := range holderKinds {
		known := &holderKinds[i]
		if known.kind != header.Kind {
			continue
		}
		if group, _ := header.GroupVersion(); group == known.group && !s.Config.Catalogue.IsCustom(group, header.Kind) {
			return known
		}
	}
	return nil
}

// holderOf is nil for a resource that describes no release.
func (s *Source) holderOf(resource *workspace.Resource) *holder {
	h := &holder{resource: resource, isOutside: s.outside[resource]}
	x := s.index
	if h.isOutside {
		x = s.outsideIndex()
	}
	switch kind := s.kindOf(resource.Header); {
	case s.valuesFiles[resource] != nil:
		h.releases = []*release{s.valuesFileRelease(resource)}
		h.isValues = true
	case s.helmfiles[resource]:
		h.releases = helmfileReleases(x, resource)
		h.isHelmfile = true
	case kind != nil:
		h.releases = kind.releases(x, resource)
	case s.hasCharts(resource):
		h.releases = kustomizationReleases(x, resource)
		h.isKustomization = true
	default:
		return nil
	}
	if h.isResource() {
		applyAnnotation(resource, h.releases)
	}
	for _, r := range h.releases {
		s.openChart(r, nil)
	}
	if h.isOutside && !h.isValues {
		h.releases = slices.DeleteFunc(h.releases, func(r *release) bool { return !r.usesInput() })
	}
	s.markReadOnly(h)
	return h
}

// usesInput reports whether any of a release's values are among the inputs.
func (r *release) usesInput() bool {
	isInput := func(l *layer) bool { return l.resource != nil && !l.resource.File.IsOutside }
	return slices.ContainsFunc(r.layers, isInput) || slices.ContainsFunc(r.dependencies, (*release).usesInput)
}

// markReadOnly makes the layers read-only whose files must not change.
func (s *Source) markReadOnly(h *holder) {
	// A kustomization may patch the holder itself. But if none does, other layers must not have got the rest.
	mayBePatched := h.isResource() && !h.isOutside && (!h.resource.File.IsGenerated() || len(h.layersElsewhere()) == 0)
	for _, l := range h.layers() {
		isElsewhere := l.resource != h.resource
		switch {
		case l.resource == nil:
		case l.resource.IsSealed() || isElsewhere && l.resource.IsEncrypted():
			l.isReadOnly = true
			l.name = "an encrypted file"
		case isElsewhere && l.isDefaults && isWriteProtected(l.resource.File):
			l.isReadOnly = true // It is a copy of somebody's chart, and the release has other places.
		case isElsewhere || !mayBePatched:
			l.isReadOnly = l.isReadOnly || l.resource.File.IsOutside || l.resource.File.IsGenerated()
		}
	}
}

func isWriteProtected(file *workspace.File) bool {
	info, err := os.Stat(file.Path)
	return err == nil && info.Mode().Perm()&0o222 == 0
}
