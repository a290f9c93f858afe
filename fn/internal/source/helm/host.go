package helm

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
	isOwner := func(pod chart.RenderedPod) bool { return depthAbove(&pod, volume) > 0 }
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
