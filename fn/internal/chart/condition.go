package chart

import (
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Condition tests one value. "path" holds where a template's "if" would, and "!path" where it would not.
// "path=a|b" holds if the value is one of those texts, and "path!=a|b" if it is none of them.
type Condition string

// parsedCondition is a Condition taken apart.
type parsedCondition struct {
	path    string
	negated bool
	// texts is nil if the condition is about the value's truth.
	texts []string
}

func (c Condition) parse() parsedCondition {
	left, right, compares := strings.Cut(string(c), "=")
	if !compares {
		path, negated := strings.CutPrefix(left, "!")
		return parsedCondition{path: path, negated: negated}
	}
	path, negated := strings.CutSuffix(left, "!")
	return parsedCondition{path: path, negated: negated, texts: strings.Split(right, "|")}
}

func (c Condition) holds(values *yamltree.Node, member yamltree.Path) bool {
	parsed := c.parse()
	value := values.At(catalog.Path(parsed.path, member))
	if parsed.texts == nil {
		return IsTrue(value) != parsed.negated
	}
	text := value.Text()
	if value.Type() == yamltree.Boolean {
		text = strconv.FormatBool(value.Bool())
	}
	return slices.Contains(parsed.texts, text) != parsed.negated
}

// AllHold reports whether values, which include the chart's defaults, meet every condition.
// A "*" in a path stands for the last step of member.
func AllHold(conditions []Condition, values *yamltree.Node, member yamltree.Path) bool {
	for _, condition := range conditions {
		if !condition.holds(values, member) {
			return false
		}
	}
	return true
}

// IsTrue reports whether a Go template's "if" takes a value as true.
func IsTrue(value *yamltree.Node) bool {
	switch value.Type() {
	case yamltree.Boolean:
		return value.Bool()
	case yamltree.Integer, yamltree.Float:
		number, err := strconv.ParseFloat(value.Value, 64)
		return err != nil || number != 0
	default:
		return !IsBlank(value)
	}
}
