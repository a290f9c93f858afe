package files

import (
	"os"
	"path/filepath"
	"slices"
)

// RealPath is absolute and has no symlink in it. It follows symlinks before it cleans the path, since "link/.." is not ".".
func RealPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	workDir, err := WorkDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(workDir, resolved), nil
}

// WorkDir is the real path of the working folder.
func WorkDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// IsInAny reports whether a file, or the symlink by which it is named, lies in one of the folders among the paths.
func IsInAny(name string, paths []string) bool {
	isInAny := func(inner string) bool {
		return slices.ContainsFunc(paths, func(outer string) bool { return outer != "" && isReallyBelow(inner, outer) })
	}
	return isInAny(name) || isInAny(filepath.Dir(name))
}

func isReallyBelow(path, folder string) bool {
	realPath, pathErr := RealPath(path)
	realFolder, folderErr := RealPath(folder)
	return pathErr == nil && folderErr == nil && isBelow(realPath, realFolder)
}

// isBelow reports whether a path is a folder, or lies in it.
func isBelow(path, folder string) bool { return filepath.IsLocal(relativeTo(folder, path)) }

// relativeTo is "" for a path that cannot be reached from the folder, such as one on another drive.
func relativeTo(folder, name string) string {
	relative, err := filepath.Rel(folder, name)
	if err != nil {
		return ""
	}
	return relative
}

// commonFolder is the deepest folder that holds both. An empty one holds nothing.
func commonFolder(a, b string) string {
	if a == "" {
		return b
	}
	for !isBelow(b, a) && a != filepath.Dir(a) {
		a = filepath.Dir(a)
	}
	return a
}

// WorkTree returns the nearest folder at or above dir that has a .git, or else the root.
func WorkTree(dir string) (top string, found bool) {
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
