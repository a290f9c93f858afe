package mask

import "strings"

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
