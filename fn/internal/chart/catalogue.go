package chart

import (
	"embed"
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
)

// Each built-in chart has a file of its own.
//
//go:embed catalogue/*.yaml
var builtInFiles embed.FS

var builtIn = catalog.BuiltIn[Entry]{Text: func(name string) string {
	text, _ := builtInFiles.ReadFile("catalogue/" + name + ".yaml") // It fails only for a chart without a file.
	return string(text)
}}

// Catalogue is the built-in entries and a config's own. It is safe for concurrent use.
type Catalogue struct{ custom []Entry }

// NewCatalogue returns the built-in catalogue with custom entries before it.
func NewCatalogue(custom []Entry) *Catalogue { return &Catalogue{custom} }

// Lookup returns the entry for a chart, or nil. The version is a release's: exact, a range, or "" for the latest.
func (c *Catalogue) Lookup(name, version string) (*Entry, error) {
	matches := func(entry Entry) bool { return entry.Chart == name && entry.covers(version) }
	if i := slices.IndexFunc(c.custom, matches); i >= 0 {
		return &c.custom[i], nil
	}
	entries, err := builtIn.Entries(name)
	if err != nil {
		return nil, fmt.Errorf("the built-in entry for the chart %s: %w", name, err)
	}
	if i := slices.IndexFunc(entries, matches); i >= 0 {
		return &entries[i], nil
	}
	return nil, nil
}

// IsCustom reports whether the config has an entry of its own for a chart.
func (c *Catalogue) IsCustom(name string) bool {
	return slices.ContainsFunc(c.custom, func(entry Entry) bool { return entry.Chart == name })
}

// IsBuiltIn reports whether a chart has a built-in entry for any version.
func IsBuiltIn(name string) bool { return builtIn.Text(name) != "" }

// Format writes entries as YAML to paste under a config's charts.
func Format(entries ...*Entry) string { return catalog.Format(entries) }
