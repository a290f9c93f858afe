package leftover

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// oldKey is the key of a label, of a taint, or of both, that is migrated.
type oldKey struct {
	name string
	// newLabel and newTaint are the keys that it is migrated to. One may be empty.
	newLabel, newTaint string
	// spellings are the name, and its escaped forms in a JSON pointer and in Helm's --set.
	spellings []string
}

func keysOf(migrations schedule.Migrations) []oldKey {
	var keys []oldKey
	named := func(name string) *oldKey {
		i := slices.IndexFunc(keys, func(key oldKey) bool { return key.name == name })
		if i < 0 {
			i = len(keys)
			keys = append(keys, oldKey{name: name, spellings: spellingsOf(name)})
		}
		return &keys[i]
	}
	for _, m := range migrations.Labels {
		named(m.From).newLabel = m.To
	}
	for _, m := range migrations.Taints {
		named(m.From).newTaint = m.To
	}
	return keys
}

func spellingsOf(name string) []string {
	spellings := []string{
		name,
		strings.ReplaceAll(name, "/", "~1"),
		strings.ReplaceAll(name, ".", `\.`),
		strings.ReplaceAll(name, ".", `\\.`),
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// hasPrefix reports whether the key has a prefix such as example.com/. Then it is no ordinary word, and counts wherever it stands.
func (k *oldKey) hasPrefix() bool { return strings.Contains(k.name, "/") }

func (k *oldKey) mayBeIn(text string) bool {
	return slices.ContainsFunc(k.spellings, func(spelling string) bool { return strings.Contains(text, spelling) })
}

// span is the offsets at which something starts and ends.
type span struct{ start, end int }

// find returns each place where the key stands whole, in order.
func (k *oldKey) find(text string) []span {
	var spans []span
	for _, spelling := range k.spellings {
		for from := 0; ; {
			at := strings.Index(text[from:], spelling)
			if at < 0 {
				break
			}
			found := span{from + at, from + at + len(spelling)}
			if startsKey(text[:found.start]) && endsKey(text[found.end:]) {
				spans = append(spans, found)
			}
			from = found.end
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

// startsKey reports whether a key can start after a text. A dot or slash joins it to a longer key, such as
// example.com/nodename, unless it is a step of a path, as in nodeSelector.nodename.
func startsKey(before string) bool {
	if before == "" || strings.HasSuffix(before, `\n`) {
		return true
	}
	last := len(before) - 1
	if before[last] == '.' || before[last] == '/' {
		path := strings.TrimRight(before[:last], `"'\`)
		step := strings.ToLower(path[max(0, len(path)-len("annotations")):])
		return strings.HasSuffix(step, "selector") || strings.HasSuffix(step, "labels") || step == "annotations"
	}
	return !yamltree.IsNameByte(before[last])
}

// endsKey reports whether a key can end before a text. A dot ends it only as the end of a sentence.
func endsKey(after string) bool {
	after = strings.TrimPrefix(after, ".")
	return after == "" || !yamltree.IsNameByte(after[0]) && after[0] != '/'
}
