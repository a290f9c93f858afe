package target

import (
	"cmp"
	"encoding/json"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Spellings turns typed values back into data. Typed values lose the order of keys, explicit empty values
// and unknown fields, so the workload's entries and the config's are each taken from where they were written.
type Spellings struct {
	// entries are the config's list entries as it has them, by the JSON that Go makes of them.
	entries map[string]*yamltree.Node
	// labelOrder is the order of the config's nodeSelector keys.
	labelOrder map[string]int
	migrations []schedule.Migration
	// known has the first few values that were encoded. Most pods end up with the same, so it saves a tenth of a run.
	known     map[fieldValue]encoding
	knownLock sync.RWMutex
}

type fieldValue struct {
	field schedule.Field
	json  string
}

// NewSpellings takes the config's mappings that hold constraints, and its migrations of labels.
func NewSpellings(written []*yamltree.Node, migrations []schedule.Migration) *Spellings {
	s := &Spellings{entries: map[string]*yamltree.Node{}, labelOrder: map[string]int{}, migrations: migrations, known: map[fieldValue]encoding{}}
	for _, constraints := range written {
		for key := range constraints.Get("nodeSelector").Entries() {
			if s.labelOrder[key.Value] == 0 {
				s.labelOrder[key.Value] = len(s.labelOrder) + 1
			}
		}
		for field, slot := range podSpecLayout.slots {
			s.addEntries(field, constraints.Get(slot.keys...))
		}
	}
	return s
}

// addEntries skips what it cannot read. The config is valid, so that only costs an entry its spelling.
func (s *Spellings) addEntries(f schedule.Field, list *yamltree.Node) {
	var typed schedule.Placement
	if len(list.Items()) == 0 || len(decode.Into(list, typed.Pointer(f), decode.Lenient)) > 0 {
		return
	}
	for i, entry := range parseValue(string(fieldAsJSON(&typed, f))).Items() {
		if key := yamledit.JSON(entry); s.entries[key] == nil {
			s.entries[key] = withoutEmpties(plainCopy(list.Content[i]), entry)
		}
	}
}

// withoutEmpties drops null, {} and [] where they mean nothing, as the API server refuses one of the wrong type.
func withoutEmpties(written, encoded *yamltree.Node) *yamltree.Node {
	if written.IsEmpty() || encoded == nil && written.Kind != yamltree.Scalar {
		return encoded
	}
	for i, item := range written.Items() {
		written = written.With(yamltree.Path{}.Item(i), withoutEmpties(item, encoded.Content[i]))
	}
	for key, value := range written.Entries() {
		written = written.Set(key.Value, withoutEmpties(value, encoded.Get(key.Value)))
	}
	return written
}

// parseValue is for JSON that was just printed. Only nesting beyond the parser's limit fails, and gives nil.
func parseValue(jsonText string) *yamltree.Node {
	document, err := yamltree.Parse(`{"value":` + jsonText + "}")
	if err != nil {
		return nil
	}
	return document.Root.Get("value")
}

func fieldAsJSON(p *schedule.Placement, field schedule.Field) []byte {
	text, _ := json.Marshal(p.Pointer(field)) // It holds only strings and whole numbers, which always encode.
	return text
}

// These bound the memory that Spellings.known takes.
const (
	maxKnownSize  = 1 << 10
	maxKnownCount = 1 << 10
)

// encoding is the value of a field as data.
type encoding struct {
	// encoded is as Go encodes it, and fresh as it is written into a pod that had none.
	encoded, fresh *yamltree.Node
}

// encode returns no nodes for an empty field.
func (s *Spellings) encode(p *schedule.Placement, field schedule.Field) encoding {
	if !p.Filled().Has(field) {
		return encoding{}
	}
	text := fieldAsJSON(p, field)
	s.knownLock.RLock()
	result, isKnown := s.known[fieldValue{field, string(text)}]
	s.knownLock.RUnlock()
	if isKnown {
		return result
	}

	encoded := parseValue(string(text))
	result = encoding{encoded: encoded, fresh: s.rewriteField(field, nil, nil, encoded)}
	s.knownLock.Lock()
	defer s.knownLock.Unlock()
	if len(text) <= maxKnownSize && len(s.known) < maxKnownCount {
		s.known[fieldValue{field, string(text)}] = result
	}
	return result
}

// rewrite returns the written value of a field, changed as the placement after differs from the one before.
func (s *Spellings) rewrite(field schedule.Field, written *yamltree.Node, before, after *schedule.Placement) *yamltree.Node {
	old, current := s.encode(before, field), s.encode(after, field)
	if written == nil && old.encoded == nil {
		return current.fresh
	}
	return s.rewriteField(field, written, old.encoded, current.encoded)
}

func (s *Spellings) rewriteField(field schedule.Field, written, before, after *yamltree.Node) *yamltree.Node {
	if field == schedule.NodeSelector && after.IsMapping() {
		return s.rewriteSelector(written, before, after)
	}
	return s.rewriteValue(written, before, after)
}

// rewriteValue changes written as after differs from before. Those two are encoded values.
func (s *Spellings) rewriteValue(written, before, after *yamltree.Node) *yamltree.Node {
	switch {
	case yamltree.Equal(before, after):
		return written
	case after.IsMapping():
		kept := s.keptEntries(written, before, after)
		return withKeys(kept, newKeys(written, before, after), after)
	case after.IsSequence():
		return s.rewriteList(written, before, after)
	default:
		return after
	}
}

// rewriteSelector keeps a migrated label in its place, and adds new labels in the config's order.
func (s *Spellings) rewriteSelector(written, before, after *yamltree.Node) *yamltree.Node {
	written = s.withMigratedKeys(written, after)
	added := newKeys(written, before, after)
	slices.SortStableFunc(added, func(a, b *yamltree.Node) int { return s.labelOrder[a.Value] - s.labelOrder[b.Value] })
	return withKeys(s.keptEntries(written, before, after), added, after)
}

// withMigratedKeys gives each old label that is gone the key and value of the new one.
func (s *Spellings) withMigratedKeys(selector, after *yamltree.Node) *yamltree.Node {
	for _, m := range s.migrations {
		oldKey, _ := selector.Entry(m.From)
		if oldKey == nil || after.Get(m.From) != nil || after.Get(m.To) == nil || selector.Get(m.To) != nil {
			continue
		}
		at := slices.Index(selector.Content, oldKey)
		content := slices.Clone(selector.Content)
		content[at] = yamltree.RenamedKey(m.From, m.To)
		content[at+1] = after.Get(m.To)
		selector = yamltree.NewMapping(content...)
	}
	return selector
}

// keptEntries returns the keys and values of written that stay, in turn.
func (s *Spellings) keptEntries(written, before, after *yamltree.Node) []*yamltree.Node {
	inWritten, inBefore, inAfter := written.Lookup(), before.Lookup(), after.Lookup()
	var content []*yamltree.Node
	for key, value := range written.Entries() {
		old, current := inBefore.Get(key.Value), inAfter.Get(key.Value)
		hiddenByDuplicate := inWritten.Get(key.Value) != value
		if hiddenByDuplicate && current != nil {
			current = old
		}
		if kept := s.rewriteValue(value, old, current); kept != nil {
			content = append(content, key, kept)
		}
	}
	return content
}

// newKeys are the keys of after that have to be written. One that before has alike, and written lacks, is
// only a zero value that Go encodes.
func newKeys(written, before, after *yamltree.Node) []*yamltree.Node {
	inWritten, inBefore := written.Lookup(), before.Lookup()
	var keys []*yamltree.Node
	for key, value := range after.Entries() {
		if inWritten.Get(key.Value) == nil && !yamltree.Equal(inBefore.Get(key.Value), value) {
			keys = append(keys, key)
		}
	}
	return keys
}

// withKeys makes a mapping of the content, followed by some keys with their values in another mapping.
func withKeys(content, keys []*yamltree.Node, values *yamltree.Node) *yamltree.Node {
	lookup := values.Lookup()
	for _, key := range keys {
		content = append(content, key, lookup.Get(key.Value))
	}
	return yamltree.NewMapping(content...)
}

// rewriteList takes each entry from the first that has it: the workload unchanged, the config, or the workload changed.
func (s *Spellings) rewriteList(written, before, after *yamltree.Node) *yamltree.Node {
	items := make([]*yamltree.Node, len(after.Content))
	for j, i := range yamltree.Align(before.Items(), after.Content) {
		entry := after.Content[j]
		isWritten := i >= 0 && i < len(written.Items())
		if isWritten && yamltree.Equal(before.Content[i], entry) {
			items[j] = written.Content[i]
			continue
		}
		inConfig := s.entries[yamledit.JSON(entry)]
		if isWritten && inConfig == nil {
			entry = s.rewriteValue(written.Content[i], before.Content[i], entry)
		}
		items[j] = cmp.Or(inConfig, entry)
	}
	return yamltree.NewSequence(items...)
}
