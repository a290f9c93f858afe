package probe

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
)

// sourcesOf surveys a release of a chart with one template, and says where each pod's nodeSelector comes from.
func sourcesOf(t *testing.T, defaults, template, own string) map[string]string {
	t.Helper()
	loaded, err := render.Load(save(t, archive(t, "c/Chart.yaml", "{name: c, version: 1.0.0}", "c/values.yaml", defaults, "c/templates/t.yaml", template)), nil)
	require.NoError(t, err)
	values, err := ParseValues([]byte(own))
	require.NoError(t, err)
	survey, err := Open(loaded, sites.NewCatalogue(nil)).Survey(render.Release{Name: "r", Values: values}, []string{"nodeSelector"})
	require.NoError(t, err)
	sources := map[string]string{}
	for _, pod := range survey.Pods {
		var paths []string
		field, _ := pod.Field("nodeSelector")
		for _, path := range field.Paths {
			paths = append(paths, path.String())
		}
		sources[pod.Component] = strings.Join(paths, " ")
	}
	return sources
}

func TestTheValuesThatPlaceARelease(t *testing.T) {
	for name, c := range map[string]struct {
		defaults, template, own string
		want                    map[string]string
	}{
		"a name of its own": {
			"{placement: {nodes: {os: linux}}}", pod("r-c-web", ".Values.placement.nodes"), "",
			map[string]string{"web": "placement.nodes"},
		},
		"a name of its own, through a helper": {
			"{pools: {}, name: ''}", `{{ define "p" }}{{ .Values.name }}{{ toJson .Values.pools }}{{ end }}` + "\n" + pod("r", `include "p" . | fromJson`), "",
			map[string]string{"c": "pools"},
		},
		"a wide value behind a pod's own": {
			"{global: {nodeSelector: {}}, a: {nodeSelector: {}}}",
			pod("a", ".Values.a.nodeSelector | default .Values.global.nodeSelector") + "---\n" + pod("b", ".Values.global.nodeSelector"), "",
			map[string]string{"a": "a.nodeSelector global.nodeSelector", "b": "global.nodeSelector"},
		},
		"members that only the release has": {
			"{workers: {}}", "{{ range $name, $w := .Values.workers }}\n---\n" + pod(`"{{ $name }}"`, "$w.pool") + "{{ end }}", "{workers: {x: {pool: {}}, z: {pool: {}}}}",
			map[string]string{"x": "workers.x.pool", "z": "workers.z.pool"},
		},
		"no value, and a pod that is off": {
			"{nodeSelector: {}}", pod("a", "dict") + "{{ if .Values.b }}\n---\n" + pod("b", ".Values.nodeSelector") + "{{ end }}", "",
			map[string]string{"a": ""},
		},
	} {
		assert.Equal(t, c.want, sourcesOf(t, c.defaults, c.template, c.own), name)
	}
}
