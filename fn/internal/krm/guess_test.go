package krm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
)

func TestGuessKindsTakesTheLeastIndented(t *testing.T) {
	for text, want := range map[string][]string{
		`{"kind":"Pod",`: {"Pod"},
		"kind: Pod\n":    {"Pod"},
		"a:\n  kind: Inner\n'kind' : \"Pod\"\r\n":    {"Pod"},
		"- kind: Pod\n- kind: Job # why\n":           {"Pod", "Job"},
		`{"a": 1,"kind":"Pod","b": {kind: Job}}`:     {"Pod", "Job"},
		"kind: {{ .Values.kind }}\n":                 {"{{"},
		"subkind: A\nkinds: B\nsay kind: C\nkind:\n": nil,
	} {
		assert.Equal(t, want, krm.GuessKinds(text), text)
	}
}
