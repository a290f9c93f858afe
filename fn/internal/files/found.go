package files

import (
	"path/filepath"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Found is what some paths lead to. Nothing is read yet.
type Found struct {
	// paths are as they were given, less those that are ignored.
	paths []string
	// files are in the order of the paths, and in lexical order within a folder.
	files   []*File
	faults  []finding.Finding
	folders []givenFolder
	ignore  Ignore
}

// givenFolder is a folder among the paths, by the user's name for it and its real path.
type givenFolder struct{ name, real string }

// Holds reports whether a real path lies in one of the given folders, and is not ignored.
func (f *Found) Holds(path string) bool {
	return slices.ContainsFunc(f.folders, func(folder givenFolder) bool {
		name := filepath.Join(folder.name, relativeTo(folder.real, path))
		return isBelow(path, folder.real) && !f.ignore.covers(name, folder.name)
	})
}

// CameFromFolder reports whether a file of this name was found in a folder, and not given by itself.
func (f *Found) CameFromFolder(name string) bool {
	return slices.ContainsFunc(f.folders, func(folder givenFolder) bool {
		below := relativeTo(folder.name, name)
		return below != "." && filepath.IsLocal(below)
	})
}

// Top is the real path of the deepest folder that holds all that was found. It is "" if nothing on disk was.
func (f *Found) Top() string {
	top := ""
	for _, folder := range f.folders {
		top = commonFolder(top, folder.real)
	}
	for _, file := range f.files {
		if file.Real != "" {
			top = commonFolder(top, filepath.Dir(file.Real))
		}
	}
	return top
}
