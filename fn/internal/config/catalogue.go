package config

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

func compileCatalogue(at cursor, entries []sites.Entry) *sites.Catalogue {
	for i := range entries {
		at, entry := at.item(i), &entries[i]
		const root = "entry"
		for _, err := range entry.Validate(field.NewPath(root)) {
			at.follow(strings.TrimPrefix(err.Field, root)).fault("%s", err.ErrorBody())
		}
		for j, pod := range entry.Pods {
			// Validate has reported what does not decode.
			var implied schedule.Constraints
			if len(decode.Into(pod.Implied, &implied, decode.Strict)) == 0 {
				checkConstraints(at.child("pods").item(j).child("implied"), implied)
			}
		}
		if j := slices.IndexFunc(entries[:i], func(earlier sites.Entry) bool { return covers(&earlier, entry) }); j >= 0 && !at.faulty() {
			at.fault("would never be used, as entry %d is for the same kind and versions; join the two", j)
		}
	}
	return sites.NewCatalogue(entries)
}

func covers(earlier, later *sites.Entry) bool {
	if earlier.Group != later.Group || earlier.Kind != later.Kind {
		return false
	}
	uncovered := func(version string) bool { return !slices.Contains(earlier.Versions, version) }
	return len(earlier.Versions) == 0 || len(later.Versions) > 0 && !slices.ContainsFunc(later.Versions, uncovered)
}

// follow descends a path as apimachinery prints it, such as ".pods[0].moved[a.b]".
func (c cursor) follow(path string) cursor {
	for path != "" {
		var step string
		if inner, bracketed := strings.CutPrefix(path, "["); bracketed {
			step, path, _ = strings.Cut(inner, "]")
			if index, err := strconv.Atoi(step); err == nil && index >= 0 && !c.node().IsMapping() {
				c = c.item(index)
				continue
			}
		} else {
			path = strings.TrimPrefix(path, ".")
			end := strings.IndexAny(path+".", ".[")
			step, path = path[:end], path[end:]
		}
		c = c.child(step)
	}
	return c
}
