// Package store finds charts by name and version in a folder, and fills that folder by running helm pull.
package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
)

// Reference names a published chart.
type Reference struct {
	Name string
	// Versions is one version, a range, or "" for the newest.
	Versions string
	// Repository is the URL of a Helm repository, or the oci:// URL that the name goes after. It may be unknown.
	Repository string
}

// Store is a folder of charts, packed or not. A nil Store has none. It is safe for concurrent use.
//
// What it pulls goes into a folder for each repository, as two publishers may use one name.
type Store struct {
	Folder string
	// Pulls turns helm pull on, and Progress, if set, is told of each. That is called by one goroutine at a time.
	Pulls    bool
	Progress func(Reference)

	progressLock sync.Mutex
	found        parallel.Once[Reference, string]
	// listed has the charts in each folder, and aliases the user's name for each repository.
	listed  parallel.Once[string, []stored]
	aliases parallel.Once[string, string]
}

// Find returns the folder or the archive of the newest chart that matches, or "".
// After a pull that has failed it returns the error, and a chart too if an earlier pull has left one.
func (s *Store) Find(wanted Reference) (string, error) {
	if s == nil || wanted.Name == "" {
		return "", nil
	}
	return s.found.Do(wanted, func() (string, error) {
		location, err := s.lookUp(wanted)
		_, notOneVersion := semver.StrictNewVersion(strings.TrimPrefix(wanted.Versions, "v"))
		// A range may have a newer chart by now. One that the user has put into the folder is theirs to renew.
		isStale := notOneVersion != nil && filepath.Dir(location) == s.folderOf(wanted.Repository)
		if err != nil || !s.Pulls || location != "" && !isStale {
			return location, err
		}
		pulled, err := s.pull(wanted)
		if err != nil {
			return location, err
		}
		return pulled, nil
	})
}

func (s *Store) lookUp(wanted Reference) (string, error) {
	for _, folder := range []string{s.folderOf(wanted.Repository), s.Folder} {
		charts, err := s.listed.Do(folder, func() ([]stored, error) { return list(folder) })
		if location := newest(charts, wanted); location != "" || err != nil {
			return location, err
		}
	}
	return "", nil
}

func (s *Store) folderOf(repository string) string {
	sum := sha256.Sum256([]byte(strings.TrimSuffix(repository, "/")))
	return filepath.Join(s.Folder, fmt.Sprintf("repository-%x", sum[:8]))
}

// stored is a chart in the folder.
type stored struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	location string
}

func list(folder string) ([]stored, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var charts []stored
	for _, entry := range entries {
		if location := filepath.Join(folder, entry.Name()); render.IsChart(location) {
			charts = append(charts, identify(location))
		}
	}
	return charts, err
}

var archiveName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?)-(v?\d+\.\d+\.\d+.*)\.tgz$`) })

// ParseArchiveName reads the name that Helm gives an archive, such as podinfo-6.7.1.tgz.
func ParseArchiveName(base string) (name, version string, isArchive bool) {
	if match := archiveName().FindStringSubmatch(base); match != nil {
		return match[1], match[2], true
	}
	return "", "", false
}

// identify goes by the name of the file for a chart that cannot be read. Its fault is reported if a release needs it.
func identify(location string) stored {
	base := filepath.Base(location)
	if name, version, isArchive := ParseArchiveName(base); isArchive {
		return stored{Name: name, Version: version, location: location}
	}
	found := stored{Name: strings.TrimSuffix(base, ".tgz"), location: location}
	if text, err := os.ReadFile(filepath.Join(location, "Chart.yaml")); err == nil && yaml.Unmarshal(text, &found) == nil {
		return found
	}
	if chart, err := render.Load(location, nil); err == nil {
		found.Name = chart.Loaded.Name()
		found.Version = chart.Loaded.Metadata.Version
	}
	return found
}

func newest(charts []stored, wanted Reference) (location string) {
	// An OCI tag has an underscore for the plus of a version.
	versions := strings.ReplaceAll(wanted.Versions, "_", "+")
	if versions == "" {
		versions = "*"
	}
	allowed, err := semver.NewConstraint(versions)
	var best *semver.Version
	for _, chart := range charts {
		if chart.Name != wanted.Name {
			continue
		}
		if chart.Version == versions {
			return chart.location
		}
		version, invalid := semver.NewVersion(chart.Version)
		if err == nil && invalid == nil && allowed.Check(version) && (best == nil || version.GreaterThan(best)) {
			best = version
			location = chart.location
		}
	}
	return location
}
