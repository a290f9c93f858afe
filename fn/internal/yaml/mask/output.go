package mask

import (
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// form is the sort of text that an expression prints.
type form uint8

const (
	// value is a setting that the user gives. It is taken for a single line, unless the template indents it.
	value form = iota
	// oneLine has no line break, whatever the values are.
	oneLine
	// data is one value as YAML: a list or a mapping, never a list and then keys.
	data
	// helper is the output of another template, whose lines may bring their own indentation.
	helper
)

// output is what can be told of an expression's text without evaluating it.
type output struct {
	form form
	// name is the last part of the name of the value that is printed, or "".
	name string
	// newLine is set if the text starts with a line break.
	newLine bool
	// indented is set if the template puts blanks before the lines: first before the first, and rest before the others.
	indented    bool
	first, rest int
	// orMore is set if there may be any number of blanks beyond those.
	orMore bool
}

// anywhere is the output of which nothing is known.
var anywhere = output{form: helper, indented: true, orMore: true}

func (o *output) mayHaveLines() bool { return o != nil && (o.indented || o.form == helper) }

func (o *output) hasExactIndent() bool { return o.indented && !o.orMore }

// The functions of Helm, and the filters of Jinja and Ansible, that bear on lines.
var (
	printsData    = strings.Fields("toYaml mustToYaml toYamlPretty toPrettyJson to_yaml to_nice_yaml to_nice_json")
	printsOneLine = strings.Fields("quote squote toJson mustToJson toRawJson b64enc sha1sum sha256sum int int64 len " +
		"tojson to_json b64encode hash length bool")
	keepsLines = strings.Fields("trimSuffix toString string safe required mandatory")
)

func (s scope) ofPipeline(commands pipeline) output {
	var piped []output
	for _, c := range commands {
		piped = []output{s.ofCommand(c, piped)}
	}
	return piped[0]
}

// ofCommand takes the output of the command before it, if there is one.
func (s scope) ofCommand(c command, piped []output) output {
	if len(c) == 0 {
		return output{}
	}
	if len(c) == 1 && piped == nil {
		return s.ofTerm(c[0])
	}
	inputs := lists.Map(c[1:], s.ofTerm)
	inputs = append(inputs, piped...)
	last := inputs[len(inputs)-1]

	function := c[0].text
	switch {
	case function == "indent" || function == "nindent":
		return last.indentedBy(c)
	case function == "trim":
		last.newLine = false
		last.first = 0
		return last
	case function == "tpl" && (inputs[0].form == data || inputs[0].indented):
		return inputs[0]
	case slices.Contains(printsData, function):
		return output{form: data, name: last.name}
	case slices.Contains(printsOneLine, function):
		return output{form: oneLine}
	case slices.Contains(keepsLines, function):
		return last
	case function == "include" || function == "template" || function == "tpl":
		return output{form: helper}
	case c[0].called && piped == nil: // A Jinja macro.
		return output{form: helper}
	}
	// Jinja has operators between its values, so the first term may be a value too.
	result := anyOf(append(inputs, s.ofTerm(c[0]))...)
	result.name = last.name
	if function == "join" && result.form == value {
		result.form = oneLine
	}
	return result
}

func (s scope) ofTerm(t term) output {
	if known, isSet := s[t.text]; isSet {
		return known
	}
	switch {
	case t.group != nil:
		return s.ofPipeline(t.group)
	case isQuote(t.text[0]) && (strings.Contains(t.text, `\n`) || strings.Contains(t.text, "\n")):
		return anywhere
	case isQuote(t.text[0]):
		return output{form: oneLine}
	case len(t.text) > 1 && t.text[0] == '$' && !strings.Contains(t.text, "."):
		return output{form: helper} // An earlier document of the file has set the variable.
	default:
		return output{name: t.text[strings.LastIndexByte(t.text, '.')+1:]}
	}
}

// anyOf is the output of a text that is made from others in a way that is not known.
func anyOf(inputs ...output) output {
	var result output
	for _, input := range inputs {
		if input.indented {
			return anywhere
		}
		if input.form == helper {
			result.form = helper
		}
	}
	return result
}

// indentedBy applies a call of indent or nindent.
func (o output) indentedBy(c command) output {
	width, indentsFirst := indentArguments(c[1:])
	// Sixteen bits keep the sums from overflowing.
	blanks, err := strconv.ParseUint(width, 10, 16)
	if err != nil {
		blanks = 0
		o.orMore = true
	}
	o.indented = true
	o.rest += int(blanks)
	if indentsFirst || o.newLine {
		o.first += int(blanks)
	}
	o.newLine = o.newLine || c[0].text == "nindent"
	return o
}

// indentArguments reads Helm's "indent 4", and Jinja's "indent", "indent(4, true)" and "indent(first=true, width=4)".
// The width is "" if it is more than one word.
func indentArguments(arguments []term) (width string, indentsFirst bool) {
	const jinjaWidth = "4"
	if len(arguments) == 0 {
		return jinjaWidth, false
	}
	group := arguments[0].group
	if group == nil {
		return arguments[0].text, true
	}
	if len(group) > 1 {
		return "", false
	}
	width = jinjaWidth
	parameters := []string{"width", "first", "blank"}
	for i := 0; i < len(group[0]); i++ {
		parameter := parameters[min(i, len(parameters)-1)]
		if word := group.word(i); slices.Contains(parameters, word) || word == "indentfirst" {
			parameter = word
			i++
		}
		switch argument := strings.ToLower(group.word(i)); {
		case parameter == "width":
			width = argument
		case argument != "true" && argument != "false":
			return "", false
		case parameter != "blank":
			indentsFirst = argument == "true"
		}
	}
	return width, indentsFirst
}

// scope has the output of each variable that the template has set so far, and of ".".
type scope map[string]output

// readOutputs works out what each expression prints, and follows text through variables and "with".
func readOutputs(text string, expressions []expression) {
	variables := scope{".": {}}
	// outerDots has what "." is outside each open block.
	var outerDots []output
	for i := range expressions {
		x := &expressions[i]
		switch {
		case x.role == opens:
			outerDots = append(outerDots, variables["."])
		case x.controls() && len(outerDots) > 0:
			variables["."] = outerDots[len(outerDots)-1]
			if x.role == closes {
				outerDots = outerDots[:len(outerDots)-1]
			}
		}
		x.output = variables.read(text[x.start:x.end], x.role)
	}
}

// read returns what an expression prints, or nil for nothing, and notes the variables that it sets.
func (s scope) read(source string, role role) *output {
	switch {
	case source[0] == '$':
		return &output{}
	case source[1] == '#' || role == closes:
		return nil
	case strings.Count(source, "(") > maxGroups:
		return new(anywhere)
	}
	inside := strings.Trim(source[2:len(source)-2], "-+")
	commands, _ := parsePipeline(strings.ReplaceAll(inside, ":=", " = "), 0)
	if commands.word(0) == "else" {
		commands = commands.after(1)
	}
	if role == prints {
		return new(s.ofPipeline(commands))
	}

	keyword := commands.word(0)
	switch {
	case keyword == "block" || keyword == "call" || keyword == "filter":
		// Another template may replace the lines of these blocks, or move them.
		return &output{form: helper}
	case keyword == "set" && role == opens:
		s.set(commands.word(1), output{form: helper})
	case keyword == "set":
		s.set(commands.word(1), s.ofPipeline(commands.after(2)))
	case keyword == "range":
		s.declare(commands.after(1), inside, func(pipeline) output { return output{} }) // An item is a plain value.
		s["."] = output{}
	case keyword == "with":
		s["."] = s.declare(commands.after(1), inside, s.ofPipeline)
	case keyword == "if":
		s.declare(commands.after(1), inside, s.ofPipeline)
	case strings.HasPrefix(keyword, "$"):
		s.set(keyword, s.ofPipeline(commands.after(1)))
	}
	return nil
}

// declare sets the variables in "$a, $b := pipeline", if there are any, and returns the pipeline's output.
func (s scope) declare(commands pipeline, inside string, evaluate func(pipeline) output) output {
	left, _, declares := strings.Cut(inside, ":=")
	count := 0
	if declares {
		count = strings.Count(left, "$")
	}
	result := evaluate(commands.after(count))
	for i := range count {
		s.set(commands.word(i), result)
	}
	return result
}

// set gives a variable a value. It may keep its earlier one, as the assignment may be under a condition.
func (s scope) set(name string, assigned output) {
	if earlier, isSet := s[name]; isSet && earlier != assigned {
		assigned = anyOf(earlier, assigned)
	}
	if name != "" {
		s[name] = assigned
	}
}

// pipeline is the inside of an expression, cut at each "|". Go's templates and Jinja are alike that far.
type pipeline []command

// command is a value, or a function and its arguments.
type command []term

// term is a word, a string with its quotes, or a pipeline in parentheses.
type term struct {
	text  string
	group pipeline
	// called is set for a word with a "(" right after it, which is how Jinja calls a macro.
	called bool
}

// maxGroups bounds the parentheses of an expression that is read, and with that the recursion.
const maxGroups = 200

const (
	separators = " \t\r\n,="
	delimiters = separators + "|()\"'`"
)

// parsePipeline reads from offset to the end of the text or of the group, and returns the offset after that.
func parsePipeline(text string, offset int) (pipeline, int) {
	var commands pipeline
	var current command
	for offset < len(text) && text[offset] != ')' {
		start := offset
		switch c := text[offset]; {
		case strings.IndexByte(separators, c) >= 0:
			offset++
		case c == '|':
			commands = append(commands, current)
			current = nil
			offset++
		case c == '(':
			var group pipeline
			group, offset = parsePipeline(text, offset+1)
			current = append(current, term{group: group})
		case isQuote(c):
			offset = stringEnd(text, start) + 1
			current = append(current, term{text: text[start:offset]})
		default:
			offset = wordEnd(text, start)
			current = append(current, term{text: text[start:offset], called: strings.HasPrefix(text[offset:], "(")})
		}
	}
	return append(commands, current), offset + 1
}

func wordEnd(text string, start int) int {
	if length := strings.IndexAny(text[start:], delimiters); length >= 0 {
		return start + length
	}
	return len(text)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// word is the text of the first command's term at an index, or "".
func (p pipeline) word(index int) string {
	if index >= len(p[0]) {
		return ""
	}
	return p[0][index].text
}

// after is the pipeline without its first terms, such as a keyword or the left side of an assignment.
func (p pipeline) after(terms int) pipeline {
	rest := p[0][min(terms, len(p[0])):]
	return append(pipeline{rest}, p[1:]...)
}
