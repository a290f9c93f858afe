package admission

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// CEL has no functions, and a policy cannot give a variable a new value. The files in cel/ are written as if it had both,
// and this file turns them into a policy's variables:
//
//	def first(list) = list[0]    a macro, which is expanded where it is called
//	// the pod's tolerations     the comment of the next variable
//	let own = object.spec...     a variable, which hides an earlier one of that name
//	let list = first(@own)       "@own" is the latest variable of that name
//	section spread               outside it, its variables are named spreadOwn, spreadList and so on
//
// A statement goes on until the next starts. Its line breaks are the places at which a long expression is broken.

// variable is one of a policy's variables.
type variable struct {
	Name, Comment, Expression string
}

type macro struct {
	parameters []string
	body       []string
}

type program struct {
	macros map[string]macro
	// variables refer to each other by "@" and an index.
	variables []variable
	// latest has what stands for each name: such a reference, or a short constant.
	latest  map[string]string
	section string
}

const stringLiteral = `'(?:\\.|[^'\\])*'`

var (
	token     = lazyPattern(stringLiteral + `|(?:@|\.\??)?\w+|(?s:.)`)
	statement = lazyPattern(`(?m)^((?://.*\n)*)(def|let|section)\b ?(\w*)(?:\((.*?)\))?(?: = )?`)
	// No string has an "@", as quote escapes it.
	reference = lazyPattern(`@\w+`)
	trivial   = lazyPattern(`^(@\d+(\.\w+)?|\[\]|true|false)$`)
)

// assemble returns the variables that the last statement needs, and then that one.
func assemble(source string) ([]variable, error) {
	p := program{macros: map[string]macro{}, latest: map[string]string{}}
	heads := statement().FindAllStringSubmatchIndex(source, -1)
	for i, head := range heads {
		part := func(n int) string { return source[max(head[2*n], 0):max(head[2*n+1], 0)] }
		end := len(source)
		if i+1 < len(heads) {
			end = heads[i+1][0]
		}
		name, body := part(3), token().FindAllString(strings.TrimSpace(source[head[1]:end]), -1)
		switch part(2) {
		case "section":
			p.section = name
		case "def":
			p.macros[name] = macro{strings.Split(part(4), ", "), body}
		default:
			comment, _, _ := strings.Cut(strings.TrimPrefix(part(1), "// "), "\n")
			if err := p.let(name, comment, body); err != nil {
				return nil, err
			}
		}
	}
	return p.needed(), nil
}

func (p *program) let(name, comment string, body []string) error {
	tokens := p.expand(body)
	for i, text := range tokens {
		if used, isReference := strings.CutPrefix(text, "@"); isReference {
			if tokens[i] = cmp.Or(p.latest[p.inSection(used)], p.latest[used]); tokens[i] == "" {
				return fmt.Errorf("the variable %s needs %s, which is not defined", name, used)
			}
		}
	}
	name = p.inSection(name)
	expression := strings.TrimSpace(strings.Join(tokens, ""))
	if trivial().MatchString(expression) {
		p.latest[name] = expression
		return nil
	}
	p.latest[name] = "@" + strconv.Itoa(len(p.variables))
	p.variables = append(p.variables, variable{name, comment, expression})
	return nil
}

func (p *program) inSection(name string) string {
	if p.section == "" {
		return name
	}
	return p.section + strings.ToUpper(name[:1]) + name[1:]
}

// expand replaces each call of a macro with its body.
func (p *program) expand(tokens []string) []string {
	var expanded []string
	for i := 0; i < len(tokens); i++ {
		called, isMacro := p.macros[tokens[i]]
		if !isMacro || i+1 == len(tokens) || tokens[i+1] != "(" {
			expanded = append(expanded, tokens[i])
			continue
		}
		arguments, length := splitArguments(tokens[i+2:])
		var body []string
		for _, text := range called.body {
			if at := slices.Index(called.parameters, text); at >= 0 {
				body = append(body, arguments[at]...)
			} else {
				body = append(body, text)
			}
		}
		expanded = append(expanded, p.expand(body)...)
		i += 1 + length
	}
	return expanded
}

// splitArguments reads up to a call's closing parenthesis, and says how many tokens that took.
func splitArguments(tokens []string) (arguments [][]string, length int) {
	depth, start := 0, 0
	for i, text := range tokens {
		depth += nesting(text)
		if depth < 0 || depth == 0 && text == "," {
			arguments = append(arguments, tokens[start:i])
			// The space after a comma goes, and a line break stays.
			if start = i + 1; depth == 0 && tokens[start] == " " {
				start++
			}
		}
		if depth < 0 {
			return arguments, i + 1
		}
	}
	return arguments, len(tokens)
}

func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	default:
		return 0
	}
}

// width is that up to which lines are joined.
const width = 160

// layOut joins the lines of an expression as far as they fit, and indents each by the lines that have left a bracket open.
func layOut(expression string) string {
	var lines []string
	// open has the line of each open bracket.
	var open []int
	for line := range strings.Lines(expression) {
		line = strings.TrimSpace(line)
		last := len(lines) - 1
		switch {
		case line == "":
		case last < 0 || len(lines[last])+len(line) >= width:
			lines = append(lines, strings.Repeat("  ", len(slices.Compact(slices.Clone(open))))+line)
		case nesting(lines[last][len(lines[last])-1:]) > 0 || nesting(line[:1]) < 0 || line[0] == '.':
			lines[last] += line
		default:
			lines[last] += " " + line
		}
		for _, text := range token().FindAllString(line, -1) {
			if nesting(text) > 0 {
				open = append(open, len(lines))
			} else if nesting(text) < 0 {
				open = open[:max(len(open)-1, 0)]
			}
		}
	}
	return strings.Join(lines, "\n")
}

// needed leaves out the variables that the last does not need, and numbers those that share a name.
func (p *program) needed() []variable {
	isNeeded := map[string]bool{"@" + strconv.Itoa(len(p.variables)-1): true}
	for i, v := range slices.Backward(p.variables) {
		if isNeeded["@"+strconv.Itoa(i)] {
			for _, used := range reference().FindAllString(v.Expression, -1) {
				isNeeded[used] = true
			}
		}
	}
	var needed []variable
	names, uses := map[string]string{}, map[string]int{}
	for i, v := range p.variables {
		index := "@" + strconv.Itoa(i)
		if !isNeeded[index] {
			continue
		}
		if uses[v.Name]++; uses[v.Name] > 1 {
			v.Name += strconv.Itoa(uses[v.Name])
		}
		names[index] = "variables." + v.Name
		v.Expression = layOut(reference().ReplaceAllStringFunc(v.Expression, func(used string) string { return names[used] }))
		needed = append(needed, v)
	}
	return needed
}
