package decode_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

type colour string

type Embedded struct {
	Colour colour `json:"colour"`
	Name   string `json:"name"`
}

type item struct {
	Key string `json:"key"`
}

type sample struct {
	Embedded `json:",inline"`
	Name     string            `json:"name,omitempty"`
	Count    int32             `json:"count"`
	Seconds  *int64            `json:"seconds"`
	Enabled  bool              `json:"enabled"`
	Labels   map[string]string `json:"labels"`
	Items    []item            `json:"items"`
	Item     *item             `json:"item"`
	Raw      *yamltree.Node    `json:"raw"`
	Hidden   string            `json:"-"`
}

func parse(t testing.TB, text string) *yamltree.Node {
	t.Helper()
	document, err := yamltree.Parse(text)
	require.NoError(t, err)
	return document.Root
}

func into(t *testing.T, text string, mode decode.Mode) (sample, []string) {
	t.Helper()
	var got sample
	var faults []string
	for _, fault := range decode.Into(parse(t, text), &got, mode) {
		faults = append(faults, fault.Path.String()+": "+fault.Message)
	}
	return got, faults
}

func TestValues(t *testing.T) {
	for text, want := range map[string]sample{
		``:                                     {},
		`[]`:                                   {},
		`{name: a, colour: red}`:               {Name: "a", Embedded: Embedded{Colour: "red"}},
		`{name: "1.10", enabled: yes}`:         {Name: "1.10", Enabled: true},
		`{count: 010, seconds: 0}`:             {Count: 8, Seconds: new(int64(0))},
		`{count: -3.0, seconds: 1e3}`:          {Count: -3, Seconds: new(int64(1000))},
		`{labels: {a: b, c: ""}}`:              {Labels: map[string]string{"a": "b", "c": ""}},
		`{name: null, item: null, seconds: ~}`: {},
		`{labels: [], items: {}, item: []}`:    {},
		`{labels: {}, items: []}`:              {},
		`{item: {}}`:                           {Item: &item{}},
		`{item: &i {key: a}, items: [*i]}`:     {Item: &item{"a"}, Items: []item{{"a"}}},
	} {
		for _, mode := range []decode.Mode{decode.Lenient, decode.Strict} {
			got, faults := into(t, text, mode)
			assert.Empty(t, faults, text)
			assert.Equal(t, want, got, text)
		}
	}
}

func TestFaultsInBothModes(t *testing.T) {
	for text, want := range map[string]string{
		`text`:                         `: must be a mapping, but is the string "text"`,
		`name: 1.10`:                   `name: must be a string, but YAML reads 1.10 as a number; quote it: "1.10"`,
		`labels: {a.b/c: no}`:          `labels[a.b/c]: must be a string, but YAML reads no as a boolean; quote it: "no"`,
		`name: [a]`:                    `name: must be a string, but is a list`,
		`labels: {a: {}}`:              `labels.a: must be a string, but is a mapping`,
		`labels: [a]`:                  `labels: must be a mapping, but is a list`,
		`items: {key: a}`:              `items: must be a list, but is a mapping; start each item with "- "`,
		`items: 3`:                     `items: must be a list, but is 3`,
		`enabled: "true"`:              `enabled: must be true or false, without quotes, but is the string "true"`,
		`count: "1"`:                   `count: must be a whole number, without quotes, but is the string "1"`,
		`count: 1.5`:                   `count: must be a whole number, but is 1.5`,
		`count: .inf`:                  `count: must be a whole number, but is .inf`,
		`count: 2147483648`:            `count: is out of range for a whole number of 32 bits`,
		`seconds: 9223372036854775808`: `seconds: is out of range for a whole number of 64 bits`,
	} {
		_, faults := into(t, text, decode.Strict)
		assert.Equal(t, []string{want}, faults, text)
		_, faults = into(t, text, decode.Lenient)
		assert.Len(t, faults, 1, text)
	}
}

