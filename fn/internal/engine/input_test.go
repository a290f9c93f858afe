package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
)

const pinnedPod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  nodeSelector: {nodename: edge1}\n"

func migrated(text string) string {
	return strings.ReplaceAll(text, "nodename: edge1", "nodetype: edge")
}

func item(document string) string {
	return "- " + strings.ReplaceAll(strings.TrimSuffix(document, "\n"), "\n", "\n  ") + "\n"
}

func TestEveryPodOfAStreamIsReached(t *testing.T) {
	for name, input := range map[string]string{
		"directives":         "%YAML 1.2\n%TAG !e! tag:example.com,2000:\n---\nx: !e!t 1\n" + pinnedPod + "...\n",
		"broken neighbours":  "a: b: c\n---\nkind: Role\n\t- [\n---\n" + pinnedPod,
		"carriage returns":   strings.ReplaceAll(pinnedPod+"---\n"+pinnedPod, "\n", "\r"),
		"a missing marker":   "kind: Service\nspec: {}\n" + pinnedPod,
		"a quoted kind":      strings.Replace(pinnedPod, "kind: Pod", "? 'kind'\n: !!str Pod", 1),
		"lists in lists":     "kind: List\nitems:\n" + item("kind: PodList\nitems:\n"+item(pinnedPod)) + item(pinnedPod),
		"a typed list":       "apiVersion: v1\nkind: PodList\nitems:\n- spec: {nodeSelector: {nodename: edge1}}\n",
		"an alias as a spec": "kind: List\nitems:\n- {kind: Pod, spec: &s {nodeSelector: {nodename: edge1}}}\n- {kind: Pod, spec: *s}\n",
	} {
		result := stable(t, "{}", input)
		assert.Equal(t, migrated(input), result.text, name)
		assert.Empty(t, result.messages(), name)
	}
}

func TestAnItemThatBorrowsAnEditedAnchorKeepsItsData(t *testing.T) {
	input := "kind: List\nitems:\n- {kind: Pod, spec: {nodeSelector: &s {nodename: edge1}}}\n- kind: ConfigMap\n  data: *s\n"
	assert.Equal(t, "kind: List\nitems:\n- {kind: Pod, spec: {nodeSelector: &s {nodetype: edge}}}\n- kind: ConfigMap\n  data:\n    nodename: edge1\n", stable(t, "{}", input).text)
}

