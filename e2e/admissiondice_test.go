//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// policyConfig has each field of a config that a policy covers.
type policyConfig struct {
	layer
	Rules      []layer      `json:"rules,omitempty"`
	OnConflict string       `json:"onConflict,omitempty"`
	Accept     []acceptance `json:"accept,omitempty"`
	Migrate    struct {
		Nodename *bool       `json:"nodename,omitempty"`
		Presets  []string    `json:"presets,omitempty"`
		Labels   []migration `json:"labels,omitempty"`
		Taints   []migration `json:"taints,omitempty"`
	} `json:"migrate"`
}

type layer struct {
	constraints
	Defaults constraints         `json:"defaults"`
	Remove   map[string][]string `json:"remove,omitempty"`
	Include  []selector          `json:"include,omitempty"`
	Exclude  []selector          `json:"exclude,omitempty"`
}

type selector map[string]string

type acceptance struct {
	Code    string     `json:"code"`
	Include []selector `json:"include,omitempty"`
}

type migration struct {
	From     string            `json:"from"`
	To       string            `json:"to"`
	Values   map[string]string `json:"values,omitempty"`
	Complete bool              `json:"complete,omitempty"`
}

// admissionDice draws a config and its pods from a few labels, so that they often meet.
type admissionDice struct {
	dice
	labels []string
}

const (
	betaArch   = "beta.kubernetes.io/arch"
	masterRole = "node-role.kubernetes.io/master"
	gpu        = "example.com/gpu"
)

var (
	labelValues = map[string][]string{
		"pool": {"a", "b", "c", ""}, "size": {"1", "2", "3", "5"}, "rack": {"1", "2", "3"}, "example.com/rack": {"1", "x", "y"},
		"nodename": {"worker1", "worker-2", "db1", "ip-10-0-0-1"}, "nodetype": {"worker", "db"},
		corev1.LabelHostname: {"n1", "n2"}, "k3s.io/hostname": {"n1", "n2"},
		corev1.LabelOSStable: {"linux", "windows"}, corev1.LabelArchStable: {"amd64", "arm64"}, betaArch: {"amd64", "arm64"},
		corev1.LabelTopologyZone: {"a", "b"}, corev1.LabelFailureDomainBetaZone: {"a", "b"},
	}
	// labelGroups are labels that a migration or a second name ties together.
	labelGroups = [][]string{
		{"size"}, {"rack", "example.com/rack"}, {"nodename", "nodetype"}, {"nodename", "nodetype", corev1.LabelHostname},
		{corev1.LabelHostname, "k3s.io/hostname"}, {corev1.LabelOSStable}, {corev1.LabelArchStable, betaArch},
		{corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone},
	}
	tolerationKeys  = []string{"dedicated", "dedicated", "example.com/dedicated", "spot", masterRole, corev1.TaintNodeNotReady}
	topologyKeys    = []string{"rack", "example.com/rack", corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone}
	priorityClasses = []string{"low", "high"}
	runtimeClasses  = []string{"gvisor", "kata"}
)

func newAdmissionDice(seed uint64) admissionDice {
	d := newDice(seed)
	return admissionDice{d, slices.Concat([]string{"pool"}, pick(d, labelGroups...), pick(d, labelGroups...))}
}

func (d admissionDice) config() policyConfig {
	// Half of the configs are of the usual sort, for which a policy is shorter.
	usual := d.chance(50)
	c := policyConfig{layer: d.layer(usual), OnConflict: pick(d.dice, "", "", "override", "keep", "fail")}
	if d.chance(15) {
		c.Include = several(d.dice, 1, 3, d.selector)
	}
	if d.chance(15) {
		c.Exclude = several(d.dice, 1, 1, d.selector)
	}
	c.Rules = several(d.dice, 0, 3, func() layer {
		rule := d.layer(usual)
		rule.Include = several(d.dice, 0, 2, d.selector)
		if d.chance(20) {
			rule.Exclude = several(d.dice, 1, 2, d.selector)
		}
		return rule
	})
	for _, code := range []string{"node-local-data", "daemonset-narrowed"} {
		if d.chance(15) {
			c.Accept = append(c.Accept, acceptance{code, several(d.dice, 0, 1, d.selector)})
		}
	}
	d.addMigrations(&c)
	return c
}

