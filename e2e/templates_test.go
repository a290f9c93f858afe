//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// The helpers print nothing until the values have a placement. "placed" brings its own indentation.
const placementHelpers = `
{{- define "placement" }}{{ with .Values.placement }}{{ toYaml . }}{{ end }}{{ end }}
{{- define "onNewLine" }}{{ include "placement" . | nindent 0 }}{{ end }}
{{- define "placed" }}{{ include "placement" . | nindent 2 }}{{ end }}
{{- define "listThenPlacement" }}- name: printed{{ include "onNewLine" . }}{{ end }}
{{- define "name" }}web{{ end }}
{{- define "directory" }}
    workingDir: /srv
{{- end }}
`

// helperValues are the chart's defaults, and what makes it print scheduling fields of its own.
var helperValues = map[string]string{
	"chart/values.yaml": "{width: 2, isSet: false, extraVolumes: [{name: extra}], security: {runAsUser: 1}}",
	"own.yaml":          "{isSet: true, placement: {nodeSelector: {own: label}, tolerations: [{key: own}], affinity: {podAffinity: {}}}}",
}

// harmlessParts of a pod spec print no scheduling field, so they must not keep a pod from being edited.
var harmlessParts = []string{
	"  serviceAccountName: {{ template \"name\" . }}\n",
	"  securityContext:\n    {{- toYaml .Values.security | nindent 4 }}\n",
	"  volumes:\n  {{- toYaml .Values.extraVolumes | nindent 2 }}\n",
	"  {{- if .Values.isSet }}\n  hostNetwork: true\n  {{- end }}\n",
	"  initContainers:\n  - name: init\n    {{- template \"directory\" . }}\n    image: busybox\n",
	"  ephemeralContainers:\n    - {{ dict \"name\" \"debug\" | toYaml | nindent 6 | trim }}\n      image: busybox\n",
	"  # Made for {{ .Release.Name }}.\n",
}

// placingParts print the fields at the pod's column, each in another way.
var placingParts = []string{
	"  {{- include \"placement\" . | nindent 2 }}\n",
	"  {{- nindent 2 (include \"placement\" .) }}\n",
	"  {{- include \"placement\" . | nindent (int .Values.width) }}\n",
	"  {{- include \"placement\" . | indent 1 | nindent 1 }}\n",
	"  {{ include \"placement\" . | nindent 2 | trim }}\n",
	"{{ include \"placement\" . | indent 2 }}\n",
	"      {{- include \"onNewLine\" . | indent 2 }}\n",
	"      {{- template \"placed\" . }}\n",
	"      {{ include \"placed\" . }}\n",
	"      {{ tpl `{{ include \"placed\" . }}` . }}\n",
	"  # {{ include \"placement\" . | nindent 2 }}\n",
	"  # {{ template \"placed\" . }}\n",
	"  hostname: h {{- template \"placed\" . }}\n",
	"  hostname: \"h\" {{- include \"onNewLine\" . | indent 2 }}\n",
	"  {{- $lines := include \"placement\" . | nindent 2 }}\n  hostname: h{{ $lines }}\n",
	"  hostname: |-\n    h\n    {{- template \"placed\" . }}\n",
	"  imagePullSecrets:\n  {{- include \"listThenPlacement\" . | nindent 2 }}\n",
	"  imagePullSecrets:\n    {{- toYaml .Values.extraVolumes | nindent 4 }}\n  {{- include \"placement\" . | nindent 2 }}\n",
	"  {{- with .Values.placement }}\n  {{- toYaml . | nindent 2 }}\n  {{- end }}\n",
	"{{- if .Values.never }}\nstatus: {}\n{{- end }}\n  {{- include \"placement\" . | nindent 2 }}\n",
}

// randomPod is a template of harmless parts, with one more part at any place among them.
func randomPod(random *rand.Rand, name, part string) string {
	parts := []string{"  containers:\n  - name: web\n    image: {{ include \"name\" . }}\n", part}
	for _, harmless := range harmlessParts {
		if random.IntN(3) == 0 {
			parts = append(parts, harmless)
		}
	}
	random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return "apiVersion: v1\nkind: Pod\nmetadata:\n  name: " + name + "\nspec:\n" + strings.Join(parts, "")
}

// renderedPods runs Helm, and reads its output so strictly that a key that is given twice is an error.
func renderedPods(t *testing.T, s sandbox, dir, flags string) map[string]corev1.PodSpec {
	t.Helper()
	pods := map[string]corev1.PodSpec{}
	for _, document := range strings.Split(s.run(t, dir, "helm template web chart "+flags), "\n---\n") {
		var pod corev1.Pod
		require.NoError(t, yaml.UnmarshalStrict([]byte(document), &pod), document)
		pods[pod.Name] = pod.Spec
	}
	return pods
}

func TestEditedChartTemplatesRenderRightly(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"chart/Chart.yaml":             "{apiVersion: v2, name: web, version: 1.0.0}",
		"chart/templates/_helpers.tpl": placementHelpers,
		"scheduling.yaml": "apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\nmetadata: {name: pool}\n" +
			"spec: {nodeSelector: {pool: a}, tolerations: [{key: spot, operator: Exists}]}\n",
	}
	random := rand.New(rand.NewPCG(1, 0))
	// Each pod has a name, and says whether it prints a placement.
	places := map[string]bool{}
	for i, part := range slices.Repeat(slices.Concat(placingParts, make([]string, 10)), 20) {
		name := fmt.Sprintf("pod-%d", i)
		places[name] = part != ""
		files["chart/templates/"+name+".yaml"] = randomPod(random, name, part)
	}
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "chart/templates"), 0o755))
	maps.Copy(files, helperValues)
	for name, text := range files {
		write(t, dir, name, text)
	}

	s := newSandbox(t)
	const withOwn = "--values own.yaml"
	before := map[string]map[string]corev1.PodSpec{"": renderedPods(t, s, dir, ""), withOwn: renderedPods(t, s, dir, withOwn)}
	run := s.try(t, dir, "set-scheduling --config scheduling.yaml --verbose --write chart/templates")
	require.Zero(t, run.exitCode, run.stderr)

	for flags, podsBefore := range before {
		after := renderedPods(t, s, dir, flags)
		require.Len(t, after, len(places))
		for name, want := range podsBefore {
			template := read(t, dir, "chart/templates/"+name+".yaml")
			if places[name] {
				assert.Regexp(t, name+`\.yaml.*\[templated\]`, run.stderr, template)
				assert.Equal(t, flags == withOwn, want.NodeSelector["own"] != "", "the part must print the field: %s", template)
			} else {
				assert.NotRegexp(t, `warning: .*`+name+`\.yaml`, run.stderr, template)
				want.NodeSelector = map[string]string{"pool": "a"}
				want.Tolerations = []corev1.Toleration{{Key: "spot", Operator: corev1.TolerationOpExists}}
			}
			require.Equal(t, want, after[name], template)
		}
	}
}
