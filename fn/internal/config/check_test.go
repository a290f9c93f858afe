package config

import (
	"testing"
)

const (
	requiredField  = "spec.affinity.nodeAffinity." + required
	termField      = requiredField + ".nodeSelectorTerms[0]"
	preferredField = "spec.affinity.nodeAffinity." + preferred
	podTermField   = "spec.affinity.podAntiAffinity." + required + "[0]"
	spreadField    = "spec.topologySpreadConstraints[0]"
)

func affinityOf(terms string) string {
	return "affinity: {nodeAffinity: {" + required + ": {nodeSelectorTerms: [" + terms + "]}}}"
}

func withTerms(terms string) string { return "{" + affinityOf(terms) + "}" }

func withExpression(fields string) string { return withTerms("{matchExpressions: [{" + fields + "}]}") }

func withField(fields string) string { return withTerms("{matchFields: [{" + fields + "}]}") }

func withPreferred(terms string) string {
	return "{affinity: {nodeAffinity: {" + preferred + ": [" + terms + "]}}}"
}

func withPodTerm(fields string) string {
	return "{affinity: {podAntiAffinity: {" + required + ": [{topologyKey: zone, " + fields + "}]}}}"
}

func withSpread(fields string) string {
	return "{topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, " + fields + "}]}"
}

var validSpecs = map[string]string{
	"empty label value":           `{nodeSelector: {example.com/role: ""}}`,
	"every taint":                 `{tolerations: [{operator: Exists}]}`,
	"empty operator and effect":   `{tolerations: [{key: a, operator: "", effect: ""}]}`,
	"negative seconds":            `{tolerations: [{key: a, effect: NoExecute, tolerationSeconds: -1}]}`,
	"the same toleration twice":   `{tolerations: [{key: a}, {key: a, operator: Equal}]}`,
	"any scheduler name":          `{schedulerName: "My Scheduler"}`,
	"empty priority class":        `{priorityClassName: ""}`,
	"a bound":                     withExpression(`key: cores, operator: Gt, values: ["16"]`),
	"a dead term beside another":  withTerms(`{}, {matchExpressions: [{key: a, operator: Exists}]}`),
	"a node's name":               withField(`key: metadata.name, operator: NotIn, values: [n1.example.com]`),
	"any value in a preference":   withPreferred(`{weight: 100, preference: {matchExpressions: [{key: a, operator: In, values: ["not a label"]}]}}`),
	"no preference":               withPreferred(`{weight: 1}`),
	"label keys without selector": withPodTerm(`matchLabelKeys: [a], mismatchLabelKeys: [b]`),
	"mismatch key in selector":    withPodTerm(`mismatchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}`),
	"all namespaces":              withPodTerm(`namespaceSelector: {}, namespaces: [kube-system]`),
	"a whole spread":              withSpread(`minDomains: 2, nodeAffinityPolicy: Ignore, nodeTaintsPolicy: Honor, matchLabelKeys: [a]`),
	"any key to spread by":        `{topologySpreadConstraints: [{maxSkew: 1, topologyKey: "a b", whenUnsatisfiable: ScheduleAnyway}]}`,
	"a rule against the top":      `{nodeSelector: {a: b}, rules: [{nodeSelector: {a: c}}], defaults: {nodeSelector: {a: d}}}`,
	"removals":                    `{remove: {nodeLabels: ["*"], tolerations: ["", a], topologySpreadConstraints: ["*"], fields: [podAffinity]}}`,
	"a kind without pods":         `{customResources: [{group: example.com, kind: Grid}]}`,
	"a kind in two versions":      `{customResources: [{kind: Grid, versions: [v1]}, {kind: Grid}]}`,
	"a pool's name":               `{nodes: [{name: GPU pool}]}`,
}

func TestValidSpecs(t *testing.T) {
	for name, spec := range validSpecs {
		t.Run(name, func(t *testing.T) { mustLoad(t, withSpec(spec), Flags{}) })
	}
}