func (d admissionDice) addMigrations(c *policyConfig) {
	c.Migrate.Nodename = new(d.chance(85))
	if d.chance(30) {
		c.Migrate.Presets = []string{pick(d.dice, "beta-labels", "beta-labels", "control-plane")}
	}
	if d.chance(50) && slices.Contains(d.labels, "rack") {
		c.Migrate.Labels = append(c.Migrate.Labels, pick(d.dice,
			migration{From: "rack", To: "example.com/rack"},
			migration{From: "rack", To: "example.com/rack", Values: map[string]string{"1": "x", "2": "x"}},
			migration{From: "rack", To: "example.com/rack", Values: map[string]string{"1": "y", "2": "x", "3": "1"}, Complete: true}))
	}
	if d.chance(50) && slices.Contains(d.labels, "k3s.io/hostname") {
		c.Migrate.Labels = append(c.Migrate.Labels, migration{From: "k3s.io/hostname", To: corev1.LabelHostname})
	}
	if d.chance(25) {
		c.Migrate.Taints = []migration{{From: "dedicated", To: "example.com/dedicated", Values: pick(d.dice, nil, map[string]string{"a": "", "": "b"})}}
	}
}

func (d admissionDice) layer(usual bool) layer {
	l := layer{constraints: d.constraints(45, !usual, nil), Remove: map[string][]string{}}
	if d.chance(40) {
		l.Defaults = d.constraints(35, !usual, nil)
	}
	keys := map[string][]string{
		"nodeLabels": append([]string{"*"}, d.labels...), "tolerations": append([]string{"*", ""}, tolerationKeys...),
		"topologySpreadConstraints": append([]string{"*"}, topologyKeys...),
		"fields":                    {"priorityClassName", "schedulerName", "podAffinity", "podAntiAffinity"},
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if d.chance(20) && (!usual || name != "nodeLabels") {
			l.Remove[name] = several(d.dice, 1, 2, func() string { return pick(d.dice, keys[name]...) })
		}
	}
	return l
}

func (d admissionDice) selector() selector {
	choices := [][2]string{
		{"namespace", ".*-red"}, {"namespace", "c[0-9]+-(red|blue)"}, {"namespaceLabelSelector", "team=blue"}, {"namespaceLabelSelector", "level>1,!frozen"},
		{"podLabelSelector", "app in (web,db)"}, {"podLabelSelector", "tier!=front"}, {"podLabelSelector", "tier"},
		{"image", `example\.com/.*`}, {"image", "busybox"}, {"requests", gpu}, {"requests", ".*/gpu|cpu"}, {"requests", ".*"},
		{"kind", "Job|CronJob"}, {"kind", "Deployment|StatefulSet"}, {"kind", "Pod"}, {"name", "web"}, {"name", "db-.*"}, {"name", ".*"},
	}
	s := selector{}
	for range pick(d.dice, 1, 1, 2) {
		choice := pick(d.dice, choices...)
		s[choice[0]] = choice[1]
	}
	return s
}

// constraints has each field with some chance. They are a pod's if it has labels.
func (d admissionDice) constraints(percent int, hasTerms bool, podLabels map[string]string) constraints {
	var c constraints
	if d.chance(percent + 20) {
		c.NodeSelector = map[string]string{}
		for range pick(d.dice, 1, 1, 2) {
			key := pick(d.dice, d.labels...)
			c.NodeSelector[key] = pick(d.dice, labelValues[key]...)
		}
	}
	if d.chance(percent) {
		c.Tolerations = several(d.dice, 1, 3, d.toleration)
	}
	nodes := &corev1.NodeAffinity{}
	if hasTerms && d.chance(percent) {
		nodes.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: several(d.dice, 1, 3, d.term)}
	}
	if d.chance(percent / 2) {
		nodes.PreferredDuringSchedulingIgnoredDuringExecution = several(d.dice, 1, 2, func() corev1.PreferredSchedulingTerm {
			return corev1.PreferredSchedulingTerm{Weight: d.weight(), Preference: d.term()}
		})
	}
	affinity := &corev1.Affinity{}
	if nodes.Size() > 0 {
		affinity.NodeAffinity = nodes
	}
	if d.chance(percent / 3) {
		affinity.PodAffinity = new(d.podAffinity(podLabels))
	}
	if d.chance(percent / 2) {
		affinity.PodAntiAffinity = new(corev1.PodAntiAffinity(d.podAffinity(podLabels)))
	}
	if affinity.Size() > 0 {
		c.Affinity = affinity
	}
	if d.chance(percent) {
		c.TopologySpreadConstraints = d.spread(podLabels)
	}
	d.addNames(&c, percent/2, podLabels != nil)
	return c
}

