package render

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"
)

// Nothing can interrupt a Go template from outside. So each loop and each named template is made to call a function
// that fails once a rendering has taken too many steps. A count, unlike a timer, gives every machine the same result.
const (
	maxSteps = 1_000_000
	// maxTplDepth catches a value that renders itself by tpl, on which Helm runs out of memory.
	maxTplDepth = 100
	// maxTextBytes catches a text that doubles in each turn, which fills the memory in few steps.
	maxTextBytes = 16 << 20
)

var (
	errEndless = fmt.Errorf("a template does not come to an end within the limit of %d loop turns and includes", maxSteps)
	errTplLoop = fmt.Errorf("a template does not come to an end: tpl is nested more than %d deep", maxTplDepth)
	errGrowing = fmt.Errorf("a template does not come to an end: a value grows past %d MiB or %d items", maxTextBytes>>20, maxSteps)
)

// stepCounter belongs to one rendering.
type stepCounter struct {
	steps, tplDepth int
	// err says which limit was passed.
	err         error
	isAbandoned atomic.Bool
}

func (c *stepCounter) take(steps int) error {
	if steps > maxSteps-c.steps || c.isAbandoned.Load() {
		c.err = errEndless
		return c.err
	}
	c.steps += max(steps, 0)
	return nil
}

// checkSize looks at a value that may be carried from one turn of a loop or a recursion to the next.
func (c *stepCounter) checkSize(value any) (string, error) {
	text, _ := value.(string)
	list, _ := value.([]any)
	if len(text) > maxTextBytes || len(list) > maxSteps {
		c.err = errGrowing
	}
	return "", c.err
}

func (c *stepCounter) functions() template.FuncMap {
	return template.FuncMap{
		"countStep": func() (string, error) { return "", c.take(1) },
		"checkSize": c.checkSize,
		// A template takes several arguments as a dict.
		"checkArguments": func(dot any) (string, error) {
			arguments, _ := dot.(map[string]any)
			for _, argument := range arguments {
				if _, err := c.checkSize(argument); err != nil {
					return "", err
				}
			}
			return c.checkSize(dot)
		},
		"set": func(dict map[string]any, key string, value any) (map[string]any, error) {
			dict[key] = value
			_, err := c.checkSize(value)
			return dict, err
		},
		"countTpl": func(text string) string {
			if !strings.Contains(text, "{{") {
				return text
			}
			return "{{countDepth 1}}" + withStepCounts(text) + "{{countDepth -1}}"
		},
		"countDepth": func(change int) (string, error) {
			c.tplDepth += change
			if c.tplDepth > maxTplDepth {
				c.err = errTplLoop
			}
			return "", c.err
		},
		// These make their whole result before any loop over it starts.
		"until": func(count int) ([]int, error) {
			if count < 0 {
				return c.untilStep(0, count, -1)
			}
			return c.untilStep(0, count, 1)
		},
		"untilStep": c.untilStep,
		"repeat": func(count int, text string) (string, error) {
			if err := c.take(count / 100 * min(len(text), maxSteps)); err != nil {
				return "", err
			}
			return strings.Repeat(text, count), nil
		},
	}
}

func (c *stepCounter) untilStep(start, stop, step int) ([]int, error) {
	numbers := []int{}
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		if err := c.take(1); err != nil {
			return nil, err
		}
		numbers = append(numbers, i)
	}
	return numbers, nil
}

// withStepCounts adds the calls of those functions to a template. Its output and its lines stay the same.
func withStepCounts(text string) string {
	var counted strings.Builder
	for {
		start := strings.Index(text, "{{")
		if start < 0 {
			return counted.String() + text
		}
		end := start + actionLength(text[start:])
		action := text[start:end]
		counted.WriteString(text[:start])
		counted.WriteString(withTplCounts(action))
		for _, check := range checksAfter(action) {
			// The check takes over the trimming of the text that follows.
			if strings.HasSuffix(action, "-}}") {
				check += " -"
			}
			counted.WriteString("{{" + check + "}}")
		}
		text = text[end:]
	}
}

func contentOf(action string) string { return strings.TrimLeft(action[len("{{"):], "- \t\r\n") }

var assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\$\w+)\s+=`) })

// checksAfter lists the calls that have to follow an action.
func checksAfter(action string) []string {
	content := contentOf(action)
	if match := assignment().FindStringSubmatch(content); match != nil {
		return []string{"checkSize " + match[1]}
	}
	afterKeyword := strings.TrimLeft(content, "abcdefghijklmnopqrstuvwxyz")
	switch content[:len(content)-len(afterKeyword)] {
	case "range":
		return []string{"countStep"}
	case "define", "block":
		return []string{"countStep", "checkArguments ."}
	default:
		return nil
	}
}

// actionLength is the length of the action or comment that a text starts with.
func actionLength(text string) int {
	at := len("{{")
	if strings.HasPrefix(contentOf(text), "/*") {
		at = max(at, strings.Index(text, "*/"))
	}
	for at < len(text) && !strings.HasPrefix(text[at:], "}}") {
		at = afterToken(text, at)
	}
	return min(at+len("}}"), len(text))
}

// afterToken steps over one character, or over a whole quoted text.
func afterToken(text string, at int) int {
	quote := text[at]
	if quote != '"' && quote != '`' && quote != '\'' {
		return at + 1
	}
	for at++; at < len(text) && text[at] != quote; at++ {
		if text[at] == '\\' && quote != '`' {
			at++
		}
	}
	return min(at+1, len(text))
}

// withTplCounts turns "tpl TEXT" into "tpl (countTpl TEXT)".
func withTplCounts(action string) string {
	if !strings.Contains(action, "tpl ") || strings.HasPrefix(contentOf(action), "/*") {
		return action
	}
	for at := len("{{"); at < len(action); at = afterToken(action, at) {
		if !strings.HasPrefix(action[at:], "tpl ") || !strings.ContainsRune("{(|= \t\n", rune(action[at-1])) {
			continue
		}
		start := len(action) - len(strings.TrimLeft(action[at+len("tpl "):], " \t\r\n"))
		if end := afterOperand(action, start); end > start {
			action = action[:start] + "(countTpl " + action[start:end] + ")" + action[end:]
		}
	}
	return action
}

func afterOperand(action string, at int) int {
	for depth := 0; at < len(action); at = afterToken(action, at) {
		switch character := action[at]; {
		case depth == 0 && strings.ContainsRune(")|} \t\r\n", rune(character)):
			return at
		case character == '(':
			depth++
		case character == ')':
			depth--
		}
	}
	return at
}
