package cli

import (
	"path/filepath"
	"regexp"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
)

// secretSources has the text of each file, and knows those that a secretGenerator reads.
func (r *run) secretSources() []secret.Source {
	sources := make([]secret.Source, len(r.result.Outputs))
	generated := map[string]bool{}
	for i, output := range r.result.Outputs {
		if output == nil {
			continue
		}
		sources[i].Text = output.Source()
		for _, written := range secret.GeneratorFiles(output.Source()) {
			for _, path := range realPathsFrom(r.files[i], written) {
				generated[path] = true
			}
		}
	}
	for i := range sources {
		sources[i].IsGenerated = generated[r.files[i].Real]
	}
	return sources
}

// realPathsFrom finds what a path in a kustomization leads to. One that is a symlink has several folders to start from.
func realPathsFrom(kustomization *files.File, written string) []string {
	candidates := []string{written}
	if !filepath.IsAbs(written) {
		candidates = []string{filepath.Join(filepath.Dir(kustomization.Real), written)}
		for _, folder := range kustomization.Kustomizes {
			candidates = append(candidates, filepath.Join(folder.Path, written))
		}
	}
	var paths []string
	for _, candidate := range candidates {
		if path, err := files.RealPath(candidate); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// fromBuild matches the messages that quote a build: what leads up to the quote, the quote, and the advice after it.
var fromBuild = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(.*?(?:did not build before the run:|would no longer build:|would build it with) )(.*)` +
		`(; (?:look at its output|make it independent|change the replacement|[^;]* would have to change).*)$`)
})

// withholdSecrets takes out of the findings what they quote from a kustomize build, if that may be of a Secret.
func (r *run) withholdSecrets(findings []finding.Finding) {
	vocabulary := sync.OnceValue(func() secret.Vocabulary {
		words := secret.Vocabulary{}
		for _, source := range r.secretSources() {
			words.Add(source)
		}
		return words
	})
	for i := range findings {
		f := &findings[i]
		if f.Code != finding.NotVerified && f.Code != finding.OverlayDiffers {
			continue
		}
		parts := fromBuild().FindStringSubmatch(f.Message)
		if parts != nil && (f.Resource.Kind == "Secret" || vocabulary().MayBeQuotedBy(parts[2])) {
			f.Message = parts[1] + "(not shown, as it may quote a Secret)" + parts[3]
		}
	}
}
