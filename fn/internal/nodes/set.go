package nodes

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// Set is some of one cluster's nodes, a bit for each. The zero value is empty.
type Set struct{ words []uint64 }

const wordBits = 64

func newSet(size int) Set { return Set{make([]uint64, (size+wordBits-1)/wordBits)} }

// Len is the number of nodes in the set.
func (s Set) Len() int {
	count := 0
	for _, word := range s.words {
		count += bits.OnesCount64(word)
	}
	return count
}

// word is 0 beyond the end, as the zero value has no words.
func (s Set) word(i int) uint64 {
	if i >= len(s.words) {
		return 0
	}
	return s.words[i]
}

// Has reports whether the node at an index is in the set.
func (s Set) Has(i int) bool { return s.word(i/wordBits)&(1<<(uint(i)%wordBits)) != 0 }

func (s Set) put(i int, member bool) {
	bit := uint64(1) << (uint(i) % wordBits)
	if member {
		s.words[uint(i)/wordBits] |= bit
	} else {
		s.words[uint(i)/wordBits] &^= bit
	}
}

func (s Set) putAll(indexes []int, member bool) {
	for _, i := range indexes {
		s.put(i, member)
	}
}

// Identity is equal for equal sets of one size.
func (s Set) Identity() string {
	text := make([]byte, 0, len(s.words)*wordBits/8)
	for _, word := range s.words {
		text = binary.LittleEndian.AppendUint64(text, word)
	}
	return string(text)
}

func (s Set) clone() Set { return Set{slices.Clone(s.words)} }

func (s Set) intersect(other Set) {
	for i, word := range other.words {
		s.words[i] &= word
	}
}

func (s Set) unite(other Set) {
	for i, word := range other.words {
		s.words[i] |= word
	}
}

// With returns a new set of the members of both.
func (s Set) With(other Set) Set {
	both := Set{make([]uint64, max(len(s.words), len(other.words)))}
	both.unite(s)
	both.unite(other)
	return both
}

// without returns a new set of the members that the other set lacks.
func (s Set) without(other Set) Set {
	rest := s.clone()
	for i, word := range other.words {
		rest.words[i] &^= word
	}
	return rest
}

// Within reports whether the other set has all nodes of this one.
func (s Set) Within(other Set) bool {
	for i, word := range s.words {
		if word&^other.word(i) != 0 {
			return false
		}
	}
	return true
}

// Overlaps reports whether the sets share a node.
func (s Set) Overlaps(other Set) bool {
	for i, word := range other.words {
		if s.word(i)&word != 0 {
			return true
		}
	}
	return false
}

// Members yields the indexes of the nodes, in order.
func (s Set) Members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s.words {
			for word != 0 {
				lowest := bits.TrailingZeros64(word)
				if !yield(i*wordBits + lowest) {
					return
				}
				word &^= 1 << lowest
			}
		}
	}
}
