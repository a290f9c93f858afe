package sites

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

//go:embed catalogue.yaml
var catalogueText string

// CatalogueText is the built-in catalogue as it is written, comments included.
func CatalogueText() string { return catalogueText }

// builtIn has a reader for the entries of each kind. Most runs meet few kinds, and reading all of them
// would be a good part of a short run.
var builtIn = sync.OnceValue(func() map[string]func() ([]*Entry, error) {
	texts := map[string]string{}
	// Each entry starts with a dash at the margin, and has its kind before its pods.
	for _, entry := range strings.Split(catalogueText, "\n- ")[1:] {
		_, rest, _ := strings.Cut(entry, "kind: ")
		kind := rest[:max(0, strings.IndexAny(rest, ",\n"))]
		texts[kind] += "- " + entry + "\n"
	}
	readers := make(map[string]func() ([]*Entry, error), len(texts))
	for kind, text := range texts {
		readers[kind] = sync.OnceValues(func() ([]*Entry, error) {
			entries, err := parseEntries(text)
			return indexByKind(entries)[kind], err
		})
	}
	return readers
})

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

// kindIndex holds the entries of each kind in their written order.
type kindIndex map[string][]*Entry

func indexByKind(entries []Entry) kindIndex {
	index := make(kindIndex, len(entries))
	for i := range entries {
		index[entries[i].Kind] = append(index[entries[i].Kind], &entries[i])
	}
	return index
}

// Catalogue is the built-in entries and a config's own. It is safe for concurrent use.
type Catalogue struct {
	custom kindIndex
	fault  atomic.Pointer[error]
}

// NewCatalogue returns the built-in catalogue, in which the custom entries replace those of their group and kind.
func NewCatalogue(custom []Entry) *Catalogue {
	return &Catalogue{custom: indexByKind(custom)}
}

// Err reports a built-in entry that was asked for, and could not be read.
func (c *Catalogue) Err() error {
	if fault := c.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// Lookup returns the entry for a kind, or nil if there is none. The first that covers the version counts.
func (c *Catalogue) Lookup(group, version, kind string) *Entry {
	for _, entry := range c.ByKind(kind) {
		if entry.Group == group && (len(entry.Versions) == 0 || slices.Contains(entry.Versions, version)) {
			return entry
		}
	}
	return nil
}

// ByKind returns the entries for a kind in every group, custom ones first. Callers must not modify them.
func (c *Catalogue) ByKind(kind string) []*Entry {
	custom := c.custom[kind]
	read := builtIn()[kind]
	if read == nil {
		return custom
	}
	known, err := read()
	if err != nil {
		c.fault.Store(new(fmt.Errorf("the built-in catalogue, at %s: %w", kind, err)))
	}
	if len(custom) == 0 {
		return known
	}
	entries := slices.Clone(custom)
	for _, entry := range known {
		if !c.IsCustom(entry.Group, kind) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// BuiltInKind returns the entry of Kubernetes' own kind of that name, whatever its group, or nil.
func (c *Catalogue) BuiltInKind(kind string) *Entry {
	entries := c.ByKind(kind)
	if i := slices.IndexFunc(entries, (*Entry).IsBuiltIn); i >= 0 {
		return entries[i]
	}
	return nil
}

// IsCustom reports whether the config has an entry of its own for a kind.
func (c *Catalogue) IsCustom(group, kind string) bool {
	return slices.ContainsFunc(c.custom[kind], func(entry *Entry) bool { return entry.Group == group })
}
