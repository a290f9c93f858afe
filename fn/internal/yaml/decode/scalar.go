package decode

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func (d *decoder) text(node *yamltree.Node, target reflect.Value) bool {
	switch nodeType := node.Type(); {
	case nodeType == yamltree.Text:
		target.SetString(node.Value)
		return true
	case node.Kind == yamltree.Scalar && d.mode == Lenient:
		d.fault(node, "must be a string, but YAML reads it as %s; quote it", nodeType)
	case node.Kind == yamltree.Scalar:
		d.fault(node, "must be a string, but YAML reads %s as %s; quote it: %q", node.Value, nodeType, node.Value)
	case !node.IsEmpty() || !d.takesEmptyForText():
		d.mismatch(node, yamltree.Text)
	}
	return false
}

// takesEmptyForText reports whether {} and [] count as the empty string here. See Lenient.
func (d *decoder) takesEmptyForText() bool {
	isDirectField := len(d.path) == 1 && d.rootIsStruct
	return d.mode == Lenient && (len(d.path) == 0 || isDirectField)
}

func (d *decoder) boolean(node *yamltree.Node, target reflect.Value) bool {
	if node.Type() != yamltree.Boolean {
		d.fault(node, "must be true or false, without quotes, but is %s", d.describe(node))
		return false
	}
	target.SetBool(node.Bool())
	return true
}

func (d *decoder) integer(node *yamltree.Node, target reflect.Value) bool {
	number, whole := node.Int()
	inRange := true
	if node.Type() == yamltree.Float {
		// Kubernetes turns YAML into JSON first, and that spells 30.0 as 30.
		float, err := strconv.ParseFloat(strings.ReplaceAll(node.Value, "_", ""), 64)
		whole = err == nil && float == math.Trunc(float)
		inRange = math.Abs(float) < math.MaxInt64
		number = int64(float)
	}
	switch {
	case !whole && node.Type() == yamltree.Text:
		d.fault(node, "must be a whole number, without quotes, but is %s", d.describe(node))
	case !whole:
		d.mismatch(node, yamltree.Integer)
	case !inRange || target.OverflowInt(number):
		d.fault(node, "is out of range for a whole number of %d bits", target.Type().Bits())
	default:
		target.SetInt(number)
		return true
	}
	return false
}

func (d *decoder) mismatch(node *yamltree.Node, want yamltree.Type) {
	d.fault(node, "must be %s, but is %s", want, d.describe(node))
}

func (d *decoder) describe(node *yamltree.Node) string {
	const longest = 60
	switch {
	case d.mode == Lenient || node.Kind != yamltree.Scalar || len(node.Value) > longest:
		return string(node.Type())
	case node.Type() == yamltree.Text:
		return "the string " + strconv.Quote(node.Value)
	default:
		return node.Value
	}
}
