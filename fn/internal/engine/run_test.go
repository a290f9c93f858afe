package engine_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// outcome is a run as a test sees it.
type outcome struct {
	engine.Result
	text string
}

func configFile(spec string) *engine.Input {
	return &engine.Input{Name: "config.yaml", Data: []byte("apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\nmetadata: {name: test}\nspec: " + spec)}
}

// run takes the config's spec in flow style.
func run(t testing.TB, spec, input string) outcome {
	t.Helper()
	return runRequest(t, engine.Request{Config: configFile(spec)}, input)
}

func runRequest(t testing.TB, request engine.Request, input string) outcome {
	t.Helper()
	request.Inputs = []engine.Input{{Name: "in.yaml", Data: []byte(input)}}
	result := engine.Run(request)
	var text bytes.Buffer
	stream := result.ResourceList
	if stream == nil && result.ExitCode == finding.ExitDone {
		stream = result.Outputs[0]
	}
	if stream != nil {
		_, err := stream.WriteTo(&text)
		require.NoError(t, err)
	}
	return outcome{result, text.String()}
}

// codes are the distinct codes of the findings, sorted.
func (o outcome) codes() string {
	var codes []string
	for _, f := range o.Findings {
		codes = append(codes, string(f.Code))
	}
	slices.Sort(codes)
	return strings.Join(slices.Compact(codes), " ")
}

func (o outcome) messages() string {
	var lines []string
	for _, f := range o.Findings {
		lines = append(lines, f.String())
	}
	return strings.Join(lines, "\n")
}

// stable runs twice, and requires success and that the second run changes nothing.
func stable(t testing.TB, spec, input string) outcome {
	t.Helper()
	once := run(t, spec, input)
	require.Equal(t, finding.ExitDone, once.ExitCode, "%s\n%s\n%s", spec, input, once.messages())
	twice := run(t, spec, once.text)
	require.Equal(t, once.text, twice.text, "a second run changed the output\n%s\n%s\n%s", spec, input, twice.messages())
	return once
}

// data is a document as Kubernetes' own YAML library reads it.
func data(t testing.TB, text string) string {
	t.Helper()
	converted, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err, text)
	return string(converted)
}

// deployment wraps the fields of a pod spec, given in flow style without their braces.
func deployment(fields string) string {
	if !strings.Contains(fields, "containers:") {
		fields = "containers: [{name: web, image: web}], " + fields
	}
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  selector: {matchLabels: {app: web}}\n  template:\n" +
		"    metadata: {labels: {app: web, release: r7}}\n    spec: {" + fields + "}\n"
}

// required spells required node affinity with one term for each argument, a list of requirements.
func required(terms ...string) string {
	for i, term := range terms {
		terms[i] = "{matchExpressions: [" + term + "]}"
	}
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + strings.Join(terms, ", ") + "]}}}"
}

// on spells a requirement.
func on(key, operator string, values ...string) string {
	if len(values) == 0 {
		return "{key: " + key + ", operator: " + operator + "}"
	}
	return "{key: " + key + ", operator: " + operator + `, values: ["` + strings.Join(values, `", "`) + `"]}`
}
