package files

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Ignore leaves paths out of a run. Its zero value leaves out none.
type Ignore struct {
	// inward are the globs that start at the working folder or at a given folder. outward start with "/" or "..".
	inward, outward []string
	workDir         string
}

// NewIgnore checks the globs. As in a .gitignore, one without a slash matches at any depth,
// and one that matches a folder matches all that is in it.
func NewIgnore(globs []string) (Ignore, error) {
	var ignore Ignore
	if len(globs) == 0 {
		return ignore, nil
	}
	for _, written := range globs {
		glob := filepath.ToSlash(written)
		if !doublestar.ValidatePattern(glob) {
			return ignore, fmt.Errorf("%q is no glob: close each [ and {, or put a backslash before it", written)
		}
		if strings.HasPrefix(glob, "!") {
			return ignore, fmt.Errorf("%q: a glob cannot take a path back in; name only what to leave out", written)
		}
		if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
			glob = "**/" + glob
		}
		glob = path.Join(glob, "**")
		if filepath.IsAbs(written) || strings.HasPrefix(glob, "../") {
			ignore.outward = append(ignore.outward, glob)
		} else {
			ignore.inward = append(ignore.inward, glob)
		}
	}
	var err error
	ignore.workDir, err = filepath.Abs(".")
	return ignore, err
}

// covers reports whether a path is left out. It was found in the given folder, or is itself given.
func (i Ignore) covers(name, given string) bool {
	if i.workDir == "" {
		return false
	}
	absolute := name
	if !filepath.IsAbs(name) {
		absolute = filepath.Join(i.workDir, name)
	}
	fromWorkDir := relativeTo(i.workDir, absolute)
	if matchesAny(i.outward, absolute) || matchesAny(i.outward, fromWorkDir) {
		return true
	}
	// The folders above these are no part of the run, so "tests" does not match /home/tests/shop.
	relatives := []string{fromWorkDir, relativeTo(given, name), relativeTo(filepath.Dir(given), name)}
	return slices.ContainsFunc(relatives, func(relative string) bool {
		return filepath.IsLocal(relative) && matchesAny(i.inward, relative)
	})
}

func matchesAny(globs []string, name string) bool {
	// "*" and ".*" must not take the folder that a path starts from for a match.
	if name == "" || name == "." {
		return false
	}
	name = filepath.ToSlash(filepath.Clean(name))
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// isClutter reports whether a file is one that macOS or Emacs keeps beside a manifest, under nearly its name.
func isClutter(base string) bool {
	return strings.HasPrefix(base, "._") || strings.HasPrefix(base, ".#")
}
