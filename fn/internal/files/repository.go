package files

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Repository describes the work tree that the paths lie in. Without one, paths start from the working folder.
func (f *Found) Repository() workspace.Repository {
	repository := workspace.Repository{IsGiven: f.Holds}
	workDir, err := WorkDir()
	if err != nil {
		return repository // The paths are absolute, and no name could be given from here.
	}
	top, isWorkTree := WorkTree(cmp.Or(f.Top(), workDir))
	if isWorkTree {
		repository.Remotes = remotesOf(top)
	} else if top = f.Top(); isBelow(top, workDir) {
		top = workDir
	}
	if f.Top() == "" {
		return repository // Standard input has no files beside it.
	}
	repository.Top = workspace.Folder{Name: relativeTo(workDir, top), Path: top}
	if isWorkTree {
		repository.Outside = func() []workspace.Input { return f.outside(top, workDir) }
	}
	return repository
}

var remoteURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?mi)^\s*(?:push)?url\s*=\s*"?([^"\s]+)`) })

// remotesOf reads Git's config. In a linked work tree or a submodule, files say where that is.
func remotesOf(top string) []string {
	follow := func(from, file, prefix string) string {
		text, err := workspace.ReadRegular(file)
		if err != nil {
			return ""
		}
		path := strings.TrimSpace(strings.TrimPrefix(string(text), prefix))
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(from, path)
	}
	gitDir := filepath.Join(top, ".git")
	gitDir = cmp.Or(follow(top, gitDir, "gitdir:"), gitDir)
	gitDir = cmp.Or(follow(gitDir, filepath.Join(gitDir, "commondir"), ""), gitDir)
	config, _ := workspace.ReadRegular(filepath.Join(gitDir, "config")) // Without it, there are no remotes.
	var urls []string
	for section := range strings.SplitSeq(string(config), "[") {
		for _, match := range remoteURL().FindAllStringSubmatch(section, -1) {
			if strings.HasPrefix(section, "remote") {
				urls = append(urls, match[1])
			}
		}
	}
	return urls
}

// maxDeployer is far more than any file that says what to deploy.
const maxDeployer = 4 << 20

// outside reads the files of the work tree that may deploy something, and are neither inputs nor ignored.
// What cannot be read cannot be deployed from here either.
func (f *Found) outside(top, workDir string) []workspace.Input {
	isInput := map[string]bool{}
	for _, file := range f.files {
		isInput[file.Path] = true
	}
	var inputs []workspace.Input
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
		base, name := filepath.Base(path), relativeTo(workDir, path)
		isKustomization := krm.IsKustomizationName(base)
		switch {
		case entry == nil || path == top:
		case entry.IsDir() && (base == ".git" || f.ignore.covers(name, name)):
			return fs.SkipDir
		case entry.Type().IsRegular() && (isManifest(strings.TrimSuffix(base, ".gotmpl")) || isKustomization) && !isInput[path] && !f.ignore.covers(name, name):
			input := workspace.Input{Name: name, Path: path, IsOutside: true}
			if isKustomization {
				input.Kustomizes = []workspace.Folder{{Name: filepath.Dir(name), Path: filepath.Dir(path)}}
			}
			if info, err := entry.Info(); err == nil && info.Size() <= maxDeployer {
				inputs = append(inputs, input)
			}
		}
		return nil
	})
	parallel.For(len(inputs), func(i int) {
		if data, err := os.ReadFile(inputs[i].Path); err == nil && mayDeploy(&inputs[i], data) {
			inputs[i].Data = data
		}
	})
	return slices.DeleteFunc(inputs, func(input workspace.Input) bool { return input.Data == nil })
}

// mayDeploy is true for kustomizations, Flux and Argo CD resources, helmfiles, and a chart's environments.
func mayDeploy(input *workspace.Input, data []byte) bool {
	has := func(word string) bool { return bytes.Contains(data, []byte(word)) }
	return len(input.Kustomizes) > 0 || strings.HasPrefix(filepath.Base(input.Path), "values") ||
		has("fluxcd.io/") || has("argoproj.io/") || has("releases:") || has("bases:")
}
