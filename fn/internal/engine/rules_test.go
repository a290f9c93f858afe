package engine_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// podCase is a config, the fields of a Deployment's pod, and the fields afterwards.
type podCase struct {
	name, spec, pod string
	// want is the same as pod if it is empty.
	want string
	// codes are all the warnings and errors, and says is in one of them.
	codes, says string
}

// nothing stands for a pod without fields, where "" would mean "unchanged".
const nothing = " "

func checkPods(t *testing.T, cases []podCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			spec, input := "{"+c.spec+"}", deployment(c.pod)
			result := run(t, spec, input)
			assert.Equal(t, c.codes, result.codes(), result.messages())
			assert.Contains(t, result.messages(), c.says)
			if result.ExitCode == finding.ExitDone {
				assert.JSONEq(t, data(t, deployment(cmp.Or(c.want, c.pod))), data(t, stable(t, spec, input).text))
			}
		})
	}
}

const (
	spot    = "{key: spot, operator: Exists}"
	master  = "{key: node-role.kubernetes.io/master, effect: NoSchedule}"
	control = "{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}"
	ownPods = "labelSelector: {matchLabels: {app: web}}"
)

func preferred(weight int, requirements string) string {
	return fmt.Sprintf("affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: %d, preference: {matchExpressions: [%s]}}]}}", weight, requirements)
}

func apart(term string) string {
	return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}"
}

func spread(key, rest string) string {
	return "{topologyKey: " + key + ", whenUnsatisfiable: DoNotSchedule, " + rest + "}"
}

func TestNodeConstraints(t *testing.T) {
	z1, z2, zones, ssd := on("zone", "In", "z1"), on("zone", "In", "z2"), on("zone", "In", "z1", "z2"), on("disk", "Exists")
	linux, windows := on("kubernetes.io/os", "In", "linux"), on("kubernetes.io/os", "In", "windows")
	checkPods(t, []podCase{
		{name: "terms multiply", spec: required(z1, z2), pod: required(ssd), want: required(ssd+", "+z1, ssd+", "+z2)},
		{name: "an impossible product is not written", spec: required(z1, ssd), pod: required(z2), want: required(z2 + ", " + ssd)},
		{name: "a term that implies the config's stays", spec: required(zones), pod: required(z1)},
		{name: "a selector that implies the config's term is enough", spec: required(zones), pod: "nodeSelector: {zone: z2}"},
		{name: "a bound implies a wider one", spec: required(on("cores", "Gt", "4")), pod: required(on("cores", "Gt", "8"))},
		{name: "bounds without a number between them conflict", spec: required(on("cores", "Gt", "4")), pod: required(on("cores", "Lt", "5")),
			want: required(on("cores", "Gt", "4")), codes: "overridden", says: "cores<5 with the config's cores>4"},
		{name: "only the contradicting key goes", spec: "nodeSelector: {zone: z2}", pod: required(z1 + ", " + ssd),
			want: "nodeSelector: {zone: z2}, " + required(ssd), codes: "overridden"},
		{name: "keep drops the config's key", spec: "onConflict: keep, " + required(z1+", "+ssd), pod: "nodeSelector: {zone: z2}", want: "nodeSelector: {zone: z2}, " + required(ssd)},
		{name: "fail", spec: "onConflict: fail, " + required(on("zone", "DoesNotExist")), pod: "nodeSelector: {zone: z2}", codes: "conflict"},
		{name: "a dead pod is not revived", spec: "nodeSelector: {zone: z1}", pod: "nodeSelector: {zone: z2}, " + required(z1), codes: "unsatisfiable", says: "zone=z1, zone=z2"},
		{name: "an empty term stays dead", spec: required(z1), pod: required(""), codes: "unsatisfiable", says: "empty"},
		{name: "the beta spelling is protected", spec: "nodeSelector: {kubernetes.io/arch: amd64}", pod: "nodeSelector: {beta.kubernetes.io/arch: arm64}", codes: "protected"},
		{name: "spec.os is protected", spec: "nodeSelector: {kubernetes.io/os: linux, pool: a}", pod: "os: {name: windows}", want: "os: {name: windows}, nodeSelector: {pool: a}", codes: "protected"},
		{name: "protection does not spread to other keys", spec: "nodeSelector: {kubernetes.io/os: linux, zone: z1}", pod: required(windows + ", " + z2),
			want: "nodeSelector: {zone: z1}, " + required(windows), codes: "overridden protected"},
		{name: "spec.os does not bind the scheduler", spec: required(windows), pod: "os: {name: windows}", want: "os: {name: windows}, " + required(windows)},
		{name: "a migrated label conflicts", spec: "nodeSelector: {nodetype: gpu}", pod: "nodeSelector: {nodename: edge1}", want: "nodeSelector: {nodetype: gpu}", codes: "overridden"},
		{name: "spec.os picks among the config's terms", spec: required(linux+", "+z1, windows+", "+z2), pod: "os: {name: windows}", want: "os: {name: windows}, " + required(windows+", "+z2)},
	})
}

