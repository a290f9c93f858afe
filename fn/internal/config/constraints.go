package config

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var (
	tolerationOperators = []string{string(corev1.TolerationOpEqual), string(corev1.TolerationOpExists)}
	spreadActions       = []string{string(corev1.DoNotSchedule), string(corev1.ScheduleAnyway)}
	inclusionPolicies   = []string{string(corev1.NodeInclusionPolicyHonor), string(corev1.NodeInclusionPolicyIgnore)}
)

// checkConstraints applies the rules that an API server with default feature gates has for a new pod.
// It has none for schedulerName.
func checkConstraints(at cursor, c schedule.Constraints) {
	at.child("nodeSelector").checkLabels(c.NodeSelector)
	checkTolerations(at.child("tolerations"), c.Tolerations)
	if c.Affinity != nil {
		checkAffinity(at, c.Affinity)
	}
	checkSpreads(at.child("topologySpreadConstraints"), c.TopologySpreadConstraints)
	if c.PriorityClassName != "" {
		at.child("priorityClassName").checkName("priority class name", c.PriorityClassName)
	}
	// Of the three names, only this one may not be given as "".
	if at := at.child("runtimeClassName"); at.node().Type() == yamltree.Text {
		at.checkName("runtime class name", c.RuntimeClassName)
	}
}

func checkTolerations(at cursor, tolerations []corev1.Toleration) {
	first := map[string]int{}
	for i, toleration := range tolerations {
		checkToleration(at.item(i), toleration)
		if at.item(i).hasFault() {
			continue
		}
		identity := schedule.TolerationIdentity(toleration)
		if j, found := first[identity]; !found {
			first[identity] = i
		} else if !equality.Semantic.DeepEqual(tolerations[j].TolerationSeconds, toleration.TolerationSeconds) {
			at.item(i).child("tolerationSeconds").fault("differs from that of entry %d, which tolerates the same taint; keep one", j)
		}
	}
}

func checkToleration(at cursor, t corev1.Toleration) {
	if t.Key != "" {
		at.child("key").checkKey("taint key", t.Key)
	} else if t.Operator != corev1.TolerationOpExists {
		at.child("key").fault("the taint key is missing; give one, or use the operator Exists to tolerate every taint")
	}

	switch t.Operator {
	case "", corev1.TolerationOpEqual:
		at.child("value").checkValue("taint value", t.Value)
	case corev1.TolerationOpExists:
		if t.Value != "" {
			at.child("value").fault("the operator Exists takes no value; remove it, or use Equal")
		}
	case corev1.TolerationOpGt, corev1.TolerationOpLt:
		at.child("operator").fault("an API server refuses %s unless the alpha feature TaintTolerationComparisonOperators is on; use Equal or Exists", t.Operator)
	default:
		at.child("operator").checkOneOf("toleration operator", string(t.Operator), tolerationOperators)
	}

	known := t.Effect == "" || at.child("effect").checkOneOf("effect", string(t.Effect), nodes.Effects)
	if known && t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		at.child("effect").fault("must be NoExecute where tolerationSeconds is given; change it, or remove tolerationSeconds")
	}
}

func checkSpreads(at cursor, spreads []corev1.TopologySpreadConstraint) {
	type spreadKey struct {
		topologyKey       string
		whenUnsatisfiable corev1.UnsatisfiableConstraintAction
	}
	first := map[spreadKey]int{}
	for i, spread := range spreads {
		checkSpread(at.item(i), spread)
		identity := spreadKey{spread.TopologyKey, spread.WhenUnsatisfiable}
		if j, found := first[identity]; !found {
			first[identity] = i
		} else if spread.TopologyKey != "" {
			at.item(i).fault("has the same topologyKey and whenUnsatisfiable as entry %d; keep one", j)
		}
	}
}

func checkSpread(at cursor, spread corev1.TopologySpreadConstraint) {
	if spread.MaxSkew < 1 {
		at.child("maxSkew").fault("must be given, and be 1 or more")
	}
	// Unlike that of an affinity term, this key is not held to the syntax of a label.
	if spread.TopologyKey == "" {
		at.child("topologyKey").fault("the label key is missing; give one, such as %s", corev1.LabelTopologyZone)
	}
	known := at.child("whenUnsatisfiable").checkOneOf("action", string(spread.WhenUnsatisfiable), spreadActions)
	if spread.MinDomains != nil && *spread.MinDomains < 1 {
		at.child("minDomains").fault("must be 1 or more, but is %d", *spread.MinDomains)
	}
	if spread.MinDomains != nil && known && spread.WhenUnsatisfiable != corev1.DoNotSchedule {
		at.child("minDomains").fault("works only with whenUnsatisfiable: DoNotSchedule; change that, or remove minDomains")
	}
	if spread.NodeAffinityPolicy != nil {
		at.child("nodeAffinityPolicy").checkOneOf("policy", string(*spread.NodeAffinityPolicy), inclusionPolicies)
	}
	if spread.NodeTaintsPolicy != nil {
		at.child("nodeTaintsPolicy").checkOneOf("policy", string(*spread.NodeTaintsPolicy), inclusionPolicies)
	}
	checkLabelSelector(at.child("labelSelector"), spread.LabelSelector)
	checkLabelKeys(at, spread.MatchLabelKeys, nil, spread.LabelSelector)
}
