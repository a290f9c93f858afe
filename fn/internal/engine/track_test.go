package engine_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const takeBack = "{track: true}"

// editedByHand keeps the record of a tracked run, and puts other fields in the pod.
func editedByHand(t *testing.T, tracked, fields string) string {
	record := regexp.MustCompile(`(?m)^  annotations:\n.*\n`).FindString(tracked)
	require.NotEmpty(t, record, tracked)
	return strings.Replace(deployment(fields), "  name: web\n", "  name: web\n"+record, 1)
}

func TestEditsByHandSurvive(t *testing.T) {
	z1, z2, ssd, gpu := on("zone", "In", "z1"), on("zone", "In", "z2"), on("disk", "Exists"), on("gpu", "Exists")
	for _, c := range []struct{ name, spec, original, edited, want string }{
		{"a changed value", "nodeSelector: {a: x, b: x}", "nodeSelector: {a: w}", "nodeSelector: {a: mine, b: x}", "nodeSelector: {a: mine}"},
		{"a deleted value", "nodeSelector: {a: x}", "nodeSelector: {a: w}", "", ""},
		{"an added toleration", "tolerations: [" + spot + "]", "", "tolerations: [" + spot + ", " + master + "]", "tolerations: [" + master + "]"},
		{"a removed one comes back in its place", "remove: {tolerations: [spot]}", "tolerations: [" + spot + ", " + master + "]",
			"tolerations: [" + master + ", " + control + "]", "tolerations: [" + spot + ", " + master + ", " + control + "]"},
		{"one that was put back is not doubled", "remove: {tolerations: [spot]}", "tolerations: [" + spot + "]", "tolerations: [" + spot + "]", "tolerations: [" + spot + "]"},
		{"a requirement added to our term", required(z1), "", required(z1 + ", " + gpu), required(gpu)},
		{"a requirement added to a product", required(z1), required(ssd), required(ssd + ", " + z1 + ", " + gpu), required(ssd + ", " + gpu)},
		{"a term added", required(z1, z2), required(ssd), required(ssd+", "+z1, ssd+", "+z2, gpu), required(ssd, gpu)},
		{"terms that are all theirs are not widened", "remove: {nodeLabels: [disk]}", required(ssd), required(gpu), required(gpu)},
		{"one that was put back with other settings", "remove: {topologySpreadConstraints: [a]}", "topologySpreadConstraints: [" + spread("a", "maxSkew: 1") + "]",
			"topologySpreadConstraints: [" + spread("a", "maxSkew: 3") + "]", "topologySpreadConstraints: [" + spread("a", "maxSkew: 3") + "]"},
		{"a term deleted", required(z1), required(ssd, gpu), required(gpu + ", " + z1), required(gpu)},
		{"another class keeps the old priority away", "priorityClassName: a", "priority: 1", "priorityClassName: mine", "priorityClassName: mine"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tracked := stable(t, "{track: true, "+c.spec+"}", deployment(c.original)).text
			assert.JSONEq(t, data(t, deployment(c.want)), data(t, stable(t, takeBack, editedByHand(t, tracked, c.edited)).text))
		})
	}
}

func TestTakingBackRestoresTheBytes(t *testing.T) {
	original := "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  nodeSelector:\n    pool: old # why\n    role:\n  containers: [{name: c}]\n"
	tracked := stable(t, "{track: true, nodeSelector: {pool: new}, tolerations: ["+spot+"], remove: {nodeLabels: [role]}}", original).text
	assert.Equal(t, strings.Replace(original, "role:", "role: null", 1), stable(t, takeBack, tracked).text)
	assert.Equal(t, stable(t, takeBack, tracked).text, stable(t, "{track: true, exclude: [{name: a}], schedulerName: x}", tracked).text)
}

func TestRecordsThatAreNotOursToUndo(t *testing.T) {
	tracked := stable(t, "{track: true, nodeSelector: {pool: a}}", deployment("")).text
	for name, input := range map[string]string{
		"another name":  strings.Replace(tracked, "applied.test", "applied.other", 1),
		"skip":          strings.Replace(tracked, "  annotations:\n", "  annotations:\n    set-scheduling.fn/skip: \"true\"\n", 1),
		"skip on a pod": strings.Replace(tracked, "metadata: {labels:", "metadata: {annotations: {set-scheduling.fn/skip: \"true\"}, labels:", 1),
	} {
		assert.Equal(t, input, stable(t, takeBack, input).text, name)
	}
	assert.Equal(t, tracked, stable(t, "{}", tracked).text)
}

func TestADamagedRecordIsAnError(t *testing.T) {
	for record, says := range map[string]string{
		`nonsense`:          "no JSON",
		`{"v":2,"pods":{}}`: "newer",
		`{"pods":[]}`:       "no version",
		`{"v":1,"pods":[{"at":"spec","changes":[{"field":"a"}]}]}`: "pods[0].changes[0]",
		`{"v":1,"pods":[{"at":"spec","change":[]}]}`:               "pods[0].change",
	} {
		result := run(t, takeBack, strings.Replace(deployment(""), "  name: web\n", "  name: web\n  annotations: {set-scheduling.fn/applied.test: '"+record+"'}\n", 1))
		assert.Equal(t, "invalid-input", result.codes(), record)
		assert.Contains(t, result.messages(), "metadata.annotations[set-scheduling.fn/applied.test]")
		assert.Contains(t, result.messages(), says)
	}
}

func TestAPodIsFoundAgainAfterItsListWasReordered(t *testing.T) {
	const entry = "customResources: [{group: example.com, kind: Grid, pods: [{path: 'spec.workers[]'}]}]"
	first, second := "  - {name: a, nodeSelector: {pool: p}}\n", "  - {name: b}\n"
	head := "apiVersion: example.com/v1\nkind: Grid\nmetadata: {name: g}\nspec:\n  workers:\n"
	lines := strings.SplitAfter(stable(t, "{track: true, nodeSelector: {pool: p}, "+entry+"}", head+first+second).text, "\n")
	lines[5], lines[6] = lines[6], lines[5]
	reordered := strings.Join(lines, "")
	assert.Equal(t, head+second+first, stable(t, takeBack, reordered).text)
	assert.Equal(t, "no-match", stable(t, takeBack, strings.Replace(reordered, "{name: b,", "{name: c,", 1)).codes())
}

func TestAConflictThatTheLastRunSettledIsNotRepeated(t *testing.T) {
	const brief = "{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 1}"
	first := stable(t, "{track: true, tolerations: ["+brief+"]}", deployment("tolerations: [{key: spot, operator: Exists, effect: NoExecute}]"))
	assert.Equal(t, "overridden", first.codes())
	assert.Empty(t, stable(t, "{track: true, tolerations: ["+brief+", "+master+"]}", first.text).codes())
}

// The files hold records as version 1 wrote them. Users have stored such records, so never update them.
func TestVersion1RecordsOpen(t *testing.T) {
	tracked, err := os.ReadFile("testdata/record-v1/tracked.yaml")
	require.NoError(t, err)
	original, err := os.ReadFile("testdata/record-v1/original.yaml")
	require.NoError(t, err)
	assert.JSONEq(t, data(t, string(original)), data(t, stable(t, takeBack, string(tracked)).text))
}
