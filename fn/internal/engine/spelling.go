package engine

import (
	"encoding/json"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// spellings turns typed values back into data. Typed values lose the order of keys, explicit empty values
// and unknown fields, so the workload's entries and the config's are each taken from where they were written.
type spellings struct {
	// entries are the config's list entries, by the hash of their encoding.
	entries map[uint64][]spelled
	// labelOrder is the order of the config's nodeSelector keys.
	labelOrder map[string]int
	migrations []schedule.Migration
}

type spelled struct{ encoded, written *yamltree.Node }

func newSpellings(c *config.Config) *spellings {
	s := &spellings{entries: map[uint64][]spelled{}, labelOrder: map[string]int{}, migrations: c.Migrations.Labels}
	for _, constraints := range c.Spelled {
		for key := range constraints.Get("nodeSelector").Entries() {
			if s.labelOrder[key.Value] == 0 {
				s.labelOrder[key.Value] = len(s.labelOrder) + 1
			}
		}
		for f, at := range podSpecLayout.places {
			s.addEntries(f, constraints.Get(at.keys...))
		}
	}
	return s
}

// addEntries skips what it cannot read. The config is valid, so that only costs an entry its spelling.
func (s *spellings) addEntries(f schedule.Field, list *yamltree.Node) {
	var typed schedule.Placement
	if len(list.Items()) == 0 || len(decode.Into(list, typed.Pointer(f), decode.Lenient)) > 0 {
		return
	}
	encoded, err := encode(&typed, f)
	// The way through JSON drops anchors, and gives numbers their usual form.
	written, writtenErr := parseValue(yamledit.JSON(list))
	if err != nil || writtenErr != nil {
		return
	}
	for i, entry := range encoded.Items() {
		hash := yamltree.Hash(entry)
		s.entries[hash] = append(s.entries[hash], spelled{entry, withoutEmpties(written.Content[i], entry)})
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

func parseValue(jsonText string) (*yamltree.Node, error) {
	document, err := yamltree.Parse(`{"value":` + jsonText + "}")
	if err != nil {
		return nil, err
	}
	return document.Root.Get("value"), nil
}

// encode returns nil for an empty field.
func encode(p *schedule.Placement, f schedule.Field) (*yamltree.Node, error) {
	if !p.Filled().Has(f) {
		return nil, nil
	}
	text, err := json.Marshal(p.Pointer(f))
	if err != nil {
		return nil, err
	}
	return parseValue(string(text))
}

// rebase changes the written value of a field as before differs from after.
func (s *spellings) rebase(f schedule.Field, written *yamltree.Node, before, after *schedule.Placement) (*yamltree.Node, error) {
	old, err := encode(before, f)
	if err != nil {
		return nil, err
	}
	current, err := encode(after, f)
	if err != nil {
		return nil, err
	}
	return s.carryOver(written, old, current, f == schedule.NodeSelector), nil
}

func (s *spellings) carryOver(written, before, after *yamltree.Node, labels bool) *yamltree.Node {
	switch {
	case yamltree.Equal(before, after):
		return written
	case after.IsMapping():
		return s.carryOverMapping(written, before, after, labels)
	case after.IsSequence():
		return s.carryOverList(written, before, after)
	default:
		return after
	}
}

func (s *spellings) carryOverMapping(written, before, after *yamltree.Node, labels bool) *yamltree.Node {
	had, has, own := before.Lookup(), after.Lookup(), written.Lookup()
	var content []*yamltree.Node
	renamed := map[string]bool{}
	for key, value := range written.Entries() {
		old, current := had(key.Value), has(key.Value)
		if to := s.migratedTo(key.Value); labels && current == nil && own(key.Value) == value && has(to) != nil && own(to) == nil && !renamed[to] {
			key, current, renamed[to] = yamltree.RenamedKey(key.Value, to), has(to), true
		} else if current != nil && own(key.Value) != value { // A duplicate that a later key hides.
			current = old
		}
		if value = s.carryOver(value, old, current, false); value != nil {
			content = append(content, key, value)
		}
	}
	var added []*yamltree.Node
	for key, value := range after.Entries() {
		if own(key.Value) == nil && !renamed[key.Value] && !yamltree.Equal(had(key.Value), value) {
			added = append(added, key)
		}
	}
	if labels {
		slices.SortStableFunc(added, func(a, b *yamltree.Node) int { return s.labelOrder[a.Value] - s.labelOrder[b.Value] })
	}
	for _, key := range added {
		content = append(content, key, has(key.Value))
	}
	return yamltree.NewMapping(content...)
}

func (s *spellings) migratedTo(label string) string {
	for _, m := range s.migrations {
		if m.From == label {
			return m.To
		}
	}
	return label
}

func (s *spellings) carryOverList(written, before, after *yamltree.Node) *yamltree.Node {
	items := make([]*yamltree.Node, len(after.Content))
	for j, i := range yamltree.Align(before.Items(), after.Content) {
		entry := after.Content[j]
		known := s.entries[yamltree.Hash(entry)]
		switch k := slices.IndexFunc(known, func(e spelled) bool { return yamltree.Equal(e.encoded, entry) }); {
		case i >= 0 && i < len(written.Items()) && (k < 0 || yamltree.Equal(before.Content[i], entry)):
			items[j] = s.carryOver(written.Content[i], before.Content[i], entry, false)
		case k >= 0:
			items[j] = known[k].written
		default:
			items[j] = entry
		}
	}
	return yamltree.NewSequence(items...)
}
