package diff

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Path is the name that git apply knows a file by. Both arguments are absolute and free of symlinks.
//
// Git takes neither ".." nor an absolute path, and reads names from the top of its work tree. So the
// name is from the top of the work tree around workDir, or from workDir where there is none. A file
// outside that is named from the top of its own work tree, or else from the root.
func Path(workDir, file string) string {
	base, found := workTree(workDir)
	if !found {
		base = workDir
	}
	if name, err := filepath.Rel(base, file); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	base, _ = workTree(filepath.Dir(file))
	return strings.TrimPrefix(filepath.ToSlash(file[len(base):]), "/")
}

// workTree returns the nearest folder at or above dir that has a .git, or else the root.
func workTree(dir string) (top string, found bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return dir, false
		}
		dir = parent
	}
}

// quote spells a path as git does: in C's quotes if it has any byte but printable ASCII.
func quote(path string) string {
	const special = "\a\b\t\n\v\f\r\"\\"
	const letters = `abtnvfr"\`
	var quoted []byte
	for _, c := range []byte(path) {
		switch i := strings.IndexByte(special, c); {
		case i >= 0:
			quoted = append(quoted, '\\', letters[i])
		case c < ' ' || c > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	if len(quoted) == len(path) {
		return path
	}
	return `"` + string(quoted) + `"`
}
