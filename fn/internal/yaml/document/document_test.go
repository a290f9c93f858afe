package document_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func setPool(parsed *mask.Template) *yamltree.Node {
	return parsed.Root.Set("old", nil).Set("pool", yamltree.String("a"))
}

// within applies a change to the document in the string at the key "values".
func within(t *testing.T, change document.Change) document.Change {
	return func(outer *mask.Template) *yamltree.Node {
		inner, err := document.EditString(outer.Root.Get("values"), change)
		require.NoError(t, err)
		return outer.Root.Set("values", inner)
	}
}

func edit(t *testing.T, text, newline string, change document.Change) string {
	t.Helper()
	splices, err := document.Edit(mask.Parser{}, text, newline, change)
	require.NoError(t, err)
	return yamledit.Apply(text, splices)
}

func TestADocumentInAString(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"lines stay as they are":  {"values: | # why\n    # note\n\n    b:   1\nnext: 1\n", "values: | # why\n    # note\n\n    b:   1\n    pool: a\nnext: 1\n"},
		"a line goes":             {"values: |\n  old: 1\n  b: 2\n", "values: |\n  b: 2\n  pool: a\n"},
		"stripped":                {"values: |-\n  b: 1\n\nnext: 1\n", "values: |-\n  b: 1\n  pool: a\n\nnext: 1\n"},
		"kept":                    {"values: |+\n  b: 1\n\nnext: 1\n", "values: |+\n  b: 1\n  pool: a\n\nnext: 1\n"},
		"no final newline":        {"values: |-\n  b: 1", "values: |-\n  b: 1\n  pool: a"},
		"only a comment":          {"values: |\n  # none\n", "values: |\n  # none\n  pool: a\n"},
		"JSON":                    {"values: |\n  {\"b\": 1}\n", "values: |\n  {\"b\": 1, \"pool\": \"a\"}\n"},
		"a template":              {"values: |\n  b: {{ .b }}\n", "values: |\n  b: {{ .b }}\n  pool: a\n"},
		"an indented value":       {"values: |2\n    b: 1\n", "values: |2\n    b: 1\n    pool: a\n"},
		"folded":                  {"values: >\n  b: 1\nnext: 1\n", "values: |\n  b: 1\n  pool: a\nnext: 1\n"},
		"quoted":                  {"values: \"b: 1\\n\"\n", "values: \"b: 1\\npool: a\\n\"\n"},
		"absent":                  {"next: 1\n", "next: 1\nvalues: |\n  pool: a\n"},
		"an alias keeps its text": {"values: &v |\n  b: 1\ncopy: *v\n", "values: &v |\n  b: 1\n  pool: a\ncopy: \"b: 1\\n\"\n"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			saved := strings.NewReplacer("\n", newline)
			assert.Equal(t, saved.Replace(c.want), edit(t, saved.Replace(c.text), newline, within(t, setPool)), name)
		}
	}
}

func TestStringsNestToAnyDepth(t *testing.T) {
	got := edit(t, "values: |\n  values: |\n    b: 1\n  c: 2\n", "\n", within(t, within(t, setPool)))
	assert.Equal(t, "values: |\n  values: |\n    b: 1\n    pool: a\n  c: 2\n", got)
}

func TestAnEmptyDocumentKeepsItsComments(t *testing.T) {
	assert.Equal(t, "# none\npool: a\n", edit(t, "# none", "\n", setPool))
}

func TestWhatCannotBeEditedIsAnError(t *testing.T) {
	_, err := document.EditString(yamltree.String("a: [b"), setPool)
	var fault *mask.Fault
	require.ErrorAs(t, err, &fault)

	_, err = document.EditString(yamltree.String("b: 1\nold: {{ .old }}\n"), setPool)
	require.ErrorIs(t, err, document.ErrTemplate)
}
