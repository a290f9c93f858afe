package kustomize

import (
	"path/filepath"

	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// file is an input, or a file outside the given paths that a kustomization names.
type file struct {
	*workspace.File
	// isGiven is false outside the given paths. writable is false there too, and for a file that says DO NOT EDIT.
	isGiven, writable bool
	// documents are all that it holds. They are read only from a kustomization, a patch or a transformer.
	documents []*document
	// sources are the resources in it that hold a pod. They are looked for only if a kustomization lists it.
	sources []*source
}

func (f *file) parse() []*document {
	if f.documents == nil && !f.IsBlank {
		resources, _ := f.Resources()
		for _, resource := range resources {
			f.documents = append(f.documents, newDocument(f, resource))
		}
	}
	return f.documents
}

func (f *file) parses() bool {
	_, faults := f.Resources()
	return len(faults) == 0
}

// locate joins a path to the kustomization's folder, unless it is absolute. It does not look at the disk.
func (k *kustomization) locate(written string) (name, path string) {
	if filepath.IsAbs(written) {
		return written, written
	}
	return filepath.Join(k.name, written), filepath.Join(k.folder, written)
}

// resolve is locate with the symlinks followed. The path is "" if there is nothing on disk.
func (k *kustomization) resolve(written string) (name, path string) {
	name, path = k.locate(written)
	path, _ = filepath.EvalSymlinks(path) // The caller reports what is missing.
	return name, path
}

// readFile reads what a path in the kustomization leads to from the disk.
func (k *kustomization) readFile(written string) ([]byte, error) {
	_, path := k.locate(written)
	return workspace.ReadRegular(path)
}

// open returns the file at a path in a kustomization. It is nil for a folder, and for what cannot be read.
func (t *Tree) open(k *kustomization, written string) *file {
	name, path := k.resolve(written)
	if known := t.files[path]; known != nil && path != "" {
		return known
	}
	data, err := workspace.ReadRegular(path)
	if err != nil {
		return nil // The kustomization then does not build, which is reported.
	}
	opened := &file{File: workspace.OpenFile(workspace.Input{Name: name, Path: path, Data: data, IsInFolder: true})}
	isGiven := t.Inputs.Repository.IsGiven
	opened.isGiven = isGiven != nil && isGiven(path)
	opened.writable = opened.isGiven && !opened.IsGenerated()
	t.files[path] = opened
	if opened.isGiven {
		t.Found = append(t.Found, opened.File)
	}
	return opened
}
