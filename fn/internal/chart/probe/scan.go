package probe

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
)

// Reading the templates only narrows down which experiments are worth a rendering. It decides nothing.

// reference is a template's use of a value.
type reference struct {
	keys []string
	// rooted means that the keys start at .Values. If not, they are only the end of the value's path.
	rooted bool
	// texts are what the value is compared with.
	texts []string
}

// excerpt is what a stretch of a template says.
type excerpt struct {
	// text is its output and its string constants.
	text       []string
	references []reference
	// calls are the named templates that it includes.
	calls  []string
	guards []guard
	// overlays are the values that it merges into the top level of the values.
	overlays []reference
	// feeds are the actions that print inside a scheduling field.
	feeds []feed
}

// feed is an action that prints inside a scheduling field.
type feed struct {
	field  string
	action *excerpt
}

// guard is an if, with or range: a condition, and the stretch that depends on it.
type guard struct {
	condition, body *excerpt
	isLoop          bool
}

func (e *excerpt) add(other *excerpt) {
	e.text = append(e.text, other.text...)
	e.references = append(e.references, other.references...)
	e.calls = append(e.calls, other.calls...)
	e.guards = append(e.guards, other.guards...)
	e.overlays = append(e.overlays, other.overlays...)
	e.feeds = append(e.feeds, other.feeds...)
}

// workloadKinds are tried for a value that a template prints as a kind.
var workloadKinds = []string{"Deployment", "DaemonSet", "StatefulSet"}

// scanner reads one file or one named template.
type scanner struct {
	// aliases are the values that variables stand for, and origins all that went into a variable.
	aliases map[string]reference
	origins map[string]*excerpt
	// stored is all that went into each key that any template of the chart sets with "set".
	stored map[string]*excerpt
	// conditions are those of the guards around the node that is being read.
	conditions []*excerpt
	// section is the scheduling field that the output is inside of, or "", and sectionIndent that of its key.
	section       string
	sectionIndent int
}

func scanTree(tree *parse.Tree, stored map[string]*excerpt) *excerpt {
	s := scanner{aliases: map[string]reference{}, origins: map[string]*excerpt{}, stored: stored}
	return s.list(tree.Root, reference{})
}

func (s *scanner) list(list *parse.ListNode, dot reference) *excerpt {
	found := &excerpt{}
	if list == nil {
		return found
	}
	afterKind := false
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			found.text = append(found.text, string(node.Text))
			found.text = append(found.text, s.sectionsIn(string(node.Text))...)
			afterKind = strings.HasSuffix("\n"+strings.TrimRight(string(node.Text), ` "`), "\nkind:")
		case *parse.ActionNode:
			action := s.pipeline(node.Pipe, dot)
			found.add(action)
			if s.section != "" && len(node.Pipe.Decl) == 0 {
				found.feeds = append(found.feeds, feed{s.section, action})
			}
			if afterKind {
				found.guards = append(found.guards, kindGuard(action))
			}
		case *parse.TemplateNode:
			found.add(s.pipeline(node.Pipe, dot))
			found.calls = append(found.calls, node.Name)
		case *parse.IfNode:
			found.add(s.branch(&node.BranchNode, dot, dot))
		case *parse.WithNode:
			found.add(s.branch(&node.BranchNode, dot, s.resolve(node.Pipe, dot)))
		case *parse.RangeNode:
			found.add(s.branch(&node.BranchNode, dot, reference{}))
		}
	}
	return found
}

// kindGuard treats an action that prints a resource's kind as a condition of the resource.
func kindGuard(action *excerpt) guard {
	condition := &excerpt{calls: action.calls}
	for _, used := range action.references {
		used.texts = workloadKinds
		condition.references = append(condition.references, used)
	}
	return guard{condition: condition, body: &excerpt{text: []string{"\nkind:"}}}
}

