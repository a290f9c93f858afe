package schedule_test

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

func parse[T any](t *testing.T, fields string) T {
	t.Helper()
	var value T
	require.NoError(t, yaml.UnmarshalStrict([]byte("{"+fields+"}"), &value))
	return value
}

func placementOf(t *testing.T, fields string) schedule.Placement {
	t.Helper()
	return parse[schedule.Constraints](t, fields).Placement()
}

func requiring(terms ...string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [" +
		strings.Join(terms, "]}, {matchExpressions: [") + "]}]}}}"
}

func codesOf(notes []schedule.Note) string {
	var codes []string
	for _, note := range notes {
		codes = append(codes, string(note.Code))
	}
	return strings.Join(codes, " ")
}

func assertSame(t *testing.T, want, got schedule.Placement) {
	t.Helper()
	assert.Empty(t, schedule.Changes(&want, &got))
}

const (
	inZoneA = "{key: zone, operator: In, values: [a]}"
	inZoneB = "{key: zone, operator: In, values: [b]}"
	hasDisk = "{key: disk, operator: Exists}"
)

func TestApplyingAPlan(t *testing.T) {
	const spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]"
	for _, c := range []struct {
		name, own, constraints, defaults, remove string
		policy                                   schedule.Policy
		traits                                   schedule.Traits
		want, codes                              string
	}{
		{name: "labels are added", own: "nodeSelector: {a: b}", constraints: "nodeSelector: {c: d}", want: "nodeSelector: {a: b, c: d}"},
		{name: "override", own: "nodeSelector: {a: b}", constraints: "nodeSelector: {a: c}", want: "nodeSelector: {a: c}", codes: "overridden"},
		{name: "keep", own: "nodeSelector: {a: b}", constraints: "nodeSelector: {a: c}", policy: schedule.Keep, want: "nodeSelector: {a: b}", codes: "kept"},
		{name: "fail", own: "schedulerName: a", constraints: "schedulerName: b", policy: schedule.Fail, want: "schedulerName: a", codes: "conflict"},
		{name: "spec.os is protected", constraints: "nodeSelector: {kubernetes.io/os: linux}", traits: schedule.Traits{OS: "windows"}, codes: "protected"},
		{name: "a critical class is protected", own: "priorityClassName: system-node-critical", constraints: "priorityClassName: a",
			want: "priorityClassName: system-node-critical", codes: "protected"},
		{name: "terms are intersected", own: requiring(hasDisk), constraints: requiring(inZoneA, inZoneB), want: requiring(hasDisk+", "+inZoneA, hasDisk+", "+inZoneB)},
		{name: "a term that implies the config's stays", own: requiring(inZoneA), constraints: requiring(inZoneA, inZoneB), want: requiring(inZoneA)},
		{name: "a selector conflicts with a term", own: requiring(inZoneA), constraints: "nodeSelector: {zone: b}", want: "nodeSelector: {zone: b}", codes: "overridden"},
		{name: "only the contradicting key gives way", own: "nodeSelector: {pool: old, zone: a}", constraints: "nodeSelector: {pool: new}, " + requiring(inZoneB, inZoneA),
			want: "nodeSelector: {pool: new, zone: a}", codes: "overridden"},
		{name: "and only that key of the config", own: "nodeSelector: {pool: old}, " + requiring(inZoneA, inZoneB), constraints: "nodeSelector: {pool: new, zone: a}",
			policy: schedule.Keep, want: "nodeSelector: {pool: old, zone: a}, " + requiring(inZoneA, inZoneB), codes: "kept"},
		{name: "two keys give way before the OS does", own: "nodeSelector: {kubernetes.io/os: linux, zone: a, disk: hdd}",
			constraints: requiring("{key: kubernetes.io/os, operator: In, values: [windows]}", inZoneB+", {key: disk, operator: DoesNotExist}"),
			want:        "nodeSelector: {kubernetes.io/os: linux}, " + requiring(inZoneB+", {key: disk, operator: DoesNotExist}"), codes: "overridden"},
		{name: "a beta zone is the zone", own: "nodeSelector: {failure-domain.beta.kubernetes.io/zone: a}", constraints: "nodeSelector: {topology.kubernetes.io/zone: b}",
			want: "nodeSelector: {topology.kubernetes.io/zone: b}", codes: "overridden"},
		{name: "a beta label ends a default", own: "nodeSelector: {node.kubernetes.io/instance-type: big}", defaults: "nodeSelector: {beta.kubernetes.io/instance-type: small}",
			want: "nodeSelector: {node.kubernetes.io/instance-type: big}"},
		{name: "tolerations are appended once", own: "tolerations: [{key: a, value: b}]", constraints: "tolerations: [{key: c}, {key: a, operator: Equal, value: b}]",
			want: "tolerations: [{key: a, value: b}, {key: c}]"},
		{name: "a DaemonSet is not spread", constraints: spread, traits: schedule.Traits{Daemon: true}},
		{name: "a spread needs labels", constraints: spread, codes: "no-selector"},
		{name: "defaults go key by key", own: "nodeSelector: {a: own}", defaults: "nodeSelector: {a: x, b: x}", want: "nodeSelector: {a: own, b: x}"},
		{name: "a default list goes whole", own: "tolerations: [{key: own}]", defaults: "tolerations: [{key: a}]", want: "tolerations: [{key: own}]"},
		{name: "a star spares the OS", own: "nodeSelector: {a: b, kubernetes.io/os: linux}", remove: "nodeLabels: ['*']", want: "nodeSelector: {kubernetes.io/os: linux}"},
		{name: "a term without requirements frees the pod", own: requiring(inZoneA, hasDisk), remove: "nodeLabels: [zone]"},
		{name: "the workload's own contradiction", own: requiring(inZoneA + ", " + inZoneB), want: requiring(inZoneA + ", " + inZoneB), codes: "unsatisfiable"},
	} {
		t.Run(c.name, func(t *testing.T) {
			plan, err := schedule.Migrations{}.Fold(schedule.Layer{
				Constraints: parse[schedule.Constraints](t, c.constraints),
				Defaults:    parse[schedule.Constraints](t, c.defaults),
				Remove:      parse[schedule.Removal](t, c.remove),
			})
			require.NoError(t, err)
			own := placementOf(t, c.own)
			got, notes, err := plan.Apply(own, c.traits, cmp.Or(c.policy, schedule.Override))
			require.NoError(t, err)
			assertSame(t, placementOf(t, c.want), got)
			assert.Equal(t, c.codes, codesOf(notes))
			assert.Equal(t, placementOf(t, c.own), own, "the argument was modified")
		})
	}
}

