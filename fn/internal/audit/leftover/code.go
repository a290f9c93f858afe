package leftover

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/audit/code"
)

// asInYAML has the names of Terraform's repeated blocks, which stand for a list.
var asInYAML = map[string]string{"toleration": "tolerations", "taint": "taints", "node_selector_term": "nodeSelectorTerms"}

// inCode searches Terraform or Jsonnet.
func (s *search) inCode(name, text string) []use {
	file := code.Read(name, text)
	var uses []use
	for i := range s.keys {
		key := &s.keys[i]
		for _, at := range key.find(text) {
			word := file.WordAt(at.start)
			if word == nil {
				continue
			}
			occurrence := occurrence{surroundings: surroundInCode(text, word, at)}
			if occurrence.inComment || !key.hasPrefix() && !occurrence.isWhole && isInQuery(text, at) {
				continue
			}
			if message := s.messageFor(key, &occurrence); message != "" {
				uses = append(uses, occurrence.use(key, message, at.start))
			}
		}
	}
	return uses
}

// surroundInCode takes the keys from the code, and from the YAML or JSON in a string.
func surroundInCode(text string, word *code.Word, at span) surroundings {
	found := surround(text, at)
	keys := word.Keys()
	// A variable's default and a dynamic block's content are the thing that their block is named for.
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "default" || key == "content" })
	for i, key := range keys {
		if plural, isBlock := asInYAML[key]; isBlock {
			keys[i] = plural
		}
	}
	if word.Text == text[at.start:at.end] {
		return surroundings{keys: keys, before: found.before, nearby: found.nearby, isKey: word.IsKey, isWhole: true}
	}
	inString := surround(text[word.Start:word.End], span{at.start - word.Start, min(at.end, word.End) - word.Start})
	inString.keys = append(keys, inString.keys...)
	inString.nearby = found.nearby
	inString.inComment = inString.inComment && strings.Contains(word.Text, "\n")
	return inString
}
