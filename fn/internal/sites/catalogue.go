package sites

import (
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

//go:embed catalogue.yaml
var catalogueText string

// CatalogueText is the built-in catalogue as it is written, comments included.
func CatalogueText() string { return catalogueText }

// builtIn is read on first use, so that commands which look up no kind do not pay for it.
var builtIn = sync.OnceValues(func() (kindIndex, error) {
	entries, err := parseEntries(catalogueText)
	if err != nil {
		return nil, fmt.Errorf("the built-in catalogue: %w", err)
	}
	return indexByKind(entries), nil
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
}

// NewCatalogue returns the built-in catalogue, in which the custom entries replace those of their group and kind.
func NewCatalogue(custom []Entry) *Catalogue {
	return &Catalogue{custom: indexByKind(custom)}
}

// Err reports a built-in catalogue that cannot be read, which leaves only the custom entries.
func (c *Catalogue) Err() error {
	_, err := builtIn()
	return err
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
	index, err := builtIn()
	if err != nil { // Err reports it.
		return custom
	}
	if len(custom) == 0 {
		return index[kind]
	}
	entries := slices.Clone(custom)
	for _, entry := range index[kind] {
		if !slices.ContainsFunc(custom, func(own *Entry) bool { return own.Group == entry.Group }) {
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
