package schedule

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

// fill gives a value, and all in it, something that is not zero.
func fill(value reflect.Value, text string) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(text)
	case reflect.Int32, reflect.Int64:
		value.SetInt(int64(len(text)))
	case reflect.Map:
		value.Set(reflect.ValueOf(map[string]string{text: text}))
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), text)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), text)
	case reflect.Struct:
		for _, field := range value.Fields() {
			fill(field, text)
		}
	}
}

func TestEveryFieldIsKnownEverywhere(t *testing.T) {
	var byField Placement
	for f := range AllFields.All() {
		var one, other, taken Placement
		fill(reflect.ValueOf(one.Pointer(f)).Elem(), "a")
		fill(reflect.ValueOf(other.Pointer(f)).Elem(), "bb")
		require.NotEmpty(t, f.Part())
		assert.Equal(t, f.Set(), one.Filled(), "Filled, %s", f)
		assert.Equal(t, f.If(f != Overhead), Differences(&one, &other), "Differences, %s", f)
		assert.Len(t, one.entries(f), 1, "entries, %s", f)
		taken.Take(&one, f.Set())
		assert.Equal(t, one, taken, "Take, %s", f)
		byField.Take(&one, f.Set())

		constraints := one.Constraints()
		assert.Equal(t, Constrainable.Has(f), !constraints.IsZero(), "Constraints, %s", f)
		rest := Removal{Fields: Removable.Parts()}.apply(one, &Placement{}, &Placement{})
		assert.Equal(t, Removable.Has(f), rest.Filled() == 0, "remove, %s", f)
		if !Constrainable.Has(f) {
			continue
		}
		if f == RequiredNodes {
			constraints = (&Placement{Required: []corev1.NodeSelectorTerm{selectorTerm(map[string]string{"a": "a"})}}).Constraints()
		}
		for _, layer := range []Layer{{Constraints: constraints}, {Defaults: constraints}} {
			plan, err := Migrations{}.Fold(layer)
			require.NoError(t, err)
			merged, _, err := plan.Apply(Placement{}, Traits{}, Override)
			require.NoError(t, err)
			assert.Equal(t, constraints.Placement(), merged, "merge and defaults, %s", f)
		}
	}

	var whole Placement
	fill(reflect.ValueOf(&whole).Elem(), "a")
	assert.Equal(t, whole, byField, "a field of Placement has no row in the table")
	var keys []string
	for field := range reflect.TypeFor[Constraints]().Fields() {
		keys = append(keys, strings.TrimSuffix(field.Tag.Get("json"), ",omitempty"))
	}
	assert.Equal(t, Constrainable.Keys(), keys)
}
