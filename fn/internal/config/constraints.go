package config

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var (
	tolerationOperators = []string{string(corev1.TolerationOpEqual), string(corev1.TolerationOpExists)}
	spreadActions       = []string{string(corev1.DoNotSchedule), string(corev1.ScheduleAnyway)}
	inclusionPolicies   = []string{string(corev1.NodeInclusionPolicyHonor), string(corev1.NodeInclusionPolicyIgnore)}
)

// checkConstraints applies the rules that an API server with default feature gates has for a new pod.
// It takes any text for the name of a scheduler.
func checkConstraints(at cursor, c schedule.Constraints) {
	at.Child("nodeSelector").CheckLabels(c.NodeSelector)
	checkTolerations(at.Child("tolerations"), c.Tolerations)
	if c.Affinity != nil {
		checkAffinity(at, c.Affinity)
	}
	checkSpreads(at.Child("topologySpreadConstraints"), c.TopologySpreadConstraints)
	if c.PriorityClassName != "" {
		at.Child("priorityClassName").CheckName("priority class name", c.PriorityClassName)
	}
	// Of the three names, only this one may not be given as "".
	if at := at.Child("runtimeClassName"); at.Node().Type() == yamltree.Text {
		at.CheckName("runtime class name", c.RuntimeClassName)
	}
}

func checkTolerations(at cursor, tolerations []corev1.Toleration) {
	first := map[string]int{}
	for i, toleration := range tolerations {
		checkToleration(at.Item(i), toleration)
		if at.Item(i).HasFault() {
			continue
		}
		identity := schedule.TolerationIdentity(toleration)
		if j, found := first[identity]; !found {
			first[identity] = i
		} else if !equality.Semantic.DeepEqual(tolerations[j].TolerationSeconds, toleration.TolerationSeconds) {
			at.Item(i).Child("tolerationSeconds").Fault("differs from that of entry %d, which tolerates the same taint; keep one", j)
		}
	}
}

func checkToleration(at cursor, t corev1.Toleration) {
	if t.Key != "" {
		at.Child("key").CheckKey("taint key", t.Key)
	} else if t.Operator != corev1.TolerationOpExists {
		at.Child("key").Fault("the taint key is missing; give one, or use the operator Exists to tolerate every taint")
	}

	switch t.Operator {
	case "", corev1.TolerationOpEqual:
		at.Child("value").CheckValue("taint value", t.Value)
	case corev1.TolerationOpExists:
		if t.Value != "" {
			at.Child("value").Fault("the operator Exists takes no value; remove it, or use Equal")
		}
	case corev1.TolerationOpGt, corev1.TolerationOpLt:
		at.Child("operator").Fault("an API server refuses %s unless the alpha feature TaintTolerationComparisonOperators is on; use Equal or Exists", t.Operator)
	default:
		at.Child("operator").CheckOneOf("toleration operator", string(t.Operator), tolerationOperators)
	}

	known := t.Effect == "" || at.Child("effect").CheckOneOf("effect", string(t.Effect), validate.Effects)
	if known && t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		at.Child("effect").Fault("must be NoExecute where tolerationSeconds is given; change it, or remove tolerationSeconds")
	}
}

func checkSpreads(at cursor, spreads []corev1.TopologySpreadConstraint) {
	type spreadKey struct {
		topologyKey       string
		whenUnsatisfiable corev1.UnsatisfiableConstraintAction
	}
	first := map[spreadKey]int{}
	for i, spread := range spreads {
		checkSpread(at.Item(i), spread)
		identity := spreadKey{spread.TopologyKey, spread.WhenUnsatisfiable}
		if j, found := first[identity]; !found {
			first[identity] = i
		} else if spread.TopologyKey != "" {
			at.Item(i).Fault("has the same topologyKey and whenUnsatisfiable as entry %d; keep one", j)
		}
	}
}

func checkSpread(at cursor, spread corev1.TopologySpreadConstraint) {
	if spread.MaxSkew < 1 {
		at.Child("maxSkew").Fault("must be given, and be 1 or more")
	}
	// Unlike that of an affinity term, this key is not held to the syntax of a label.
	if spread.TopologyKey == "" {
		at.Child("topologyKey").Fault("the label key is missing; give one, such as %s", corev1.LabelTopologyZone)
	}
	known := at.Child("whenUnsatisfiable").CheckOneOf("action", string(spread.WhenUnsatisfiable), spreadActions)
	if spread.MinDomains != nil && *spread.MinDomains < 1 {
		at.Child("minDomains").Fault("must be 1 or more, but is %d", *spread.MinDomains)
	}
	if spread.MinDomains != nil && known && spread.WhenUnsatisfiable != corev1.DoNotSchedule {
		at.Child("minDomains").Fault("works only with whenUnsatisfiable: DoNotSchedule; change that, or remove minDomains")
	}
	if spread.NodeAffinityPolicy != nil {
		at.Child("nodeAffinityPolicy").CheckOneOf("policy", string(*spread.NodeAffinityPolicy), inclusionPolicies)
	}
	if spread.NodeTaintsPolicy != nil {
		at.Child("nodeTaintsPolicy").CheckOneOf("policy", string(*spread.NodeTaintsPolicy), inclusionPolicies)
	}
	checkLabelSelector(at.Child("labelSelector"), spread.LabelSelector)
	checkLabelKeys(at, spread.MatchLabelKeys, nil, spread.LabelSelector)
}
