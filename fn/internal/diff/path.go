package diff

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
)

// Path is the name that git apply knows a file by. Both arguments are absolute and free of symlinks.
//
// Git takes neither ".." nor an absolute path, and reads names from the top of its work tree. So the
// name is from the top of the work tree around workDir, or from workDir where there is none. A file
// outside that is named from the top of its own work tree, or else from the root.
func Path(workDir, file string) string {
	base, found := files.WorkTree(workDir)
	if !found {
		base = workDir
	}
	if name, err := filepath.Rel(base, file); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	base, _ = files.WorkTree(filepath.Dir(file))
	return strings.TrimPrefix(filepath.ToSlash(file[len(base):]), "/")
}

// quote writes a path as git does: in C's quotes if it has any byte but printable ASCII.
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
