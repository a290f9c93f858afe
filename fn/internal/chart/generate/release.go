package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
)

// release is one version of a chart. Each experiment on it is run once, when it is first needed.
type release struct {
	version *semver.Version
	outline func() (string, error)
	// entry has no versions in it, so that it can be compared with another release's.
	entry func() (*chart.Entry, error)
}

// findReleases lists those of a chart in a folder, the oldest first. It leaves out pre-releases.
func findReleases(folder string, listing chart.Listing) ([]*release, error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var releases []*release
	for _, file := range files {
		rest, isNamed := strings.CutPrefix(strings.TrimSuffix(file.Name(), ".tgz"), listing.Chart+"-")
		version, err := semver.StrictNewVersion(strings.TrimPrefix(rest, "v"))
		if !isNamed || err != nil || version.Prerelease() != "" {
			continue
		}
		location := filepath.Join(folder, file.Name())
		releases = append(releases, &release{
			version: version,
			outline: sync.OnceValues(func() (string, error) { return outline(location, listing) }),
			entry:   sync.OnceValues(func() (*chart.Entry, error) { return derive(location, listing) }),
		})
	}
	if len(releases) == 0 {
		return nil, fmt.Errorf("%s has no release of it", folder)
	}
	slices.SortFunc(releases, func(a, b *release) int { return a.version.Compare(b.version) })
	return releases, nil
}

func load(location string, listing chart.Listing) (probe.Request, error) {
	loaded, err := render.Load(location, nil)
	if err == nil && len(loaded.Missing) > 0 {
		err = fmt.Errorf("it lacks its dependency %s, whose pods would not be named", loaded.Missing[0].Name)
	}
	return probe.Request{Chart: loaded, Values: listing.Values, Kinds: sites.NewCatalogue(nil)}, err
}

func outline(location string, listing chart.Listing) (string, error) {
	request, err := load(location, listing)
	if err != nil {
		return "", err
	}
	return probe.Outline(request), nil
}

func derive(location string, listing chart.Listing) (*chart.Entry, error) {
	request, err := load(location, listing)
	if err != nil {
		return nil, err
	}
	entry, err := probe.Derive(request)
	if err != nil {
		return nil, err
	}
	entry.Version = ""
	addIndirectPods(entry, request, listing.IndirectPods)
	return entry, nil
}
