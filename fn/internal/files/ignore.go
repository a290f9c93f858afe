package files

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/glob"
)

// Ignore leaves paths out of a run. Its zero value leaves out none.
type Ignore struct {
	// inward are the globs that start at the working folder or at a given folder. outward start with "/" or "..".
	inward, outward []*glob.Glob
	workDir         string
}

// NewIgnore checks the globs.
func NewIgnore(globs []string) (Ignore, error) {
	var ignore Ignore
	if len(globs) == 0 {
		return ignore, nil
	}
	for _, written := range globs {
		parsed, err := glob.Parse(written)
		if err != nil {
			return ignore, err
		}
		if parsed.IsOutward {
			ignore.outward = append(ignore.outward, parsed)
		} else {
			ignore.inward = append(ignore.inward, parsed)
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

func matchesAny(globs []*glob.Glob, name string) bool {
	return slices.ContainsFunc(globs, func(g *glob.Glob) bool { return g.Match(name) })
}

// isClutter reports whether a file is one that macOS or Emacs keeps beside a manifest, under nearly its name.
func isClutter(base string) bool {
	return strings.HasPrefix(base, "._") || strings.HasPrefix(base, ".#")
}
