package helm_test

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	disk "github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/source/helm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// charts are the entries of every test's config. The shop has levels, defaults and a switch,
// and each pod of the depot lacks something.
const charts = `[
  {chart: solo, pods: [{component: app, kind: Deployment, files: [templates/app.yaml], fields: {
    nodeSelector: {from: [nodeSelector]}, tolerations: {from: [tolerations]}, affinity: {from: [affinity]}}}]},
  {chart: shop,
   defaults: {api: {nodeSelector: {os: linux}}, agent: {tolerations: [{key: agent, operator: Exists}]}},
   pods: [
    {component: api, kind: Deployment, fields: {
      nodeSelector: {from: [api.nodeSelector, global.nodeSelector]}, tolerations: {from: [api.tolerations, global.tolerations]}}},
    {component: web, kind: Deployment, fields: {
      nodeSelector: {from: [web.nodeSelector, global.nodeSelector]}, tolerations: {from: [web.tolerations, global.tolerations]}}},
    {component: agent, kind: DaemonSet, when: [agent.enabled], fields: {
      nodeSelector: {from: [agent.nodeSelector, global.nodeSelector], merge: true},
      tolerations: {from: [agent.tolerations], fixed: [{key: boot, operator: Exists}]}}}]},
  {chart: depot, pods: [
    {component: picky, kind: Job, when: [picky.enabled], fields: {nodeSelector: {from: [picky.nodeSelector]}}},
    {component: anywhere, kind: DaemonSet, when: [anywhere.enabled], fields: {
      nodeSelector: {from: [anywhere.nodeSelector]}, tolerations: {fixed: [{operator: Exists}]}}},
    {component: ranked, kind: Job, when: [ranked.enabled], fields: {
      nodeSelector: {from: [ranked.nodeSelector]}, tolerations: {fixed: [{key: rank, operator: Gt, value: "5"}]}}},
    {component: pinned, kind: Deployment, when: [pinned.enabled], fields: {
      nodeSelector: {fixed: {pool: old}}, tolerations: {from: [pinned.tolerations]}}},
    {component: clever, kind: Deployment, when: [clever.enabled], fields: {
      nodeSelector: {from: [clever.nodeSelector]}, tolerations: {from: [clever.tolerations], computed: true}}}]}]`

// pool is the usual constraints, and placed the values that they give a chart with one pod.
const (
	pool   = "nodeSelector: {pool: a}, tolerations: [{key: a, operator: Exists}]"
	placed = pool
)

const thisURL = "https://git.example/this.git"

// files are inputs by name.
type files map[string]string

type outcome struct {
	engine.Result
	files files
}

// run takes the keys of the config's spec in flow style. The files are in the folder /repo.
func run(t require.TestingT, spec string, inputs files, chartFlag string) outcome {
	return runOn(t, spec, inputs, chartFlag, nil)
}

// runOn is run in a work tree on disk, if paths are given. The other files lie outside them.
func runOn(t require.TestingT, spec string, inputs files, chartFlag string, paths []string) outcome {
	config := "{apiVersion: set-scheduling.fn/v1, kind: SetScheduling, metadata: {name: test}, spec: {charts: " + charts + ", " + spec + "}}"
	request := engine.Request{
		Config:  &engine.Input{Name: "config.yaml", Data: []byte(config)},
		Explain: true,
		Values:  helm.ValuesFiles{Chart: chartFlag},

		Repository: workspace.Repository{Top: workspace.Folder{Path: "/repo"}, Remotes: []string{thisURL}},
	}
	names := slices.Sorted(maps.Keys(inputs))
	for _, name := range names {
		request.Inputs = append(request.Inputs, engine.Input{Name: name, Path: "/repo/" + name, Data: []byte(inputs[name])})
	}
	if paths != nil {
		top, err := os.MkdirTemp("", "values")
		require.NoError(t, err)
		defer func() { require.NoError(t, os.RemoveAll(top)) }()
		names = layOut(t, &request, top, inputs, paths)
	}
	got := outcome{Result: engine.Run(request), files: maps.Clone(inputs)}
	for i, output := range got.Outputs {
		if output == nil {
			continue // It cannot be decoded.
		}
		var text bytes.Buffer
		_, err := output.WriteTo(&text)
		require.NoError(t, err)
		got.files[names[i]] = text.String()
	}
	return got
}

// layOut writes a work tree, and puts the paths in it into the request. It returns the names of the inputs.
func layOut(t require.TestingT, request *engine.Request, top string, tree files, paths []string) []string {
	tree = maps.Clone(tree)
	tree[".git/config"] = "[remote \"origin\"]\nurl = " + thisURL + "\n"
	for name, text := range tree {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(top, name), []byte(text), 0o600))
	}
	var given, names []string
	for _, name := range paths {
		given = append(given, filepath.Join(top, name))
	}
	reader := disk.Reader{Limit: 1 << 20}
	found := reader.Find(given)
	read, faults := reader.Read(found)
	require.Empty(t, faults)
	request.Inputs, request.Repository = nil, found.Repository()
	for _, file := range read {
		name, err := filepath.Rel(top, file.Name)
		require.NoError(t, err)
		names = append(names, filepath.ToSlash(name))
		request.Inputs = append(request.Inputs, engine.Input{Name: name, Path: file.Path, Data: file.Data, IsInFolder: file.IsInFolder})
	}
	return names
}

// codes are the distinct codes of the findings, sorted.
func (o outcome) codes() string {
	var codes []string
	for _, f := range o.Findings {
		codes = append(codes, string(f.Code))
	}
	slices.Sort(codes)
	return strings.Join(slices.Compact(codes), " ")
}

func (o outcome) messages() string {
	var lines []string
	for _, f := range o.Findings {
		lines = append(lines, f.Message)
	}
	return strings.Join(lines, "\n")
}

func parse(t require.TestingT, text string) *yamltree.Node {
	document, err := yamltree.Parse(text)
	require.NoError(t, err, text)
	return document.Root
}

// example is a run and what it must give. Want has the files that change, compared as data unless they end in a newline.
type example struct {
	name, spec, chartFlag string
	input, want           files
	codes, message        string
	// paths, if set, are those given in a work tree that has the input.
	paths []string
	// warnings, if set, is the number of findings.
	warnings int
}

func check(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			spec := cmp.Or(e.spec, pool)
			got := runOn(t, spec, e.input, e.chartFlag, e.paths)
			assert.Equal(t, e.codes, got.codes(), got.messages())
			assert.Contains(t, got.messages(), e.message)
			if e.warnings > 0 {
				assert.Len(t, got.Findings, e.warnings, got.messages())
			}
			if got.ExitCode != 0 {
				assert.Empty(t, e.want, "the run has failed")
				return
			}
			for name, input := range e.input {
				want := cmp.Or(e.want[name], input)
				if want == input || strings.HasSuffix(want, "\n") {
					assert.Equal(t, want, got.files[name], name)
				} else {
					assert.JSONEq(t, yamledit.JSON(parse(t, want)), yamledit.JSON(parse(t, got.files[name])), name)
				}
			}
			assert.Equal(t, got.files, runOn(t, spec, got.files, e.chartFlag, e.paths).files, "a second run")
		})
	}
}

// flux is a HelmRelease of a chart, with more keys for its spec.
func flux(chart, more string) string {
	return "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: r}, spec: {chart: {spec: {chart: " + chart + "}}, " + more + "}}"
}

// release is the file of a HelmRelease with values.
func release(chart, values string) files {
	return files{"r.yaml": flux(chart, "values: {"+values+"}")}
}
