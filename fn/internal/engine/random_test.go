package engine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// dice makes random workloads and configs from few keys and values, so that they often meet.
type dice struct {
	*rand.Rand
	// labels are the values of each node label.
	labels []labelDomain
	// either makes configs that keep old labels beside the new ones.
	either bool
}

type labelDomain struct {
	key    string
	values []string
}

var (
	plainLabels = []labelDomain{{"pool", []string{"a", "b", "c"}}, {"disk", []string{"ssd", "hdd"}}, {"cores", []string{"1", "2", "4"}}}
	everyLabel  = append([]labelDomain{
		{"kubernetes.io/os", []string{"linux", "windows"}}, {"beta.kubernetes.io/os", []string{"linux", "windows"}},
		{"kubernetes.io/arch", []string{"amd64", "arm64"}}, {"nodename", []string{"edge1", "edge2", "core1", "ip-1-2"}},
		{"nodetype", []string{"edge", "core"}},
	}, plainLabels...)
	taintKeys = []string{"spot", "gpu", "node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"}
)

// forSeeds runs a property on fixed seeds. It returns false for a draw that it does not apply to, which most must not be.
// The test runs beside the other property tests.
func forSeeds(t *testing.T, count int, labels []labelDomain, property func(t *testing.T, d dice) bool) {
	t.Parallel()
	debug.SetGCPercent(800) // With so small a heap, the collector would hardly rest.
	applied := 0
	for seed := range count {
		if property(t, dice{Rand: rand.New(rand.NewPCG(uint64(seed), 7)), labels: labels}) {
			applied++
		}
	}
	require.Greater(t, applied, count/4)
}

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

// some makes up to limit values, and often none.
func some[T any](d dice, limit int, draw func() T) []T {
	var values []T
	for range d.IntN(limit+1) * d.IntN(2) {
		values = append(values, draw())
	}
	return values
}

func (d dice) requirement() corev1.NodeSelectorRequirement {
	label := pick(d, d.labels...)
	r := corev1.NodeSelectorRequirement{Key: label.key, Operator: pick[corev1.NodeSelectorOperator](d, "In", "In", "NotIn", "Exists", "DoesNotExist")}
	switch {
	case label.key == "cores" && d.IntN(2) == 0:
		r.Operator, r.Values = pick[corev1.NodeSelectorOperator](d, "Gt", "Lt"), []string{strconv.Itoa(1 + d.IntN(4))}
	case r.Operator == "In" || r.Operator == "NotIn":
		r.Values = append(some(d, 2, func() string { return pick(d, label.values...) }), pick(d, label.values...))
	}
	return r
}

func (d dice) term() corev1.NodeSelectorTerm {
	term := corev1.NodeSelectorTerm{MatchExpressions: append(some(d, 2, d.requirement), d.requirement())}
	if d.IntN(8) == 0 {
		term.MatchFields = []corev1.NodeSelectorRequirement{{Key: "metadata.name", Operator: pick[corev1.NodeSelectorOperator](d, "In", "NotIn"), Values: []string{"n1"}}}
	}
	return term
}

func (d dice) nodeConstraints() schedule.Placement {
	p := schedule.Placement{Required: some(d, 3, d.term)}
	for _, label := range some(d, 2, func() labelDomain { return pick(d, d.labels...) }) {
		if p.NodeSelector == nil {
			p.NodeSelector = map[string]string{}
		}
		p.NodeSelector[label.key] = pick(d, label.values...)
	}
	return p
}

func (d dice) toleration() corev1.Toleration {
	t := corev1.Toleration{Key: pick(d, taintKeys...), Operator: pick[corev1.TolerationOperator](d, "", "Equal", "Exists"), Effect: pick[corev1.TaintEffect](d, "NoSchedule", "NoExecute")}
	if t.Effect == "NoExecute" && d.IntN(2) == 0 {
		t.TolerationSeconds = new(int64(d.IntN(2)))
	}
	return t
}

func (d dice) ownPods() *metav1.LabelSelector {
	return pick(d, nil, &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}})
}

func (d dice) podTerms() schedule.PodTerms {
	term := func() corev1.PodAffinityTerm {
		return corev1.PodAffinityTerm{TopologyKey: pick(d, d.labels...).key, LabelSelector: d.ownPods()}
	}
	return schedule.PodTerms{Required: some(d, 1, term), Preferred: some(d, 1, func() corev1.WeightedPodAffinityTerm {
		return corev1.WeightedPodAffinityTerm{Weight: pick[int32](d, 1, 2), PodAffinityTerm: term()}
	})}
}

func (d dice) constraints() schedule.Constraints {
	p := d.nodeConstraints()
	p.Tolerations = some(d, 3, d.toleration)
	p.Preferred = some(d, 2, func() corev1.PreferredSchedulingTerm {
		return corev1.PreferredSchedulingTerm{Weight: pick[int32](d, 1, 2), Preference: d.term()}
	})
	p.PodAntiAffinity = d.podTerms()
	p.Spread = some(d, 2, func() corev1.TopologySpreadConstraint {
		return corev1.TopologySpreadConstraint{MaxSkew: pick[int32](d, 1, 2), TopologyKey: pick(d, d.labels...).key, WhenUnsatisfiable: "DoNotSchedule", LabelSelector: d.ownPods()}
	})
	p.PriorityClassName = pick(d, "", "", "low", "high", "system-node-critical")
	p.SchedulerName = pick(d, "", "", "default-scheduler", "packer")
	return p.Constraints()
}

