package sites

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

//go:embed catalogue.yaml
var catalogueText string

// CatalogueText is the built-in catalogue as it is written, comments included.
func CatalogueText() string { return catalogueText }

// Format writes entries as YAML to paste under customResources.
func Format(entries []Entry) string { return catalog.Format(entries) }

var builtIn = catalog.BuiltIn[*Entry]{Text: func(kind string) string { return textsByKind()[kind] }}

var textsByKind = sync.OnceValue(func() map[string]string {
	texts := map[string]string{}
	// Each entry starts with a dash at the margin, and has its kind before its pods.
	for _, entry := range strings.Split(catalogueText, "\n- ")[1:] {
		_, rest, _ := strings.Cut(entry, "kind: ")
		kind := rest[:max(0, strings.IndexAny(rest, ",\n"))]
		texts[kind] += "- " + entry + "\n"
	}
	return texts
})

// Catalogue is the built-in entries and a config's own. It is safe for concurrent use.
type Catalogue struct {
	// custom has the entries of each kind in their written order.
	custom map[string][]*Entry
	fault  atomic.Pointer[error]
}

// NewCatalogue returns the built-in catalogue, in which the custom entries replace those of their group and kind.
func NewCatalogue(custom []Entry) *Catalogue {
	c := &Catalogue{custom: map[string][]*Entry{}}
	for i, entry := range custom {
		c.custom[entry.Kind] = append(c.custom[entry.Kind], &custom[i])
	}
	return c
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
	known, err := builtIn.Entries(kind)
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

// For returns the entry for a resource's kind, or nil if there is none.
func (c *Catalogue) For(header krm.Header) *Entry {
	group, version := header.GroupVersion()
	return c.Lookup(group, version, header.Kind)
}

// MayHavePod guesses whether a text of some kind is a workload, where it cannot be parsed. Names such as Service
// and Cluster are used in several groups, so an operator's kind counts only beside its group.
func (c *Catalogue) MayHavePod(kind, text string) bool {
	return slices.ContainsFunc(c.ByKind(kind), func(entry *Entry) bool {
		return len(entry.Pods) > 0 && (entry.IsBuiltIn() || strings.Contains(text, entry.Group+"/"))
	})
}

// PodsIn lists the pods of a node that is a whole resource of a known kind. A reference to one has none.
func (c *Catalogue) PodsIn(n *yamltree.Node) []Site {
	header := krm.HeaderOf(n)
	if header.Kind == "" || header.APIVersion == "" {
		return nil
	}
	if entry := c.For(header); entry != nil {
		return entry.Find(n).Sites
	}
	return nil
}
