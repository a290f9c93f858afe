package schedule

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// Host is what a pod takes from its node.
type Host struct {
	// Privileged names the privileged containers.
	Privileged []string
	Mounts     []HostMount
	// Devices names the devices that it requests, such as nvidia.com/gpu.
	Devices []string
}

// HostMount is a folder or file of the node that a pod mounts.
type HostMount struct {
	// Name is what a message calls it, such as "the hostPath volume data".
	Name, Path string
	// MayHoldData is false for what is read-only, a socket or a character device.
	MayHoldData bool
}

func (m HostMount) String() string { return m.Name + " (" + m.Path + ")" }

// IsDevice reports whether a resource that a container asks for is a device. Kubernetes' own have no prefix.
func IsDevice(resource string) bool { return strings.Contains(resource, "/") }

const (
	controlPlaneRole = "node-role.kubernetes.io/control-plane"
	// rkeControlPlaneRole is the only one that the nodes of RKE 1 have.
	rkeControlPlaneRole = "node-role.kubernetes.io/controlplane"
)

// controlPlaneTaints are also the labels of those nodes.
var controlPlaneTaints = []string{controlPlaneRole, "node-role.kubernetes.io/master", rkeControlPlaneRole}

// Harms warns of what a valid change may do. It compares the output with the migrated input.
// Few changes need the host, so it is looked up only then.
func Harms(before, output *Placement, pod Traits, host func() Host) []Note {
	var notes []Note
	if taints := newlyTolerated(before.Tolerations, output); len(taints) > 0 {
		if reasons := host().access(); len(reasons) > 0 {
			notes = append(notes, newNote(finding.ControlPlaneExposed, Tolerations,
				"the pod now tolerates %s:NoSchedule, so it can reach control-plane nodes with %s; exclude the workload, or require that %s does not exist",
				strings.Join(taints, ":NoSchedule, "), List(reasons), roleLabel(taints[0])))
		}
	}
	if pod.Daemon || output.NodeName != "" {
		notes = append(notes, narrowing(before, output, pod)...)
	}
	if pod.Daemon {
		if lost := notTolerated(before.Tolerations, output.Tolerations); len(lost) > 0 {
			notes = append(notes, newNote(finding.DaemonSetNarrowed, Tolerations,
				"the DaemonSet is now kept off nodes with the taint %s; %s", List(lost), excludeDaemonSet))
		}
	}
	return notes
}

// access describes each way in which the pod can reach into its node.
func (h Host) access() []string {
	ways := lists.Map(h.Mounts, HostMount.String)
	return append(ways, h.Privileged...)
}

// Narrows reports whether a change keeps a pod off some nodes: by their labels, or by a taint that it tolerated.
func Narrows(before, after *Placement) bool {
	return AllowsFewerNodes(before, after) || len(notTolerated(before.Tolerations, after.Tolerations)) > 0
}

// AllowsFewerNodes is Narrows by labels alone.
func AllowsFewerNodes(before, after *Placement) bool {
	return Differences(before, after)&NodeConstraints != 0 && after.demand("").narrowerThan(before.demand(""))
}

const excludeDaemonSet = "if it must run on every node, exclude it"

// narrowing warns a pod that cannot move to another node, a DaemonSet's or one with nodeName, if the output allows fewer nodes.
func narrowing(before, output *Placement, pod Traits) []Note {
	if !AllowsFewerNodes(before, output) {
		return nil
	}
	field := NodeSelector
	gained := minus(output.entries(NodeSelector), before.entries(NodeSelector))
	if len(gained) == 0 {
		field = RequiredNodes
	}
	gained = append(gained, minus(output.entries(RequiredNodes), before.entries(RequiredNodes))...)

	var notes []Note
	if output.NodeName != "" {
		notes = append(notes, newNote(finding.NodeName, NodeName,
			"the pod is bound to node %s, whose kubelet rejects it unless the node has %s; check the node, or put nodeName in remove.fields",
			output.NodeName, List(gained)))
	}
	if pod.Daemon {
		notes = append(notes, newNote(finding.DaemonSetNarrowed, field,
			"the DaemonSet now runs only on nodes with %s; %s", List(gained), excludeDaemonSet))
	}
	return notes
}

// newlyTolerated lists the keys of the control-plane taints that only the output tolerates, on nodes that it allows.
func newlyTolerated(before []corev1.Toleration, output *Placement) []string {
	var keys []string
	nodes := output.demand("")
	for _, key := range controlPlaneTaints {
		opens := func(t corev1.Toleration) bool {
			// Few clusters have RKE 1's taint, so only a toleration that names it is warned of.
			namesKey := t.Key == key || t.Key == "" && key != rkeControlPlaneRole
			return namesKey && opensControlPlane(t)
		}
		wasOpen := slices.ContainsFunc(before, func(t corev1.Toleration) bool {
			return (t.Key == key || t.Key == "") && opensControlPlane(t)
		})
		if !wasOpen && slices.ContainsFunc(output.Tolerations, opens) && !nodes.avoids(key) && !nodes.avoids(roleLabel(key)) {
			keys = append(keys, key)
		}
	}
	return keys
}

// opensControlPlane reports whether a toleration has the effect and value of a control-plane taint.
// kubeadm gives that no value, and k3s and RKE give it "true".
func opensControlPlane(t corev1.Toleration) bool {
	return (t.Effect == "" || t.Effect == corev1.TaintEffectNoSchedule) && (t.Value == "" || t.Value == "true")
}

// roleLabel is the label by which to stay off the nodes that have a control-plane taint.
func roleLabel(taint string) string {
	if taint == rkeControlPlaneRole {
		return rkeControlPlaneRole
	}
	return controlPlaneRole
}

// avoids reports whether the demand rules out every node that has the label.
func (d demand) avoids(key string) bool {
	labelled := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpExists}}}
	return len(d.conflicts(demand{terms: []corev1.NodeSelectorTerm{labelled}})) > 0
}

// notTolerated lists the tolerations of before that no toleration of after makes up for.
func notTolerated(before, after []corev1.Toleration) []string {
	var lost []string
	for _, t := range before {
		// A PreferNoSchedule taint keeps no DaemonSet off its node.
		if t.Effect != corev1.TaintEffectPreferNoSchedule && indexOfBroader(after, t) < 0 {
			lost = append(lost, TolerationIdentity(t))
		}
	}
	return lost
}
