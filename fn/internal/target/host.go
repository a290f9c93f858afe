package target

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Host implements policy.Facts.
func (f *Facts) Host() schedule.Host {
	host := schedule.Host{Devices: DevicesIn(f.resource.Input.At(f.site.Base))}
	spec, text := f.object(), f.resource.Template.TextOf
	mounted, writable := map[string]bool{}, map[string]bool{}
	for _, list := range []string{"containers", "initContainers", "ephemeralContainers"} {
		for _, container := range spec.Get(list).Items() {
			if container.Get("securityContext", "privileged").Bool() {
				host.Privileged = append(host.Privileged, "the privileged container "+text(container.Get("name")))
			}
			for _, mount := range container.Get("volumeMounts").Items() {
				name := text(mount.Get("name"))
				mounted[name] = true
				writable[name] = writable[name] || !mount.Get("readOnly").Bool()
			}
		}
	}
	for _, volume := range slices.Concat(spec.Get("volumes").Items(), f.claimTemplates()) {
		name := text(cmp.Or(volume.Get("name"), volume.Get("metadata", "name")))
		// An operator adds containers and mounts of its own.
		isOperators := layoutOf(f.site.Pod) != podSpecLayout && !mounted[name]
		if !mounted[name] && !isOperators {
			continue
		}
		for _, mount := range f.mountsOf(name, volume) {
			mount.MayHoldData = mount.MayHoldData && (writable[name] || isOperators)
			host.Mounts = append(host.Mounts, mount)
		}
	}
	host.Mounts = append(host.Mounts, f.hostPaths()...)
	return host
}

// claimTemplates are those of a StatefulSet, from which each replica gets a claim.
func (f *Facts) claimTemplates() []*yamltree.Node {
	return f.resource.Input.Get("spec", "volumeClaimTemplates").Items()
}

// mountsOf finds the folders of the node behind a volume or a claim template.
func (f *Facts) mountsOf(name string, volume *yamltree.Node) []schedule.HostMount {
	metadata := f.resource.Input.Get("metadata")
	claim := Claim{Namespace: metadata.Get("namespace").Text()}
	switch source := volume.Get("persistentVolumeClaim"); {
	case !volume.Get("hostPath").IsNull():
		return []schedule.HostMount{HostMount("the hostPath volume "+name, volume.Get("hostPath"), f.resource.Template)}
	case source != nil && !source.Get("readOnly").Bool():
		claim.Name = source.Get("claimName").Text()
	case volume.Get("spec") != nil:
		claim.Name = name + "-" + metadata.Get("name").Text()
		claim.Template = volume
	default:
		return nil
	}
	return claim.HostMounts(f.resource.Others)
}

// HostMount reads a hostPath, which is a volume's source or only its path.
func HostMount(name string, hostPath *yamltree.Node, template *mask.Template) schedule.HostMount {
	kind := corev1.HostPathType(hostPath.Get("type").Text())
	return schedule.HostMount{
		Name:        name,
		Path:        template.TextOf(cmp.Or(hostPath.Get("path"), hostPath)),
		MayHoldData: kind != corev1.HostPathSocket && kind != corev1.HostPathCharDev,
	}
}

// hostPaths are the folders of the node that an operator mounts without a volume in the resource.
func (f *Facts) hostPaths() []schedule.HostMount {
	var mounts []schedule.HostMount
	s := caseScope{Resource: f.resource, root: f.resource.Input, site: f.site}
	for _, c := range s.cases() {
		folder := s.valueOf(yamltree.String(c.HostPath))
		if mount := HostMount("the host path", folder, f.resource.Template); mount.Path != "" && !slices.Contains(mounts, mount) {
			mounts = append(mounts, mount)
		}
	}
	if f.site.Pod.HostPaths == "" {
		return mounts
	}
	for folder := range f.object().Get(catalog.Keys(f.site.Pod.HostPaths)...).Entries() {
		mounts = append(mounts, HostMount("the host path", folder, f.resource.Template))
	}
	return mounts
}

// DevicesIn lists the devices that are asked for anywhere below a node, as operators keep resources in many places.
func DevicesIn(n *yamltree.Node) []string {
	var devices []string
	for _, kind := range []string{"requests", "limits"} {
		for name, quantity := range n.Get("resources", kind).Entries() {
			if schedule.IsDevice(name.Value) && !isZero(quantity.Text()) {
				devices = append(devices, name.Value)
			}
		}
	}
	for _, claim := range n.Get("resourceClaims").Items() {
		devices = append(devices, "the resource claim "+claim.Get("name").Text())
	}
	if n != nil {
		for _, child := range n.Content {
			devices = append(devices, DevicesIn(child)...)
		}
	}
	slices.Sort(devices)
	return slices.Compact(devices)
}

// Claim is a pod's use of a PersistentVolumeClaim.
type Claim struct {
	Namespace, Name string
	// Template is set for the claims of a StatefulSet's replicas. Name then lacks their "-" and ordinal.
	Template *yamltree.Node
}

// HostMounts finds the hostPath volumes among the inputs that the claim is bound to, or may be.
func (c Claim) HostMounts(inputs *workspace.Workspace) []schedule.HostMount {
	var mounts []schedule.HostMount
	for _, volume := range inputs.Visible("PersistentVolume") {
		spec := volume.Root.Get("spec")
		// The scheduler keeps a pod with a volume that has node affinity.
		if spec.Get("hostPath").IsNull() || !spec.Get("nodeAffinity").IsEmpty() || !c.mayBeBoundTo(volume.Root, inputs) {
			continue
		}
		mounts = append(mounts, HostMount("the PersistentVolume "+volume.ID().Name, spec.Get("hostPath"), volume.Template))
	}
	return lists.Unique(mounts)
}

func (c Claim) mayBeBoundTo(volume *yamltree.Node, inputs *workspace.Workspace) bool {
	if reservedFor := volume.Get("spec", "claimRef"); reservedFor != nil {
		return c.is(reservedFor)
	}
	return c.Template != nil && mayBind(c.Template, volume) || slices.ContainsFunc(inputs.Visible("PersistentVolumeClaim"), func(claim *workspace.Resource) bool {
		return c.is(claim.Root.Get("metadata")) && mayBind(claim.Root, volume)
	})
}

// is reports whether a name and namespace are the claim's. A missing namespace may yet become any.
func (c Claim) is(id *yamltree.Node) bool {
	name, namespace := id.Get("name").Text(), id.Get("namespace").Text()
	if c.Template != nil {
		name = strings.TrimSuffix(strings.TrimRight(name, "0123456789"), "-")
	}
	return name == c.Name && (namespace == c.Namespace || namespace == "" || c.Namespace == "")
}

// mayBind reports whether a claim names a volume, or else asks for its class and labels.
func mayBind(claim, volume *yamltree.Node) bool {
	spec := claim.Get("spec")
	if name := spec.Get("volumeName").Text(); name != "" {
		return name == volume.Get("metadata", "name").Text()
	}
	for key, value := range spec.Get("selector", "matchLabels").Entries() {
		if volume.Get("metadata", "labels", key.Value).Text() != value.Text() {
			return false
		}
	}
	return spec.Get("storageClassName").Text() == volume.Get("spec", "storageClassName").Text()
}