func TestListsAndNames(t *testing.T) {
	checkPods(t, []podCase{
		{name: "a toleration is written as the config spells it", spec: "tolerations: [{value: '', key: a}]", want: "tolerations: [{key: a, value: ''}]"},
		{name: "an empty of the wrong type is not copied", spec: apart("topologyKey: rack, namespaces: {}, labelSelector: {matchLabels: []}"), want: apart("topologyKey: rack, labelSelector: {}")},
		{name: "unknown fields of an entry stay", spec: "migrate: {labels: [{from: a, to: b}]}", pod: apart("topologyKey: a, future: 1"), want: apart("topologyKey: b, future: 1")},
		{name: "another weight conflicts", spec: preferred(9, on("a", "In", "x", "z")), pod: preferred(1, on("a", "In", "z", "x")), want: preferred(9, on("a", "In", "x", "z")), codes: "overridden"},
		{name: "matchLabelKeys are left out of the selector", spec: apart("topologyKey: rack, matchLabelKeys: [app]"), codes: "no-selector"},
		{name: "a selector of everything stays", spec: apart("topologyKey: rack, labelSelector: {}"), want: apart("topologyKey: rack, labelSelector: {}")},
		{name: "a spread constraint takes the old one's place", spec: "topologySpreadConstraints: [" + spread("zone", "maxSkew: 1") + "]",
			pod:  "topologySpreadConstraints: [" + spread("zone", "maxSkew: 2") + ", " + spread("rack", "maxSkew: 2") + "]",
			want: "topologySpreadConstraints: [" + spread("zone", "maxSkew: 1, "+ownPods) + ", " + spread("rack", "maxSkew: 2") + "]", codes: "overridden"},
		{name: "a new class drops the old one's values", spec: "priorityClassName: high", pod: "priorityClassName: low, priority: 1, preemptionPolicy: Never", want: "priorityClassName: high", codes: "overridden"},
		{name: "a critical class is protected", spec: "priorityClassName: high", pod: "priorityClassName: system-node-critical, priority: 1", codes: "protected"},
		{name: "the default scheduler is none", spec: "schedulerName: packer", pod: "schedulerName: default-scheduler", want: "schedulerName: packer"},
		{name: "wrong type", pod: "nodeSelector: {gpu: true}", codes: "invalid-input", says: "in.yaml:9: Deployment/web: spec.template.spec.nodeSelector.gpu"},
		{name: "wrong type on the way", pod: "affinity: [a]", codes: "invalid-input", says: "affinity must be a mapping"},
		{name: "given twice", pod: "affinity: {nodeAffinity: {}, nodeAffinity: {}}", codes: "invalid-input", says: "given twice"},
	})
}

