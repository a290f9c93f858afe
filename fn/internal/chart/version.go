package chart

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/Masterminds/semver/v3"
)

// version is a major, minor and patch number.
type version [3]int

// unbounded is above any number in a real version.
const unbounded = math.MaxInt32

var latest = version{unbounded, unbounded, unbounded}

// versionPattern matches a version, also within a range, such as "v2" or "1.2.x-rc.1". Its first group lacks the suffix.
var versionPattern = regexp.MustCompile(`(v?(\d+)(?:\.(\d+|[xX*]))?(?:\.(\d+|[xX*]))?)(?:[-+_][\w.+-]+)?`)

// parseVersion reads one version. A number that it leaves open is zero.
func parseVersion(text string) (parsed version, isVersion bool) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil || match[0] != text {
		return parsed, false
	}
	for i, number := range match[2:] {
		parsed[i], _ = strconv.Atoi(number)
	}
	return parsed, true
}

// newestIn is the highest version that a range allows, as that is the one that Helm installs.
// Text that is no range, such as a variable or a digest, stands for the latest.
func newestIn(versions string) version {
	// A pre-release counts as its release.
	allowed, err := semver.NewConstraint(versionPattern.ReplaceAllString(versions, "$1"))
	if err != nil {
		return latest
	}
	// A range ends at a version that it names, at the last of that minor or major version, or just before one of those.
	ends := []version{latest}
	for _, text := range versionPattern.FindAllString(versions, -1) {
		named, _ := parseVersion(text)
		major, minor, patch := named[0], named[1], named[2]
		for less := range 2 {
			ends = append(ends, version{major, minor, patch - less}, version{major, minor - less, unbounded}, version{major - less, unbounded, unbounded})
		}
	}
	var newest version
	for _, end := range ends {
		if slices.Min(end[:]) >= 0 && newest.isBefore(end) && allowed.Check(semver.New(uint64(end[0]), uint64(end[1]), uint64(end[2]), "", "")) {
			newest = end
		}
	}
	// A chart that is installed from its source repository has such a placeholder until it is released.
	if newest.isBefore(version{0, 0, 2}) {
		return latest
	}
	return newest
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

func (e *Entry) covers(installed version) bool {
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
