package yamltree

import "hash/maphash"

// Equal reports whether two nodes hold the same data. The order of keys does not count.
func Equal(a, b *Node) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind:
		return false
	case a.Kind == Scalar:
		if a.Value == b.Value {
			return a.Style == b.Style && a.Markup == b.Markup || a.Type() == b.Type()
		}
		return a.Type() == Null && b.Type() == Null
	case a.Kind == Mapping && !sameKeys(a, b):
		return equalByKey(a, b)
	case len(a.Content) != len(b.Content):
		return false
	}
	for i := range a.Content {
		if !Equal(a.Content[i], b.Content[i]) {
			// The difference may be in a duplicate that a later key hides.
			return a.Kind == Mapping && a.Count(a.Content[i-i%2].Value) > 1 && equalByKey(a, b)
		}
	}
	return true
}

func sameKeys(a, b *Node) bool {
	if len(a.Content) != len(b.Content) {
		return false
	}
	for i := 0; i < len(a.Content); i += 2 {
		if a.Content[i].Value != b.Content[i].Value {
			return false
		}
	}
	return true
}

// smallMapping is the length of Content up to which a search is quicker than an index.
const smallMapping = 64

func equalByKey(a, b *Node) bool {
	inA, inB := a.Lookup(), b.Lookup()
	for key := range b.Entries() {
		if inA.Get(key.Value) == nil {
			return false
		}
	}
	for key, value := range a.Entries() {
		if inA.Get(key.Value) == value && !Equal(value, inB.Get(key.Value)) {
			return false
		}
	}
	return true
}

// Lookup finds the values of a mapping's keys, and stays quick however large that is.
type Lookup struct {
	mapping *Node
	// index is nil for a small mapping.
	index map[string]*Node
}

// Lookup is for callers that look up many keys.
func (n *Node) Lookup() Lookup {
	if n == nil || len(n.Content) <= smallMapping {
		return Lookup{mapping: n}
	}
	return Lookup{index: n.Index()}
}

// Get is the value of a key, or nil.
func (l Lookup) Get(key string) *Node {
	if l.index != nil {
		return l.index[key]
	}
	_, value := l.mapping.Entry(key)
	return value
}

var hashSeed = maphash.MakeSeed()

// Hash is the same for nodes that are Equal, within one process.
func Hash(n *Node) uint64 {
	const mix = 0x9e3779b97f4a7c15
	switch {
	case n.IsNull():
		return 0
	case n.Kind == Scalar:
		return maphash.String(hashSeed, n.Value)
	}
	hash := uint64(n.Kind)
	for _, item := range n.Items() {
		hash = hash*mix + Hash(item)
	}
	for key, value := range n.UniqueEntries() {
		hash += (maphash.String(hashSeed, key.Value) | 1) * (Hash(value) + mix)
	}
	return hash
}
