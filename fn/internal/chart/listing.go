package chart

import (
	_ "embed" // For the list of charts.
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Listing is what no experiment tells about a built-in chart.
type Listing struct {
	Chart string `json:"chart"`
	// Publishers are words, one of which is in the URL or the usual name of the publisher's repository.
	Publishers []string `json:"publishers"`
	// IsNameShared is set if others publish another chart with this name and such versions.
	IsNameShared bool `json:"isNameShared,omitempty"`
	// Values are those without which the chart renders no pod.
	Values *yamltree.Node `json:"values,omitempty"`
	// IndirectPods are made by the chart's controller. A version's entry has those whose values the chart passes on.
	IndirectPods []Template `json:"indirectPods,omitempty"`
}

//go:embed charts.yaml
var listingsText string

// Listings returns those of all built-in charts. Callers must not modify them.
var Listings = sync.OnceValues(func() ([]Listing, error) { return catalog.Parse[Listing](listingsText) })

func listingOf(name string) (*Listing, error) {
	listings, err := Listings()
	if err != nil {
		return nil, fmt.Errorf("the list of built-in charts: %w", err)
	}
	i := slices.IndexFunc(listings, func(listing Listing) bool { return listing.Chart == name })
	if i < 0 {
		return nil, fmt.Errorf("the list of built-in charts lacks %s", name)
	}
	return &listings[i], nil
}

// match picks among the built-in entries of a chart, which come newest first.
// Each was compared on the versions from its Since to its Version.
func (l *Listing) match(entries []Entry, wanted Reference) Match {
	isUnnamed := wanted.Repository == "" || wanted.Repository == l.Chart
	isOriginal := l.isPublishedAt(wanted.Repository) || isUnnamed && !l.IsNameShared
	switch {
	case isOriginal || isUnnamed:
	case strings.Contains(wanted.Repository, "bitnami"):
		// Those have the names of the projects' own charts, some of their versions, and other values.
		return Match{WhyNot: "the built-in entry is not for Bitnami's chart " + l.Chart}
	case l.IsNameShared:
		return Match{WhyNot: "the built-in entry is for another publisher's chart of that name"}
	}
	installed := newestIn(wanted.Version)
	i := slices.IndexFunc(entries, func(entry Entry) bool { return entry.covers(installed) || allows(wanted.Version, entry.Version) })
	if oldest := len(entries) - 1; entries[oldest].Since == wanted.Version {
		i = oldest // A first release may have a number that is otherwise a placeholder, such as 0.0.1.
	}
	switch {
	case i < 0:
		return Match{WhyNot: "no built-in entry was compared with version " + wanted.Version}
	case !isAfter(wanted.Version, entries[i].Version):
		return Match{Entry: &entries[i]}
	case !isOriginal:
		return Match{WhyNot: fmt.Sprintf("version %s is later than the built-in entry's %s, and may be another publisher's", wanted.Version, entries[i].Version)}
	default:
		outdated := entries[i]
		outdated.isOutdated = true
		return Match{Entry: &outdated}
	}
}

// isPublishedAt reports whether a repository is the publisher's.
func (l *Listing) isPublishedAt(repository string) bool {
	// The chart's own name at the end says nothing, as a mirror has it too.
	repository = strings.TrimSuffix(strings.ToLower(repository), "/"+l.Chart)
	return slices.ContainsFunc(l.Publishers, func(word string) bool { return strings.Contains(repository, word) })
}