func TestLenientFaultsQuoteNoValue(t *testing.T) {
	for text, want := range map[string]string{
		`items: swordfish`:   `items: must be a list, but is a string`,
		`labels: {pin: 471}`: `labels.pin: must be a string, but YAML reads it as a whole number; quote it`,
		`count: 1.5`:         `count: must be a whole number, but is a number`,
		`count: swordfish`:   `count: must be a whole number, without quotes, but is a string`,
	} {
		_, faults := into(t, text, decode.Lenient)
		assert.Equal(t, []string{want}, faults, text)
	}
}

func TestWhatOnlyStrictRefuses(t *testing.T) {
	for _, test := range []struct {
		text    string
		lenient sample
		strict  string
	}{
		{`{nam: a}`, sample{}, `nam: unknown field; did you mean "name"?`},
		{`{item: {"-": a}}`, sample{Item: &item{}}, `item.-: unknown field; did you mean "key"?`},
		{`{name: 1, name: b}`, sample{Name: "b"}, `name: is given twice; keep one`},
		{`{labels: {a: b}, labels: {c: d}}`, sample{Labels: map[string]string{"c": "d"}}, `labels: is given twice; keep one`},
		{`{labels: {on: a}}`, sample{Labels: map[string]string{"on": "a"}}, `labels.on: a key must be a string, but YAML reads on as a boolean; quote it: "on"`},
		{`{labels: {c: null}}`, sample{Labels: map[string]string{"c": ""}}, `labels.c: has no value; give one, or write "" if it is meant to be empty`},
		{`{items: [{key: a}, null, {key: b}]}`, sample{Items: []item{{"a"}, {}, {"b"}}}, `items[1]: is empty; fill it in, or delete its dash`},
		{`{name: {}}`, sample{}, `name: must be a string, but is a mapping`},
	} {
		got, faults := into(t, test.text, decode.Lenient)
		assert.Empty(t, faults, test.text)
		assert.Equal(t, test.lenient, got, test.text)
		_, faults = into(t, test.text, decode.Strict)
		assert.Equal(t, []string{test.strict}, faults)
	}
}

func TestDuplicateInALargeMapping(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "k%d: v%d, ", i%99, i)
	}
	got, faults := into(t, "labels: {"+text.String()+"}", decode.Strict)
	assert.Equal(t, []string{"labels.k0: is given twice; keep one"}, faults)
	assert.Len(t, got.Labels, 99)
	assert.Equal(t, "v99", got.Labels["k0"])
}

func TestTheRestIsStillDecoded(t *testing.T) {
	root := parse(t, `{items: [bad, {key: 1}, {key: c}], seconds: soon, name: a, raw: {any: [1]}}`)
	var got sample
	faults := decode.Into(root, &got, decode.Strict)

	assert.Equal(t, sample{Name: "a", Items: []item{{}, {}, {"c"}}, Raw: root.Get("raw")}, got)
	var paths []string
	for _, fault := range faults {
		paths = append(paths, fault.Path.String())
		assert.Same(t, root.At(fault.Path), fault.Node)
	}
	assert.Equal(t, []string{"items[0]", "items[1].key", "seconds"}, paths)
}

func TestTargetsThatCannotBeFilled(t *testing.T) {
	for _, target := range []any{nil, sample{}, (*sample)(nil), new(float64), new(map[int]string)} {
		faults := decode.Into(parse(t, `{1: a}`), target, decode.Lenient)
		require.Len(t, faults, 1)
		assert.Contains(t, faults[0].Message, "cannot be decoded into")
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"override", "keep", "fail"}
	assert.Equal(t, `did you mean "keep"?`, decode.Suggest("KEEP", known))
	assert.Equal(t, "remove it", decode.Suggest("keep", nil))
	assert.Equal(t, `did you mean "override"?`, decode.Suggest("overide", known))
	assert.Equal(t, `the nearest is "fail", of override, keep, fail`, decode.Suggest("halt", known))
}

func BenchmarkInto(b *testing.B) {
	root := parse(b, `{nodeSelector: {pool: a, disk: ssd}, tolerations: [{key: a, operator: Exists, effect: NoSchedule}], priorityClassName: low}`)
	for b.Loop() {
		var spec corev1.PodSpec
		if faults := decode.Into(root, &spec, decode.Lenient); faults != nil {
			b.Fatal(faults)
		}
	}
}
