package engine_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/report"
)

func givenDump(spec string, dump []byte) engine.Request {
	return engine.Request{Config: configFile(spec), Nodes: []inventory.Argument{{Files: []engine.Input{{Name: "cluster", Data: dump}}}}}
}

// TestNoReportQuotesASecretOfADump damages each line with a secret in many ways, and gives the dump as nodes and as input.
func TestNoReportQuotesASecretOfADump(t *testing.T) {
	const secret = "hunter"
	damages := []string{"", `"`, "'", "*", "&", "!", "!!int ", "!x!", "[", "{", "{{ ", "${", "\t", ": ", `\q`, "%", "\n", "\n    nodeSelector: ", "\n    tolerations: ["}
	codes := map[finding.Code]bool{}
	for _, format := range []dumpFormat{yamlDump, jsonDump} {
		whole := format.dump(t, 1, 1, 1)
		var dumps [][]byte
		for at := range whole {
			if !bytes.HasPrefix(whole[at:], []byte(secret)) {
				continue
			}
			// The damage stands right before the secret, or at the start of its value.
			value := bytes.LastIndexByte(whole[:at], ' ') + 1
			for _, damage := range damages {
				dumps = append(dumps, slices.Concat(whole[:at], []byte(damage), whole[at:]), slices.Concat(whole[:value], []byte(damage), whole[at:]))
			}
			dumps = append(dumps, whole[:at+len(secret)])
		}
		for _, dump := range dumps {
			asNodes := givenDump("{nodeSelector: {pool: pool-0}}", dump)
			asInput := engine.Request{Config: configFile("{nodesFromInput: true, nodeSelector: {pool: pool-0}}")}
			for input, request := range map[string]engine.Request{deployment(""): asNodes, string(dump): asInput} {
				request.Details, request.Explain = true, true
				result := runRequest(t, request, input)
				for _, f := range result.Findings {
					codes[f.Code] = true
				}
				require.NotContains(t, allReports(t, result.Result), secret)
			}
		}
	}
	for _, code := range []finding.Code{finding.Unreached, finding.Leftover, finding.InvalidInput} {
		assert.True(t, codes[code], "no run gave %s", code)
	}
}

func allReports(t *testing.T, result engine.Result) string {
	t.Helper()
	var all bytes.Buffer
	options := report.Options{Verbose: true, PathOf: func(name string) (string, error) { return name, nil }}
	for _, format := range []report.Format{report.Log, report.JSON, report.SARIF, report.Markdown, report.PodTable, report.PodJSON} {
		found := report.Result{Findings: result.Findings, Pods: result.Pods, Cluster: result.Cluster, Counts: &report.Counts{}}
		require.NoError(t, report.Write(&all, format, options, &found))
	}
	return all.String()
}

func TestALargeDumpThatIsDamagedIsNotParsedWhole(t *testing.T) {
	for _, format := range []dumpFormat{yamlDump, jsonDump} {
		dump := format.dump(t, 1, krm.MaxWorkload/len(format.print(t, "pod.yaml"))*11/10, 10)
		lastItem := bytes.LastIndex(dump, []byte("apiVersion"))
		require.Greater(t, lastItem, krm.MaxWorkload)

		cut := dump[:bytes.LastIndexByte(dump[:lastItem], '\n')+1]
		assert.Contains(t, runRequest(t, givenDump("{}", cut), "").messages(), "cut short", format.name)

		at := bytes.LastIndex(dump, []byte("30\n"))
		at = max(at, bytes.LastIndex(dump, []byte("30,\n")))
		broken := slices.Concat(dump[:at], []byte("a: b: "), dump[at:])
		line := 1 + bytes.Count(dump[:at], []byte("\n"))
		assert.Contains(t, runRequest(t, givenDump("{}", broken), "").messages(), fmt.Sprintf("line %d:", line), format.name)
	}
}

func TestABadFieldOfALivePodIsNamed(t *testing.T) {
	result := runWithDump(t, "{}", "", dumpOf(dbWith(""), dbWith("nodeSelector: {spot: true}")))
	assert.Equal(t, "error: cluster.yaml: Pod shop/pod-1: spec.nodeSelector.spot: must be a string, but YAML reads it as a boolean; quote it [invalid-input]",
		result.messages())
}
