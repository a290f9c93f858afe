//go:build e2e

package e2e

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func nodeName(i int) string { return "node-" + strconv.Itoa(i) }

// placementDice draws valid nodes and constraints from so few names that they often meet.
type placementDice struct{ dice }

var (
	placementKeys   = []string{"pool", "zone", "size"}
	placementValues = []string{"1", "2", "3", "a"}
	taintKeys       = []string{"dedicated", "spot"}
	taintEffects    = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute, corev1.TaintEffectPreferNoSchedule}
)

func (d placementDice) value() string { return pick(d.dice, placementValues...) }

func (d placementDice) node(name string) corev1.Node {
	node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{probeLabel: name}}}
	for _, key := range placementKeys {
		if d.chance(80) {
			node.Labels[key] = d.value()
		}
	}
	if d.chance(70) {
		node.Labels[corev1.LabelTopologyZone] = d.value()
	}
	if d.chance(20) {
		node.Labels[corev1.LabelFailureDomainBetaZone] = d.value()
	}
	for _, key := range taintKeys {
		if d.chance(35) {
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: pick(d.dice, "", "a"), Effect: pick(d.dice, taintEffects...)})
		}
	}
	node.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("10000")}
	node.Status.Capacity = node.Status.Allocatable
	return node
}

// constraints may contradict themselves, as a workload's may.
func (d placementDice) constraints() constraints {
	c := constraints{Tolerations: several(d.dice, 0, 3, d.toleration)}
	if d.chance(25) {
		c.NodeSelector = map[string]string{pick(d.dice, placementKeys...): d.value()}
	}
	if d.chance(70) {
		c.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: several(d.dice, 1, 3, d.term)},
		}}
	}
	if d.chance(30) {
		c.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{d.spread()}
	}
	if d.chance(20) {
		c.RuntimeClassName = new(runtimeClassName(d.IntN(runtimeClassCount)))
	}
	if c.Affinity != nil && d.chance(20) {
		c.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: d.podTerms()}
	}
	if c.Affinity != nil && d.chance(20) {
		c.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: d.podTerms()}
	}
	return c
}

// spread counts no pod, so that only the nodes' labels decide.
func (d placementDice) spread() corev1.TopologySpreadConstraint {
	return corev1.TopologySpreadConstraint{
		MaxSkew:           1,
		TopologyKey:       pick(d.dice, placementKeys...),
		WhenUnsatisfiable: pick(d.dice, corev1.DoNotSchedule, corev1.DoNotSchedule, corev1.ScheduleAnyway),
		LabelSelector:     &metav1.LabelSelector{MatchLabels: map[string]string{"app": "none"}},
	}
}

// podTerms match a probe and no other pod. The scheduler lets the first pod of a group through, so only the nodes' labels decide.
func (d placementDice) podTerms() []corev1.PodAffinityTerm {
	return []corev1.PodAffinityTerm{{
		TopologyKey:    pick(d.dice, placementKeys...),
		LabelSelector:  &metav1.LabelSelector{MatchLabels: map[string]string{"app": "probe"}},
		MatchLabelKeys: []string{probeLabel},
	}}
}

const runtimeClassCount, volumeCount = 4, 12

func runtimeClassName(i int) string { return "class-" + strconv.Itoa(i) }

// volumeName is also the name of the volume's claim.
func volumeName(i int) string { return "volume-" + strconv.Itoa(i) }

func (d placementDice) runtimeClass(name string) nodev1.RuntimeClass {
	scheduling := &nodev1.Scheduling{Tolerations: several(d.dice, 1, 1, d.toleration)}
	if d.chance(60) {
		scheduling.NodeSelector = map[string]string{pick(d.dice, placementKeys...): d.value()}
	}
	return nodev1.RuntimeClass{
		TypeMeta:   metav1.TypeMeta{APIVersion: "node.k8s.io/v1", Kind: "RuntimeClass"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Handler:    "runc",
		Scheduling: scheduling,
	}
}

// boundVolume is a local volume and its claim, as they are once a controller has bound them.
func (d placementDice) boundVolume(name string) (corev1.PersistentVolume, corev1.PersistentVolumeClaim) {
	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}
	volume := corev1.PersistentVolume{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolume"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeSpec{
			Capacity:               size,
			AccessModes:            modes,
			PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/mnt/" + name}},
			NodeAffinity:           &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: several(d.dice, 1, 3, d.volumeTerm)}},
		},
	}
	if d.chance(40) {
		key := pick(d.dice, corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone)
		volume.Labels = map[string]string{key: strings.Join(several(d.dice, 1, 2, d.value), "__")}
	}
	claim := corev1.PersistentVolumeClaim{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{"pv.kubernetes.io/bind-completed": "yes"}},
		Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size}, VolumeName: name},
	}
	return volume, claim
}

// volumeTerm has matchFields more often than a pod's term, as the scheduler treats them differently in a volume.
func (d placementDice) volumeTerm() corev1.NodeSelectorTerm {
	term := d.term()
	if d.chance(20) {
		term.MatchFields = d.nameRequirement()
	}
	return term
}

func (d placementDice) pod(name string) corev1.Pod {
	pod := d.constraints().pod(name)
	for i := range pick(d.dice, 0, 0, 1, 1, 2) {
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: volumeName(d.IntN(volumeCount))}}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "data-" + strconv.Itoa(i), VolumeSource: source})
	}
	return pod
}

// satisfiable constraints make a valid config.
func (d placementDice) satisfiable() constraints {
	for {
		if c := d.constraints(); someNodeMatches(c) {
			return c
		}
	}
}

func (d placementDice) toleration() corev1.Toleration {
	if d.chance(5) {
		return corev1.Toleration{Operator: corev1.TolerationOpExists}
	}
	toleration := corev1.Toleration{
		Key:      pick(d.dice, taintKeys...),
		Operator: pick(d.dice, "", corev1.TolerationOpEqual, corev1.TolerationOpExists),
	}
	if toleration.Operator != corev1.TolerationOpExists {
		toleration.Value = pick(d.dice, "", "a")
	}
	if d.chance(60) {
		toleration.Effect = pick(d.dice, taintEffects...)
	}
	return toleration
}

func (d placementDice) term() corev1.NodeSelectorTerm {
	var term corev1.NodeSelectorTerm
	if d.chance(90) {
		term.MatchExpressions = several(d.dice, 1, 2, d.requirement)
	}
	if d.chance(15) {
		term.MatchFields = d.nameRequirement()
	}
	return term
}

func (d placementDice) nameRequirement() []corev1.NodeSelectorRequirement {
	return []corev1.NodeSelectorRequirement{{
		Key:      metav1.ObjectNameField,
		Operator: pick(d.dice, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn),
		Values:   []string{nodeName(d.IntN(3))},
	}}
}

func (d placementDice) requirement() corev1.NodeSelectorRequirement {
	r := corev1.NodeSelectorRequirement{Key: pick(d.dice, placementKeys...), Operator: pick(d.dice, nodeOperators...)}
	switch r.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		r.Values = several(d.dice, 1, 3, d.value)
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		r.Values = []string{pick(d.dice, "1", "2", "3")}
	}
	return r
}
