package chart

import (
	"embed"
	"errors"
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
	if i := slices.IndexFunc(entries, matches); i >= 0 {
		return &entries[i], nil
	}
	return nil, err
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
	text, found := BuiltInText(name)
	if !found {
		return nil, nil
	}
	entries, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the built-in entry for the chart %s: %w", name, err)
	}
	c.builtIn[name] = entries
	return entries, nil
}

// BuiltInText is the built-in entries for a chart as they are written.
func BuiltInText(name string) (string, bool) {
	text, err := builtInFiles.ReadFile("catalogue/" + name + ".yaml")
	return string(text), err == nil
}

// Parse reads a list of entries.
func Parse(text string) ([]Entry, error) {
	document, err := yamltree.Parse(text)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	if faults := decode.Into(document.Root, &entries, decode.Strict); len(faults) > 0 {
		return nil, errors.New(faults[0].Path.String() + ": " + faults[0].Message)
	}
	return entries, nil
}
