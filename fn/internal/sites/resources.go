package sites

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