func TestDefaultsRemovalsAndRules(t *testing.T) {
	z1, ssd := on("zone", "In", "z1"), on("disk", "Exists")
	checkPods(t, []podCase{
		{name: "a key that a term names is set", spec: "defaults: {nodeSelector: {zone: z2, pool: a}}", pod: required(on("zone", "Exists")), want: "nodeSelector: {pool: a}, " + required(on("zone", "Exists"))},
		{name: "a default that conflicts is not applied", spec: "defaults: {" + required(z1) + "}", pod: "nodeSelector: {zone: z2}"},
		{name: "a default yields to spec.os", spec: "defaults: {nodeSelector: {kubernetes.io/os: linux}}", pod: "os: {name: windows}"},
		{name: "a preference is node affinity too", spec: "defaults: {" + required(z1) + "}", pod: preferred(1, ssd)},
		{name: "a default fills what remove emptied", spec: "remove: {tolerations: [gpu]}, defaults: {tolerations: [" + spot + "]}", pod: "tolerations: [{key: gpu}]", want: "tolerations: [" + spot + "]"},
		{name: "a stray dash", spec: "exclude: [null]", codes: "invalid-config", says: "spec.exclude[0]: is empty"},
		{name: "a forgotten value", spec: "nodeSelector: {a: null}", codes: "invalid-config", says: "has no value"},
		{name: "emptied parents go", spec: "remove: {nodeLabels: [disk]}", pod: preferred(1, ssd), want: nothing},
		{name: "naming a protected label takes it", spec: "remove: {nodeLabels: [kubernetes.io/os]}", pod: "nodeSelector: {kubernetes.io/os: linux}", want: nothing},
		{name: "whole fields", spec: "remove: {fields: [podAntiAffinity, priorityClassName]}", pod: "priorityClassName: a, priority: 3, " + apart("topologyKey: a"), want: nothing},
		{name: "a rule takes from the defaults", spec: "defaults: {tolerations: [" + spot + "]}, rules: [{remove: {tolerations: [spot]}}]"},
		{name: "a later rule wins even on the OS", spec: "nodeSelector: {kubernetes.io/os: linux}, rules: [{nodeSelector: {kubernetes.io/os: windows}}]", want: "nodeSelector: {kubernetes.io/os: windows}"},
		{name: "a new OS is selected again", spec: "nodeSelector: {kubernetes.io/os: windows}, rules: [{include: [{os: windows}], tolerations: [" + spot + "]}]",
			want: "nodeSelector: {kubernetes.io/os: windows}, tolerations: [" + spot + "]"},
		{name: "a second change of OS", spec: "remove: {nodeLabels: [kubernetes.io/os]}, rules: [{include: [{os: linux}], nodeSelector: {kubernetes.io/os: windows}}]", codes: "conflict"},
		{name: "exclude bounds the migration", spec: "exclude: [{image: web}]", pod: "nodeSelector: {nodename: edge1}", codes: "leftover"},
		{name: "an include that selects nothing", spec: "include: [{name: web}, {name: api}], schedulerName: a", want: "schedulerName: a", codes: "no-match", says: "config.yaml:4: spec.include[1]"},
		{name: "a namespace that is not set yet", spec: "exclude: [{namespace: kube-system}], schedulerName: a", want: "schedulerName: a", codes: "no-namespace"},
	})
}

func TestMigrations(t *testing.T) {
	const taints = "migrate: {taints: [{from: old, to: new, values: {a: b}}]}"
	checkPods(t, []podCase{
		{name: "duplicates are dropped", pod: required(on("nodename", "In", "edge1"), on("nodename", "In", "edge2")), want: required(on("nodetype", "In", "edge"))},
		{name: "preferences", pod: preferred(1, on("nodename", "Exists")), want: preferred(1, on("nodetype", "Exists"))},
		{name: "one value that is not covered holds the expression back", pod: required(on("nodename", "In", "edge1", "ip-1-2")), codes: "not-migrated", says: "ip-1-2"},
		{name: "no warning for a label that is removed", spec: "remove: {nodeLabels: [nodename]}", pod: "nodeSelector: {nodename: ip-1-2}", want: nothing},
		{name: "a contradiction across selector and affinity", pod: "nodeSelector: {nodename: edge1}, " + required(on("nodetype", "NotIn", "edge")), codes: "conflict"},
		{name: "a result that is no label value", spec: "migrate: {labels: [{from: a, to: b, pattern: '(.*)x', replacement: '$1'}]}", pod: "nodeSelector: {a: c-x}", codes: "not-migrated"},
		{name: "spread constraints that would clash", spec: "migrate: {labels: [{from: a, to: b}]}",
			pod: "topologySpreadConstraints: [" + spread("a", "maxSkew: 1") + ", " + spread("b", "maxSkew: 2") + "]", codes: "not-migrated"},
		{name: "an override clears the way", spec: "migrate: {labels: [{from: a, to: b}]}, topologySpreadConstraints: [" + spread("b", "maxSkew: 1") + "]",
			pod:  "topologySpreadConstraints: [" + spread("a", "maxSkew: 1, "+ownPods) + ", " + spread("b", "maxSkew: 2") + "]",
			want: "topologySpreadConstraints: [" + spread("b", "maxSkew: 1, "+ownPods) + "]", codes: "overridden"},
		{name: "a taint's value", spec: taints, pod: "tolerations: [{key: old, value: a}]", want: "tolerations: [{key: old, value: a}, {key: new, value: b}]"},
		{name: "a taint's value that is not covered", spec: taints, pod: "tolerations: [{key: old, value: c}]", codes: "not-migrated"},
		{name: "the config's own labels", spec: "nodeSelector: {nodename: edge1}", want: "nodeSelector: {nodetype: edge}", codes: "config-migrated"},
	})
}

