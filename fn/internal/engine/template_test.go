package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTemplates(t *testing.T) {
	const (
		pool     = "nodeSelector: {pool: a}"
		tolerate = "tolerations: [" + spot + "]"
		head     = "apiVersion: {{ include \"version\" . }}\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}\nspec:\n  containers:\n  - image: {{ image }}\n"
	)
	// In each pod, a line that starts with "+" is added and one with "-" is deleted.
	for _, c := range []struct{ name, spec, pod, codes string }{
		{"expressions elsewhere", pool, "+  nodeSelector:\n+    pool: a\n", ""},
		{"another key's value", pool, "  nodeSelector:\n    zone: {{ zone }}\n-    nodename: edge1\n+    nodetype: edge\n+    pool: a\n", ""},
		{"this key's value", pool, "  nodeSelector:\n    pool: {{ pool }}\n", "templated"},
		{"a value to migrate", "", "  nodeSelector:\n    nodename: ${NODE}\n", "templated"},
		{"a key", pool, "  nodeSelector:\n    {{ key }}: b\n", "templated"},
		{"a field that need not change", "", "  nodeSelector: {{ selector }}\n", ""},
		{"a label to migrate under a condition", "", "{% if x %}\n  nodeSelector: {nodename: edge1}\n{% else %}\n  nodeSelector: {}\n{% endif %}\n", "templated"},
		{"another toleration's seconds", tolerate, "  tolerations:\n  - {key: gpu, tolerationSeconds: {{ s }}}\n+  - " + spot + "\n", ""},
		{"a toleration's key", tolerate, "  tolerations:\n  - key: \"{{ key }}\"\n", "templated"},
		{"one field of two", pool + ", " + tolerate, "  {{- with .Values.s }}\n  nodeSelector:\n    {{- toYaml . | nindent 4 }}\n  {{- end }}\n  hostname: h\n+  tolerations:\n+  - key: spot\n+    operator: Exists\n", "templated"},
		{"no selector without the toleration", pool + ", " + tolerate, "  {{- with .Values.t }}\n  tolerations:\n    {{- toYaml . | nindent 4 }}\n  {{- end }}\n  hostname: h\n", "templated"},
		{"a conflict with a frozen selector", required(on("pool", "In", "a")), "{% if x %}\n  nodeSelector: {pool: b}\n{% endif %}\n", "templated"},
		{"a selector on an expression", "include: [{name: web}], " + pool, "", "templated"},
		{"a rule on an expression", "rules: [{include: [{image: gpu}], " + pool + "}]", "  nodeSelector:\n-    nodename: edge1\n+    nodetype: edge\n", "templated"},
		{"a selector that fails in any case", "exclude: [{kind: Job, name: web}], " + pool, "+  nodeSelector:\n+    pool: a\n", ""},
		{"an alias of expressions", tolerate, "  x: &t\n  - {key: a, value: {{ v }}}\n  tolerations: *t\n", "templated"},
		{"a last line that swallows its line end", pool, "  nodeSelector:\n+    pool: a\n    zone: {{ zone -}}\n", ""},
		{"a Jinja comment swallows it too", pool, "  nodeSelector:\n+    pool: a\n-    nodename: edge1 {# why #}\n+    nodetype: edge {# why #}\n", ""},
		{"a bare variable", pool + ", " + tolerate, "  nodeSelector: {pool: $POOL}\n  tolerations: $(REST)\n", "templated"},
		{"the OS", "nodeSelector: {kubernetes.io/os: linux}", "  os: {name: {{ os }}}\n", "templated"},
		{"a conditional opt-out", pool, "metadata:\n  annotations:\n{% if x %}\n    set-scheduling.fn/skip: 'true'\n{% endif %}\n", "templated"},
		{"a conditional kind", pool, "{% if x %}\nkind: ConfigMap\n{% endif %}\n", "templated"},
		{"a helper after a printed list", pool, "  volumes:\n    {{- toYaml . | nindent 4 }}\n  {{- include \"x\" . | nindent 2 }}\n", "templated"},
		{"a helper in a comment", pool, "  # {{ include \"x\" . | nindent 2 }}\n", "templated"},
		{"a helper that may print the field again", pool, "  nodeSelector: {zone: a}\n  {{- include \"x\" . | nindent 2 }}\n", "templated"},
		{"a helper that may print labels", pool, "  nodeSelector:\n    zone: a\n    # {{ include \"x\" . | nindent 4 }}\n", "templated"},
		{"a helper in the middle of a container", pool, "    {{- template \"x\" . }}\n    name: c\n+  nodeSelector:\n+    pool: a\n", ""},
		{"a value after the containers", pool, "  {{- toYaml .Values.extraContainers | nindent 2 }}\n  hostname: h\n", "templated"},
		{"a list from a value", pool, "  volumes:\n  {{- toYaml .Values.extraVolumes | nindent 2 }}\n  hostname: h\n+  nodeSelector:\n+    pool: a\n", ""},
		{"a helper that may print node affinity", required(on("pool", "In", "a")),
			"  affinity:\n    podAffinity:\n      {{- toYaml . | nindent 6 }}\n    {{- include \"x\" . | nindent 4 }}\n", "templated"},
		{"no YAML even masked", pool, "{% if x %}\n  a: {}\n{% else %}\n    b: c\n{% endif %}\n", "templated"},
	} {
		t.Run(c.name, func(t *testing.T) {
			input, want := head, head
			for line := range strings.Lines(c.pod) {
				if line[0] != '+' {
					input += strings.TrimPrefix(line, "-")
				}
				if line[0] != '-' {
					want += strings.TrimPrefix(line, "+")
				}
			}
			result := stable(t, "{"+c.spec+"}", input)
			assert.Equal(t, want, result.text)
			assert.Equal(t, c.codes, result.codes(), result.messages())
		})
	}
}

