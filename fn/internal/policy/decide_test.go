package policy_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

type labels = map[string]string

// fixedFacts implements policy.Facts.
type fixedFacts struct {
	subject    policy.Subject
	daemon     bool
	ownPodsErr error
	host       schedule.Host
}

func (f fixedFacts) Subject() *policy.Subject                { return &f.subject }
func (f fixedFacts) OSName() string                          { return "" }
func (f fixedFacts) IsDaemon() bool                          { return f.daemon }
func (f fixedFacts) OwnPods() (*metav1.LabelSelector, error) { return nil, f.ownPodsErr }
func (f fixedFacts) Host() schedule.Host                     { return f.host }

func selecting(selector labels) schedule.Layer {
	return schedule.Layer{Constraints: schedule.Constraints{NodeSelector: selector}}
}

func is(text string) *policy.Pattern { return &policy.Pattern{Text: text} }

func including(selector policy.Selector) policy.Scope {
	return policy.Scope{Include: []policy.Selector{selector}}
}

// shop puts pods in the pool general, but for the one named trainer, and leaves Jobs out.
func shop() *policy.Policy {
	return &policy.Policy{
		Scope:      policy.Scope{Exclude: []policy.Selector{{Kind: is("Job")}}},
		Base:       selecting(labels{"pool": "general"}),
		Rules:      []policy.Rule{{Name: "gpu", Scope: including(policy.Selector{Name: is("trainer")}), Layer: selecting(labels{"pool": "gpu"})}},
		OnConflict: schedule.Override,
		Migrations: schedule.Migrations{Labels: []schedule.Migration{{From: "az", To: "zone"}}},
	}
}

func podWith(facts fixedFacts, selector labels) *policy.Pod {
	own := schedule.Placement{NodeSelector: selector}
	return &policy.Pod{Facts: facts, Input: own, Current: own}
}

func reviewed(t *testing.T, p *policy.Policy, pod *policy.Pod) (policy.Decision, string) {
	t.Helper()
	decision, err := policy.NewDecider(p).Decide(pod)
	require.NoError(t, err)
	var codes []string
	for _, note := range decision.Review(pod, policy.Result{Placement: decision.Placement}).Notes {
		codes = append(codes, string(note.Code))
	}
	return decision, strings.Join(codes, " ")
}

func TestDecide(t *testing.T) {
	selector := schedule.NodeSelector.Set()
	noRoom := policy.Reason{Code: finding.UnsupportedField, Text: "no room for " + policy.FieldNames}
	hiddenReason := policy.Reason{Code: finding.Templated}
	old, migrated := labels{"az": "a"}, labels{"zone": "a"}
	for _, c := range []struct {
		name           string
		facts          fixedFacts
		abilities      policy.Abilities
		own, want      labels
		codes, skipped string
	}{
		{name: "the top level", own: old, want: labels{"zone": "a", "pool": "general"}},
		{name: "a rule wins", facts: fixedFacts{subject: policy.Subject{Name: "trainer"}}, want: labels{"pool": "gpu"}},
		{name: "a conflict", own: labels{"pool": "own"}, want: labels{"pool": "general"}, codes: "overridden"},
		{name: "a harm", facts: fixedFacts{daemon: true}, want: labels{"pool": "general"}, codes: "daemonset-narrowed"},
		{name: "a migration that contradicts", own: labels{"az": "a", "zone": "b"}, want: labels{"az": "a", "zone": "b"}, codes: "conflict"},
		{name: "an excluded pod is not migrated", facts: fixedFacts{subject: policy.Subject{Kind: "Job"}}, own: old, want: old, skipped: "an exclude matches it"},
		{name: "an unknown scope", facts: fixedFacts{subject: policy.Subject{Kind: policy.Unknown}}, own: old, want: old,
			codes: "templated", skipped: "it is not known whether the config is meant for it"},
		{name: "an unknown rule", facts: fixedFacts{subject: policy.Subject{Name: policy.Unknown}}, own: old, want: migrated, codes: "templated"},
		{name: "a gap", abilities: policy.Abilities{Gaps: []policy.Gap{{Fields: selector, Reason: noRoom}}}, codes: "unsupported-field"},
		{name: "a gap that nothing is asked of", abilities: policy.Abilities{Gaps: []policy.Gap{{Fields: schedule.Affinity, Reason: noRoom}}}, want: labels{"pool": "general"}},
		{name: "a gap without a reason", abilities: policy.Abilities{Gaps: []policy.Gap{{Fields: selector}}}},
		{name: "migration only", abilities: policy.Abilities{MigrationOnly: &policy.Reason{}}, own: old, want: migrated},
		{name: "a hidden field", abilities: policy.Abilities{Hidden: policy.Hidden{Fields: selector, Reason: hiddenReason}}, own: old, want: old, codes: "templated"},
		{name: "the label's value is hidden", abilities: policy.Abilities{Hidden: policy.Hidden{Labels: []string{"pool"}, Reason: hiddenReason}}, codes: "templated"},
		{name: "another label's value is hidden", abilities: policy.Abilities{Hidden: policy.Hidden{Labels: []string{"disk"}}}, want: labels{"pool": "general"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			pod := podWith(c.facts, c.own)
			pod.Abilities = c.abilities
			decision, codes := reviewed(t, shop(), pod)
			assert.Equal(t, c.want, decision.Placement.NodeSelector)
			assert.Equal(t, c.codes, codes)
			assert.Equal(t, c.skipped, decision.Skipped)
		})
	}
}