func TestBadInputNamesItsPlace(t *testing.T) {
	var terms []string
	for i := range 40 {
		terms = append(terms, on(fmt.Sprint("k", i), "Exists"))
	}
	many := required(terms...)
	for _, c := range []struct{ name, spec, input, want string }{
		{"syntax", "{}", "a: 1\n---\n" + pinnedPod + " b: 2\n", "in.yaml:8: Pod: does not parse: did not find expected key [invalid-input]"},
		{"syntax in an item", "{}", "kind: List\nitems:\n" + item(pinnedPod) + item(pinnedPod+"  a: b: c\n"), "in.yaml:13: Pod: does not parse"},
		{"cut JSON", "{}", `{"kind": "Pod", "spec": {`, "in.yaml:1: Pod: does not parse"},
		{"an expression in a string is no excuse", "{}", pinnedPod + "  a: '{{ b }}'\n  c: d: e\n", "in.yaml:7: Pod: does not parse"},
		{"a pod spec that is text", "{}", "apiVersion: v1\nkind: Pod\nspec: text\n", "in.yaml:3: Pod: spec must be a mapping"},
		{"encoding", "{}", "k\x00i\x00", "in.yaml: the file has NUL bytes"},
		{"size", "{}", pinnedPod + "#" + strings.Repeat("x", krm.MaxWorkload), "16 MiB"},
		{"size with an anchor", "{}", pinnedPod + "x: &a " + strings.Repeat("x", krm.MaxUnusualWorkload), "in.yaml:1: Pod: the workload is over 4 MiB"},
		{"size with an anchor in an item", "{}", "kind: List\nitems:\n" + item(pinnedPod+"x: &a "+strings.Repeat("x", krm.MaxUnusualWorkload)+"\n"), "over 4 MiB"},
		{"depth", "{}", pinnedPod + "x: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "in.yaml:6: Pod: nested deeper than the limit of 200 levels [limit]"},
		{"terms", "{" + many + "}", deployment(strings.ReplaceAll(many, "key: k", "key: j")), "1000 terms"},
		{"record", "{track: true, remove: {tolerations: [a]}}", deployment("tolerations: [" + strings.Repeat("{key: a}, ", 6000) + "]"), "256 KiB"},
		{"an empty config", "\n---\n", pinnedPod, ""},
	} {
		request := engine.Request{Config: configFile(c.spec)}
		if c.want == "" {
			request.Config.Data, c.want = []byte(c.spec), "the config file is empty"
		}
		result := runRequest(t, request, c.input)
		assert.Equal(t, finding.ExitBadInput, result.ExitCode, c.name)
		assert.Contains(t, result.messages(), c.want, c.name)
	}
}

// functionOutput is a ResourceList as a host reads it.
type functionOutput struct {
	Items   []struct{ Kind string }
	Results []struct {
		Message, Severity string
		File              struct{ Path string }
		Tags              struct{ Code string }
	}
}

func TestResourceLists(t *testing.T) {
	const head = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n"
	items := "items:\n" + item(strings.Replace(pinnedPod, "{name: a}", "{name: a, annotations: {config.kubernetes.io/path: pod.yaml}}", 1))
	asJSON := func(text string) string { return data(t, text) }
	for name, input := range map[string]string{
		"items last":       head + items,
		"no final newline": head + strings.TrimSuffix(items, "\n"),
		"items first":      items + head + "functionConfig: {}\n",
		"earlier results":  head + "results:\n- {message: earlier}\n" + items,
		"empty results":    head + items + "results: []\n",
		"JSON":             asJSON(head + items),
		"JSON, items last": `{"kind": "ResourceList", ` + asJSON(items)[1:],
		"flow":             "{kind: ResourceList, " + asJSON(items)[1:],
	} {
		result := runRequest(t, engine.Request{}, input)
		require.Equal(t, finding.ExitDone, result.ExitCode, name)
		var output functionOutput
		require.NoError(t, yaml.Unmarshal([]byte(result.text), &output), result.text)
		require.Len(t, output.Results, 1+strings.Count(input, "earlier"), result.text)
		last := output.Results[len(output.Results)-1]
		assert.Equal(t, []string{"info", "migrated", "pod.yaml"}, []string{last.Severity, last.Tags.Code, last.File.Path}, name)
		assert.Len(t, output.Items, 1, name)
		assert.Regexp(t, `nodetype"?: ?"?edge`, result.text, name)
	}

	for spec, code := range map[string]string{"{check: true}": "pending-change", "{nodeSelecter: {}}": "invalid-config"} {
		result := runRequest(t, engine.Request{}, head+items+"functionConfig: {apiVersion: set-scheduling.fn/v1, kind: SetScheduling, spec: "+spec+"}\n")
		assert.NotEqual(t, finding.ExitDone, result.ExitCode)
		assert.Contains(t, result.text, items)
		assert.Contains(t, result.text, "code: "+code)
	}
	assert.Equal(t, head+"items: []\n", runRequest(t, engine.Request{}, head+"items: []\n").text)
	assert.Empty(t, runRequest(t, engine.Request{}, head+"items: [\n").text)
}

func TestAPatchFromAHostIsMigratedAndGainsNothing(t *testing.T) {
	at := func(path, document string) string {
		return item(strings.Replace(document, "{name: a}", "{annotations: {internal.config.kubernetes.io/path: "+path+"}}", 1))
	}
	patch := at("prod/patch.yaml", pinnedPod)
	kustomization := at("prod/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nmetadata: {name: a}\npatches: [{path: ./patch.yaml}]\n")
	result := run(t, "{schedulerName: packer}", "kind: ResourceList\nitems:\n"+patch+kustomization+at("base/pod.yaml", pinnedPod))
	assert.Contains(t, result.text, migrated(patch)+kustomization)
	assert.Contains(t, result.text, "schedulerName: packer")
}

func TestNodes(t *testing.T) {
	const nodes = "nodes: [{name: n1, labels: {nodename: edge1}}, {name: g1, labels: {pool: gpu}, taints: [{key: gpu, effect: NoSchedule}]}], "
	checkPods(t, []podCase{
		{name: "stranded by a taint", spec: nodes + "nodeSelector: {pool: gpu}", codes: "stranded", says: "gpu:NoSchedule"},
		{name: "stranded by a migration", spec: nodes, pod: "nodeSelector: {nodename: edge1}", codes: "stranded", says: "kubectl label"},
		{name: "no node before either", spec: nodes, pod: "nodeSelector: {pool: none}", codes: "no-fit"},
		{name: "excluded pods are not judged", spec: nodes + "exclude: [{name: web}]", pod: "nodeSelector: {pool: none}"},
		{name: "a bound pod passes NoSchedule", spec: nodes, pod: "nodeName: g1"},
	})

	// The template's selector needs the toleration that the workflow has.
	workflow := "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, spec: {tolerations: [{key: gpu}], templates: [{nodeSelector: {pool: gpu}}]}}"
	assert.Empty(t, stable(t, "{"+nodes+"}", workflow).codes())
	assert.Equal(t, "stranded", run(t, "{"+nodes+"remove: {tolerations: [gpu]}}", workflow).codes())
}

func TestLargeInputsThatAreTaken(t *testing.T) {
	filler := strings.Repeat("x", krm.MaxUnusualWorkload)
	for name, input := range map[string]string{
		"a plain workload":        pinnedPod + "x: " + filler + "\n",
		"data with an anchor":     pinnedPod + "---\n\"x\": &a " + filler + "\n",
		"JSON with a comment":     pinnedPod + "---\n{\"kind\": \"Pod\", // why\n\"x\": \"" + filler + "\"}\n",
		"a list that shares one":  "kind: List\nitems:\n- &a {x: " + filler + "}\n" + item(pinnedPod+"x: *a\n"),
		"another kind with a tab": pinnedPod + "---\napiVersion: a/v1\nkind: A\ncontainers:\t" + filler + "\n",
	} {
		result := run(t, "{}", input)
		assert.Empty(t, result.codes(), name)
		assert.Equal(t, 1, result.Edited, name)
	}
}
