//go:build unix

package files

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// lockSteps locks the folders themselves, so that no lock file is ever left behind. The folder is taken alone and
// those above it are shared, so runs in separate trees do not meet. All go from the top down, so none can deadlock.
func lockSteps(folder string) []lockStep {
	steps := []lockStep{{file: folderLock(folder)}}
	for folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		steps = append(steps, lockStep{file: folderLock(folder), isShared: true})
	}
	slices.Reverse(steps)
	return steps
}

func folderLock(folder string) *flock.Flock {
	return flock.New(folder, flock.SetFlag(os.O_RDONLY))
}
