package chart

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func builtInNames(t *testing.T) []string {
	files, err := builtInFiles.ReadDir("catalogue")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".yaml")
	}
	slices.Sort(names)
	return names
}

func TestTheBuiltInEntriesAreAsTheCommandPrintsThem(t *testing.T) {
	catalogue := NewCatalogue(nil)
	for _, name := range builtInNames(t) {
		t.Run(name, func(t *testing.T) {
			text := builtIn.Text(name)
			entries, err := catalog.Parse[Entry](text)
			require.NoError(t, err)
			printed := ""
			for i := range entries {
				entry := &entries[i]
				printed += Format(entry)
				require.NoError(t, faultOf(t, Format(entry)))
				found, err := catalogue.Lookup(name, entry.Version)
				require.NoError(t, err)
				assert.Equal(t, entry, found, "an entry is for the version that it was made from")
			}
			assert.Equal(t, printed, text)

			newest, err := catalogue.Lookup(name, "")
			require.NoError(t, err)
			assert.Equal(t, &entries[len(entries)-1], newest)
		})
	}
}

func TestLookupByVersion(t *testing.T) {
	catalogue := NewCatalogue([]Entry{
		{Chart: "c", Version: "old", Since: "1.0", Before: "1.5.0"},
		{Chart: "c", Version: "new", Since: "v1.5.0"},
	})
	for want, versions := range map[string][]string{
		"old": {"1.0.0", "v1.4.9", "1.4.x", "1.4", "~1.4.2", "<1.5", "<=1.4", ">=1.0.0 <1.5.0", "1.0 - 1.4", "1.2.3+build.7", "0.9 || 1.3"},
		"new": {"", "*", "1.5.0", "1.5.0-rc.1", "1.x", "^1.2", ">=1.0", "<2", "1.3 || 2", "${VERSION}", "sha256:12ab", "main", "0.0.0-dev"},
		"":    {"0.9.9", "^0.9", "<1", "0.x", "^0.x", "^0"},
	} {
		for _, version := range versions {
			entry, err := catalogue.Lookup("c", version)
			require.NoError(t, err)
			if entry == nil {
				entry = &Entry{}
			}
			assert.Equal(t, want, entry.Version, version)
		}
	}
}

func TestANameIsNoPath(t *testing.T) {
	entry, err := NewCatalogue(nil).Lookup("../catalogue/podinfo", "")
	require.NoError(t, err)
	assert.Nil(t, entry)
}

func TestValidate(t *testing.T) {
	pod := func(keys string) string { return "chart: c, pods: [{component: p, " + keys + "}]" }
	for entry, want := range map[string]string{
		"pods: []":                                             "chart: Required",
		"chart: c, since: '>1'":                                "since: Invalid",
		"chart: c, since: '2', before: '1.9'":                  "must be later than since",
		"chart: c, defaults: [a]":                              "defaults: Invalid",
		"chart: c, pods: [{kind: Job}]":                        "pods[0].component: Required",
		pod("when: ['a..b']"):                                  "pods[0].when[0]: Invalid",
		pod("when: ['a.*.b']"):                                 `only right after the path in each`,
		pod("each: a, when: ['b.*.c']"):                        `only right after the path in each`,
		pod("cases: [{kind: Job}]"):                            "pods[0].cases[0].when: Required",
		pod("seed: {'a[0]': {}}"):                              "keys joined by dots",
		pod("fields: {selector: {}}"):                          "pods[0].fields.selector: Unsupported",
		pod("fields: {affinity: {}, podAffinity: {}}"):         "either affinity or its parts",
		pod("fields: {tolerations: {fixed: {key: a}}}"):        "must be a list",
		pod("fields: {tolerations: {ignores: [podAffinity]}}"): "must be a part of the field affinity",
	} {
		assert.ErrorContains(t, faultOf(t, "[{"+entry+"}]"), want, entry)
	}
}

// faultOf validates the first entry of a list.
func faultOf(t *testing.T, text string) error {
	t.Helper()
	document, err := yamltree.Parse(text)
	require.NoError(t, err)
	at := validate.Start(validate.Source{Root: document.Root.Items()[0]})
	var entry Entry
	at.Decode(&entry, decode.Strict)
	entry.Validate(at)
	return at.Report.Err()
}