func (d admissionDice) addNames(c *constraints, percent int, isPod bool) {
	if d.chance(percent) {
		c.PriorityClassName = pick(d.dice, priorityClasses...)
	}
	if isPod && d.chance(15) {
		c.PriorityClassName = pick(d.dice, "system-cluster-critical", "system-node-critical", "system-node-critical")
	}
	if d.chance(percent) {
		c.SchedulerName = pick(d.dice, corev1.DefaultSchedulerName, "volcano", "yunikorn")
	}
	if d.chance(percent / 2) {
		c.RuntimeClassName = new(pick(d.dice, runtimeClasses...))
	}
}

func (d admissionDice) weight() int32 { return pick[int32](d.dice, 10, 10, 50) }

func (d admissionDice) toleration() corev1.Toleration {
	if d.chance(5) {
		return corev1.Toleration{Operator: corev1.TolerationOpExists}
	}
	t := corev1.Toleration{
		Key:      pick(d.dice, tolerationKeys...),
		Operator: pick(d.dice, "", corev1.TolerationOpEqual, corev1.TolerationOpExists, corev1.TolerationOpExists),
		Effect:   pick(d.dice, "", corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute, corev1.TaintEffectNoExecute),
	}
	if t.Operator != corev1.TolerationOpExists {
		t.Value = pick(d.dice, "", "a", "a", "c")
	}
	if t.Effect == corev1.TaintEffectNoExecute {
		t.TolerationSeconds = pick(d.dice, nil, new(int64(0)), new(int64(60)))
	}
	return t
}

func (d admissionDice) term() corev1.NodeSelectorTerm {
	var term corev1.NodeSelectorTerm
	if d.chance(95) {
		term.MatchExpressions = several(d.dice, 1, pick(d.dice, 1, 2, 3), d.requirement)
	}
	if d.chance(8) {
		operator := pick(d.dice, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn)
		term.MatchFields = []corev1.NodeSelectorRequirement{{Key: metav1.ObjectNameField, Operator: operator, Values: []string{pick(d.dice, "n1", "n2")}}}
	}
	return term
}

func (d admissionDice) requirement() corev1.NodeSelectorRequirement {
	r := corev1.NodeSelectorRequirement{Key: pick(d.dice, d.labels...), Operator: corev1.NodeSelectorOpIn}
	switch {
	case d.chance(50):
	case r.Key == "size" || r.Key == "rack":
		r.Operator = pick(d.dice, nodeOperators...)
	default:
		r.Operator = pick(d.dice, nodeOperators[:4]...)
	}
	value := func() string { return pick(d.dice, labelValues[r.Key]...) }
	switch r.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		r.Values = several(d.dice, 1, 2, value)
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		r.Values = []string{value()}
	}
	return r
}

// labelSelector is for other pods, or else is the pod's own, which a config leaves to be filled in.
// One that selects the pod in another way has a test of its own, as the policy is meant to differ there.
func (d admissionDice) labelSelector(podLabels map[string]string) *metav1.LabelSelector {
	switch {
	case d.chance(30):
		values := pick(d.dice, []string{"x", "y"}, []string{"y", "x"})
		return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: metav1.LabelSelectorOpIn, Values: values}}}
	case len(podLabels) == 0:
		return nil
	default:
		return &metav1.LabelSelector{MatchLabels: podLabels}
	}
}

// matchLabelKeys of a config may take a label from the selector that is filled in.
func (d admissionDice) matchLabelKeys(podLabels map[string]string) []string {
	if d.chance(80) {
		return nil
	}
	if podLabels == nil && d.chance(50) {
		return []string{"tier"}
	}
	return []string{"pod-template-hash"}
}

