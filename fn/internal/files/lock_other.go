//go:build !unix

package files

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockSteps has one lock for all of a user's runs, outside any tree, as Windows cannot lock a folder.
func lockSteps(string) []lockStep {
	return []lockStep{{file: flock.New(filepath.Join(os.TempDir(), "set-scheduling.lock"))}}
}
