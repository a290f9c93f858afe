//go:build !unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockSteps has one lock for all of a user's runs, outside any tree, as Windows cannot lock a folder.
func lockSteps(string) []lockStep {
	return []lockStep{{file: flock.New(filepath.Join(os.TempDir(), "set-scheduling.lock"))}}
}

// mayWrite passes every folder: on Windows, their read-only attribute does not stop a write.
func mayWrite(_ string, info fs.FileInfo) bool { return info.IsDir() || info.Mode()&0o222 != 0 }

// copyOwner has nothing to do where a new file takes its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

// inodeOf takes each name for a file of its own, as a FileInfo does not tell here.
func inodeOf(fs.FileInfo) (id inode, names uint64) { return inode{}, 1 }
