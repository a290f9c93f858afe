package sites

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

const operatorsPage = "../../../docs/operators.md"

var updatePage = flag.Bool("update", false, "rewrite the tables in docs/operators.md")

func TestOperatorsPageListsTheCatalogue(t *testing.T) {
	const start, end = "<!-- generated from the catalogue -->\n", "<!-- end of generated text -->\n"
	page, err := os.ReadFile(operatorsPage)
	require.NoError(t, err)
	before, rest, _ := strings.Cut(string(page), start)
	written, after, found := strings.Cut(rest, end)
	require.True(t, found, "the page lacks its markers")

	want := kindTables(entriesFrom(t, CatalogueText()))
	if *updatePage {
		require.NoError(t, os.WriteFile(operatorsPage, []byte(before+start+want+end+after), 0o600))
		return
	}
	assert.Equal(t, want, written, "run: go test ./fn/internal/sites -update")
}

func TestOperatorsPageShowsValidEntries(t *testing.T) {
	page, err := os.ReadFile(operatorsPage)
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		document, err := yamltree.Parse(block[1])
		require.NoError(t, err)
		var entries []Entry
		require.Empty(t, decode.Into(document.Root.Get("spec", "customResources"), &entries, decode.Strict))
		require.NotEmpty(t, entries)
		for _, entry := range entries {
			assert.Empty(t, faultsOf(t, Format([]Entry{entry})), entry.Kind)
		}
	}
}

// kindTables has one row for the kinds of a group that have the same components and fields.
func kindTables(entries []Entry) string {
	type row struct{ group, components, lacks string }
	var rows []row
	kinds := map[row][]string{}
	var lookAlikes []string
	for _, entry := range entries {
		group := cmp.Or(entry.Group, "core")
		if len(entry.Pods) == 0 {
			lookAlikes = append(lookAlikes, fmt.Sprintf("%s (`%s`)", entry.Kind, group))
			continue
		}
		r := row{group, strings.Join(componentsOf(entry), ", "), strings.Join(fieldsLacking(entry), ", ")}
		if kinds[r] == nil {
			rows = append(rows, r)
		}
		if !slices.Contains(kinds[r], entry.Kind) {
			kinds[r] = append(kinds[r], entry.Kind)
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.group, b.group) })

	var text strings.Builder
	text.WriteString("\n| Group | Kinds | Components | No place for |\n|---|---|---|---|\n")
	for _, r := range rows {
		fmt.Fprintf(&text, "| `%s` | %s | %s | %s |\n", r.group, strings.Join(kinds[r], ", "), r.components, r.lacks)
	}
	fmt.Fprintf(&text, "\nThese kinds only look as if they placed pods, and are left alone: %s.\n\n", strings.Join(lookAlikes, ", "))
	return text.String()
}

func componentsOf(entry Entry) []string {
	var names []string
	for _, pod := range entry.Pods {
		switch name := "`" + pod.Component + "`"; {
		case pod.Component == "" && strings.Contains(pod.Path, "*"):
			names = append(names, "each key under `"+strings.Split(pod.Path, ".*")[0]+"`")
		case pod.Component != "" && !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	return names
}

// fieldsLacking names the constraints that no pod of the kind takes, not even as node affinity.
func fieldsLacking(entry Entry) []string {
	taken := func(name string) bool {
		return slices.ContainsFunc(entry.Pods, func(pod PodEntry) bool { return pod.OutOfReach == "" && pod.lists(name) })
	}
	var names []string
	for _, name := range catalog.FieldNames {
		asAffinity := name == "nodeSelector" && taken("nodeAffinity")
		namedWhole := catalog.IsAffinityPart(name) && !taken("affinity")
		if !taken(name) && !asAffinity && !namedWhole {
			names = append(names, "`"+name+"`")
		}
	}
	return names
}
