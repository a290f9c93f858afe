package chart

import (
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Condition tests one value. "path" holds where a template's "if" would, and "!path" where it would not.
// "path=a|b" holds if the value is one of those texts, and "path!=a|b" if it is none of them.
type Condition string

// test is a Condition taken apart.
type test struct {
	path    string
	negated bool
	// texts is nil if the condition is about the value's truth.
	texts []string
}

func (c Condition) parse() test {
	left, right, compares := strings.Cut(string(c), "=")
	if !compares {
		path, negated := strings.CutPrefix(left, "!")
		return test{path: path, negated: negated}
	}
	path, negated := strings.CutSuffix(left, "!")
	return test{path: path, negated: negated, texts: strings.Split(right, "|")}
}

// Path is the dotted path of the value that the condition tests.
func (c Condition) Path() string { return c.parse().path }

func (c Condition) holds(values *yamltree.Node, member yamltree.Path) bool {
	test := c.parse()
	value := values.At(resolvePath(test.path, member))
	if test.texts == nil {
		return IsTrue(value) != test.negated
	}
	text := value.Text()
	if value.Type() == yamltree.Boolean {
		text = strconv.FormatBool(value.Bool())
	}
	return slices.Contains(test.texts, text) != test.negated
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

// resolvePath reads a dotted path. A "*" stands for the last step of member.
func resolvePath(dotted string, member yamltree.Path) yamltree.Path {
	var path yamltree.Path
	for key := range strings.SplitSeq(dotted, ".") {
		if key == "*" && len(member) > 0 {
			path = append(path, member[len(member)-1])
		} else {
			path = append(path, yamltree.Step{Key: key})
		}
	}
	return path
}
