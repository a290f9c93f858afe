package probe

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// componentOf names a pod after its component label or its resource, less the names of the release and the chart.
func (p *prober) componentOf(d *description, earlier []*description) string {
	if i := slices.IndexFunc(earlier, func(other *description) bool { return other.isAbout(d.pod) }); i >= 0 {
		return earlier[i].Component
	}
	name := cmp.Or(d.pod.site.Component, p.shortName(d.pod))
	isTaken := func(name string) bool {
		return slices.ContainsFunc(earlier, func(other *description) bool {
			isTwin := other.pod.name == d.pod.name && other.pod.Kind == d.pod.Kind && other.pod.site.Component == d.pod.site.Component
			return other.Component == name && !isTwin
		})
	}
	if isTaken(name) {
		name += "-" + strings.ToLower(d.Kind)
	}
	unique := name
	for number := 2; isTaken(unique); number++ {
		unique = name + "-" + strconv.Itoa(number)
	}
	return unique
}

// nameNoise matches what is no part of a component's name: the release's, and a hash or a number at the end.
var nameNoise = regexp.MustCompile(releaseName + `|-[0-9a-f]{10}$|-\d+$`)

func (p *prober) shortName(pod *renderedPod) string {
	chartName := p.layout.mounts[0].Name
	name := strings.Trim(nameNoise.ReplaceAllString(pod.name, ""), "-")
	name = strings.Trim(strings.TrimPrefix(name+"-", chartName+"-"), "-")
	isAlone := !slices.ContainsFunc(p.found, func(other *description) bool { return !other.isAbout(pod) })
	switch {
	case name == "" && (isAlone || pod.componentLabel == ""):
		return chartName
	case name == "" || !strings.Contains(pod.source, "/charts/") && p.hasOwnComponentLabel(pod):
		return pod.componentLabel
	default:
		return name
	}
}

// hasOwnComponentLabel reports whether a pod's component label ends its name, and is no other pod's.
func (p *prober) hasOwnComponentLabel(pod *renderedPod) bool {
	isShared := slices.ContainsFunc(p.found, func(other *description) bool {
		return other.pod.componentLabel == pod.componentLabel && !other.isAbout(pod)
	})
	return strings.HasSuffix(pod.name, "-"+pod.componentLabel) && !isShared
}
