// Package files finds manifests on disk, reads them within a limit, and replaces them all or none.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/audit/code"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Stdin is the path that stands for standard input, and StdinName is what findings call it.
const (
	Stdin     = "-"
	StdinName = "<stdin>"
)

// File is one input. Its Path is empty for a pipe or a device.
type File struct {
	workspace.Input
	// Incidental marks a file that is only read for a kustomization's sake. It is no part of the output stream.
	Incidental bool
	// Partial marks a template or code in a folder, which is searched but not edited.
	Partial bool

	stdin bool
	// size is 0 where it is not known before reading.
	size int64
}

// withoutPath is standard input for "-", and else a file that is read by its name alone.
func withoutPath(name string) *File {
	if name == Stdin {
		return &File{Input: workspace.Input{Name: StdinName}, stdin: true}
	}
	return &File{Input: workspace.Input{Name: name}}
}

// finder walks the paths.
type finder struct {
	Found
	skip []fs.FileInfo
	// given is the path that is being walked.
	given string
	// seen holds the real paths of folders, which also ends symlink loops.
	seen     map[string]bool
	byPath   map[string]*File
	partials []*File
}

func (f *finder) addArgument(name string) {
	if name == Stdin {
		f.files = append(f.files, withoutPath(name))
		return
	}
	f.given = name
	if f.ignore.covers(name, name) {
		return
	}
	f.paths = append(f.paths, name)
	info, err := os.Stat(name)
	if err != nil {
		f.faults = append(f.faults, unreachable(name, name, err))
		return
	}
	resolved, err := RealPath(name)
	switch {
	case info.IsDir() && err != nil:
		f.faults = append(f.faults, unreadable(name, err))
	case info.IsDir():
		f.folders = append(f.folders, workspace.Folder{Name: name, Path: resolved})
		f.addFolder(name, resolved)
	case err != nil || !info.Mode().IsRegular():
		// A shell's <(command) or here-document can be read, but has no place on disk.
		f.files = append(f.files, withoutPath(name))
	default:
		file := f.addFile(name, resolved, info)
		file.Incidental = false
		if folder, err := RealPath(filepath.Dir(name)); err == nil { // The file's own path has just resolved.
			file.noteFolder(name, folder)
		}
	}
}

func (f *finder) addFolder(name, resolved string) {
	if f.seen[resolved] {
		return
	}
	f.seen[resolved] = true
	entries, err := os.ReadDir(resolved)
	if err != nil {
		f.faults = append(f.faults, unreadable(name, err))
	}
	for _, entry := range entries {
		f.addEntry(filepath.Join(name, entry.Name()), resolved, entry)
	}
}

func (f *finder) addEntry(name, folder string, entry fs.DirEntry) {
	base := entry.Name()
	link := entry.Type()&fs.ModeSymlink != 0
	wanted := isManifest(base) || krm.IsKustomizationName(base)
	isPartial := isSearched(name, f.given)
	if !wanted && !isPartial && !link && !entry.IsDir() {
		return
	}
	if isClutter(base) || f.ignore.covers(name, f.given) {
		return
	}
	path := filepath.Join(folder, base)
	resolved := path
	info, err := os.Stat(path)
	if err == nil && link {
		resolved, err = filepath.EvalSymlinks(path)
	}
	switch {
	case err != nil:
		if wanted || entry.IsDir() {
			f.faults = append(f.faults, unreachable(name, path, err))
		}
	case info.IsDir():
		if !strings.HasPrefix(base, ".") {
			f.addFolder(name, resolved)
		}
	case isPartial && info.Mode().IsRegular():
		f.partials = append(f.partials, &File{Input: workspace.Input{Name: name, Path: resolved}, Partial: true, size: info.Size()})
	case !wanted || slices.ContainsFunc(f.skip, func(skip fs.FileInfo) bool { return os.SameFile(skip, info) }):
	case !info.Mode().IsRegular():
		// Reading a pipe that nobody writes to would never end.
		f.faults = append(f.faults, fault(name, "is not a regular file; move it, or name it as an argument to read it"))
	default:
		f.addFile(name, resolved, info).noteFolder(name, folder)
	}
}

