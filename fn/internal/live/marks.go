package live

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// The labels and annotations that tools leave on what they deploy. Charts put the first five labels on their pods.
// The rest stand on a workload, so a dump has them if it has that.
const (
	instanceLabel   = "app.kubernetes.io/instance"
	nameLabel       = "app.kubernetes.io/name"
	partOfLabel     = "app.kubernetes.io/part-of"
	managedByLabel  = "app.kubernetes.io/managed-by"
	helmChartLabel  = "helm.sh/chart"
	argoLabel       = "argocd.argoproj.io/instance"
	fluxHelmGroup   = "helm.toolkit.fluxcd.io"
	fluxKustomGroup = "kustomize.toolkit.fluxcd.io"

	helmReleaseAnnotation   = "meta.helm.sh/release-name"
	helmNamespaceAnnotation = "meta.helm.sh/release-namespace"
	argoAnnotation          = "argocd.argoproj.io/tracking-id"
	skipAnnotation          = "set-scheduling.fn/skip"
)

// label is the value of the outermost link of the chain that has the key, or "".
func (o *Owner) label(key string) string {
	for _, link := range slices.Backward(o.chain) {
		if value := link.Labels[key]; value != "" {
			return value
		}
	}
	return ""
}

func (o *Owner) annotation(key string) string {
	for _, link := range slices.Backward(o.chain) {
		if value := link.Annotations[key]; value != "" {
			return value
		}
	}
	return ""
}

// deployers are the resources of Flux and Argo CD that say they have deployed the owner.
func (o *Owner) deployers() []finding.Resource {
	// A tracking id reads "shop:apps/Deployment:default/api".
	tracked, _, _ := strings.Cut(o.annotation(argoAnnotation), ":")
	return []finding.Resource{
		{Kind: "HelmRelease", Namespace: o.label(fluxHelmGroup + "/namespace"), Name: o.label(fluxHelmGroup + "/name")},
		{Kind: "Kustomization", Namespace: o.label(fluxKustomGroup + "/namespace"), Name: o.label(fluxKustomGroup + "/name")},
		application(cmp.Or(tracked, o.label(argoLabel))),
	}
}

// application reads "name", or "namespace_name" for one outside Argo CD's own namespace.
func application(instance string) finding.Resource {
	if namespace, name, found := strings.Cut(instance, "_"); found {
		return finding.Resource{Kind: "Application", Namespace: namespace, Name: name}
	}
	return finding.Resource{Kind: "Application", Name: instance}
}

// releases are the names that the owner gives for its Helm release. Argo CD may have written its own name over one.
func (o *Owner) releases() []string {
	if name := o.annotation(helmReleaseAnnotation); name != "" {
		return []string{name}
	}
	names := []string{o.Labels[instanceLabel], o.label(instanceLabel), o.label("release")}
	return slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
}

// chart is the name of the chart that has made the owner, or "".
func (o *Owner) chart() string {
	if match := versionedChart().FindStringSubmatch(cmp.Or(o.label(helmChartLabel), o.label("chart"))); match != nil {
		return match[1]
	}
	return ""
}

// versionedChart matches the likes of cert-manager-v1.16.2 and web-1.0.0-rc.1.
var versionedChart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?)-v?\d+\.\d+`) })

// isOfChart reports whether the owner's labels name a chart.
func (o *Owner) isOfChart(chart string) bool {
	return chart != "" && (chart == o.chart() || chart == o.label(nameLabel) || chart == o.label(partOfLabel))
}
