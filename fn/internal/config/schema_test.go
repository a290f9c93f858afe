package config

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const (
	schemaFile = "set-scheduling.schema.json"
	repository = "../../.."
)

var update = flag.Bool("update", false, "rewrite "+schemaFile)

func TestSchemaIsCurrent(t *testing.T) {
	generated := generateSchema(t)
	if *update {
		require.NoError(t, os.WriteFile(schemaFile, generated, 0o644))
		return
	}
	assert.Equal(t, string(generated), string(Schema()), "the schema is stale; run go generate ./fn/internal/config")
}

func compileSchema(t *testing.T) func(text string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource(schemaFile, document))
	schema, err := compiler.Compile(schemaFile)
	require.NoError(t, err)

	return func(text string) error {
		data, err := yaml.YAMLToJSON([]byte(text))
		require.NoError(t, err)
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		require.NoError(t, err)
		return schema.Validate(instance)
	}
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	validate := compileSchema(t)
	isConfig, marker := regexp.MustCompile(`(?m)^kind: SetScheduling\s*$`), regexp.MustCompile(`(?m)^---.*$`)
	configs := 0
	require.NoError(t, filepath.WalkDir(filepath.Join(repository, "examples"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".yaml") && !strings.HasSuffix(path, ".yml") {
			return err
		}
		data, err := os.ReadFile(path)
		for _, document := range marker.Split(string(data), -1) {
			if isConfig.MatchString(document) {
				configs++
				assert.NoError(t, validate(document), path)
			}
		}
		return err
	}))
	assert.NotZero(t, configs, "no example has a config")
}

func TestSchemaAcceptsWhatLoadAccepts(t *testing.T) {
	validate := compileSchema(t)
	for name, spec := range validSpecs {
		assert.NoError(t, validate(withSpec(spec)), name)
	}
}

func TestSchemaRefusesMistakes(t *testing.T) {
	validate := compileSchema(t)
	for _, spec := range []string{
		`{toleration: []}`,
		`{rules: [{include: [{kinds: Job}]}]}`,
		`{nodeSelector: {version: 1.1}}`,
		`{tolerations: [{key: a, effect: noschedule}]}`,
		`{onConflict: merge}`,
		`{migrate: {presets: [beta]}}`,
		`{migrate: {labels: [{from: a}]}}`,
		`{remove: {fields: [affinity]}}`,
		`{topologySpreadConstraints: [{maxSkew: 0, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]}`,
		`{customResources: [{group: example.com, kind: Grid, pods: [{create: spec}]}]}`,
	} {
		require.Error(t, validate(withSpec(spec)), spec)
		config, _ := load(t, withSpec(spec), Flags{})
		assert.Nil(t, config, spec)
	}
}
