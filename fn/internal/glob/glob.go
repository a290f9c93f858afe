// Package glob matches paths for --ignore and the selector path, much as a .gitignore does.
package glob

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob matches files and folders, and all that is in a folder that it matches.
type Glob struct {
	pattern string
	// IsOutward is set if it starts with "/" or "..".
	IsOutward bool
}

// Parse checks a glob. One without a slash inside matches at any depth.
func Parse(written string) (*Glob, error) {
	pattern := filepath.ToSlash(written)
	if !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf("%q is no glob: close each [ and {, or put a backslash before it", written)
	}
	if strings.HasPrefix(pattern, "!") {
		return nil, fmt.Errorf("%q: a glob cannot take a path back in; name only what to leave out", written)
	}
	if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	pattern = path.Join(pattern, "**")
	return &Glob{pattern: pattern, IsOutward: filepath.IsAbs(written) || strings.HasPrefix(pattern, "../")}, nil
}

// Match reports whether the glob matches a path, or a folder in it.
func (g *Glob) Match(name string) bool {
	// "*" and ".*" must not take the folder that a path starts from for a match.
	if name == "" || name == "." {
		return false
	}
	return doublestar.MatchUnvalidated(g.pattern, filepath.ToSlash(filepath.Clean(name)))
}
