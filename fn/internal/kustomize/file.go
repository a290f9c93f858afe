package kustomize

import (
	"os"
	"path/filepath"
	"sync"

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
	// separate has the result of separateResources.
	separate func() []*workspace.Resource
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

// reference is a path in a kustomization.
type reference struct {
	// name is what the user would call it, and path is absolute.
	name, path string
	isFolder   bool
}

// locate joins a path to the kustomization's folder, unless it is absolute. It does not look at the disk.
func (k *kustomization) locate(written string) reference {
	if filepath.IsAbs(written) {
		return reference{name: written, path: written}
	}
	return reference{name: filepath.Join(k.name, written), path: filepath.Join(k.folder, written)}
}

// resolve finds a path on disk, and follows its symlinks. It reports false if there is nothing.
func (k *kustomization) resolve(written string) (reference, bool) {
	ref := k.locate(written)
	resolved, err := filepath.EvalSymlinks(ref.path)
	if err != nil {
		return reference{}, false
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return reference{}, false
	}
	return reference{name: ref.name, path: resolved, isFolder: info.IsDir()}, true
}

// open returns the file at a reference, or nil if it cannot be read.
func (t *Tree) open(ref reference) *file {
	if known := t.files[ref.path]; known != nil {
		return known
	}
	data, err := workspace.ReadRegular(ref.path)
	if err != nil {
		return nil // The kustomization then does not build, which is reported.
	}
	opened := &file{File: workspace.OpenFile(workspace.Input{Name: ref.name, Path: ref.path, Data: data, IsInFolder: true})}
	isGiven := t.inputs.Repository.IsGiven
	opened.isGiven = isGiven != nil && isGiven(ref.path)
	opened.writable = opened.isGiven && !opened.IsGenerated()
	t.add(opened)
	if opened.isGiven {
		t.Found = append(t.Found, opened.File)
	}
	return opened
}

func (t *Tree) add(f *file) {
	f.separate = sync.OnceValue(f.separateResources)
	t.files[f.Path] = f
	t.opened = append(t.opened, f)
}
