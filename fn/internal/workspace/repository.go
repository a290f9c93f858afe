package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
)

// Repository is the Git work tree that the inputs lie in. The zero value is for inputs that are no files on disk.
type Repository struct {
	// Top is the top of the work tree or, without one, the folder that the paths start from.
	Top Folder
	// Remotes are the URLs of the work tree's remotes.
	Remotes []string
	// IsGiven tells whether a file lies in the given folders, and so may be edited although it is no input.
	IsGiven func(path string) bool
	// Outside reads the work tree's other files that may deploy something. It is nil without a work tree.
	Outside func() []Input
}

// InRepository returns a view that knows what lies around the inputs.
func (w Workspace) InRepository(repository Repository) *Workspace {
	w.Repository = repository
	return &w
}

// Locate finds a path that starts at the top of the repository, and follows its symlinks.
// It reports false if there is nothing, or if the path leads out of the repository.
func (r *Repository) Locate(fromTop string) (Folder, bool) {
	relative := filepath.Join(".", filepath.FromSlash(fromTop))
	if r.Top.Path == "" || !filepath.IsLocal(relative) {
		return Folder{}, false
	}
	path, err := filepath.EvalSymlinks(filepath.Join(r.Top.Path, relative))
	return Folder{Name: r.NameOf(filepath.Join(r.Top.Path, relative)), Path: path}, err == nil
}

// NameOf is what the user would call a real path in the repository.
func (r *Repository) NameOf(path string) string {
	relative, err := filepath.Rel(r.Top.Path, path)
	if err != nil {
		return path
	}
	return filepath.Join(r.Top.Name, relative)
}

// FileAt returns the input at a real path, or else the file on disk, which is not to be edited. It is nil if that
// cannot be read. All callers get the same file.
func (w *Workspace) FileAt(path string) *File {
	if w.Outer != nil {
		return w.Outer.FileAt(path)
	}
	type inputsByPath struct{}
	inputs := Index(w, inputsByPath{}, func() map[string]*File {
		byPath := map[string]*File{}
		for _, file := range w.Files {
			byPath[file.Path] = file
		}
		return byPath
	})
	if inputs[path] != nil || w.Repository.Top.Path == "" {
		return inputs[path]
	}
	type fileOnDisk string
	return Index(w, fileOnDisk(path), func() *File {
		data, err := ReadRegular(path)
		if err != nil {
			return nil
		}
		return OpenFile(Input{Name: w.Repository.NameOf(path), Path: path, Data: data, IsOutside: true})
	})
}

// Outside opens the work tree's other files that may deploy something. They are not to be edited.
func (w *Workspace) Outside() *Workspace {
	type outside struct{}
	return Index(w, outside{}, func() *Workspace {
		var inputs []Input
		if w.Repository.Outside != nil {
			inputs = w.Repository.Outside()
		}
		return Open(inputs).InRepository(w.Repository)
	})
}

// ReadRegular refuses pipes and devices, which may never end.
func ReadRegular(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > krm.MaxInput {
		return nil, fmt.Errorf("%s is no regular file of up to 1 GiB", path)
	}
	return os.ReadFile(path)
}
