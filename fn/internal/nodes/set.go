package nodes

import (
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

func (s Set) has(i int) bool { return s.words[i/wordBits]&(1<<(i%wordBits)) != 0 }

func (s Set) put(i int, member bool) {
	if bit := uint64(1) << (i % wordBits); member {
		s.words[i/wordBits] |= bit
	} else {
		s.words[i/wordBits] &^= bit
	}
}

func (s Set) putAll(indexes []int, member bool) {
	for _, i := range indexes {
		s.put(i, member)
	}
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

func (s Set) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s.words {
			for ; word != 0; word &= word - 1 {
				if !yield(i*wordBits + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