func TestTheMigrationIsToldFromTheConstraints(t *testing.T) {
	decision, _ := reviewed(t, shop(), podWith(fixedFacts{}, labels{"az": "a"}))
	assert.Equal(t, labels{"zone": "a"}, decision.Migrated.NodeSelector)
}

func TestRemoveSparesAPinByItsOldKey(t *testing.T) {
	p := &policy.Policy{
		Base:       schedule.Layer{Remove: schedule.Removal{NodeLabels: []string{"k3s.io/hostname"}}},
		Migrations: schedule.Migrations{Labels: []schedule.Migration{{From: "k3s.io/hostname", To: corev1.LabelHostname}}},
	}
	pin := labels{"k3s.io/hostname": "n1"}
	decision, codes := reviewed(t, p, podWith(fixedFacts{host: schedule.Host{Mounts: []schedule.HostMount{{Path: "/data", MayHoldData: true}}}}, pin))
	assert.Equal(t, pin, decision.Placement.NodeSelector)
	assert.Equal(t, "node-local-data", codes)
}

func TestAPodThatGetsAnotherOSIsSelectedAgain(t *testing.T) {
	p := &policy.Policy{OnConflict: schedule.Override, Base: selecting(labels{corev1.LabelOSStable: "windows"})}
	p.Rules = []policy.Rule{{Name: "windows", Scope: including(policy.Selector{OS: is("windows")}), Layer: selecting(labels{"pool": "win"})}}
	decision, _ := reviewed(t, p, podWith(fixedFacts{}, nil))
	assert.Equal(t, labels{corev1.LabelOSStable: "windows", "pool": "win"}, decision.Placement.NodeSelector)
	assert.Equal(t, []string{"windows"}, decision.Rules)
}

func TestFactsFailADecisionOnlyIfTheyAreNeeded(t *testing.T) {
	pod := podWith(fixedFacts{ownPodsErr: errors.New("bad labels")}, nil)
	p := shop()
	_, err := policy.NewDecider(p).Decide(pod)
	require.NoError(t, err)

	p.Base.Constraints.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{TopologyKey: "zone"}}
	_, err = policy.NewDecider(p).Decide(pod)
	require.EqualError(t, err, "bad labels")
}

func TestBuildsShareTheRulesThatMatchInAll(t *testing.T) {
	decider := policy.NewDecider(shop())
	choicesOf := func(subject policy.Subject) policy.Choices {
		decision, err := decider.Decide(podWith(fixedFacts{subject: subject}, nil))
		require.NoError(t, err)
		return policy.Choices{"pod": decision.Choice}
	}
	web, trainer, job := choicesOf(policy.Subject{}), choicesOf(policy.Subject{Name: "trainer"}), choicesOf(policy.Subject{Kind: "Job"})
	for want, builds := range map[string][]policy.Choices{"gpu": {trainer, trainer}, "general": {trainer, web}, "": {trainer, job, web}} {
		decision, err := decider.DecideAs(podWith(fixedFacts{}, nil), policy.Shared(builds)["pod"])
		require.NoError(t, err)
		assert.Equal(t, want, decision.Placement.NodeSelector["pool"])
	}
	assert.False(t, web.AgreeWith(trainer))
}

func TestARuleThatSelectsNothingIsReported(t *testing.T) {
	decider := policy.NewDecider(shop())
	_, err := decider.Decide(podWith(fixedFacts{}, nil))
	require.NoError(t, err)
	unused := decider.Unused(1)
	require.Len(t, unused, 1)
	assert.Contains(t, unused[0].Message, "the rule gpu")
}
