package target

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
		mount := HostMount("the PersistentVolume "+volume.ID().Name, spec.Get("hostPath"), volume.Template)
		if !slices.Contains(mounts, mount) {
			mounts = append(mounts, mount)
		}
	}
	return mounts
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
