package workload

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// tellingFields are the scheduling fields that suggest a pod even without containers beside them.
var tellingFields = []string{"nodeSelector", "tolerations", "affinity", "topologySpreadConstraints", "priorityClassName"}

// nodeSettingGroups are the API groups, with all below them, whose kinds select nodes in order to set them up.
var nodeSettingGroups = []string{
	"nmstate.io", "sriovnetwork.openshift.io", "machineconfiguration.openshift.io", "performance.openshift.io",
	"metallb.io", "cilium.io", "projectcalico.org", "karpenter.sh", "eksctl.io",
	"node.k8s.io", "storage.k8s.io", "resource.k8s.io", "config.k8s.io", "kueue.x-k8s.io", "gatekeeper.sh",
}

// mayPlacePods reports whether a nodeSelector in a resource of an unknown kind is likely to be that of a pod.
func mayPlacePods(header krm.Header) bool {
	group, _ := header.GroupVersion()
	return !slices.ContainsFunc(nodeSettingGroups, func(known string) bool {
		return group == known || strings.HasSuffix(group, "."+known)
	})
}

func namesSchedulingField(text string) bool {
	return slices.ContainsFunc(tellingFields, func(field string) bool { return strings.Contains(text, field) })
}

// schedulingFields lists the fields of an object that have the name and the type of those in a pod spec.
// It lists none if one has another type, as an entry for the object would then fail the run.
func schedulingFields(object *yamltree.Node) []string {
	var names []string
	for _, name := range tellingFields {
		value := object.Get(name)
		if value.IsNull() {
			continue
		}
		faults := decode.Into(yamltree.NewMapping(yamltree.String(name), value), new(schedule.Constraints), decode.Strict)
		if len(faults) > 0 {
			return nil
		}
		names = append(names, name)
	}
	return names
}
