package chart

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func node(t *testing.T, text string) *yamltree.Node {
	t.Helper()
	document, err := yamltree.Parse(text)
	require.NoError(t, err)
	return document.Root
}

func inline(n *yamltree.Node) string {
	if n == nil {
		return ""
	}
	return yamledit.Inline(n)
}

// install takes the keys of an entry but for its chart, and values.
func install(t *testing.T, entry, values string) *Installation {
	t.Helper()
	entries, err := catalog.Parse[Entry]("[{chart: c, " + entry + "}]")
	require.NoError(t, err)
	return entries[0].Install(node(t, values))
}

func TestRender(t *testing.T) {
	for _, c := range []struct{ name, field, source, values, want, unknown string }{
		{name: "the first wins", field: NodeSelector, source: "from: [a, b]", values: "{a: {k: a}, b: {k: b, l: b}}", want: "{k: a}"},
		{name: "an empty one does not", field: NodeSelector, source: "from: [a, b]", values: "{a: {}, b: {k: b}}", want: "{k: b}"},
		{name: "unless the chart says so", field: NodeSelector, source: "from: [a, b], emptyWins: true", values: "{a: {}, b: {k: b}}"},
		{name: "maps merge", field: NodeSelector, source: "from: [a, b], merge: true", values: "{a: {k: a}, b: {k: b, l: b}}", want: "{k: a, l: b}"},
		{name: "lists join", field: Tolerations, source: "from: [a, b], merge: true, fixed: [f]", values: "{a: [a], b: [b]}", want: "[f, a, b]"},
		{name: "a null is no entry", field: NodeSelector, source: "from: [a], implied: {k: i}", values: "{a: {k: null}}", want: "{k: i}"},
		{name: "a value replaces what is implied", field: Tolerations, source: "from: [a], implied: [i]", values: "{a: [a]}", want: "[a]"},
		{name: "an ignored part", field: Affinity, source: "from: [a], ignores: [podAffinity]", values: "{a: {podAffinity: {k: a}}}"},
		{name: "computed while empty", field: Tolerations, source: "from: [a], computed: true", values: "{}", unknown: "works out a default"},
		{name: "and known once set", field: Tolerations, source: "from: [a], computed: true", values: "{a: [a]}", want: "[a]"},
		{name: "opaque", field: Tolerations, source: "from: [a], opaque: true", values: "{a: [a]}", unknown: "not known"},
		{name: "another type", field: Tolerations, source: "from: [a]", values: "{a: text}", unknown: "a is a string, not a list"},
	} {
		t.Run(c.name, func(t *testing.T) {
			pod := install(t, "pods: [{component: p, fields: {"+c.field+": {"+c.source+"}}}]", c.values).Pods[0]
			assert.Equal(t, c.want, inline(pod.Spec.Get(c.field)))
			assert.Contains(t, pod.Unknown[c.field], c.unknown)
			assert.Equal(t, c.unknown == "", pod.Unknown[c.field] == "")
		})
	}
}