// podSpec is a workload's own fields.
type podSpec struct {
	schedule.Constraints
	Containers []corev1.Container `json:"containers"`
	OS         *corev1.PodOS      `json:"os,omitempty"`
	NodeName   string             `json:"nodeName,omitempty"`
	Priority   *int32             `json:"priority,omitempty"`
}

func (d dice) podSpec() podSpec {
	spec := podSpec{Constraints: d.constraints(), Containers: []corev1.Container{{Name: "web"}}, NodeName: pick(d, "", "", "", "n1")}
	if d.IntN(6) == 0 {
		spec.OS, spec.Priority = &corev1.PodOS{Name: pick(d, corev1.Linux, corev1.Windows)}, new(int32(5))
	}
	return spec
}

// hosts are resources with a pod spec at each %s. The operators' kinds have defaults, seeds and levels.
var hosts = []string{
	`{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"selector": {"matchLabels": {"app": "web"}}, "template": {"spec": %s}}}`,
	`{"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": "web"}, "spec": {"template": {"spec": %s}}}`,
	`{"apiVersion": "actions.github.com/v1alpha1", "kind": "AutoscalingRunnerSet", "metadata": {"name": "web"}, "spec": {"template": {"spec": %s}}}`,
	`{"apiVersion": "kafka.strimzi.io/v1", "kind": "Kafka", "metadata": {"name": "web"}, "spec": {"entityOperator": {}, "kafka": {"template": {"pod": %s}}}}`,
	`{"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "metadata": {"name": "web"}, "spec": {"templates": [%s]}}`,
	`{"apiVersion": "rabbitmq.com/v1beta1", "kind": "RabbitmqCluster", "metadata": {"name": "web"}, "spec": {"override": {"statefulSet": {"spec": {"template": {"spec": %s}}}}}}`,
	`{"apiVersion": "sparkoperator.k8s.io/v1beta2", "kind": "SparkApplication", "metadata": {"name": "web"}, "spec": {"executor": {}, "driver": {"template": {"spec": %s}}}}`,
}

func (d dice) workload(t *testing.T) string {
	host := hosts[0]
	if d.IntN(2) == 0 {
		host = pick(d, hosts...)
	}
	text := fmt.Sprintf(host, asJSON(t, d.podSpec()))
	if d.IntN(4) == 0 {
		return text
	}
	block, err := yaml.JSONToYAML([]byte(text))
	require.NoError(t, err)
	return string(block)
}

type selector struct {
	OS     string `json:"os,omitempty"`
	RunsOn string `json:"runsOn,omitempty"`
}

type layer struct {
	schedule.Constraints
	Defaults schedule.Constraints `json:"defaults"`
	Remove   schedule.Removal     `json:"remove"`
	Include  []selector           `json:"include,omitempty"`
}

type configSpec struct {
	layer
	Rules      []layer `json:"rules,omitempty"`
	OnConflict string  `json:"onConflict,omitempty"`
	Track      bool    `json:"track"`
	Migrate    struct {
		Presets []string `json:"presets,omitempty"`
		Either  bool     `json:"either,omitempty"`
	} `json:"migrate"`
}

func (d dice) layer() layer {
	var l layer
	if d.IntN(4) > 0 {
		l.Constraints = d.constraints()
	}
	if d.IntN(3) == 0 {
		l.Defaults = d.constraints()
	}
	if d.IntN(3) == 0 {
		label := func() string { return pick(d, pick(d, d.labels...).key, pick(d, d.labels...).key, "*") }
		l.Remove = schedule.Removal{
			NodeLabels: some(d, 2, label), TopologySpreadConstraints: some(d, 1, label),
			Tolerations: some(d, 2, func() string { return pick(d, pick(d, taintKeys...), "*") }),
			Fields:      some(d, 1, func() string { return pick(d, "nodeName", "priorityClassName", "schedulerName", "podAntiAffinity") }),
		}
	}
	return l
}

// config draws until it has a valid one.
func (d dice) config(t *testing.T, track bool, presets []string) string {
	for {
		spec := configSpec{layer: d.layer(), OnConflict: pick(d, "override", "override", "keep"), Track: track}
		spec.Migrate.Presets = presets
		spec.Migrate.Either = d.either
		spec.Rules = some(d, 2, func() layer {
			rule := d.layer()
			rule.Include = some(d, 1, func() selector {
				return pick(d, selector{OS: "linux"}, selector{OS: "windows"}, selector{RunsOn: "pool=a"}, selector{RunsOn: "nodetype"})
			})
			return rule
		})
		if text := asJSON(t, spec); run(t, text, "").ExitCode == 0 {
			return text
		}
	}
}

func (d dice) presets() []string { return pick(d, nil, []string{"beta-labels", "control-plane"}) }

func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
