package helm

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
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
	pod *chart.Pod
	// allPods are those of the release, this one included.
	allPods []chart.Pod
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
		return policy.VerdictOf(chart.HasPrefix(mapping, member))
	}
	nearest := -1
	for i := range f.allPods {
		nearest = max(nearest, depthAbove(&f.allPods[i], mapping))
	}
	if nearest < 0 {
		return policy.Maybe
	}
	return policy.VerdictOf(depthAbove(f.pod, mapping) == nearest)
}

// depthAbove is the length of the path to a pod's own values if a mapping lies within those, and else -1.
// A pod whose values are at the top level has no claim to the mappings below, as every mapping is there.
func depthAbove(pod *chart.Pod, mapping yamltree.Path) int {
	own, known := ownValuesOf(pod)
	if !known || !chart.HasPrefix(mapping, own) || len(own) == 0 && len(mapping) > 0 {
		return -1
	}
	return len(own)
}

// ownValuesOf is the mapping that holds a pod's own values.
func ownValuesOf(pod *chart.Pod) (yamltree.Path, bool) {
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

// Host implements policy.Facts. It goes by the chart's entry, and by the values that may be about the pod.
func (f *facts) Host() schedule.Host {
	var host schedule.Host
	if f.pod != nil {
		for _, folder := range f.pod.HostPaths {
			host.Mounts = append(host.Mounts, schedule.HostMount{Name: "the host path", Path: folder, MayHoldData: true})
		}
	}
	f.addToHost(&host, f.release.layers.input(), nil)
	return host
}

// addToHost searches values for volumes and devices, under the names that Kubernetes and most charts give them.
func (f *facts) addToHost(host *schedule.Host, values *yamltree.Node, path yamltree.Path) {
	if enabled := values.Get("enabled"); enabled.Type() == yamltree.Boolean && !enabled.Bool() {
		return
	}
	if f.owns(path) != policy.No {
		host.Devices = append(host.Devices, target.DevicesIn(yamltree.NewMapping().Set("resources", values.Get("resources")))...)
	}
	if f.mayMount(path) {
		mounted, writable := f.useOf(values)
		for _, mount := range f.mountsOf(values, path) {
			mount.MayHoldData = mount.MayHoldData && writable
			if mounted {
				host.Mounts = append(host.Mounts, mount)
			}
		}
	}
	for key, value := range values.Entries() {
		if len(value.Content) > 0 {
			f.addToHost(host, value, path.Child(key.Value))
		}
	}
	for i, item := range values.Items() {
		f.addToHost(host, item, path.Item(i))
	}
}

// mayMount is false for the values of another pod.
func (f *facts) mayMount(volume yamltree.Path) bool {
	if f.owns(volume) != policy.No {
		return true
	}
	isOwner := func(pod chart.Pod) bool { return depthAbove(&pod, volume) > 0 }
	return !slices.ContainsFunc(f.allPods, isOwner)
}

func (f *facts) mountsOf(volume *yamltree.Node, path yamltree.Path) []schedule.HostMount {
	if hostPath := volume.Get("hostPath"); cmp.Or(hostPath.Get("path"), hostPath).Type() == yamltree.Text {
		if hostPath.Kind == yamltree.Scalar {
			hostPath = yamltree.Strings("path", hostPath.Text(), "type", volume.Get("hostPathType").Text())
		}
		if hostPath.Get("path").Text() != "" {
			return []schedule.HostMount{target.HostMount(path.Child("hostPath").String(), hostPath, plainTemplate)}
		}
	}
	if name := cmp.Or(volume.Get("existingClaim"), volume.Get("claimName")).Text(); name != "" {
		return target.Claim{Name: name}.HostMounts(f.workload.job.Inputs)
	}
	return nil
}

// useOf says how the pod mounts a volume. app-template lists the mounts with it:
//
//	globalMounts: [{path: /data, readOnly: true}]
//	advancedMounts: {CONTROLLER: {CONTAINER: [{path: /data}]}}
func (f *facts) useOf(volume *yamltree.Node) (mounted, writable bool) {
	mounts := volume.Get("globalMounts").Items()
	for controller, containers := range volume.Get("advancedMounts").Entries() {
		for _, ofContainer := range containers.Entries() {
			if f.pod == nil || f.pod.Component == controller.Value {
				mounts = slices.Concat(mounts, ofContainer.Items())
			}
		}
	}
	if len(mounts) == 0 && volume.Get("advancedMounts").IsEmpty() {
		mounts = []*yamltree.Node{volume}
	}
	return len(mounts) > 0, slices.ContainsFunc(mounts, func(mount *yamltree.Node) bool { return !mount.Get("readOnly").Bool() })
}

// renderedFacts are those of the rendered pod, but for what selectors ask about the release.
type renderedFacts struct {
	*target.Facts
	ofRelease *facts
	resource  *target.Resource
}

// Subject implements policy.Facts.
func (f *renderedFacts) Subject() *policy.Subject {
	subject := f.ofRelease.Subject()
	own := f.Facts.Subject()
	subject.PodLabels = maps.Clone(own.PodLabels)
	for key, value := range own.PodLabels {
		subject.PodLabels[key] = unlessUndecided(value)
	}
	subject.Images = nil
	for _, image := range own.Images {
		subject.Images = append(subject.Images, unlessUndecided(image))
	}
	subject.Requests = own.Requests
	return subject
}

func unlessUndecided(text string) string {
	if isUndecided(text) || strings.Contains(text, probe.AnyName) {
		return policy.Unknown
	}
	return text
}

// Replicas is the pod's count, or the maximum of an autoscaler that the chart renders for it.
func (f *renderedFacts) Replicas() policy.Count {
	if maximum, isScaled := f.resource.MostReplicas(); isScaled {
		return maximum
	}
	return f.Facts.Replicas()
}
