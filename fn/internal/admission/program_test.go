package admission

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestAssemble(t *testing.T) {
	for name, test := range map[string]struct {
		source string
		want   []variable
	}{
		"a macro is expanded, but not in a string or a field": {
			"def twice(x) = x + x.x + 'x'\nlet a = twice(twice(y)) + b.twice(1) + 'twice(2)'",
			[]variable{{"a", "", "y + y.x + 'x' + y + y.x + 'x'.x + 'x' + b.twice(1) + 'twice(2)'"}},
		},
		"a macro can be an argument, and an argument can have commas": {
			"def apply(f, x) = f(x)\ndef first(list) = list[0]\nlet a = apply(first, [g(1, 2), ',)'])",
			[]variable{{"a", "", "[g(1, 2), ',)'][0]"}},
		},
		"a later variable hides an earlier one, and unused ones go": {
			"// one\n// more\nlet a = 1\nlet unused = 2\nlet a = @a + 1\nlet b = @a * 2",
			[]variable{{"a", "one", "1"}, {"a2", "", "variables.a + 1"}, {"b", "", "variables.a2 * 2"}},
		},
		"another name for a variable is none": {
			"let a = f()\nlet b = @a.x\nlet c = []\nlet d = @b + @c",
			[]variable{{"a", "", "f()"}, {"d", "", "variables.a.x + []"}},
		},
		"a section has its own names": {
			"let a = 1\nsection s\nlet a = @a + 1\nlet b = @a + 2\nsection\nlet c = @a + @sB",
			[]variable{{"a", "", "1"}, {"sA", "", "variables.a + 1"}, {"sB", "", "variables.sA + 2"}, {"c", "", "variables.a + variables.sB"}},
		},
		"lines are joined as far as they fit": {
			"let a = f(\n  x,\n  y)\n  .g(" + strings.Repeat("z", 145) + ",\n  last)",
			[]variable{{"a", "", "f(x, y).g(" + strings.Repeat("z", 145) + ",\n  last)"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := assemble(test.source)
			require.NoError(t, err)
			assert.Equal(t, test.want, got)
		})
	}

	_, err := assemble("let a = @b")
	assert.EqualError(t, err, "the variable a needs b, which is not defined")
}

func TestLiteral(t *testing.T) {
	for want, value := range map[string]any{
		`'it\'s \"a\" \\ \x40b\n\u00e9\U0001f600'`: "it's \"a\" \\ @b\né😀",
		`[]`:                       []string(nil),
		`{'a': 'x', 'b': 'y'}`:     map[string]string{"b": "y", "a": "x"},
		`[dyn('a'), dyn(1)]`:       []any{"a", 1},
		`[dyn(['a']), dyn([1])]`:   []any{[]string{"a"}, []int{1}},
		`[{'a': 1}, {'b': 86400}]`: []map[string]int{{"a": 1}, {"b": 86400}},
	} {
		got, err := literal(value)
		require.NoError(t, err)
		assert.Equal(t, want, strings.ReplaceAll(got, "\n", " "))
	}
}

func TestScalarIsReadBackAsOneLine(t *testing.T) {
	var got struct{ Expression string }
	require.NoError(t, yaml.Unmarshal([]byte("{expression: "+scalar("a ? '\\\\\" # }' :\n  # b\n- c")+"}"), &got))
	assert.Equal(t, "a ? '\\\\\" # }' : # b - c", got.Expression)
}
