package secret

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// The field of a kustomization that generates Secrets, and the kind of kustomize's plugin that does.
const (
	generatorField = "secretGenerator"
	generatorKind  = "SecretGenerator"
)

func generatorsIn(n *yamltree.Node) []*yamltree.Node {
	if n.Get("kind").Text() == generatorKind {
		return []*yamltree.Node{n}
	}
	return n.Get(generatorField).Items()
}

// GeneratorFiles lists the files that the generators in a text make Secrets from, by their paths as written.
func GeneratorFiles(text string) []string {
	if !strings.Contains(text, generatorField) && !strings.Contains(text, generatorKind) {
		return nil
	}
	var paths []string
	for document := range krm.Pieces(text) {
		parsed, fault := mask.Parse(document.In(text))
		if fault != nil {
			continue // No file is edited for its sake.
		}
		for _, generator := range generatorsIn(parsed.Root) {
			for _, source := range slices.Concat(generator.Get("files").Items(), generator.Get("envs").Items()) {
				path := source.Text()
				if _, renamed, hasKey := strings.Cut(path, "="); hasKey {
					path = renamed
				}
				paths = append(paths, path)
			}
		}
	}
	return paths
}
