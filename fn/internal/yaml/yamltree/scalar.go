package yamltree

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Type is a node's type as Kubernetes reads it, named for messages.
type Type string

// The types.
const (
	Null    Type = "null"
	Boolean Type = "a boolean"
	Integer Type = "a whole number"
	Float   Type = "a number"
	Text    Type = "a string"
	Map     Type = "a mapping"
	List    Type = "a list"
)

// Type resolves the node by the rules of YAML 1.1.
func (n *Node) Type() Type {
	switch {
	case n == nil:
		return Null
	case n.Kind == Mapping:
		return Map
	case n.Kind == Sequence:
		return List
	case n.Markup != nil && n.Markup.Tag != "":
		switch n.Markup.Tag {
		case "!!null", "!!bool", "!!int", "!!float":
			return plainType(n.Value)
		}
		return Text
	case n.Style == Plain:
		return plainType(n.Value)
	default:
		return Text
	}
}

// Bool reports whether n is a true boolean.
func (n *Node) Bool() bool {
	return n.Type() == Boolean && (strings.ContainsAny(n.Value[:1], "yYtT") || strings.EqualFold(n.Value, "on"))
}

// Int is the value of a whole number.
func (n *Node) Int() (int64, bool) {
	if n.Type() != Integer {
		return 0, false
	}
	return parseInt(n.Value)
}

func parseInt(text string) (int64, bool) {
	number, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 0, 64)
	return number, err == nil
}

var floatSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
})

var startsNumber = byteSet("+-.0123456789")

func plainType(text string) Type {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE",
		"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return Boolean
	}
	if !startsNumber[text[0]] {
		return Text
	}
	if _, whole := parseInt(text); whole {
		return Integer
	}
	if floatSyntax().MatchString(strings.ReplaceAll(text, "_", "")) {
		return Float
	}
	return Text
}
