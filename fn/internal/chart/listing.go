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

// isPublishedAt reports whether a repository is the publisher's.
func (l *Listing) isPublishedAt(repository string) bool {
	// The chart's own name at the end says nothing, as a mirror has it too.
	repository = strings.TrimSuffix(strings.ToLower(repository), "/"+l.Chart)
	return slices.ContainsFunc(l.Publishers, func(word string) bool { return strings.Contains(repository, word) })
}