func TestACommentedOutDocumentIsNone(t *testing.T) {
	comment := "{#\n---\n" + pinnedPod + "---\n#}\n"
	assert.Equal(t, comment+migrated(pinnedPod), stable(t, "{}", comment+pinnedPod).text)
}

func TestTemplatesAreTrackedWhereTheRecordHasAPlace(t *testing.T) {
	const spec = "{track: true, schedulerName: a}"
	pod := func(metadata string) string {
		return "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ name }}\n" + metadata + "spec:\n  containers: []\n"
	}
	plain := pod("")
	tracked := stable(t, spec, plain).text
	assert.Contains(t, tracked, "applied.test")
	assert.Equal(t, plain, stable(t, takeBack, tracked).text)

	decided := pod("  annotations: {{ annotations }}\n")
	result := stable(t, spec, decided)
	assert.Equal(t, decided, result.text)
	assert.Equal(t, "templated", result.codes())
}

func TestAHelperMayPrintAnOperatorsField(t *testing.T) {
	const head = "apiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: p}\nspec:\n  resources:\n    {{- toYaml . | nindent 4 }}\n"
	printed := head + "  {{- template \"placement\" . }}\n"
	result := stable(t, poolSpec, printed)
	assert.Equal(t, printed, result.text)
	assert.Equal(t, "templated", result.codes())

	result = stable(t, poolSpec, head)
	assert.Contains(t, result.text, "spec:\n  nodeSelector:\n    pool: a\n  resources:")
	assert.Empty(t, result.codes())
}

func TestAWorkloadWhoseKindIsPrinted(t *testing.T) {
	const (
		header   = "{{ include \"header\" . }}\n"
		metadata = "metadata:\n  name: a\n"
		template = "spec:\n  template:\n    spec:\n      containers: [{name: c}]\n"
		pod      = "spec:\n  containers: [{name: c}]\n"
		broken   = "{{ if .a }}\n  a: {}\n{{ else }}\n    b: c\n{{ end }}\n"
	)
	for _, c := range []struct{ name, spec, input, codes string }{
		{"by a helper", poolSpec, header + metadata + template, "templated"},
		{"by a helper further down", poolSpec, metadata + "  {{- include \"kind\" . | nindent 0 }}\n" + template, "templated"},
		{"by Jinja", poolSpec, "{% include 'header.j2' %}\n" + metadata + template, "templated"},
		{"a bare pod", poolSpec, header + metadata + pod, "templated"},
		{"a pod that is printed too", poolSpec, header + "spec:\n  selector: {}\n  template:\n    {{- include \"pod\" . | nindent 4 }}\n", "templated"},
		{"as a value", poolSpec, "apiVersion: v1\nkind: {{ include \"kind\" . }}\n" + metadata + pod, "templated"},
		{"no YAML even masked", poolSpec, header + metadata + pod + broken, "templated"},
		{"no YAML even masked, as a value", poolSpec, "kind: {{ .kind }}\n" + metadata + pod + broken, "templated"},
		{"nothing to do", "{}", header + metadata + template, ""},
		{"excluded", "{exclude: [{name: a}], nodeSelector: {pool: a}}", header + metadata + template, ""},
		{"opted out", poolSpec, header + metadata + "  annotations: {set-scheduling.fn/skip: 'true'}\n" + template, ""},
		{"no pod", poolSpec, header + metadata + "spec:\n  ports: [{port: 80}]\n", "no-match"},
		{"values with braces", poolSpec, "name: '{{ a }}'\n" + template, "no-match"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := stable(t, c.spec, c.input)
			assert.Equal(t, c.input, result.text)
			assert.Equal(t, c.codes, result.codes(), result.messages())
		})
	}
}

func TestABlockScalarFromAHostIsText(t *testing.T) {
	const head = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n" +
		"- apiVersion: v1\n  kind: Pod\n  metadata: {name: a}\n  spec:\n    containers:\n    - name: &name c\n      args:\n      - |\n"
	for _, text := range []string{
		"{{ toYaml .labels | nindent 4 }}",
		"{{- include \"x\" . }}",
		"{{ if .a }}",
		"{% endfor %} {# ${A} {{",
	} {
		// With an alias of another item's anchor, the list is read as one document.
		for _, rest := range []string{"", "- {apiVersion: v1, kind: Pod, metadata: {name: *name}, spec: {containers: []}}\n"} {
			result := run(t, poolSpec, head+"        "+text+"\n"+rest)
			assert.Contains(t, result.text, "        "+text+"\n    nodeSelector:\n      pool: a\n")
			assert.Equal(t, "changed", result.codes(), result.messages())
		}
	}
}
