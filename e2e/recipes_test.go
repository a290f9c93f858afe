//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestPreCommitRecipe(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	source, dir := s.copySource(t), copyExample(t, "recipes")
	// The recipe stays as it is written, and git finds this checkout under the project's address.
	s.run(t, source, `git config --global user.name test && git config --global user.email test@example.com &&
		git config --global "url.$PWD.insteadOf" https://github.com/setscheduling/set-scheduling &&
		git init --initial-branch main && git add . && git commit --message source`)
	s.run(t, dir, "mv pre-commit-config.yaml .pre-commit-config.yaml && git init && pre-commit install && git add .")
	original := read(t, dir, "deploy/web.yaml")

	refused := s.try(t, dir, "git commit --message web")
	assert.NotZero(t, refused.exitCode)
	assert.Contains(t, refused.stderr, "files were modified by this hook")
	assert.Equal(t, read(t, dir, "expected.yaml"), read(t, dir, "deploy/web.yaml"))
	s.run(t, dir, "git commit --all --message web")

	replace(t, dir, ".pre-commit-config.yaml", "id: set-scheduling", "id: set-scheduling-check")
	s.run(t, dir, "git commit --all --message check")
	write(t, dir, "deploy/web.yaml", original)
	refused = s.try(t, dir, "git commit --all --message undo")
	assert.NotZero(t, refused.exitCode)
	assert.Contains(t, refused.stderr, "[pending-change]")
	assert.Equal(t, original, read(t, dir, "deploy/web.yaml"))
}

func TestCIRecipe(t *testing.T) {
	t.Parallel()
	s, dir := newSandbox(t), copyExample(t, "recipes")
	s.run(t, dir, "actionlint github-workflow.yaml")

	type step struct {
		Run, If string
		With    struct {
			SARIFFile string `json:"sarif_file"`
		}
	}
	var workflow struct {
		Jobs struct {
			Check struct{ Steps []step }
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, dir, "github-workflow.yaml")), &workflow))
	steps := workflow.Jobs.Check.Steps
	require.GreaterOrEqual(t, len(steps), 3)
	check, upload := steps[len(steps)-2], steps[len(steps)-1]
	assert.Contains(t, upload.If, "!cancelled()", "GitHub would skip the upload after a failed check")
	assert.Contains(t, upload.If, upload.With.SARIFFile)

	s.run(t, dir, "GITHUB_STEP_SUMMARY=summary.md; "+steps[len(steps)-3].Run)
	assert.Contains(t, read(t, dir, "summary.md"), "1 will roll")

	pending := s.try(t, dir, check.Run)
	assert.Equal(t, 1, pending.exitCode)
	assert.Contains(t, pending.stderr, "[pending-change]")
	report := read(t, dir, upload.With.SARIFFile)
	assert.Contains(t, report, `"ruleId": "pending-change"`)
	assert.Contains(t, report, `"uri": "deploy/web.yaml"`)

	write(t, dir, "deploy/web.yaml", read(t, dir, "expected.yaml"))
	s.run(t, dir, check.Run)
	assert.Contains(t, read(t, dir, upload.With.SARIFFile), `"results": []`)
}

func TestArgoCDRecipes(t *testing.T) {
	t.Parallel()
	s, dir := newSandbox(t).withImage(t), copyExample(t, "recipes")

	t.Run("the plugin's command runs in the sidecar's image, as its user", func(t *testing.T) {
		var plugin struct {
			Spec struct{ Generate struct{ Command []string } }
		}
		require.NoError(t, yaml.Unmarshal([]byte(read(t, dir, "argocd/plugin.yaml")), &plugin))
		var patch appsv1.Deployment
		require.NoError(t, yaml.UnmarshalStrict([]byte(read(t, dir, "argocd/sidecar.yaml")), &patch))
		require.Len(t, patch.Spec.Template.Spec.Containers, 1)
		sidecar := patch.Spec.Template.Spec.Containers[0]

		got := s.run(t, dir, fmt.Sprintf("podman run --rm --user %d --volume .:/app:ro --workdir /app --entrypoint '' %s %s",
			*sidecar.SecurityContext.RunAsUser, sidecar.Image, strings.Join(plugin.Spec.Generate.Command, " ")))
		assert.Equal(t, read(t, dir, "expected.yaml"), got)
	})
	t.Run("the build options make kustomize run the function", func(t *testing.T) {
		var settings corev1.ConfigMap
		require.NoError(t, yaml.UnmarshalStrict([]byte(read(t, dir, "argocd/argocd-cm.yaml")), &settings))
		app := copyExample(t, "kustomize-exec")
		assert.Equal(t, read(t, app, "expected.yaml"), s.run(t, app, "kustomize build . "+settings.Data["kustomize.buildOptions"]))
	})
}
