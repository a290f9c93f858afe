//go:build unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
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

func mayWrite(path string, info fs.FileInfo) bool {
	return info.Mode()&0o222 != 0 && unix.Access(path, unix.W_OK) == nil
}

// copyOwner changes nothing where the owner is right already, since some file systems refuse any chown.
func copyOwner(temp *os.File, target fs.FileInfo) error {
	info, err := temp.Stat()
	if err != nil {
		return err
	}
	have, haveOK := info.Sys().(*syscall.Stat_t)
	want, wantOK := target.Sys().(*syscall.Stat_t)
	if !haveOK || !wantOK || have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	return temp.Chown(int(want.Uid), int(want.Gid))
}

// inodeOf also counts the file's names.
func inodeOf(info fs.FileInfo) (id inode, names uint64) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return inode{}, 1
	}
	return inode{uint64(stat.Dev), stat.Ino}, uint64(stat.Nlink) //nolint:unconvert // The types differ between systems.
}
