// Package files finds manifests on disk, reads them within a limit, and replaces them all or none.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Stdin is the path that stands for standard input, and StdinName is what findings call it.
const (
	Stdin     = "-"
	StdinName = "<stdin>"
)

// File is one input.
type File struct {
	// Name is the path by which the user knows the file.
	Name string
	// Real is absolute and has no symlink in it. It is empty for a pipe or a device.
	Real string
	// Patch is set if a kustomization lists the file as a patch.
	Patch bool
	Data  []byte

	stdin bool
	// size is 0 where it is not known before reading.
	size int64
}

// finder collects files in the order of the arguments, and in lexical order within a folder.
type finder struct {
	workDir string
	skip    fs.FileInfo
	// seen holds real paths of files and folders, which also ends symlink loops.
	seen           map[string]bool
	files          []*File
	kustomizations []kustomizationFile
	faults         []finding.Finding
}

func (f *finder) addArgument(name string) {
	if name == Stdin {
		f.files = append(f.files, &File{Name: StdinName, stdin: true})
		return
	}
	info, err := os.Stat(name)
	if err != nil {
		f.faults = append(f.faults, unreachable(name, name, err))
		return
	}
	resolved, err := f.resolve(name)
	switch {
	case info.IsDir() && err != nil:
		f.faults = append(f.faults, unreadable(name, err))
	case info.IsDir():
		f.addFolder(name, resolved)
	case err != nil || !info.Mode().IsRegular():
		// A shell's <(command) or here-document can be read, but has no place on disk.
		f.files = append(f.files, &File{Name: name})
	default:
		folder, _ := filepath.Split(name)
		f.noteKustomization(name, folder, resolved)
		f.addFile(name, resolved, info)
	}
}

func (f *finder) addFolder(name, resolved string) {
	if !f.visit(resolved) {
		return
	}
	entries, err := os.ReadDir(resolved)
	if err != nil {
		f.faults = append(f.faults, unreadable(name, err))
	}
	for _, entry := range entries {
		f.addEntry(filepath.Join(name, entry.Name()), resolved, entry)
	}
}

func (f *finder) addEntry(name, folder string, entry fs.DirEntry) {
	base, link := entry.Name(), entry.Type()&fs.ModeSymlink != 0
	wanted := isManifest(base) || isKustomization(base)
	if !wanted && !link && !entry.IsDir() {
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
	case !wanted || f.skip != nil && os.SameFile(f.skip, info):
	case !info.Mode().IsRegular():
		// Reading a pipe that nobody writes to would never end.
		f.faults = append(f.faults, fault(name, "is not a regular file; move it, or name it as an argument to read it"))
	default:
		f.noteKustomization(name, folder+string(filepath.Separator), resolved)
		if isManifest(base) {
			f.addFile(name, resolved, info)
		}
	}
}

func (f *finder) addFile(name, resolved string, info fs.FileInfo) {
	if f.visit(resolved) {
		f.files = append(f.files, &File{Name: name, Real: resolved, size: info.Size()})
	}
}

// visit reports whether the path is met for the first time.
func (f *finder) visit(resolved string) bool {
	first := !f.seen[resolved]
	f.seen[resolved] = true
	return first
}

// resolve follows symlinks before it cleans the path, since "link/.." is not ".".
func (f *finder) resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	if f.workDir == "" {
		if f.workDir, err = WorkDir(); err != nil {
			return "", err
		}
	}
	return filepath.Join(f.workDir, resolved), nil
}

// WorkDir is the real path of the working folder.
func WorkDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func isManifest(base string) bool {
	switch filepath.Ext(strings.TrimSuffix(base, ".j2")) {
	case ".yaml", ".yml", ".json":
		return true
	}
	return false
}

// unreachable explains a failed Stat. "No such file" would puzzle a user who sees the link.
func unreachable(name, path string, err error) finding.Finding {
	if target, linkErr := os.Readlink(path); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
		return fault(name, "is a symlink to %s, which does not exist; mend or remove the link", target)
	}
	return unreadable(name, err)
}