func (s *scanner) branch(node *parse.BranchNode, outer, inner reference) *excerpt {
	condition := s.pipeline(node.Pipe, outer)
	if node.NodeType == parse.NodeRange {
		// The variables of a range stand for the members, not for the collection.
		for _, variable := range node.Pipe.Decl {
			delete(s.aliases, variable.Ident[0])
		}
	}
	s.conditions = append(s.conditions, condition)
	body := s.list(node.List, inner)
	body.add(s.list(node.ElseList, outer))
	s.conditions = s.conditions[:len(s.conditions)-1]

	found := &excerpt{guards: []guard{{condition: condition, body: body, isLoop: node.NodeType == parse.NodeRange}}}
	found.add(condition)
	found.add(body)
	return found
}

func (s *scanner) pipeline(pipe *parse.PipeNode, dot reference) *excerpt {
	found := &excerpt{}
	if pipe == nil {
		return found
	}
	for _, command := range pipe.Cmds {
		found.add(s.command(command, dot))
	}
	for _, variable := range pipe.Decl {
		name := variable.Ident[0]
		s.aliases[name] = s.resolve(pipe, dot)
		s.remember(s.origins, name, found)
		found.text = append(found.text, name)
	}
	return found
}

// remember notes that a name's content depends on an excerpt, and on the guards around it.
func (s *scanner) remember(origins map[string]*excerpt, name string, content *excerpt) {
	if origins[name] == nil {
		origins[name] = &excerpt{}
	}
	origin := origins[name]
	for _, part := range append(slices.Clip(s.conditions), content) {
		origin.references = distinctReferences(append(origin.references, part.references...))
		origin.calls = slices.Compact(slices.Sorted(slices.Values(append(origin.calls, part.calls...))))
	}
}

func (s *scanner) command(command *parse.CommandNode, dot reference) *excerpt {
	found := &excerpt{}
	for _, argument := range command.Args {
		found.add(s.argument(argument, dot))
	}
	constants := constantsOf(command.Args)
	found.text = append(found.text, constants...)
	if strings.Contains(strings.ToLower(functionOf(command)), "merge") && len(command.Args) > 2 {
		if into := s.resolve(command.Args[1], dot); into.rooted && len(into.keys) == 0 {
			found.overlays = append(found.overlays, s.resolve(command.Args[2], dot))
		}
	}
	if len(constants) == 0 {
		return found
	}
	switch functionOf(command) {
	case "include":
		found.calls = append(found.calls, constants[0])
	case "set":
		s.remember(s.stored, constants[0], found)
	case "eq", "ne":
		for i := range found.references {
			found.references[i].texts = slices.Concat(found.references[i].texts, constants)
		}
	case "dig", "index", "get", "hasKey":
		found.references = append(found.references, s.resolveCommand(command, dot))
	}
	return found
}

func (s *scanner) argument(node parse.Node, dot reference) *excerpt {
	found := &excerpt{}
	switch node := node.(type) {
	case *parse.PipeNode:
		return s.pipeline(node, dot)
	case *parse.ChainNode:
		found = s.argument(node.Node, dot)
	case *parse.VariableNode:
		if origin := s.origins[node.Ident[0]]; origin != nil && len(node.Ident) == 1 {
			found.add(origin)
		}
	}
	if used := s.resolve(node, dot); len(used.keys) > 0 {
		found.references = append(found.references, used)
	}
	return found
}

// sectionsIn follows the indentation of a template's output, and lists the scheduling fields that its lines are
// inside of. So a condition around one toleration is known to be about tolerations.
func (s *scanner) sectionsIn(output string) []string {
	var sections []string
	lines := strings.Split(output, "\n")
	// The first line continues what came before the last action, unless it starts a field.
	if key, _, _ := strings.Cut(lines[0], ":"); !slices.Contains(catalog.FieldNames, key) {
		lines = lines[1:]
	}
	for _, line := range lines {
		content := strings.TrimLeft(line, " ")
		if content == "" || strings.HasPrefix(content, "#") {
			continue
		}
		indent := len(line) - len(content)
		if indent < s.sectionIndent || indent == s.sectionIndent && !strings.HasPrefix(content, "-") {
			s.section = ""
		}
		if key, _, _ := strings.Cut(content, ":"); s.section == "" && slices.Contains(catalog.FieldNames, key) {
			s.section = key
			s.sectionIndent = indent
		}
		sections = union(sections, []string{s.section})
	}
	return sections
}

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
