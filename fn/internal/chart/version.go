package chart

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// version is a major, minor and patch number.
type version [3]int

// unbounded is above any number in a real version.
const unbounded = math.MaxInt32

var latest = version{unbounded, unbounded, unbounded}

// boundPattern matches one bound of a range of semantic versions, such as "~1.2", "<v2" or "1.2.x-rc.1".
var boundPattern = regexp.MustCompile(`([<>=~^!]*)\s*v?(\d+)(?:\.(\d+|[xX*]))?(?:\.(\d+|[xX*]))?(?:[-+][\w.+-]+)?`)

// bound is one comparison in a range of versions.
type bound struct {
	operator string
	// version has zero for the numbers that the bound leaves open, and given counts the others.
	version version
	given   int
}

// parseBound reads a match of boundPattern.
func parseBound(match []string) bound {
	b := bound{operator: match[1]}
	for _, text := range match[2:] {
		number, err := strconv.Atoi(text)
		if err != nil {
			break
		}
		b.version[b.given] = number
		b.given++
	}
	return b
}

// parseVersion reads the since or before of an entry.
func parseVersion(text string) (version, bool) {
	match := boundPattern.FindStringSubmatch(text)
	if match == nil || match[0] != text || match[1] != "" {
		return version{}, false
	}
	return parseBound(match).version, true
}

// newestIn is the highest version that a range allows, as that is the one that Helm installs.
// Text that is no range, such as a variable or a digest, stands for the latest.
func newestIn(versions string) version {
	if strings.ContainsAny(versions, "${:") {
		return latest
	}
	var newest version
	for alternative := range strings.SplitSeq(versions, "||") {
		// Of a range "a - b", only b limits the newest.
		if _, upper, isSpan := strings.Cut(alternative, " - "); isSpan {
			alternative = upper
		}
		limit := latest
		for _, match := range boundPattern.FindAllStringSubmatch(alternative, -1) {
			if highest := parseBound(match).highest(); highest.isBefore(limit) {
				limit = highest
			}
		}
		if newest.isBefore(limit) {
			newest = limit
		}
	}
	// A chart that is installed from its source repository has such a placeholder until it is released.
	if newest.isBefore(version{0, 0, 2}) {
		return latest
	}
	return newest
}

// highest is the highest version that the bound allows.
func (b bound) highest() version {
	limit := b.version
	given := b.given
	switch b.operator {
	case ">", ">=", "=>", "!=":
		return latest
	case "<":
		last := max(given-1, 0)
		limit[last]--
	case "~", "~>":
		given = min(given, 2)
	case "^":
		// The first number that is not zero stays as it is. Without one, all that are given stay.
		if first := slices.IndexFunc(limit[:], func(number int) bool { return number != 0 }); first >= 0 {
			given = first + 1
		}
	}
	for i := given; i < len(limit); i++ {
		limit[i] = unbounded
	}
	return limit
}

// allows reports whether a range has a version in it.
func allows(versions, one string) bool {
	constraint, err := semver.NewConstraint(versions)
	parsed, errOfOne := semver.NewVersion(one)
	return err == nil && errOfOne == nil && constraint.Check(parsed)
}

// isAfter reports whether a release asks for a later version than the given one, and would not take that.
func isAfter(versions, one string) bool {
	_, err := semver.NewConstraint(versions)
	if err != nil || allows(versions, one) {
		return false
	}
	compared, _ := parseVersion(one)
	_, isExact := parseVersion(versions)
	newest := newestIn(versions)
	isPlaceholder := isExact && newest == latest
	return compared.isBefore(newest) && !isPlaceholder
}

func (v version) isBefore(other version) bool { return slices.Compare(v[:], other[:]) < 0 }

func (e *Entry) covers(versions string) bool {
	installed := newestIn(versions)
	if since, given := parseVersion(e.Since); given && installed.isBefore(since) {
		return false
	}
	before, given := parseVersion(e.Before)
	return !given || installed.isBefore(before)
}

// Hides reports whether the entry is for every version of the chart that another is for.
func (e *Entry) Hides(other *Entry) bool {
	since, _ := parseVersion(e.Since)
	otherSince, _ := parseVersion(other.Since)
	before, ends := parseVersion(e.Before)
	otherBefore, otherEnds := parseVersion(other.Before)
	startsNoLater := !otherSince.isBefore(since)
	endsNoEarlier := !ends || otherEnds && !before.isBefore(otherBefore)
	return e.Chart == other.Chart && startsNoLater && endsNoEarlier
}