func TestEachMistakeIsOneFault(t *testing.T) {
	const zone1 = `{matchExpressions: [{key: zone, operator: In, values: [z1]}]}`
	for _, test := range []struct{ spec, field, words string }{
		{`{nodeSelector: {"bad key": a}}`, "spec.nodeSelector[bad key]", "no valid label key"},
		{`{nodeSelector: {a: -b}}`, "spec.nodeSelector.a", "no valid label value"},
		{`{nodeSelector: {on: b}}`, "spec.nodeSelector.on", "quote it"},
		{`{nodeSelector: {a: b, a: c}}`, "spec.nodeSelector.a", "twice"},
		{`{priorityClassName: High}`, "spec.priorityClassName", "lower-case"},
		{`{runtimeClassName: ""}`, "spec.runtimeClassName", "no valid runtime class name"},
		{`{onConflict: merge}`, "spec.onConflict", "override, keep, fail"},
		{`{track: "true"}`, "spec.track", "without quotes"},

		{`{tolerations: [a]}`, "spec.tolerations[0]", "must be a mapping"},
		{`{tolerations: [null]}`, "spec.tolerations[0]", "is empty"},
		{`{tolerations: [{}]}`, "spec.tolerations[0].key", "missing"},
		{`{tolerations: [{key: 1}]}`, "spec.tolerations[0].key", "quote it"},
		{`{tolerations: [{key: a/b/c}]}`, "spec.tolerations[0].key", "no valid taint key"},
		{`{tolerations: [{key: a, value: "b c"}]}`, "spec.tolerations[0].value", "no valid taint value"},
		{`{tolerations: [{key: a, operator: Exists, value: b}]}`, "spec.tolerations[0].value", "takes no value"},
		{`{tolerations: [{key: a, operator: exists}]}`, "spec.tolerations[0].operator", `"Exists"`},
		{`{tolerations: [{key: a, operator: Gt, value: "1"}]}`, "spec.tolerations[0].operator", "alpha"},
		{`{tolerations: [{key: a, tolerationSeconds: 0}]}`, "spec.tolerations[0].effect", "NoExecute"},
		{
			`{tolerations: [{key: a, effect: NoExecute}, {key: a, operator: Equal, effect: NoExecute, tolerationSeconds: 5}]}`,
			"spec.tolerations[1].tolerationSeconds", "entry 0",
		},

		{withTerms(``), requiredField + ".nodeSelectorTerms", "has no term"},
		{withTerms(`{}`), requiredField, "no node could match"},
		{withExpression(`key: a, operator: Gt, values: [many]`), requiredField, "whole number"},
		{`{nodeSelector: {disk: ssd, zone: z2}, ` + affinityOf(zone1) + `}`, requiredField, "nodeSelector zone=z2"},
		{
			`{nodeSelector: {disk: ssd, zone: z2}, ` + affinityOf(zone1+`, {matchExpressions: [{key: disk, operator: DoesNotExist}]}`) + `}`,
			requiredField, "each term contradicts",
		},
		{`{defaults: ` + withTerms(`{}`) + `}`, "spec.defaults.affinity.nodeAffinity." + required, "no node could match"},
		{withExpression(`operator: Exists`), termField + ".matchExpressions[0].key", "missing"},
		{withExpression(`key: a, operator: Equals, values: [b]`), termField + ".matchExpressions[0].operator", "no operator"},
		{withExpression(`key: a, operator: In`), termField + ".matchExpressions[0].values", "needs values"},
		{withExpression(`key: a, operator: DoesNotExist, values: [b]`), termField + ".matchExpressions[0].values", "takes no values"},
		{withExpression(`key: a, operator: Lt, values: ["1", "2"]`), termField + ".matchExpressions[0].values", "exactly one"},
		{withExpression(`key: a, operator: Gt, values: ["-1"]`), termField + ".matchExpressions[0].values[0]", "no valid label value"},
		{withExpression(`key: a, operator: Gt, values: [1]`), termField + ".matchExpressions[0].values[0]", "quote it"},
		{withField(`key: spec.podCIDR, operator: In, values: [a]`), termField + ".matchFields[0].key", "metadata.name"},
		{withField(`key: metadata.name, operator: Exists`), termField + ".matchFields[0].operator", "In, NotIn"},
		{withField(`key: metadata.name, operator: In, values: [a, b]`), termField + ".matchFields[0].values", "exactly one"},
		{withField(`key: metadata.name, operator: In, values: [a_b]`), termField + ".matchFields[0].values[0]", "no valid node name"},
		{withPreferred(`{weight: 0}`), preferredField + "[0].weight", "1 to 100"},
		{withPreferred(`{weight: 101}`), preferredField + "[0].weight", "1 to 100"},
		{withPreferred(`{weight: 1, preference: {matchExpressions: [{key: a, operator: In}]}}`), preferredField + "[0].preference.matchExpressions[0].values", "needs"},
		{withPreferred(`{weight: 1, preference: ` + zone1 + `}, {weight: 2, preference: ` + zone1 + `}`), preferredField + "[1].weight", "entry 0"},

		{`{affinity: {podAffinity: {` + required + `: [{}]}}}`, "spec.affinity.podAffinity." + required + "[0].topologyKey", "missing"},
		{
			`{affinity: {podAffinity: {` + preferred + `: [{weight: 1, podAffinityTerm: {topologyKey: "a b"}}]}}}`,
			"spec.affinity.podAffinity." + preferred + "[0].podAffinityTerm.topologyKey", "no valid label key",
		},
		{withPodTerm(`namespaces: [a.b]`), podTermField + ".namespaces[0]", "no valid namespace"},
		{withPodTerm(`namespaceSelector: {matchLabels: {a: "b c"}}`), podTermField + ".namespaceSelector.matchLabels.a", "no valid label value"},
		{withPodTerm(`labelSelector: {matchExpressions: [{key: a, operator: Gt, values: ["1"]}]}`), podTermField + ".labelSelector.matchExpressions[0].operator", "no operator"},
		{withPodTerm(`matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}`), podTermField + ".matchLabelKeys[0]", "also in labelSelector"},
		{withPodTerm(`matchLabelKeys: [a], mismatchLabelKeys: [a]`), podTermField + ".matchLabelKeys[0]", "also in mismatchLabelKeys"},
		{withPodTerm(`matchLabelKeys: [a, a]`), podTermField + ".matchLabelKeys[1]", "twice"},
		{withPodTerm(`mismatchLabelKeys: ["a b"]`), podTermField + ".mismatchLabelKeys[0]", "no valid label key"},

		{`{topologySpreadConstraints: [{topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}`, spreadField + ".maxSkew", "1 or more"},
		{`{topologySpreadConstraints: [{maxSkew: "1", topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}`, spreadField + ".maxSkew", "without quotes"},
		{`{topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]}`, spreadField + ".topologyKey", "missing"},
		{`{topologySpreadConstraints: [{maxSkew: 1, topologyKey: a}]}`, spreadField + ".whenUnsatisfiable", "DoNotSchedule, ScheduleAnyway"},
		{`{topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}]}`, spreadField + ".minDomains", "only with"},
		{`{topologySpreadConstraints: [&s {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}, *s]}`, "spec.topologySpreadConstraints[1]", "entry 0"},
		{withSpread(`minDomains: 0`), spreadField + ".minDomains", "1 or more"},
		{withSpread(`nodeAffinityPolicy: ""`), spreadField + ".nodeAffinityPolicy", "Honor, Ignore"},
		{withSpread(`nodeTaintsPolicy: Honour`), spreadField + ".nodeTaintsPolicy", `"Honor"`},
		{withSpread(`matchLabelKeys: [a], labelSelector: {matchExpressions: [{key: a, operator: Exists}]}`), spreadField + ".matchLabelKeys[0]", "also in labelSelector"},

		{`{rules: [{}, {tolerations: [{}]}]}`, "spec.rules[1].tolerations[0].key", "missing"},
		{`{rules: [{defaults: {priorityClassName: A}}]}`, "spec.rules[0].defaults.priorityClassName", "no valid"},
		{`{rules: [{onConflict: keep}]}`, "spec.rules[0].onConflict", "unknown field"},
		{`{remove: {nodeLabels: ["pool-*"]}}`, "spec.remove.nodeLabels[0]", "no valid label key"},
		{`{remove: {tolerations: ["a=b"]}}`, "spec.remove.tolerations[0]", "no valid taint key"},
		{`{remove: {topologySpreadConstraints: [""]}}`, "spec.remove.topologySpreadConstraints[0]", "empty"},
		{`{remove: {fields: [nodename]}}`, "spec.remove.fields[0]", `"nodeName"`},

		{`{include: [{name: "*-db"}]}`, "spec.include[0].name", `write ".*"`},
		{`{exclude: [{kind: "a)|(b"}]}`, "spec.exclude[0].kind", "no regular expression"},
		{`{exclude: [{image: '\Qa'}]}`, "spec.exclude[0].image", "no regular expression"},
		{`{include: [{podLabelSelector: "a in b"}]}`, "spec.include[0].podLabelSelector", "no selector"},
		{`{include: [{os: darwin}]}`, "spec.include[0].os", "linux, windows"},

		{`{nodes: [{}]}`, "spec.nodes[0].name", "missing"},
		{`{nodes: [{name: a}, {name: a}]}`, "spec.nodes[1].name", "entry 0"},
		{`{nodes: [{name: a, labels: {b: "c d"}}]}`, "spec.nodes[0].labels.b", "no valid label value"},
		{`{nodes: [{name: a, taints: [{key: b}]}]}`, "spec.nodes[0].taints[0].effect", "missing"},
		{`{nodes: [{name: a, taints: [{key: b, effect: NoExecute}, {key: b, value: c, effect: NoExecute}]}]}`, "spec.nodes[0].taints[1]", "entry 0"},

		{`{customResources: [{group: example.com}]}`, "spec.customResources[0].kind", "kind"},
		{`{customResources: [{kind: Grid, pods: [{path: spec}, {path: "a..b"}]}]}`, "spec.customResources[0].pods[1].path", "a..b"},
		{`{customResources: [{kind: Grid, pods: [{path: spec, unless: {"a..b": c}}]}]}`, "spec.customResources[0].pods[0].unless[a..b]", "a..b"},
		{`{customResources: [{kind: Grid, pods: [{path: 1}]}]}`, "spec.customResources[0].pods[0].path", "quote it"},
		{`{customResources: [{kind: Grid}, {kind: Grid, versions: [v1]}]}`, "spec.customResources[1]", "never be used"},
	} {
		t.Run(test.field, func(t *testing.T) { assertFaults(t, withSpec(test.spec), Flags{}, fault{test.field, test.words}) })
	}
}

func TestAContradictionIsFoundBesideOtherFaults(t *testing.T) {
	assertFaults(t, withSpec(`{priorityClassName: A, `+affinityOf(`{}`)+`}`), Flags{},
		fault{"spec.priorityClassName", "no valid"}, fault{requiredField, "no node could match"})
}