func (d admissionDice) podAffinity(podLabels map[string]string) corev1.PodAffinity {
	term := func() corev1.PodAffinityTerm {
		t := corev1.PodAffinityTerm{TopologyKey: pick(d.dice, topologyKeys...), LabelSelector: d.labelSelector(podLabels)}
		if t.LabelSelector != nil || podLabels == nil {
			t.MatchLabelKeys = d.matchLabelKeys(podLabels)
		}
		if d.chance(10) {
			t.NamespaceSelector = &metav1.LabelSelector{}
		}
		return t
	}
	required := several(d.dice, 0, 2, term)
	return corev1.PodAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: required,
		PreferredDuringSchedulingIgnoredDuringExecution: several(d.dice, max(1-len(required), 0), 2, func() corev1.WeightedPodAffinityTerm {
			return corev1.WeightedPodAffinityTerm{Weight: d.weight(), PodAffinityTerm: term()}
		}),
	}
}

func (d admissionDice) spread(podLabels map[string]string) []corev1.TopologySpreadConstraint {
	var all []corev1.TopologySpreadConstraint
	for _, i := range d.Perm(len(topologyKeys))[:pick(d.dice, 1, 1, 2, 3)] {
		s := corev1.TopologySpreadConstraint{
			TopologyKey: topologyKeys[i], MaxSkew: pick[int32](d.dice, 1, 1, 2), LabelSelector: d.labelSelector(podLabels),
			WhenUnsatisfiable: pick(d.dice, corev1.ScheduleAnyway, corev1.ScheduleAnyway, corev1.DoNotSchedule),
		}
		if s.LabelSelector != nil || podLabels == nil {
			s.MatchLabelKeys = d.matchLabelKeys(podLabels)
		}
		all = append(all, s)
	}
	return all
}

func (d admissionDice) workload() workload {
	w := workload{
		kind: pick(d.dice, "Pod", "Pod", "Deployment", "Deployment", "StatefulSet", "Job", "CronJob"),
		name: pick(d.dice, "web", "db-1", "db-2", "api"),
	}
	labels := pick(d.dice, map[string]string{"app": "web"}, map[string]string{"app": "db", "tier": "back"}, map[string]string{"tier": "front"})
	if (w.kind == "Pod" || w.kind == "Job") && d.chance(15) {
		labels = map[string]string{}
	}
	w.template.Labels = labels
	if d.chance(8) {
		w.template.Annotations = map[string]string{"set-scheduling.fn/skip": strconv.FormatBool(d.chance(50))}
	}
	spec := d.constraints(pick(d.dice, 10, 40, 70), true, labels).pod("").Spec
	if d.chance(25) {
		spec.InitContainers = []corev1.Container{{Name: "init", Image: "busybox"}}
	}
	if d.chance(40) {
		name := pick[corev1.ResourceName](d.dice, gpu, gpu, gpu, "cpu")
		spec.Containers[0].Resources.Limits = corev1.ResourceList{name: resource.MustParse(pick(d.dice, "1", "1", "1", "0"))}
	}
	if d.chance(45) {
		d.addHostPath(&spec)
	}
	if w.kind == "Pod" && len(spec.Volumes) > 0 && d.chance(20) {
		spec.PriorityClassName = "system-node-critical"
	}
	if d.chance(15) {
		spec.OS = &corev1.PodOS{Name: pick(d.dice, corev1.Linux, corev1.Windows)}
	}
	w.template.Spec = spec
	return w
}

// addHostPath often pins the pod too, as the two come together too seldom by chance.
func (d admissionDice) addHostPath(spec *corev1.PodSpec) {
	folder := &corev1.HostPathVolumeSource{Path: pick(d.dice, "/data", "/data", "/data", "/running", "/run/x")}
	if d.chance(10) {
		folder.Type = new(corev1.HostPathSocket)
	}
	spec.Volumes = []corev1.Volume{{Name: "host", VolumeSource: corev1.VolumeSource{HostPath: folder}}}
	if d.chance(90) {
		spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "host", MountPath: "/host", ReadOnly: d.chance(10)}}
	}
	if d.chance(50) {
		pin := pick(d.dice, "nodename", corev1.LabelHostname, pick(d.dice, d.labels...))
		other := pick(d.dice, d.labels...)
		spec.NodeSelector = map[string]string{pin: pick(d.dice, labelValues[pin]...), other: pick(d.dice, labelValues[other]...)}
	}
}
