package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// CheckSymlinks returns a fault for each file to be replaced that a symlink has led to, out of its git work tree or,
// without one, out of the given folders. A link in a cloned repository must not decide what else is written.
func (f *Found) CheckSymlinks(changes []Change) []finding.Finding {
	var allowed []string
	for _, name := range f.paths {
		if top := writableThrough(name); top != "" && !slices.Contains(allowed, top) {
			allowed = append(allowed, top)
		}
	}
	return checkEach(changes, func(file *File) error {
		isAllowed := slices.ContainsFunc(allowed, func(top string) bool { return isBelow(file.Path, top) })
		if isAllowed || file.Path == "" {
			return nil
		}
		link, left := wayOut(file)
		return fmt.Errorf("the symlink %s leads out of %s, so --write does not replace %s; "+
			"give that as a path too, or leave the link out with --ignore", link, left, file.Path)
	})
}

// writableThrough is the real path of the folder or file that a given path lets a run write in, or "".
func writableThrough(name string) string {
	resolved, err := RealPath(name)
	if err != nil {
		return "" // It is a pipe.
	}
	links := symlinksIn(name)
	if slices.ContainsFunc(links, func(link symlink) bool { return link.leavesWorkTree(resolved) }) {
		return ""
	}
	top := resolved
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		if len(links) == 0 || links[len(links)-1].name != name {
			return resolved
		}
		// A shell's *.yaml names links too, so one that is named may lead no further than one that is found.
		top = links[len(links)-1].folder
	}
	if tree, found := WorkTree(top); found {
		return tree
	}
	return top
}

// wayOut names the symlink by which a file was reached, and what that leads out of.
func wayOut(file *File) (name, left string) {
	name = file.Name
	for _, link := range symlinksIn(file.Name) {
		if link.leavesWorkTree(file.Path) {
			return link.name, "the git work tree"
		}
		if !isBelow(file.Path, link.folder) {
			name = link.name
		}
	}
	return name, "the given folders"
}

// symlink is a part of a path.
type symlink struct {
	// name is the path up to the link, and folder the real path of the folder that holds it.
	name, folder string
}

func (s symlink) leavesWorkTree(destination string) bool {
	tree, found := WorkTree(s.folder)
	return found && !isBelow(destination, tree)
}

// symlinksIn lists the links that a path goes through, from left to right. It does not clean the path, since
// "link/.." is not ".".
func symlinksIn(path string) []symlink {
	var links []symlink
	for end := 1; end <= len(path); end++ {
		if end < len(path) && !os.IsPathSeparator(path[end]) {
			continue
		}
		name := path[:end]
		if info, err := os.Lstat(name); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		parent, _ := filepath.Split(name)
		if folder, err := RealPath(parent + "."); err == nil {
			links = append(links, symlink{name: name, folder: folder})
		}
	}
	return links
}
