package engine_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// FuzzRun drives a whole run, and checks the five promises of docs/merge-rules.md.
// The seed draws the config, and also the workload if there is no text.
func FuzzRun(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(seed, "")
	}
	f.Add(uint64(1), deployment("nodeSelector: {nodename: edge1}, tolerations: [{key: spot}], "+required(on("pool", "In", "a"))))
	f.Add(uint64(2), "apiVersion: apps/v1 # a\nkind: Deployment\n\nspec:\n  template:\n    spec:\n      nodeSelector: &s\n        pool: b # c\n      x: *s\n")
	f.Fuzz(func(t *testing.T, seed uint64, input string) {
		d := dice{Rand: rand.New(rand.NewPCG(seed, 7)), labels: everyLabel}
		spec := d.config(t, false, d.presets())
		if input == "" {
			input = d.workload(t)
		}
		result := runRequest(t, engine.Request{Config: configFile(spec), Details: true}, input)
		if result.ExitCode != finding.ExitDone {
			requireAllOrNothing(t, spec, input, result)
			return
		}
		require.Equal(t, result.text, run(t, spec, result.text).text, "once is enough")
		before, err := yamltree.Parse(input)
		if err != nil || !isOnePlainDocument(input) {
			return // The other promises need one document that the test can read by itself.
		}
		after, err := yamltree.Parse(result.text)
		require.NoError(t, err)
		if before.Root.Get("apiVersion").Text() == "apps/v1" && before.Root.Get("kind").Text() == "Deployment" {
			requireNothingElse(t, before.Root, after.Root, result)
			requireSmallestDiff(t, before, result)
			requireEveryPod(t, input)
		}
	})
}

// isOnePlainDocument rules out templates, streams and line ends that only the run itself normalises.
func isOnePlainDocument(text string) bool {
	return !regexp.MustCompile(`{[{%#]|\$|---|\.\.\.|[^\n -~]`).MatchString(text)
}

// requireAllOrNothing checks that a failure has an error, and that a ResourceList goes back with its items as they came.
func requireAllOrNothing(t *testing.T, spec, input string, result outcome) {
	require.Contains(t, result.messages(), "error: ")
	parsed, err := yamltree.Parse(input)
	if err != nil || !parsed.Root.IsMapping() || !isOnePlainDocument(input) {
		return
	}
	items := fmt.Sprintf(`"items": [%s, %s]`, yamledit.JSON(parsed.Root), data(t, pinnedPod))
	if answer := run(t, spec, `{"kind": "ResourceList", `+items+"}"); answer.ExitCode != finding.ExitDone && answer.ResourceList != nil {
		require.Contains(t, answer.text, items)
	}
}

var (
	podSpecPath      = yamltree.Path{}.Child("spec", "template", "spec")
	schedulingFields = strings.Fields("nodeSelector tolerations affinity topologySpreadConstraints priorityClassName " +
		"schedulerName runtimeClassName nodeName priority preemptionPolicy overhead")
)

// requireNothingElse checks that only scheduling fields change, and none without a finding.
func requireNothingElse(t *testing.T, before, after *yamltree.Node, result outcome) {
	for _, field := range schedulingFields {
		path := podSpecPath.Child(field)
		if !yamltree.Equal(before.At(path), after.At(path)) {
			require.Regexp(t, "(?i)info: .*"+field, result.messages())
		}
		before = before.Prune(path, len(podSpecPath))
		after = after.Prune(path, len(podSpecPath))
	}
	require.True(t, yamltree.Equal(before, after), result.text)
}

// requireSmallestDiff checks that the lines above and below the pod spec are as they were.
func requireSmallestDiff(t *testing.T, before *yamltree.Document, result outcome) {
	key, spec := before.Root.Nearest(podSpecPath), before.Root.At(podSpecPath)
	if spec == nil || before.Anchors {
		return // An alias elsewhere may have to be written out.
	}
	text := before.Text
	require.True(t, strings.HasPrefix(result.text, text[:key.Start]), result.text)
	below := text[yamltree.SkipBlank(text, yamltree.NextLine(text, int(spec.End))):]
	require.True(t, strings.HasSuffix(result.text, below), result.text)
}

// requireEveryPod checks with Kubernetes' own reader that the pod gets a constraint, or that a finding says why not.
func requireEveryPod(t *testing.T, input string) {
	result := runRequest(t, engine.Request{Config: configFile("{schedulerName: fuzzed}"), Details: true}, input)
	var workload appsv1.Deployment
	if result.ExitCode == finding.ExitDone && yaml.UnmarshalStrict([]byte(result.text), &workload) == nil {
		explained := regexp.MustCompile("no-pod-spec|skipped").MatchString(result.codes())
		require.True(t, workload.Spec.Template.Spec.SchedulerName == "fuzzed" || explained, result.messages())
	}
}
