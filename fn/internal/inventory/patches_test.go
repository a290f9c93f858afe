package inventory

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

func TestAPatchOfAPoolIsNotVerified(t *testing.T) {
	const operations = `patch: "[{op: add, path: /spec/template/spec, value: {}}]"`
	const flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
	const transformer = "apiVersion: builtin\nkind: PatchTransformer\n"
	inline := strconv.Quote(poolWithTeam("b"))
	targeting := func(target string) string { return "patches: [{target: {" + target + "}, " + operations + "}]" }
	for _, test := range []struct {
		name, kustomization, other string
		// file is that of the only warning, if there is one.
		file string
	}{
		{name: "a JSON patch", kustomization: targeting("kind: NodePool, name: p"), file: "kustomization.yaml"},
		{name: "one in a file", kustomization: "patchesJson6902: [{target: {kind: NodePool}, path: other.yaml}]", other: "[]", file: "kustomization.yaml"},
		{name: "a name that a base has changed", kustomization: targeting("kind: Node.*, name: prod-p"), file: "kustomization.yaml"},
		{name: "a name alone", kustomization: targeting("name: p"), file: "kustomization.yaml"},
		{name: "an inline merge patch", kustomization: "patches: [{patch: " + inline + "}]", file: "kustomization.yaml"},
		{name: "one in the old field", kustomization: "patchesStrategicMerge: [" + inline + "]", file: "kustomization.yaml"},
		{name: "a merge patch with a target", kustomization: "patches: [{target: {kind: NodePool}, path: ./other.yaml}]", other: poolWithTeam("b"), file: "other.yaml"},
		{name: "Flux", other: flux + "spec: {" + targeting("kind: NodePool") + "}", file: "other.yaml"},
		{name: "a transformer", other: transformer + "target: {kind: NodePool}\n" + operations, file: "other.yaml"},

		{name: "another kind", kustomization: targeting("kind: Deployment, name: p")},
		{name: "another group", kustomization: targeting("group: example.com, kind: NodePool")},
		{name: "another name", kustomization: targeting("name: web")},
		{name: "a label that the pool lacks", kustomization: targeting("labelSelector: app=web")},
		{name: "an inline patch of another kind", kustomization: `patches: [{patch: "{apiVersion: v1, kind: Service, metadata: {name: p}}"}]`},
		{name: "a target that is not valid", kustomization: targeting("kind: '('")},
	} {
		t.Run(test.name, func(t *testing.T) {
			folder, err := filepath.EvalSymlinks(t.TempDir())
			require.NoError(t, err)
			write := func(name, text string) workspace.Input {
				input := workspace.Input{Name: name, Path: filepath.Join(folder, name), Data: []byte(text)}
				require.NoError(t, os.WriteFile(input.Path, input.Data, 0o600))
				return input
			}
			kustomization := write("kustomization.yaml", "resources: [pool.yaml]\n"+test.kustomization)
			kustomization.Kustomizes = []workspace.Folder{{Name: ".", Path: folder}}
			files := workspace.Open([]workspace.Input{kustomization, write("other.yaml", test.other), write("pool.yaml", poolWithTeam("a"))})
			files = kustomize.Load(files, false).Inputs

			_, findings := Load(&config.Config{NodesFromInput: true}, nil, files)
			if test.file == "" {
				assert.Empty(t, findings)
				return
			}
			require.Len(t, findings, 1)
			assert.Equal(t, finding.NotVerified, findings[0].Code)
			assert.Equal(t, test.file, findings[0].File)
			assert.Contains(t, findings[0].Message, "NodePool/p")
		})
	}
}
