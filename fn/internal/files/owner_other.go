//go:build !unix

package files

import (
	"io/fs"
	"os"
)

// mayWrite passes every folder: on Windows, their read-only attribute does not stop a write.
func mayWrite(_ string, info fs.FileInfo) bool { return info.IsDir() || info.Mode()&0o222 != 0 }

// copyOwner has nothing to do where a new file takes its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

// inodeOf takes each name for a file of its own, as a FileInfo does not tell here.
func inodeOf(fs.FileInfo) (id inode, names uint64) { return inode{}, 1 }
