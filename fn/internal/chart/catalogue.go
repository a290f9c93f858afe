package chart

import (
	"embed"
	"fmt"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Each built-in chart has a file of its own, so that a run reads only the charts that it meets.
//
//go:embed catalogue/*.yaml
var builtInFiles embed.FS

// Catalogue is the built-in entries and a config's own. It is safe for concurrent use.
type Catalogue struct {
	custom []Entry

	mutex   sync.Mutex
	builtIn map[string][]Entry
}

// NewCatalogue returns the built-in catalogue with custom entries before it.
func NewCatalogue(custom []Entry) *Catalogue {
	return &Catalogue{custom: custom, builtIn: map[string][]Entry{}}
}

// Lookup returns the entry for a chart, or nil. The version is a release's: exact, a range, or "" for the latest.
func (c *Catalogue) Lookup(name, version string) (*Entry, error) {
	matches := func(entry Entry) bool { return entry.Chart == name && entry.covers(version) }
	if i := slices.IndexFunc(c.custom, matches); i >= 0 {
		return &c.custom[i], nil
	}
	entries, err := c.builtInEntries(name)
	if err != nil {
		return nil, err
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

func (c *Catalogue) builtInEntries(name string) ([]Entry, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if entries, read := c.builtIn[name]; read {
		return entries, nil
	}
	text, found := builtInText(name)
	if !found {
		return nil, nil
	}
	entries, err := parseEntries(text)
	if err != nil {
		return nil, fmt.Errorf("the built-in entry for the chart %s: %w", name, err)
	}
	c.builtIn[name] = entries
	return entries, nil
}

// IsBuiltIn reports whether a chart has a built-in entry for any version.
func IsBuiltIn(name string) bool {
	_, found := builtInText(name)
	return found
}

// builtInText is the built-in entries for a chart as they are written.
func builtInText(name string) (string, bool) {
	text, err := builtInFiles.ReadFile("catalogue/" + name + ".yaml")
	return string(text), err == nil
}

// parseEntries reads a list of entries.
func parseEntries(text string) ([]Entry, error) {
	document, err := yamltree.Parse(text)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	if faults := decode.Into(document.Root, &entries, decode.Strict); len(faults) > 0 {
		return nil, fmt.Errorf("%s: %s", faults[0].Path, faults[0].Message)
	}
	return entries, nil
}
