package report

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func textOf(t *testing.T, format Format, result *Result) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Write(&out, format, Options{}, result))
	return out.String()
}

// manyPods has long names, and no two pods with the same environment, move or cause.
func manyPods() *Result {
	result := &Result{Counts: &Counts{}}
	for i := range 2000 {
		name := fmt.Sprint(i, strings.Repeat("é`", 100))
		warning := finding.New(finding.Unreached, "left alone; mend %s", name)
		result.Findings = append(result.Findings, warning)
		result.Pods = append(result.Pods, &explain.Explanation{
			Resource: finding.Resource{Kind: "Pod", Name: name, Namespace: name}, Kustomization: name, Deployment: name, Environment: name,
			State: explain.Unreached, Cause: warning.Cause(), Restart: explain.Rolls, From: name, To: "b",
		})
	}
	return result
}

func TestMarkdownFitsACommentAndSaysWhatItLacks(t *testing.T) {
	text := textOf(t, Markdown, manyPods())
	assert.Less(t, len(text), 65536)
	assert.Contains(t, text, "| `all` | 0 | 0 | 0 | 2000 | 0 |")
	assert.Contains(t, text, "| `(1990 more, other)` | 0 | 0 | 0 | 1990 | 0 |")
	for _, noun := range []string{"smaller moves", "smaller causes", "more lines"} {
		assert.Regexp(t, `Left out for length: 19\d\d `+noun, text)
	}
	assert.Equal(t, strings.Count(text, "<details>"), strings.Count(text, "</details>"))
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	const name = "a|`b`\"]<i>\n@c"
	text := textOf(t, Markdown, &Result{Pods: []*explain.Explanation{{
		Resource: finding.Resource{Kind: "Pod", Name: name}, Environment: name, State: explain.Changes, Restart: explain.Rolls, From: name, To: "end",
	}}})
	assert.Contains(t, text, "| `` a\\|`b`\"]<i>\\\\n@c `` | 0 | 1 |")
	assert.Contains(t, text, "- `` Pod/a|`b`\"]<i>\\n@c `` in")
	assert.Contains(t, text, `from0["a#124;#96;b#96;#34;#93;#60;i#62;#92;n#64;c"] -->|1| to1["end"]`)
}

func TestExplainWrapsAndLosesNothing(t *testing.T) {
	result := manyPods()
	result.Pods = result.Pods[:1]
	text := textOf(t, PodTable, result)
	for line := range strings.SplitSeq(text, "\n") {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 120)
	}
	assert.Equal(t, 3*100, strings.Count(text, "é"))
}
