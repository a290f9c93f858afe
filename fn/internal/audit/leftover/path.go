package leftover

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A JSON patch and a Gatekeeper mutator say by a path where a value goes. The steps of that path count as keys.

// operationField finds the start of a JSON patch's operation, or its path. Kyverno may print an index into that.
var operationField = sync.OnceValue(func() *regexp.Regexp {
	const start = `[-{]\s*\\?["']?(?:op\\?["']?:|value\\?["']?: *[[{\r\n])`
	const path = `(?:\b|\\n)path\\?["']?:\s*\\?["']?(/(?:[\w./~-]|{{[^{}]*}})*)`
	return regexp.MustCompile(start + `|` + path)
})

// mutatorField finds the start of a resource, or a location such as spec.containers[name: *].args.
var mutatorField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\b|\\n)(?:apiVersion\\?["']?:|location\\?["']?:[\s>|-]*((?:[\w./"'\\-]|\[[^]]*])+))`)
})

// locationToken finds a step of a location, or a whole choice of list items, such as [name: *].
var locationToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w/-]+|\[[^]]*]`) })

// mutatorValues are the keys that lead to what an Assign or a ModifySet writes.
var mutatorValues = [][]string{{"parameters", "assign", "value"}, {"parameters", "values", "fromList"}}

// followOperation takes the path of a JSON patch's operation as the keys above its value.
func (s *surroundings) followOperation(text string, at span) {
	value := slices.Index(s.keys, "value")
	if value < 0 {
		return
	}
	pointer := pathBeside(operationField(), text, at)
	if pointer == "" {
		return
	}
	isIndex := func(step string) bool {
		return strings.Trim(step, "-0123456789") == "" || strings.HasPrefix(step, "{{")
	}
	steps := slices.DeleteFunc(strings.Split(pointer, "/"), isIndex)
	s.keys = slices.Concat(s.keys[:value], steps, s.keys[value+1:])
	s.nearby = text // Another operation may add to the same list.
}

// followLocation takes a mutator's location as the keys above its value.
func (s *surroundings) followLocation(text string, at span) {
	for start := range s.keys {
		for _, toValue := range mutatorValues {
			end := min(start+len(toValue), len(s.keys))
			if slices.Equal(s.keys[start:end], toValue) {
				s.keys = slices.Concat(stepsOf(pathBeside(mutatorField(), text, at)), s.keys[end:])
				s.nearby = text
				return
			}
		}
	}
}

// enterLocation reads a key that is part of a location, or of the subPath of a test. It is a step, as in
// spec.nodeSelector."role", or it chooses the items of a list, as in spec.tolerations[key: role].
func (s *surroundings) enterLocation() {
	if !slices.Contains(s.keys, "location") && !slices.Contains(s.keys, "subPath") {
		return
	}
	lead := strings.TrimRight(s.before, quotes)
	isStep := strings.HasSuffix(lead, ".")
	choosesItems := strings.HasSuffix(lead, ":") && strings.LastIndex(lead, "[") > strings.LastIndex(lead, "]")
	if isStep || choosesItems {
		s.keys = stepsOf(lead)
		s.isKey = isStep
		s.isWhole = true
	}
}

// pathBeside returns the path that belongs to a value. The pattern finds a path, as its group, or the start of
// the next thing that has one. The path is the last before the value, unless another thing has begun since.
// Then it follows the value.
func pathBeside(pattern *regexp.Regexp, text string, at span) string {
	path := ""
	for _, field := range pattern.FindAllStringSubmatch(text[max(0, at.start-maxAbove):at.start], -1) {
		path = field[1]
	}
	for _, field := range pattern.FindAllStringSubmatch(text[at.end:min(len(text), at.end+maxAbove)], 1) {
		path = cmp.Or(path, field[1])
	}
	return path
}

func stepsOf(location string) []string {
	choosesItems := func(token string) bool { return strings.HasPrefix(token, "[") }
	return slices.DeleteFunc(locationToken().FindAllString(location, -1), choosesItems)
}
