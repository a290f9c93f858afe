package helm

import (
	"cmp"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// plainTemplate is a document without expressions.
var plainTemplate = &mask.Template{Document: &yamltree.Document{}}

// facts implements policy.Facts for a pod of a release. Only the chart knows its labels and its containers.
type facts struct {
	workload *workload
	release  *release
	// pod is nil for a pod that the chart's entry does not describe.
	pod *chart.RenderedPod
	// allPods are those of the release, this one included.
	allPods []chart.RenderedPod
}

// Subject implements policy.Facts.
func (f *facts) Subject() *policy.Subject {
	subject := f.workload.object.Subject()
	subject.Name = cmp.Or(f.release.name, subject.Name)
	subject.Namespace = cmp.Or(f.release.namespace, subject.Namespace)
	subject.Chart = cmp.Or(f.release.chart, policy.Unknown)
	subject.Rendered = &policy.Type{Group: policy.Unknown, Version: policy.Unknown, Kind: policy.Unknown}
	subject.Component = policy.Unknown
	subject.PodLabels = map[string]string{policy.Unknown: policy.Unknown}
	subject.Images = []string{policy.Unknown}
	subject.Requests = f.requests(f.release.layers.input(), nil)
	if f.workload.Decider.SelectsByPath() {
		for _, place := range f.release.places() {
			subject.Paths = append(subject.Paths, target.PathsOf(&f.workload.job.Inputs.Repository, filepath.FromSlash(place))...)
		}
	}
	if f.pod == nil {
		return subject
	}
	subject.Component = f.pod.Component
	if f.pod.Kind != "" {
		group, version := krm.Header{APIVersion: f.pod.APIVersion}.GroupVersion()
		subject.Rendered = &policy.Type{Group: group, Version: version, Kind: f.pod.Kind}
	}
	return subject
}

// requests lists the resources that the values ask for on the pod's behalf. A chart asks for no device by itself.
func (f *facts) requests(values *yamltree.Node, path yamltree.Path) []string {
	var names []string
	for key, value := range values.Entries() {
		if key.Value != "resources" {
			names = append(names, f.requests(value, path.Child(key.Value))...)
			continue
		}
		for name := range chart.Coalesce(value.Get("requests"), value.Get("limits")).Entries() {
			switch f.owns(path) {
			case policy.Yes:
				names = append(names, name.Value)
			case policy.Maybe:
				if name.Value != "cpu" && name.Value != "memory" {
					names = append(names, policy.Unknown)
				}
			case policy.No:
			}
		}
	}
	for i, item := range values.Items() {
		names = append(names, f.requests(item, path.Item(i))...)
	}
	return names
}

// owns says whether a mapping in the values is about the pod: it is if no other pod's own values are nearer.
func (f *facts) owns(mapping yamltree.Path) policy.Verdict {
	if f.pod == nil {
		return policy.Maybe
	}
	if len(f.allPods) == 1 {
		return policy.Yes
	}
	member := f.pod.Member
	isInSomeMember := member != nil && len(mapping) >= len(member) && chart.HasPrefix(mapping, member[:len(member)-1])
	if isInSomeMember {
		return verdictOf(chart.HasPrefix(mapping, member))
	}
	nearest := -1
	for i := range f.allPods {
		nearest = max(nearest, depthAbove(&f.allPods[i], mapping))
	}
	if nearest < 0 {
		return policy.Maybe
	}
	return verdictOf(depthAbove(f.pod, mapping) == nearest)
}

// depthAbove is the length of the path to a pod's own values if a mapping lies within those, and else -1.
// A pod whose values are at the top level has no claim to the mappings below, as every mapping is there.
func depthAbove(pod *chart.RenderedPod, mapping yamltree.Path) int {
	own, known := ownValuesOf(pod)
	if !known || !chart.HasPrefix(mapping, own) || len(own) == 0 && len(mapping) > 0 {
		return -1
	}
	return len(own)
}

func verdictOf(holds bool) policy.Verdict {
	if holds {
		return policy.Yes
	}
	return policy.No
}

// ownValuesOf is the mapping that holds a pod's own values.
func ownValuesOf(pod *chart.RenderedPod) (yamltree.Path, bool) {
	if pod.Member != nil {
		return pod.Member, true
	}
	for _, field := range pod.Fields {
		if len(field.Paths) > 0 {
			return field.Paths[0][:len(field.Paths[0])-1], true
		}
	}
	return nil, false
}

// OSName implements policy.Facts.
func (*facts) OSName() string { return "" }

// IsDaemon implements policy.Facts.
func (f *facts) IsDaemon() bool { return f.pod != nil && f.pod.Kind == "DaemonSet" }

// OwnPods implements policy.Facts.
func (*facts) OwnPods() (*metav1.LabelSelector, error) { return nil, nil }
