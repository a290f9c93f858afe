package probe

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
)

// nameComponents names each pod of a release after its resource, less the names of the release and the chart.
func (c *Chart) nameComponents(pods []*Pod, release string) {
	for i, pod := range pods {
		name := pod.name + "-"
		for _, prefix := range []string{release, c.Loaded.Name()} {
			name = strings.TrimPrefix(name, prefix+"-")
		}
		name = cmp.Or(pod.Site.Component, withoutNoise(strings.Trim(name, "-")), c.Loaded.Name())
		pod.Component = unusedName(name, pod.Kind, func(name string) bool {
			return slices.ContainsFunc(pods[:i], func(other *Pod) bool { return other.Component == name && other.Root != pod.Root })
		})
	}
}

// unusedName adds the kind to a name that is taken, and then a number.
func unusedName(name, kind string, isTaken func(string) bool) string {
	if isTaken(name) {
		name += "-" + strings.ToLower(kind)
	}
	unique := name
	for number := 2; isTaken(unique); number++ {
		unique = name + "-" + strconv.Itoa(number)
	}
	return unique
}

// nameOfFile names a pod after its template, or after the folder alone if the file's name adds nothing to that.
func nameOfFile(file string, others []chart.Template) string {
	inner := strings.NewReplacer("charts/", "", "templates/", "").Replace(strings.TrimSuffix(file, path.Ext(file)))
	folder, base := path.Split(inner)
	name := strings.Trim(strings.ReplaceAll(folder, "/", "-"), "-")
	addsNothing := slices.Contains([]string{"deployment", "daemonset", "statefulset", "job", "cronjob"}, base) ||
		strings.HasSuffix(strings.ReplaceAll(name, "-", ""), base)
	if name != "" && addsNothing && !slices.ContainsFunc(others, func(other chart.Template) bool { return other.Component == name }) {
		return name
	}
	return strings.ReplaceAll(inner, "/", "-")
}

// withoutChartName takes the chart's name off the start of a resource's. To keep a name short, a chart may have
// cut its own anywhere, as in kube-promethe-operator.
func withoutChartName(name, chartName string) string {
	const shortestCut = 10
	for length := len(chartName); length >= min(shortestCut, len(chartName)); length-- {
		if rest, found := strings.CutPrefix(name+"-", chartName[:length]+"-"); found {
			return strings.Trim(rest, "-")
		}
	}
	return name
}

// componentOf names a pod after its component label or its resource, less the names of the release and the chart.
func (p *prober) componentOf(d *description, earlier []*description) string {
	if i := slices.IndexFunc(earlier, func(other *description) bool { return other.isAbout(d.pod) }); i >= 0 {
		return earlier[i].Component
	}
	return unusedName(cmp.Or(d.pod.Site.Component, p.shortName(d.pod)), d.Kind, func(name string) bool {
		return slices.ContainsFunc(earlier, func(other *description) bool {
			isSameResource := other.pod.name == d.pod.name && other.pod.Kind == d.pod.Kind && other.pod.Site.Component == d.pod.Site.Component
			return other.Component == name && !isSameResource
		})
	})
}

// nameNoise matches what is no part of a component's name: the release's, a marker, and a hash or a number at the end.
var nameNoise = regexp.MustCompile(AnyName + "|" + numberedTag.String() + `|-[0-9a-f]{10}$|-\d+$`)

func withoutNoise(name string) string { return strings.Trim(nameNoise.ReplaceAllString(name, ""), "-") }

func (p *prober) shortName(pod *Pod) string {
	chartName := p.charts[0].Name()
	name := withoutChartName(withoutNoise(pod.name), chartName)
	isAlone := !slices.ContainsFunc(p.found, func(other *description) bool { return !other.isAbout(pod) })
	switch {
	case name == "" && (isAlone || pod.componentLabel == ""):
		return chartName
	case name == "" || !strings.Contains("/"+pod.File, "/charts/") && p.hasOwnComponentLabel(pod):
		return pod.componentLabel
	default:
		return name
	}
}

// hasOwnComponentLabel reports whether a pod's component label ends its name, and is no other pod's.
func (p *prober) hasOwnComponentLabel(pod *Pod) bool {
	isShared := slices.ContainsFunc(p.found, func(other *description) bool {
		return other.pod.componentLabel == pod.componentLabel && !other.isAbout(pod)
	})
	return strings.HasSuffix(pod.name, "-"+pod.componentLabel) && !isShared
}
