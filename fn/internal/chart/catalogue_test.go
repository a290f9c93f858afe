package chart

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func lookUp(t *testing.T, catalogue *Catalogue, wanted Reference) Match {
	t.Helper()
	match, err := catalogue.Lookup(wanted)
	require.NoError(t, err)
	return match
}

func TestTheBuiltInEntriesAreAsTheyWereGenerated(t *testing.T) {
	catalogue := NewCatalogue(nil)
	listings, err := Listings()
	require.NoError(t, err)
	var listed []string
	for _, listing := range listings {
		listed = append(listed, listing.Chart)
		assert.NotEmpty(t, listing.Publishers, listing.Chart)
	}
	assert.ElementsMatch(t, builtInNames(t), listed)

	for _, name := range builtInNames(t) {
		t.Run(name, func(t *testing.T) {
			text := builtIn.Text(name)
			firstLine, body, _ := strings.Cut(text, "\n")
			digestLine, _, _ := strings.Cut(WithDigest(body), "\n")
			require.Equal(t, digestLine, firstLine, `the file has been edited; run "make catalogue"`)
			require.NotContains(t, body, "-marker", "a marker of the experiments is left")
			entries, err := builtIn.Entries(name)
			require.NoError(t, err)
			for i := range entries {
				entry := &entries[i]
				require.NoError(t, faultOf(t, Format(entry)))
				require.NotEmpty(t, entry.Since)
				for _, version := range []string{entry.Since, entry.Version} {
					assert.Same(t, entry, lookUp(t, catalogue, Reference{Name: name, Version: version}).Entry, version)
				}
			}
			assert.Same(t, &entries[0], lookUp(t, catalogue, Reference{Name: name}).Entry)
			assert.NotEmpty(t, entries[0].Pods)
		})
	}
}

func TestABuiltInEntryIsUsedOnlyWhereItIsKnownToHold(t *testing.T) {
	entries := []Entry{{Since: "2.0.0", Version: "2.4.1"}, {Since: "1.2.0", Version: "1.7.3", Before: "1.8.0"}}
	const original, mirror = "https://acme.github.io/charts", "oci://registry.example/mirror/acme-db"
	for _, test := range []struct {
		version, repository string
		isNameShared        bool
		// want is the version of the entry, with a "+" if the release is later.
		want string
	}{
		{version: "", want: "2.4.1"},
		{version: "${VERSION}", want: "2.4.1"},
		{version: "0.0.0-dev", want: "2.4.1"},
		{version: "v2.1.0", want: "2.4.1"},
		{version: "2.x", want: "2.4.1"},
		{version: ">=1.0.0", want: "2.4.1"},
		{version: "1.x", want: "1.7.3"},
		{version: "~1.3", want: "1.7.3"},
		{version: "1.1.9"},
		{version: "1.9.0"},
		{version: "1.7.4", want: "1.7.3+"},
		{version: ">=3", want: "2.4.1+"},
		{version: "11.0.0", repository: original, want: "2.4.1+"},
		{version: "11.0.0", repository: "acme-db", want: "2.4.1+"},
		{version: "11.0.0", repository: mirror},
		{version: "2.4.1", repository: mirror, want: "2.4.1"},
		{version: "", repository: mirror, want: "2.4.1"},
		{version: "2.4.1", repository: "oci://registry-1.docker.io/bitnamicharts"},
		{version: "2.4.1", repository: mirror, isNameShared: true},
		{version: "2.4.1", isNameShared: true, want: "2.4.1"},
		{version: "3.0.0", isNameShared: true},
		{version: "2.4.1", repository: original, isNameShared: true, want: "2.4.1"},
	} {
		listing := Listing{Chart: "acme-db", Publishers: []string{"acme"}, IsNameShared: test.isNameShared}
		match := listing.match(entries, Reference{Version: test.version, Repository: test.repository})
		got := ""
		if match.Entry != nil {
			got = match.Entry.Version
		}
		if got != "" && match.Entry.isOutdated {
			got += "+"
		}
		assert.Equal(t, test.want, got, "%+v", test)
		assert.Equal(t, test.want == "", match.WhyNot != "", "%+v", test)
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
			entry := lookUp(t, catalogue, Reference{Name: "c", Version: version}).Entry
			if entry == nil {
				entry = &Entry{}
			}
			assert.Equal(t, want, entry.Version, version)
		}
	}
}

func TestANameIsNoPath(t *testing.T) {
	assert.Nil(t, lookUp(t, NewCatalogue(nil), Reference{Name: "../catalogue/podinfo"}).Entry)
}

func TestValidate(t *testing.T) {
	pod := func(keys string) string { return "chart: c, pods: [{component: p, " + keys + "}]" }
	for entry, want := range map[string]string{
		"pods: []":                                             "chart: is missing",
		"chart: c, since: '>1'":                                "since: \">1\" must be one version",
		"chart: c, since: '2', before: '1.9'":                  "must be later than since",
		"chart: c, defaults: [a]":                              "defaults: must be a mapping",
		"chart: c, pods: [{kind: Job}]":                        "pods[0].component: is missing",
		pod("when: ['a..b']"):                                  "pods[0].when[0]: \"a..b\" must be keys",
		pod("when: ['a.*.b']"):                                 `only right after the path in each`,
		pod("each: a, when: ['b.*.c']"):                        `only right after the path in each`,
		pod("cases: [{kind: Job}]"):                            "pods[0].cases[0].when: is missing",
		pod("seed: {'a[0]': {}}"):                              "keys joined by dots",
		pod("fields: {selector: {}}"):                          "pods[0].fields.selector: \"selector\" is no scheduling field",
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
