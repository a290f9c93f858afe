package gitops

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func TestThisRepository(t *testing.T) {
	source := func(name, url string) string {
		return "---\n{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: " + name + "}, spec: {url: '" + url + "'}}\n"
	}
	text := source("flux-system", "ssh://git@mirror.example:2222/ops/fleet") + source("apps", "https://git.example/ops/fleet") + source("theirs", "https://git.example/ops/other")
	inputs := workspace.Open([]workspace.Input{{Data: []byte(text)}})
	repository := Of(inputs.InRepository(workspace.Repository{Remotes: []string{"git@git.example:Ops/fleet.git"}}))
	for url, isOurs := range map[string]bool{
		"https://git.example/ops/fleet.git":    true,
		"https://ci:x@git.example/ops/fleet/":  true,
		"ssh://git@git.example/ops/fleet":      true,
		"https://mirror.example/ops/fleet.git": true,
		"https://git.example/ops/fleet-apps":   false,
		"https://git.example/theirs/ops/fleet": false,
		"":                                     false,
	} {
		assert.Equal(t, isOurs, repository.HasURL(url), url)
	}
	for name, isOurs := range map[string]bool{"flux-system": true, "apps": true, "theirs": false, "unseen": false} {
		assert.Equal(t, isOurs, repository.HasFluxSource(yamltree.Strings("kind", "GitRepository", "name", name)), name)
	}
}
