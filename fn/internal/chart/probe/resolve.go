package probe

import (
	"slices"
	"strings"
	"text/template/parse"
)

// resolve says which value an expression stands for. The result has no keys if that cannot be told.
func (s *scanner) resolve(node parse.Node, dot reference) reference {
	switch node := node.(type) {
	case *parse.DotNode:
		return dot
	case *parse.FieldNode:
		return dot.child(node.Ident...)
	case *parse.VariableNode:
		return s.aliases[node.Ident[0]].child(node.Ident[1:]...)
	case *parse.ChainNode:
		return s.resolve(node.Node, dot).child(node.Field...)
	case *parse.PipeNode:
		return s.resolveCommand(node.Cmds[0], dot)
	default:
		return reference{}
	}
}

func (s *scanner) resolveCommand(command *parse.CommandNode, dot reference) reference {
	arguments := command.Args[1:]
	last := command.Args[len(command.Args)-1]
	switch function := functionOf(command); {
	case function == "dig" && len(arguments) > 2:
		return s.resolve(last, dot).child(constantsOf(arguments[:len(arguments)-2])...)
	case slices.Contains([]string{"index", "get", "hasKey"}, function) && len(arguments) > 1:
		keys := constantsOf(arguments[1:])
		if len(keys) < len(arguments)-1 {
			return reference{}
		}
		return s.resolve(arguments[0], dot).child(keys...)
	case slices.Contains([]string{"", "default", "deepCopy", "required", "lower", "toString"}, function):
		return s.resolve(last, dot)
	default:
		return reference{}
	}
}

func functionOf(command *parse.CommandNode) string {
	if function, isFunction := command.Args[0].(*parse.IdentifierNode); isFunction {
		return function.Ident
	}
	return ""
}

func constantsOf(nodes []parse.Node) []string {
	var constants []string
	for _, node := range nodes {
		if text, isText := node.(*parse.StringNode); isText {
			constants = append(constants, text.Text)
		}
	}
	return constants
}

func (r reference) child(keys ...string) reference {
	if i := slices.Index(keys, "Values"); i >= 0 {
		return reference{keys: keys[i+1:], rooted: true}
	}
	return reference{keys: slices.Concat(r.keys, keys), rooted: r.rooted}
}

// distinctReferences joins the references to one value, in the order of their first use.
func distinctReferences(references []reference) []reference {
	type identity struct {
		path   string
		rooted bool
	}
	var distinct []reference
	positions := map[identity]int{}
	for _, used := range references {
		id := identity{strings.Join(used.keys, "."), used.rooted}
		position, seen := positions[id]
		if !seen {
			position = len(distinct)
			positions[id] = position
			distinct = append(distinct, reference{keys: used.keys, rooted: used.rooted})
		}
		distinct[position].texts = union(distinct[position].texts, used.texts)
	}
	return distinct
}
