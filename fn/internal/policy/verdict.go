package policy

// Unknown stands in a Subject for a string that a template expression decides.
// As a key of a map, it means that the map may have more keys.
const Unknown = "\x00unknown"

// Verdict says whether a selector matches.
type Verdict uint8

// The verdicts. Maybe means that the answer depends on an Unknown.
const (
	No Verdict = iota
	Yes
	Maybe
)

func verdictOf(matches bool) Verdict {
	if matches {
		return Yes
	}
	return No
}

// And is the verdict that both hold.
func (v Verdict) And(other Verdict) Verdict {
	if v == Yes || other == No {
		return other
	}
	return v
}

// Or is the verdict that at least one holds.
func (v Verdict) Or(other Verdict) Verdict {
	if v == No || other == Yes {
		return other
	}
	return v
}
