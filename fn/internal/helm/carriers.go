package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"

	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// carrierKind is a kind of resource that describes releases.
type carrierKind struct {
	group, kind string
	releases    func(*index, *manifest.Resource) []*release
}

// carrierKinds does not list the kustomization, which need not say its kind.
var carrierKinds = []carrierKind{
	{"helm.toolkit.fluxcd.io", "HelmRelease", fluxReleases},
	{"argoproj.io", "Application", argoReleases},
	{"argoproj.io", "ApplicationSet", argoReleases},
	{"helm.cattle.io", "HelmChart", k3sReleases},
	{"helm.cattle.io", "HelmChartConfig", k3sConfigReleases},
}

// textOf is a scalar's text for selectors.
func textOf(resource *manifest.Resource, n *yamltree.Node) string {
	if resource.Template.Opaque(n) {
		return policy.Unknown
	}
	return n.Text()
}

// carrier is a resource with the releases that it describes.
type carrier struct {
	resource *manifest.Resource
	releases []*release
	// isValues is set if the resource is a file of values, which has no metadata.
	isValues bool
	// isKustomization is set if the releases are a kustomization's helmCharts.
	isKustomization bool
}

// ownLayers lists the layers that the carrier holds itself.
func (c *carrier) ownLayers() []*layer {
	return slices.DeleteFunc(c.layers(), func(l *layer) bool { return l.resource != c.resource })
}

// layersElsewhere lists the layers that other resources hold.
func (c *carrier) layersElsewhere() []*layer {
	return slices.DeleteFunc(c.layers(), func(l *layer) bool { return l.resource == nil || l.resource == c.resource })
}

func (c *carrier) layers() []*layer {
	var layers []*layer
	for _, r := range c.releases {
		layers = append(layers, r.layers...)
	}
	return layers
}

// kindOf is nil for a kind that is no carrier, or that the config has an entry of its own for.
func (e *Editor) kindOf(header krm.Header) *carrierKind {
	for i := range carrierKinds {
		known := &carrierKinds[i]
		if known.kind != header.Kind {
			continue
		}
		if group, _ := header.GroupVersion(); group == known.group && !e.Config.Catalogue.IsCustom(group, header.Kind) {
			return known
		}
	}
	return nil
}

func (e *Editor) carrierOf(resource *manifest.Resource) *carrier {
	kind := e.kindOf(resource.Header)
	if kind == nil {
		return nil
	}
	releases := kind.releases(e.index, resource)
	applyAnnotation(resource, releases)
	return &carrier{resource: resource, releases: releases}
}