func TestWarningsBeforeHarm(t *testing.T) {
	privileged := "containers: [{name: c, securityContext: {privileged: true}}], "
	offControlPlane := required(on("node-role.kubernetes.io/master", "DoesNotExist"))
	checkPods(t, []podCase{
		{name: "privileged", spec: "tolerations: [{operator: Exists}]", pod: privileged, want: privileged + "tolerations: [{operator: Exists}]", codes: "control-plane-exposed"},
		{name: "by migration", spec: "migrate: {presets: [control-plane]}", pod: privileged + "tolerations: [" + master + "]", want: privileged + "tolerations: [" + master + ", " + control + "]"},
		{name: "kept off by affinity", spec: "tolerations: [" + master + "]", pod: privileged + offControlPlane, want: privileged + offControlPlane + ", tolerations: [" + master + "]"},
		{name: "kept off old nodes only", spec: "tolerations: [" + control + "]", pod: privileged + offControlPlane, want: privileged + offControlPlane + ", tolerations: [" + control + "]", codes: "control-plane-exposed"},
		{name: "bound", spec: "nodeSelector: {pool: a}", pod: "nodeName: n1", want: "nodeName: n1, nodeSelector: {pool: a}", codes: "node-name", says: "n1"},
	})
}

func TestDaemonSets(t *testing.T) {
	daemonSet := strings.Replace(deployment("nodeSelector: {nodename: edge1}, tolerations: [{key: gpu, value: a}]"), "Deployment", "DaemonSet", 1)
	for spec, codes := range map[string]string{
		"{}": "",
		"{" + required(on("a", "Exists"), on("a", "DoesNotExist")) + "}":      "",
		"{nodeSelector: {pool: a}}":                                           "daemonset-narrowed",
		"{remove: {tolerations: [gpu]}}":                                      "daemonset-narrowed",
		"{remove: {tolerations: [gpu]}, tolerations: [{operator: Exists}]}":   "",
		"{topologySpreadConstraints: [" + spread("zone", "maxSkew: 1") + "]}": "",
	} {
		result := stable(t, spec, daemonSet)
		assert.Equal(t, codes, result.codes(), spec)
		assert.NotContains(t, result.text, "topologySpreadConstraints")
	}
}

func TestDetailsSayOldAndNewForEachField(t *testing.T) {
	spec := "{onConflict: keep, schedulerName: b, tolerations: [" + spot + "], remove: {fields: [nodeName]}}"
	result := runRequest(t, engine.Request{Config: configFile(spec), Details: true}, deployment("nodeSelector: {nodename: edge1}, nodeName: n1, schedulerName: a"))
	require.Equal(t, finding.ExitDone, result.ExitCode)
	assert.Equal(t, strings.Join([]string{
		"info: in.yaml:9: Deployment/web: schedulerName: kept the workload's a, not the config's b [kept]",
		"info: in.yaml:9: Deployment/web: nodeSelector: replaced nodename=edge1 with nodetype=edge [migrated]",
		"info: in.yaml:9: Deployment/web: tolerations: added spot [changed]",
		"info: in.yaml:9: Deployment/web: nodeName: removed n1 [removed]",
	}, "\n"), result.messages())
}
