package chart

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

const helmPage = "../../../docs/helm.md"

var updatePage = flag.Bool("update", false, "rewrite the table in docs/helm.md")

func TestHelmPageListsTheCatalogue(t *testing.T) {
	const start, end = "<!-- generated from the catalogue -->\n", "<!-- end of generated text -->\n"
	page, err := os.ReadFile(helmPage)
	require.NoError(t, err)
	before, rest, _ := strings.Cut(string(page), start)
	written, after, found := strings.Cut(rest, end)
	require.True(t, found, "the page lacks its markers")

	want := "\n| Chart | Compared on |\n|---|---|\n"
	for _, name := range builtInNames(t) {
		want += chartRow(t, name)
	}
	want += "\n"
	if *updatePage {
		require.NoError(t, os.WriteFile(helmPage, []byte(before+start+want+end+after), 0o600))
		return
	}
	assert.Equal(t, want, written, "run: go test ./fn/internal/chart -update")
}

func chartRow(t *testing.T, name string) string {
	text := builtIn.Text(name)
	entries, err := catalog.Parse[Entry](text)
	require.NoError(t, err)
	// Entries that follow one another without a gap make one range. A new major version is no gap.
	var ranges, lacking []string
	since := ""
	for i, entry := range slices.Backward(entries) {
		since = cmp.Or(since, entry.Since)
		if i == 0 || entry.Before != entries[i-1].Since && !strings.HasSuffix(entries[i-1].Since, ".0.0") {
			ranges = append(ranges, strings.Join(slices.Compact([]string{since, entry.Version}), "–"))
			since = ""
		}
	}
	for _, pod := range entries[0].Pods {
		hasSelector := len(pod.Fields[NodeSelector].From) > 0 || pod.APIVersion != "" && len(pod.Fields[NodeAffinity].From) > 0
		tolerations := pod.Fields[Tolerations]
		hasTolerations := len(tolerations.From) > 0 || yamltree.Contains(tolerations.Fixed.Items(), node(t, "{operator: Exists}"))
		label := "`" + pod.Component + "`"
		if pod.Component == "" {
			label = "each of `" + pod.Each + "`"
		}
		isReachedOtherwise := slices.ContainsFunc(entries[0].Pods, func(other Template) bool {
			return other.Component == pod.Component && pod.Each == "" && len(other.Fields[Tolerations].From) > 0 && len(tolerations.From) == 0
		})
		if (!hasSelector || !hasTolerations) && !pod.Shadows && !isReachedOtherwise && !slices.Contains(lacking, label) {
			lacking = append(lacking, label)
		}
	}
	if len(lacking) > 0 {
		name += " (" + strings.Join(lacking, ", ") + ")"
	}
	return fmt.Sprintf("| %s | %s |\n", name, strings.Join(ranges, ", "))
}