func TestWhichPodsAreOn(t *testing.T) {
	const entry = `defaults: {a: {enabled: true}, pools: [{name: first}]}, pods: [
	  {component: a, kind: Deployment, when: [a.enabled, "!off"], cases: [{when: ["mode=node|edge"], kind: DaemonSet}]},
	  {component: a, kind: Job, when: [a.forced]},
	  {each: apps, kind: Pod, when: ["apps.*.enabled!=false"]},
	  {each: pools, kind: Pod, when: [pooled]},
	  {component: mon, kind: Pod, shadows: true, fields: {tolerations: {from: [mon]}}}]`
	for values, want := range map[string][]string{
		"{}":                              {"a Deployment"},
		"{mode: edge}":                    {"a DaemonSet"},
		"{'off': 1}":                      nil,
		"{'off': 0}":                      {"a Deployment"},
		"{a: {enabled: null}}":            nil,
		"{a: {forced: true}}":             {"a Deployment"},
		"{a: {forced: true}, 'off': yes}": {"a Job"},
		"{a: null, apps: {u: {}, v: {enabled: no}, w: null}}": {"u Pod"},
		"{a: null, pooled: true}":                             {"first Pod locked"},
		"{a: null, pooled: true, pools: [{}, {name: own}]}":   {"0 Pod", "own Pod"},
		"{a: null, mon: [{key: k}]}":                          {"mon Pod"},
	} {
		t.Run(values, func(t *testing.T) {
			var got []string
			for _, pod := range install(t, entry, values).Pods {
				description := pod.Component + " " + pod.Kind
				if pod.Locked != "" {
					description += " locked"
				}
				got = append(got, description)
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestSolve(t *testing.T) {
	const (
		first  = "{from: [a, wide]}"
		second = "{from: [b, wide]}"
	)
	for _, c := range []struct {
		name, a, b, values, wantA, wantB, vetoed string
		writes                                   []string
		miss                                     string
	}{
		{name: "nothing to do", a: first, b: second, values: "{wide: {k: v}}", wantA: "{k: v}", wantB: "{k: v}"},
		{name: "the wide value serves both", a: first, b: second, wantA: "{k: v}", wantB: "{k: v}", writes: []string{"wide {k: v}"}},
		{name: "not if they differ", a: first, b: second, wantA: "{k: v}", wantB: "{}", writes: []string{"a {k: v}"}},
		{
			name: "nor one that has its own", a: first, b: second, values: "{a: {o: o}}", wantA: "{o: o, k: v}", wantB: "{k: v}",
			writes: []string{"wide {k: v}", "a {o: o, k: v}"},
		},
		{name: "nor if it is vetoed", a: first, b: second, wantA: "{k: v}", wantB: "{k: v}", vetoed: "wide", writes: []string{"a {k: v}", "b {k: v}"}},
		{
			name: "merged levels share what is common", a: "{from: [a, wide], merge: true}", b: "{from: [b, wide], merge: true}",
			values: "{wide: {old: o}}", wantA: "{k: v, l: v}", wantB: "{k: v}", writes: []string{"wide {k: v}", "a {l: v}"},
		},
		{
			name: "a pod that does not see a value has no say in it", a: first, b: "{from: [b, wide], merge: true}",
			values: "{a: {o: o}, b: {o: o}}", wantA: "{o: o, k: v}", wantB: "{o: o, k: v}", writes: []string{"wide {k: v}", "a {o: o, k: v}"},
		},
		{name: "fixed entries are not repeated", a: "{from: [a], fixed: {f: f}}", b: "{}", wantA: "{f: f, k: v}", wantB: "{}", writes: []string{"a {k: v}"}},
		{name: "implied ones are", a: "{from: [a], implied: {i: i}}", b: "{}", wantA: "{i: i, k: v}", wantB: "{}", writes: []string{"a {i: i, k: v}"}},
		{name: "a fixed entry stays", a: "{from: [a], fixed: {f: f}}", b: "{}", wantA: "{f: other}", wantB: "{}", miss: "entries of its own"},
		{name: "an implied one comes back", a: "{from: [a], implied: {i: i}}", b: "{}", wantA: "{}", wantB: "{}", miss: "entries of its own"},
		{name: "a shared value", a: "{from: [wide]}", b: "{from: [wide]}", wantA: "{k: v}", wantB: "{}", miss: "wide also places b"},
		{name: "a value that an opaque pod reads", a: "{from: [wide]}", b: "{from: [wide], opaque: true}", wantA: "{k: v}", wantB: "{}", miss: "wide also places b"},
		{name: "a private value", a: "{from: [a, _wide]}", b: "{}", values: "{_wide: {o: o}}", wantA: "{o: o, k: v}", wantB: "{}", writes: []string{"a {o: o, k: v}"}},
		{name: "an empty label", a: "{from: [a]}", b: "{}", wantA: `{k: ""}`, wantB: "{}", writes: []string{`a {k: ""}`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			entry := "pods: [{component: a, fields: {nodeSelector: " + c.a + "}}, {component: b, fields: {nodeSelector: " + c.b + "}}]"
			wanted := []*yamltree.Node{node(t, "{nodeSelector: "+c.wantA+"}"), node(t, "{nodeSelector: "+c.wantB+"}")}
			writes, misses := install(t, entry, c.values).Solve(wanted, func(write Write) string {
				if write.Path.String() == c.vetoed {
					return "vetoed"
				}
				return ""
			})
			var got []string
			for _, write := range writes {
				got = append(got, write.Path.String()+" "+inline(write.Value))
			}
			assert.Equal(t, c.writes, got)
			if c.miss == "" {
				assert.Empty(t, misses)
			} else if assert.Len(t, misses, 1) {
				assert.Contains(t, misses[0].Reason, c.miss)
			}
		})
	}
}

func TestASeedComesBeforeTheFirstValueBelowIt(t *testing.T) {
	const entry = "pods: [{component: p, seed: {pod: {name: n1}}, fields: {schedulerName: {from: [pod.schedulerName]}}}]"
	wanted := []*yamltree.Node{node(t, "{schedulerName: s}")}
	for values, want := range map[string]int{"{}": 2, "{pod: {name: own}}": 1} {
		writes, _ := install(t, entry, values).Solve(wanted, func(Write) string { return "" })
		require.Len(t, writes, want)
		assert.Equal(t, "pod.schedulerName", writes[want-1].Path.String())
	}
}

func TestOverride(t *testing.T) {
	for _, c := range []struct{ below, old, want, override string }{
		{"{a: d}", "", "{a: d, b: w}", "{b: w}"},
		{"{a: d}", "{a: d}", "{a: d, b: w}", "{a: d, b: w}"},
		{"{a: d, b: d}", "", "{b: d}", "{a: null}"},
		{"{a: d}", "", "", "{a: null}"},
		{"{a: {b: [d], c: [d]}}", "", "{a: {b: [d, w], c: [d]}}", "{a: {b: [d, w]}}"},
		{"[d]", "", "[d]", ""},
		{"[d]", "", "", "[]"},
		{"d", "", "", `""`},
		{"", "[o]", "", ""},
	} {
		got := Override(node(t, c.below), node(t, c.old), node(t, c.want))
		assert.Equal(t, c.override, inline(got), "%+v", c)
		assert.True(t, Same(node(t, c.want), WithoutNulls(Coalesce(node(t, c.below), got))), "%+v", c)
	}
}
