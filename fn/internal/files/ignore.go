package files

import (
	"path/filepath"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/glob"
)

// Ignore leaves paths out of a run. Its zero value leaves out none.
type Ignore struct {
	globs   []*glob.Glob
	workDir string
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
		ignore.globs = append(ignore.globs, parsed)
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
	// The folders above these are no part of the run, so "tests" does not match /home/tests/shop.
	relatives := []string{fromWorkDir, relativeTo(given, name), relativeTo(filepath.Dir(given), name)}
	relatives = slices.DeleteFunc(relatives, func(relative string) bool { return !filepath.IsLocal(relative) })
	return slices.ContainsFunc(i.globs, func(g *glob.Glob) bool {
		if g.IsOutward {
			return g.Match(absolute) || g.Match(fromWorkDir)
		}
		return slices.ContainsFunc(relatives, g.Match)
	})
}
