package yamltree

// knownStart is the start of a text, as far as the scanner has read it in an earlier document.
// It would only read that the same way again, so it takes the earlier nodes.
type knownStart struct {
	// next is the earlier node that the scanner is about to reach, or nil.
	next   *Node
	length int
}

func knownStartOf(text string, earlier *Document) knownStart {
	if earlier == nil || !earlier.scanned {
		return knownStart{}
	}
	return knownStart{next: earlier.Root, length: commonPrefix(text, earlier.Text)}
}

// lookahead is how much of a line the scanner reads to tell that the value above it has ended.
const lookahead = len("--- ")

// skipKnown takes over the leading members of the block collection at start, and moves to the first that
// may have changed. It reports whether it has moved.
func (s *scanner) skipKnown(kind Kind, start int) bool {
	earlier := s.known.next
	if earlier == nil || earlier.Kind != kind || earlier.Style != Block || int(earlier.Start) != start {
		return false
	}
	nodesPerMember := 1
	if kind == Mapping {
		nodesPerMember = 2
	}
	taken := 0
	for next := nodesPerMember; next < len(earlier.Content); next += nodesPerMember {
		nextStart := SkipBlank(s.text, int(earlier.Content[next-1].End))
		if nextStart+lookahead > s.known.length {
			break
		}
		taken = next
		s.pos = nextStart
	}
	s.pending = append(s.pending, earlier.Content[:taken]...)
	s.known.next = earlier.Content[taken+nodesPerMember-1]
	return taken > 0
}

// commonPrefix is the number of bytes that both texts start with.
func commonPrefix(a, b string) int {
	const stride = 64
	limit := min(len(a), len(b))
	length := 0
	for length+stride <= limit && a[length:length+stride] == b[length:length+stride] {
		length += stride
	}
	for length < limit && a[length] == b[length] {
		length++
	}
	return length
}
