//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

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
