package yamledit

import "github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"

// member is an entry of a mapping or an item of a sequence, as written, and what is to become of it.
type member struct {
	// key is nil in a sequence.
	key, value *yamltree.Node
	// start is the offset of its first token, which may be "-" or "?".
	start, indicatorEnd, end int

	// want is nil if it is to be deleted.
	wantKey, want *yamltree.Node
	// before are the new members that go in front of it.
	before []addition
}

type addition struct{ key, value *yamltree.Node }

func (m member) stays() bool       { return m.want != nil }
func (m member) needsSplice() bool { return !m.stays() || len(m.before) > 0 }

func additionsBefore(members []member) []addition {
	var additions []addition
	for _, m := range members {
		additions = append(additions, m.before...)
	}
	return additions
}

func (e *editor) members(collection *yamltree.Node) []member {
	written := collection.Written()
	flow := collection.Style == yamltree.Flow
	members := make([]member, 0, memberCount(collection))
	next := collection.Body()
	for i := 0; i < len(written); i++ {
		m := member{start: yamltree.SkipBlank(e.text, next)}
		if flow { // Past the bracket or comma.
			m.start = yamltree.SkipBlank(e.text, min(m.start+1, len(e.text)))
		}
		if collection.Kind == yamltree.Mapping {
			m.key = written[i]
			i++
			m.indicatorEnd = e.colonEnd(m.key, written[i])
		} else if !flow {
			m.indicatorEnd = m.start + 1
		}
		m.value = written[i]
		m.end = int(m.value.End)
		members = append(members, m)
		next = m.end
	}
	return members
}

// colonEnd is the offset after the colon between a key and its value, or 0 if there is none.
func (e *editor) colonEnd(key, value *yamltree.Node) int {
	colon := yamltree.SkipBlank(e.text, int(key.End))
	if colon < int(value.End) && e.text[colon] == ':' {
		return colon + 1
	}
	return 0
}

// planMapping decides which members stay, and returns the entries to add at the end.
func planMapping(old, want *yamltree.Node, members []member) []addition {
	wanted, had := want.Lookup(), old.Lookup()
	// last has the member that counts for each key.
	last := make(map[string]*member, len(members))
	merges := false
	for i := range members {
		m := &members[i]
		if m.key.IsMergeKey() || wanted.Get(m.key.Value) != nil { // This keeps the duplicates of a key that stays.
			m.wantKey, m.want = m.key, m.value
		}
		if m.key.IsMergeKey() {
			merges = true
		} else {
			last[m.key.Value] = m
		}
	}
	inherits := merges && keepMerges(members, wanted)

	var pending, leading []addition
	for key, value := range want.UniqueEntries() {
		m := last[key.Value]
		wantKey := key
		if m != nil {
			wantKey = m.key
		} else if key.Markup != nil && key.Markup.Renames != "" && wanted.Get(key.Markup.Renames) == nil {
			m = last[key.Markup.Renames]
		}
		switch {
		case m == nil && inherits && yamltree.Equal(had.Get(key.Value), value):
			// "<<" brings this entry in.
		case m == nil && key.Markup != nil && key.Markup.Leads && len(members) > 0:
			leading = append(leading, addition{key, value})
		case m == nil:
			pending = append(pending, addition{key, value})
		case m.indicatorEnd == 0 && !value.IsNull(): // A key without a colon is written anew.
			m.want = nil
			pending = append(pending, addition{key, value})
		default:
			m.wantKey, m.want = wantKey, value
			// Some parsers let "<<" overwrite the keys before it, so beside one, new keys go last.
			if !merges {
				m.before = pending
				pending = nil
			}
		}
	}
	if len(leading) > 0 {
		members[0].before = append(leading, members[0].before...)
	}
	return pending
}

// keepMerges deletes the "<<" members if they would bring back a key that must go, and reports whether they stay.
func keepMerges(members []member, wanted yamltree.Lookup) bool {
	keep := true
	for _, m := range members {
		if !m.key.IsMergeKey() {
			continue
		}
		for _, source := range append([]*yamltree.Node{m.value}, m.value.Items()...) {
			for key := range source.Entries() {
				keep = keep && wanted.Get(key.Value) != nil
			}
		}
	}
	for i := range members {
		if !keep && members[i].key.IsMergeKey() {
			members[i].want = nil
		}
	}
	return keep
}

// planSequence decides which members stay, and returns the items to add at the end.
func planSequence(old, want *yamltree.Node, members []member) []addition {
	if want.Start == old.Start && want.End == old.End && len(want.Content) == len(members) { // Made by WithItems.
		for i := range members {
			members[i].want = want.Content[i]
		}
		return nil
	}
	var pending []addition
	for j, i := range yamltree.Align(old.Content, want.Content) {
		item := want.Content[j]
		if i < 0 || areUnrelated(old.Content[i], item) {
			pending = append(pending, addition{value: item})
			continue
		}
		members[i].want = item
		members[i].before = pending
		pending = nil
	}
	return pending
}

// areUnrelated reports whether a wanted collection has nothing of an old item, so that it is better written anew.
func areUnrelated(old, want *yamltree.Node) bool {
	return want.Kind != yamltree.Scalar && yamltree.Likeness(old, want) == 0 && !yamltree.Equal(old, want)
}
