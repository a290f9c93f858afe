package config

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

func compileCatalogue(at cursor, entries []sites.Entry) *sites.Catalogue {
	for i := range entries {
		at := at.item(i)
		entry := &entries[i]
		at.validate(entry.Validate)
		for j, pod := range entry.Pods {
			// Validate has reported what does not decode.
			var implied schedule.Constraints
			if len(decode.Into(pod.Implied, &implied, decode.Strict)) == 0 {
				checkConstraints(at.child("pods").item(j).child("implied"), implied)
			}
		}
		for j := range entries[:i] {
			if hides(&entries[j], entry) && !at.hasFault() {
				at.fault("would never be used, as entry %d is for the same kind and versions; join the two", j)
			}
		}
	}
	return sites.NewCatalogue(entries)
}

func compileCharts(at cursor, entries []chart.Entry) *chart.Catalogue {
	for i := range entries {
		at := at.item(i)
		entry := &entries[i]
		at.validate(entry.Validate)
		for j := range entries[:i] {
			if entries[j].Hides(entry) && !at.hasFault() {
				at.fault("would never be used, as entry %d is for the same chart and versions; give them since and before", j)
			}
		}
	}
	return chart.NewCatalogue(entries)
}

// hides reports whether an earlier entry is for every version of the kind that a later one is for.
func hides(earlier, later *sites.Entry) bool {
	if earlier.Group != later.Group || earlier.Kind != later.Kind {
		return false
	}
	uncovered := func(version string) bool { return !slices.Contains(earlier.Versions, version) }
	return len(earlier.Versions) == 0 || len(later.Versions) > 0 && !slices.ContainsFunc(later.Versions, uncovered)
}

// validate reports each fault that an entry finds in itself, at its field below this place.
func (c cursor) validate(validate func(*field.Path) field.ErrorList) {
	const root = "entry"
	for _, err := range validate(field.NewPath(root)) {
		c.follow(strings.TrimPrefix(err.Field, root)).fault("%s", err.ErrorBody())
	}
}

// follow descends a path as apimachinery prints it, such as ".pods[0].moved[a.b]".
func (c cursor) follow(path string) cursor {
	for path != "" {
		inner, isBracketed := strings.CutPrefix(path, "[")
		if !isBracketed {
			path = strings.TrimPrefix(path, ".")
			end := strings.IndexAny(path+".", ".[")
			c = c.child(path[:end])
			path = path[end:]
			continue
		}
		step, rest, _ := strings.Cut(inner, "]")
		path = rest
		// Brackets hold a list's index or a map's key, which may be a number too.
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && !c.node().IsMapping() {
			c = c.item(index)
		} else {
			c = c.child(step)
		}
	}
	return c
}
