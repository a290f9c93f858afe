package nodes

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

// volume is the part of a PersistentVolume that says from which nodes it can be reached.
type volume struct {
	name string
	// affinity is the terms of its node affinity. With none, any node will do.
	affinity []corev1.NodeSelectorTerm
	// zones are its own zone and region labels, the older way to say where it is.
	zones []label
	// reservedFor is the claim in its claimRef, if any.
	reservedFor claimName
}

type claimName struct{ namespace, name string }

func newClaimName(namespace, name string) claimName {
	return claimName{cmp.Or(namespace, metav1.NamespaceDefault), name}
}

// claim is a PersistentVolumeClaim that names its volume.
type claim struct {
	claimName
	volume string
}

var zoneLabels = []string{
	corev1.LabelTopologyZone, corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaZone, corev1.LabelFailureDomainBetaRegion,
}

func readVolume(at validate.Cursor) Object {
	root := at.Node()
	var written struct {
		Spec struct {
			ClaimRef     metadata                  `json:"claimRef"`
			NodeAffinity corev1.VolumeNodeAffinity `json:"nodeAffinity"`
		} `json:"spec"`
	}
	at.Decode(&written, decode.Lenient)
	v := &volume{name: nameOf(root)}
	if ref := written.Spec.ClaimRef; ref.Name != "" {
		v.reservedFor = newClaimName(ref.Namespace, ref.Name)
	}
	for _, key := range zoneLabels {
		if value := root.Get("metadata", "labels", key).Text(); value != "" && !isPlaceholder(value) {
			v.zones = append(v.zones, label{key, value})
		}
	}
	if required := written.Spec.NodeAffinity.Required; required != nil {
		v.affinity = required.NodeSelectorTerms
	}
	terms := at.Child("spec", "nodeAffinity", "required", "nodeSelectorTerms")
	for i, term := range v.affinity {
		for j, r := range term.MatchExpressions {
			checkRequirement(terms.Item(i).Child("matchExpressions").Item(j), r, validate.NodeOperators)
			term.MatchExpressions[j] = withoutPlaceholders(r)
		}
	}
	return Object{volume: v}
}

func readClaim(at validate.Cursor) Object {
	root := at.Node()
	volumeName := root.Get("spec", "volumeName").Text()
	if volumeName == "" {
		return Object{}
	}
	name := newClaimName(root.Get("metadata", "namespace").Text(), nameOf(root))
	return Object{claim: &claim{name, volumeName}}
}

func (c *Cluster) volumeConditions(pod Pod, v *volume) []condition {
	var conditions []condition
	add := func(terms []corev1.NodeSelectorTerm, asked func() string) {
		reason := func() string { return "couldn't reach PersistentVolume " + v.name + ", which needs " + asked() }
		conditions = append(conditions, c.newCondition(c.matchingAny(terms, c.mayMatch), terms, reason))
	}
	if terms := v.labelTerms(); len(terms) > 0 {
		add(terms, func() string { return describeTerms(terms) })
	}
	// The kubelet checks a volume's node affinity too, but only the scheduler looks at its labels.
	if pod.NodeName == "" {
		for _, zone := range v.zones {
			add(zoneTerms(zone), zone.String)
		}
	}
	return conditions
}

// labelTerms is the volume's affinity as the scheduler applies it. It looks at a node's labels alone,
// so matchFields count for nothing, and a term that has only those lets every node through.
func (v *volume) labelTerms() []corev1.NodeSelectorTerm {
	var terms []corev1.NodeSelectorTerm
	for _, written := range v.affinity {
		if len(written.MatchExpressions) == 0 && len(written.MatchFields) > 0 {
			return nil
		}
		terms = append(terms, term(written.MatchExpressions...))
	}
	return terms
}

// zoneTerms are the ways in which a node passes the scheduler's VolumeZone filter for one label of a volume.
func zoneTerms(zone label) []corev1.NodeSelectorTerm {
	// A volume that is in several zones joins them with two underscores.
	values := strings.Split(zone.value, "__")
	terms := []corev1.NodeSelectorTerm{term(expression(zone.key, corev1.NodeSelectorOpIn, values...))}
	if present, isBeta := schedule.BetaLabels[zone.key]; isBeta {
		lacksBeta := expression(zone.key, corev1.NodeSelectorOpDoesNotExist)
		terms = append(terms, term(lacksBeta, expression(present, corev1.NodeSelectorOpIn, values...)))
	}
	// A node without any of these labels is taken to be in a cluster of one zone.
	var unlabelled []corev1.NodeSelectorRequirement
	for _, key := range zoneLabels {
		unlabelled = append(unlabelled, expression(key, corev1.NodeSelectorOpDoesNotExist))
	}
	return append(terms, term(unlabelled...))
}
