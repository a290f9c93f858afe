package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// holderKind is a kind of resource that describes releases.
type holderKind struct {
	group, kind string
	// refersBy is a word in the text of each that takes values from elsewhere.
	refersBy string
	releases func(*index, *workspace.Resource) []*release
}

// holderKinds does not list the kustomization, which need not say its kind.
var holderKinds = []holderKind{
	{"helm.toolkit.fluxcd.io", "HelmRelease", "valuesFrom", fluxReleases},
	{"argoproj.io", "Application", "valueFiles", argoReleases},
	{"argoproj.io", "ApplicationSet", "valueFiles", argoReleases},
	{"helm.cattle.io", "HelmChart", "helm.cattle.io", k3sReleases},
	{"helm.cattle.io", "HelmChartConfig", "helm.cattle.io", k3sConfigReleases},
}

// textOf is a scalar's text for selectors.
func textOf(resource *workspace.Resource, n *yamltree.Node) string {
	if resource.Template.Opaque(n) {
		return policy.Unknown
	}
	return n.Text()
}

// holder is a resource with the releases that it describes.
type holder struct {
	resource *workspace.Resource
	releases []*release
	// isValues is set if the resource is a file of values, which has no metadata.
	isValues bool
	// isKustomization is set if the releases are a kustomization's helmCharts.
	isKustomization bool
}

// ownLayers lists the layers that the holder holds itself.
func (h *holder) ownLayers() []*layer {
	return slices.DeleteFunc(h.layers(), func(l *layer) bool { return l.resource != h.resource })
}

// layersElsewhere lists the layers that other resources hold.
func (h *holder) layersElsewhere() []*layer {
	return slices.DeleteFunc(h.layers(), func(l *layer) bool { return l.resource == nil || l.resource == h.resource })
}

func (h *holder) layers() []*layer {
	var layers []*layer
	for _, r := range h.releases {
		layers = append(layers, r.layers...)
	}
	return layers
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
	h := &holder{resource: resource}
	switch kind := s.kindOf(resource.Header); {
	case s.valuesFiles[resource]:
		return &holder{resource: resource, releases: s.valuesFileReleases(resource), isValues: true}
	case kind != nil:
		h.releases = kind.releases(s.index, resource)
	case s.hasCharts(resource):
		h.releases = kustomizationReleases(s.index, resource)
		h.isKustomization = true
	default:
		return nil
	}
	applyAnnotation(resource, h.releases)
	return h
}
