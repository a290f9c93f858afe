package kustomize_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
)

// tree has the text of each file by its path.
type tree map[string]string

// save writes the files into a new working folder.
func (files tree) save(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(text)
}

func configOf(spec string) *engine.Input {
	return &engine.Input{Name: "config.yaml", Data: []byte("apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\nmetadata: {name: test}\nspec: {" + spec + "}")}
}

// written is a run with --write as a test sees it.
type written struct {
	engine.Result
	// changed has the new text of each file that has changed.
	changed tree
}

func (w written) messages() string {
	var lines []string
	for _, f := range w.Findings {
		lines = append(lines, f.String())
	}
	return strings.Join(lines, "\n")
}

func (w written) codes() string {
	var codes []string
	for _, f := range w.Findings {
		codes = append(codes, string(f.Code))
	}
	slices.Sort(codes)
	return strings.Join(slices.Compact(codes), " ")
}

// write runs a config over paths, and replaces the files if that succeeds.
func write(t *testing.T, spec string, paths ...string) written {
	t.Helper()
	found, faults := files.Reader{Limit: krm.MaxInput}.Paths(paths)
	require.Empty(t, faults)
	request := engine.Request{Config: configOf(spec), Repository: files.Reader{}.Find(paths).Repository(), Explain: true}
	for _, file := range found {
		request.Inputs = append(request.Inputs, engine.Input{Name: file.Name, Path: file.Path, Data: file.Data, Kustomizes: file.Kustomizes, IsInFolder: file.IsInFolder})
	}
	result := written{Result: engine.Run(request), changed: tree{}}
	if result.ExitCode != finding.ExitDone {
		return result
	}
	for i, input := range append(request.Inputs, result.Found...) {
		if result.Outputs[i].Changed() {
			result.changed[filepath.ToSlash(input.Name)] = textOf(t, result.Outputs[i])
			require.NoError(t, os.WriteFile(input.Path, []byte(textOf(t, result.Outputs[i])), 0o644))
		}
	}
	return result
}

func textOf(t *testing.T, stream *krm.Stream) string {
	var text bytes.Buffer
	_, err := stream.WriteTo(&text)
	require.NoError(t, err)
	return text.String()
}

// pipe runs a config over a stream, as the function would on a build.
func pipe(t *testing.T, spec, stream string) (string, written) {
	t.Helper()
	result := written{Result: engine.Run(engine.Request{Config: configOf(spec), Inputs: []engine.Input{{Name: "in.yaml", Data: []byte(stream)}}})}
	require.NotEmpty(t, result.Outputs, result.messages())
	return textOf(t, result.Outputs[0]), result
}

// build is kustomize build on the files as they are on disk. A file stands for the deployer in it.
func build(folder string) (string, error) {
	if strings.HasSuffix(folder, ".yaml") {
		return deploy(folder)
	}
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), folder)
	if err != nil {
		return "", err
	}
	text, err := built.AsYaml()
	return string(text), err
}

// builds has what each folder builds to. Building is most of the work of these tests, so they hand it on.
type builds map[string]string

func buildAll(folders ...string) (builds, error) {
	built := builds{}
	for _, folder := range folders {
		text, err := build(folder)
		if err != nil {
			return nil, err
		}
		built[folder] = text
	}
	return built, nil
}

// piped is what the function makes of each build.
func (b builds) piped(t *testing.T, spec string) builds {
	t.Helper()
	made := builds{}
	for folder, text := range b {
		made[folder], _ = pipe(t, spec, text)
	}
	return made
}

// meaning is the data of a stream, without what Kubernetes takes for absent, and with scheduling entries in one order.
func meaning(t *testing.T, stream string) []any {
	var documents []any
	for text := range strings.SplitSeq(stream, "\n---\n") {
		var document any
		require.NoError(t, yaml.Unmarshal([]byte(text), &document))
		documents = append(documents, normal(t, "", document))
	}
	return documents
}

func normal(t *testing.T, key string, value any) any {
	switch typed := value.(type) {
	case map[string]any:
		for name, child := range typed {
			typed[name] = normal(t, name, child)
			if typed[name] == nil {
				delete(typed, name)
			}
		}
		if len(typed) == 0 {
			return nil
		}
	case []any:
		var texts []string
		for _, item := range typed {
			text, err := json.Marshal(normal(t, "", item))
			require.NoError(t, err)
			texts = append(texts, string(text))
		}
		if slices.Contains([]string{"tolerations", "topologySpreadConstraints", "nodeSelectorTerms", "matchExpressions"}, key) {
			slices.Sort(texts)
		}
		if len(texts) == 0 {
			return nil
		}
		return json.RawMessage("[" + strings.Join(texts, ",") + "]")
	case string:
		if strings.HasPrefix(key, "set-scheduling.fn/applied.") {
			require.NoError(t, json.Unmarshal([]byte(typed), &value))
		}
	}
	return value
}

// requirePromise writes the tree, and checks that each folder builds to what the function makes of its old build,
// and that a second run has nothing to do.
func requirePromise(t *testing.T, spec string, folders ...string) written {
	t.Helper()
	before, err := buildAll(folders...)
	require.NoError(t, err)
	result, _ := before.requirePromise(t, spec)
	return result
}

// requirePromise takes the builds of the tree as it is, and also returns those after the run.
func (b builds) requirePromise(t *testing.T, spec string) (written, builds) {
	t.Helper()
	result := write(t, spec, ".")
	require.Equal(t, finding.ExitDone, result.ExitCode, result.messages())
	after, err := buildAll(slices.Sorted(maps.Keys(b))...)
	require.NoError(t, err)
	requireSameMeaning(t, b.piped(t, spec), after)
	again := write(t, spec, ".")
	require.Equal(t, finding.ExitDone, again.ExitCode, again.messages())
	require.Empty(t, again.changed, "a second run changed the tree")
	return result, after
}

func requireSameMeaning(t *testing.T, want, got builds) {
	t.Helper()
	for folder := range want {
		wantJSON, err := json.MarshalIndent(meaning(t, want[folder]), "", " ")
		require.NoError(t, err)
		gotJSON, err := json.MarshalIndent(meaning(t, got[folder]), "", " ")
		require.NoError(t, err)
		require.JSONEq(t, string(wantJSON), string(gotJSON), folder)
	}
}