// addFile returns the one entry for a file, however often it is reached.
func (f *finder) addFile(name, resolved string, info fs.FileInfo) *File {
	if f.byPath[resolved] == nil {
		file := &File{Input: workspace.Input{Name: name, Path: resolved, IsInFolder: true}, Incidental: !isManifest(name), size: info.Size()}
		f.byPath[resolved] = file
		f.files = append(f.files, file)
	}
	if name == f.given {
		f.byPath[resolved].IsInFolder = false
	}
	return f.byPath[resolved]
}

// noteFolder remembers the folder in which a kustomization was met. That is where its paths start, even if it is a symlink.
func (f *File) noteFolder(name, folder string) {
	if krm.IsKustomizationName(filepath.Base(name)) {
		f.Kustomizes = append(f.Kustomizes, workspace.Folder{Name: filepath.Dir(name), Path: folder})
	}
}

// addPartials comes last, as such a file that is also named as an argument is an input like any other.
func (f *finder) addPartials() {
	for _, partial := range f.partials {
		if f.byPath[partial.Path] == nil {
			f.byPath[partial.Path] = partial
			f.files = append(f.files, partial)
		}
	}
}

// isSearched reports whether a file in a given folder is a template or code that may place pods.
// The libraries that a package manager has fetched are not the user's to change.
func isSearched(name, given string) bool {
	switch extension := filepath.Ext(name); {
	case extension == ".tpl":
		return true
	case extension == ".tftpl" || extension == ".gotmpl" || code.IsCode(name):
		folders := strings.Split(filepath.ToSlash(relativeTo(given, name)), "/")
		return !slices.Contains(folders, "vendor") && !slices.Contains(folders, "node_modules")
	default:
		return false
	}
}

// isClutter reports whether a file is one that macOS or Emacs keeps beside a manifest, under nearly its name.
func isClutter(base string) bool {
	return strings.HasPrefix(base, "._") || strings.HasPrefix(base, ".#")
}

func isManifest(name string) bool {
	switch filepath.Ext(strings.TrimSuffix(name, ".j2")) {
	case ".yaml", ".yml", ".json":
		return true
	}
	return false
}

// unreachable explains a failed Stat. "No such file" would puzzle a user who sees the link.
func unreachable(name, path string, err error) finding.Finding {
	if target, linkErr := os.Readlink(path); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
		return fault(name, "is a symlink to %s, which does not exist; correct or remove the link", target)
	}
	return unreadable(name, err)
}

// Found is what some paths lead to. Nothing is read yet.
type Found struct {
	// paths are as they were given, less those that are ignored.
	paths []string
	// files are in the order of the paths, and in lexical order within a folder.
	files   []*File
	faults  []finding.Finding
	folders []workspace.Folder
	ignore  Ignore
}

// Holds reports whether a real path lies in one of the given folders, and is not ignored.
func (f *Found) Holds(path string) bool {
	return slices.ContainsFunc(f.folders, func(folder workspace.Folder) bool {
		name := filepath.Join(folder.Name, relativeTo(folder.Path, path))
		return isBelow(path, folder.Path) && !f.ignore.covers(name, folder.Name)
	})
}

// CameFromFolder reports whether a file of this name was found in a folder, and not given by itself.
func (f *Found) CameFromFolder(name string) bool {
	return slices.ContainsFunc(f.folders, func(folder workspace.Folder) bool {
		below := relativeTo(folder.Name, name)
		return below != "." && filepath.IsLocal(below)
	})
}

// Top is the real path of the deepest folder that holds all that was found. It is "" if nothing on disk was.
func (f *Found) Top() string {
	top := ""
	for _, folder := range f.folders {
		top = commonFolder(top, folder.Path)
	}
	for _, file := range f.files {
		if file.Path != "" {
			top = commonFolder(top, filepath.Dir(file.Path))
		}
	}
	return top
}
