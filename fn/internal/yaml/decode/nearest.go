package decode

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest is the advice for a name that is not known: the nearest one and, unless that is
// close enough to be what was meant, all of them.
func Suggest(name string, known []string) string {
	nearest, distance := nearestWithDistance(name, known)
	switch {
	case len(known) == 0:
		return "remove it"
	case len(known) == 1 || 3*distance <= max(len(name), len(nearest)):
		return `did you mean "` + nearest + `"?`
	default:
		return `the nearest is "` + nearest + `", of ` + strings.Join(known, ", ")
	}
}

// nearestWithDistance ignores case. Of two names that are as near, it takes the first.
func nearestWithDistance(name string, known []string) (nearest string, least int) {
	const longest = 200 // The distance takes time in step with the length, and no known name is near this.
	name = strings.ToLower(name[:min(len(name), longest)])
	for i, candidate := range known {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if i == 0 || distance < least {
			nearest = candidate
			least = distance
		}
	}
	return nearest, least
}
