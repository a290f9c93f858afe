package report

import (
	"bytes"
	"encoding/json"
	"testing"

	reference "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// written returns the log of some findings, once it has passed the schema.
func written(t *testing.T, findings ...finding.Finding) (text []byte, only sarifRun) {
	t.Helper()
	var out bytes.Buffer
	options := Options{Version: "v1.2.3", PathOf: func(file string) (string, error) { return file, nil }}
	require.NoError(t, Write(&out, SARIF, options, &Result{Findings: findings}))

	// The library validates its own types, so a property that they lack has to fail here.
	var report reference.Report
	decoder := json.NewDecoder(bytes.NewReader(out.Bytes()))
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&report))
	validated, err := reference.FromBytes(out.Bytes())
	require.NoError(t, err)
	// It also writes empty values for these, which a log may leave out, and then refuses them.
	validated.Runs[0].Language = "en"
	validated.Runs[0].Tool.Driver.Language = "en"
	validated.Runs[0].NewlineSequences = []string{"\n"}
	require.NoError(t, validated.Validate())

	var decoded sarifLog
	require.NoError(t, json.Unmarshal(out.Bytes(), &decoded))
	require.Len(t, decoded.Runs, 1)
	return out.Bytes(), decoded.Runs[0]
}

func TestEachFindingIsAResultAtItsLine(t *testing.T) {
	warning := finding.New(finding.Overridden, "replaced").In("apps/web.yaml")
	warning.Line = 12
	warning.Resource = finding.Resource{Kind: "Deployment", Name: "web"}
	accepted := warning
	accepted.Severity = finding.Info

	_, only := written(t, warning, finding.Pending("the file").In("a.yaml"), accepted, finding.New(finding.Changed, "added"))

	const atLine = `"locations": [{"physicalLocation": {"artifactLocation": {"uri": "apps/web.yaml"}, "region": {"startLine": 12}}}]`
	results, err := json.Marshal(only.Results)
	require.NoError(t, err)
	assert.JSONEq(t, `[
		{"ruleId": "overridden", "ruleIndex": 0, "level": "warning", "message": {"text": "Deployment/web: replaced"}, `+atLine+`},
		{"ruleId": "pending-change", "ruleIndex": 1, "level": "error",
			"message": {"text": "the file would change; run without check, and commit the result"},
			"locations": [{"physicalLocation": {"artifactLocation": {"uri": "a.yaml"}}}]},
		{"ruleId": "changed", "ruleIndex": 2, "level": "note", "message": {"text": "added"}}
	]`, string(results))
	assert.Len(t, only.Tool.Driver.Rules, 3)
	for _, rule := range only.Tool.Driver.Rules {
		assert.NotContains(t, []string{rule.Short.Text, rule.Full.Text, rule.Help.Text}, "", "GitHub requires these of %s", rule.ID)
	}
}

func TestACleanRunHasAnEmptyListOfResults(t *testing.T) {
	text, _ := written(t)
	// Without the list, a log says that the tool did not run, and old alerts stay open.
	assert.Contains(t, string(text), `"results": []`)
}

func TestUsersTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"tolerations[0] has {key: a}": "tolerations[0] has {{key: a}}",
		"[a](b) and {0}":              `\[a\](b) and {{0}}`,
	} {
		_, only := written(t, finding.New(finding.Leftover, "%s", text))
		assert.Equal(t, want, only.Results[0].Message.Text)
	}
	for file, want := range map[string]string{"a b/#1?%é.yaml": "a%20b/%231%3F%25%C3%A9.yaml", "c:d.yaml": "./c:d.yaml"} {
		_, only := written(t, finding.New(finding.Leftover, "text").In(file))
		assert.Equal(t, want, only.Results[0].Locations[0].Physical.Artifact.URI)
	}
}

func TestOnlyOurLogIsOurs(t *testing.T) {
	text, _ := written(t, finding.New(finding.Leftover, "text"))
	assert.True(t, IsEarlier(text))
	assert.True(t, IsEarlier(text[:len(text)-100]))
	assert.False(t, IsEarlier(bytes.ReplaceAll(text, []byte(toolName), []byte("other"))))
	assert.False(t, IsEarlier(append([]byte("kind: ConfigMap\ndata:\n  log: "), text...)))
}
