package sites

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func TestValidateListsEveryFaultOfAnEntry(t *testing.T) {
	var paths []string
	for _, fault := range faultsOf(t, `[{group: example.com/v1, kind: "Grid.*", versions: [v1, example.com/v2], pods: [{path: spec}, {}]}]`) {
		paths = append(paths, fault.Field)
	}
	assert.Equal(t, []string{"group", "kind", "versions[1]", "pods[1].path"}, paths)
	assert.Contains(t, faultsOf(t, "[{}]")[0].Message, "kind: is missing")
}

// faultsOf validates the first entry of a list.
func faultsOf(t *testing.T, text string) []finding.Finding {
	t.Helper()
	document, err := yamltree.Parse(text)
	require.NoError(t, err)
	at := validate.Start(validate.Source{Root: document.Root.Items()[0]})
	entriesFrom(t, text)[0].Validate(at)
	return at.Report.Findings
}

func TestValidatePod(t *testing.T) {
	for _, test := range []struct{ pod, at, says string }{
		{`path: "spec.stages[][].roles.*.pods[]"`, "", ""},
		{`path: spec, fields: [affinity], moved: {podAffinity: peers}`, "", ""},
		{`path: spec, fields: [nodeAffinity], implied: {affinity: {nodeAffinity: {}}}`, "", ""},
		{`path: spec, moved: {schedulerName: priorityClassName, priorityClassName: class}`, "", ""},
		{`path: .spec`, "path", "keys joined by dots"},
		{`path: "spec.workers[0]"`, "path", "keys joined by dots"},
		{`path: "spec.[]"`, "path", "keys joined by dots"},
		{`path: "spec.work*"`, "path", "keys joined by dots"},
		{`path: $.spec`, "path", "keys joined by dots"},
		{`path: spec, create: "pods[].spec"`, "create", `without "[]"`},
		{`path: spec, inherits: "spec.*"`, "inherits", `without "[]"`},
		{`path: spec, labels: "meta."`, "labels", "keys joined by dots"},
		{`path: spec, selector: "a b"`, "selector", "keys joined by dots"},
		{`path: spec, unless: {"modes[]": sidecar}`, "unless[modes[]]", `without "[]"`},
		{`path: spec, seed: {containers: []}`, "seed", "add create"},
		{`path: spec, create: pod, seed: [a]`, "seed", "must be a mapping"},
		{`path: spec, create: pod, seed: {nodeSelector: {a: b}}`, "seed.nodeSelector", "move it to implied"},
		{`path: spec, implied: {nodeSelecter: {a: b}}`, "implied.nodeSelecter", `did you mean "nodeSelector"`},
		{`path: spec, implied: {tolerations: [{key: [a]}]}`, "implied.tolerations[0].key", "string"},
		{`path: spec, implied: {nodeSelector: {example.com/a: 1}}`, "implied.nodeSelector[example.com/a]", "string"},
		{`path: spec, fields: [tolerations], implied: {schedulerName: a}`, "implied.schedulerName", "add it to fields"},
		{`path: spec, fields: [toleration]`, "fields[0]", `did you mean "tolerations"`},
		{`path: spec, fields: [affinity, affinity]`, "fields[1]", "given twice"},
		{`path: spec, fields: [podAffinity, affinity]`, "fields[0]", "either that or its parts"},
		{`path: spec, moved: {priorityClass: class}`, "moved.priorityClass", `did you mean "priorityClassName"`},
		{`path: spec, moved: {tolerations: ""}`, "moved.tolerations", "keys joined by dots"},
		{`path: spec, moved: {schedulerName: runtimeClassName}`, "moved.schedulerName", "also the place of runtimeClassName"},
		{`path: spec, fields: [affinity], moved: {tolerations: taints}`, "moved.tolerations", "add it to fields"},
		{`path: spec, exclusive: {nodeSelector: "spec.*.nodes"}`, "exclusive.nodeSelector", `without "[]"`},
		{`path: spec, blocked: {tolerations: ""}`, "blocked.tolerations", "give a dotted path"},
		{`path: spec, alongside: {a.b: {}}, whenSet: ["spec.*.on"], computed: {affinity: always}, emptyCounts: [affinity]`, "", ""},
		{`path: spec, shadows: true, adds: [nodeAffinity], firstTermsOnly: true`, "", ""},
		{`path: spec, alongside: [a]`, "alongside", "must be a mapping"},
		{`path: spec, alongside: {"a[]": b}`, "alongside[a[]]", `without "[]"`},
		{`path: spec, patches: Deployment`, "patches", "add create"},
		{`path: spec, create: patches, patches: CronJob`, "patches", "Deployment, StatefulSet, DaemonSet"},
		{`path: spec, create: patches, patches: Deployment, shadows: true`, "patches", "cannot be combined"},
		{`path: spec, fallbacks: {tolerations: "spec.*"}`, "fallbacks.tolerations", `without "[]"`},
		{`path: spec, fallbacks: {nodeAffinity: spec.nodes}`, "fallbacks.nodeAffinity", "as fields does"},
		{`path: spec, computed: {affinity: ""}`, "computed.affinity", "give a dotted path"},
		{`path: spec, emptyCounts: [afinity]`, "emptyCounts[0]", `did you mean "affinity"`},
		{`path: spec, fields: [affinity], emptyCounts: [tolerations]`, "emptyCounts[0]", "add it to fields"},
		{`path: spec, shadows: true, adds: [podAffinity]`, "adds[0]", "nodeSelector, tolerations, nodeAffinity"},
		{`path: spec, adds: [tolerations]`, "adds", "no wider level"},
		{`path: spec, shadows: true, adds: [tolerations], firstTermsOnly: true`, "firstTermsOnly", "nodeAffinity"},
		{`path: spec, elsewhere: [schedulerName]`, "elsewhere[0]", "takes this field itself"},
		{`path: spec, fields: [affinity], elsewhere: [scheduler]`, "elsewhere[0]", "no scheduling field; did you mean"},
		{`path: spec, outOfReach: ask, create: pod`, "outOfReach", "never edited"},
		{`path: spec, whenSet: [""]`, "whenSet[0]", "give a dotted path"},
		{`path: spec, unlessSet: ["a b"]`, "unlessSet[0]", "keys joined by dots"},
		{`path: spec, daemonWhen: {"modes[]": a}`, "daemonWhen[modes[]]", `without "[]"`},
		{`path: spec, hostPaths: "mounts[]"`, "hostPaths", `without "[]"`},
		{`path: spec, fields: [tolerations], implied: {priorityClassName: a}, whenSet: [spec.mode=a|b]`, "", ""},
		{`path: spec, cases: [{when: ["!Grid:spec.sets[].mode=a:b"]}]`, "", ""},
		{`path: spec, cases: [{when: ["Grid:"]}]`, "cases[0].when[0]", "give a dotted path"},
		{`path: spec, cases: [{implied: {tolerations: a}}]`, "cases[0].implied.tolerations", "list"},
		{`path: spec, cases: [{added: {tolerations: []}}]`, "cases[0].added", `"affinity"`},
		{`path: spec, cases: [{unreached: {toleration: a}}]`, "cases[0].unreached.toleration", "no scheduling field; did you mean"},
		{`path: spec, cases: [{over: {}}]`, "cases[0].over.what", "is missing"},
		{`path: spec, cases: [{over: {what: a, find: [{kind: Grid, name: spec.grid}]}}]`, "cases[0].over.at", "keys joined by dots"},
		{`path: spec, cases: [{over: {what: a, at: spec, find: [{name: spec.grid}]}}]`, "cases[0].over.find[0].kind", "globalKind"},
		{`path: spec, cases: [{over: {what: a, at: spec, find: [{kind: Grid}]}}]`, "cases[0].over.find[0].name", "name or key"},
		{`path: spec, featureFlags: {tolerations: ""}`, "featureFlags.tolerations", "name the operator's flag"},
	} {
		t.Run(test.pod, func(t *testing.T) {
			faults := faultsOf(t, `[{group: example.com, kind: Grid, pods: [{`+test.pod+`}]}]`)
			if test.at == "" {
				assert.Empty(t, faults)
				return
			}
			require.Len(t, faults, 1)
			assert.Equal(t, "pods[0]."+test.at, faults[0].Field)
			assert.Contains(t, faults[0].Message, test.says)
		})
	}
}