func TestMigratingAPlacement(t *testing.T) {
	migrations := schedule.Migrations{
		Labels: []schedule.Migration{{From: "az", To: "zone"}, {From: "host", To: "group", Pattern: regexp.MustCompile(`^([a-z]+)\d$`), Replacement: "$1"}},
		Taints: []schedule.Migration{{From: "old", To: "new"}},
	}
	for _, c := range []struct{ name, own, want, codes string }{
		{"a rename", "nodeSelector: {az: a}", "nodeSelector: {zone: a}", ""},
		{"a mapping", "nodeSelector: {host: edge1}", "nodeSelector: {group: edge}", ""},
		{"a value that is not covered", "nodeSelector: {host: x-y}", "nodeSelector: {host: x-y}", "not-migrated"},
		{"two values for one key", "nodeSelector: {az: a, zone: b}", "nodeSelector: {az: a, zone: b}", "conflict"},
		{"values of one group", requiring("{key: host, operator: In, values: [edge1, edge2]}"), requiring("{key: group, operator: In, values: [edge]}"), ""},
		{"NotIn under a mapping", requiring("{key: host, operator: NotIn, values: [edge1]}"), requiring("{key: host, operator: NotIn, values: [edge1]}"), "not-migrated"},
		{"a duplicate that it makes", requiring(inZoneA, "{key: az, operator: In, values: [a]}"), requiring(inZoneA), ""},
		{"the old toleration stays", "tolerations: [{key: old}]", "tolerations: [{key: old}, {key: new}]", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			migrated := migrations.Apply(placementOf(t, c.own))
			assertSame(t, placementOf(t, c.want), migrated.Placement)
			assert.Equal(t, c.codes, codesOf(migrated.Notes))
		})
	}
}

func TestTakeKnowsEveryField(t *testing.T) {
	for field := range schedule.AllFields.All() {
		var from, to schedule.Placement
		// Each field takes one of these.
		for _, value := range []string{`{"a": "b"}`, `[{}]`, `"a"`, `1`} {
			if json.Unmarshal([]byte(value), from.Pointer(field)) == nil {
				break
			}
		}
		to.Take(&from, ^field.Set())
		assert.Zero(t, to.Filled(), field)
		to.Take(&from, field.Set())
		assert.Equal(t, field.Set(), to.Filled(), field)
	}
}
