package policy

import (
	"fmt"
	"strconv"
	"strings"
)

// Count is how many of a pod run at once, at the most.
type Count int64

const (
	// UnknownCount is that of a pod whose count a template, a chart or an operator decides.
	UnknownCount Count = -1
	// NoCount is that of a pod without replicas, such as a DaemonSet's. No selector for replicas matches it.
	NoCount Count = -2
)

// CountSelector is comparisons that must all hold. A nil one matches everything.
type CountSelector []comparison

type comparison struct {
	holds func(count, bound Count) bool
	bound Count
}

var comparisons = map[string]func(count, bound Count) bool{
	"":   func(count, bound Count) bool { return count == bound },
	"=":  func(count, bound Count) bool { return count == bound },
	"==": func(count, bound Count) bool { return count == bound },
	"!=": func(count, bound Count) bool { return count != bound },
	">":  func(count, bound Count) bool { return count > bound },
	">=": func(count, bound Count) bool { return count >= bound },
	"<":  func(count, bound Count) bool { return count < bound },
	"<=": func(count, bound Count) bool { return count <= bound },
}

// ParseCountSelector reads a text such as ">1" or ">=2,<10".
func ParseCountSelector(text string) (CountSelector, error) {
	var selector CountSelector
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		number := strings.TrimLeft(part, "<>=!")
		holds := comparisons[strings.TrimSuffix(part, number)]
		bound, err := strconv.ParseUint(strings.TrimSpace(number), 10, 31)
		if holds == nil || err != nil {
			return nil, fmt.Errorf(`%q is no comparison with a whole number, such as "1", ">1" or ">=2,<10"`, text)
		}
		selector = append(selector, comparison{holds, Count(bound)})
	}
	return selector, nil
}

func (s CountSelector) match(count Count) Verdict {
	if count == UnknownCount {
		return Maybe
	}
	verdict := VerdictOf(count != NoCount)
	for _, c := range s {
		verdict = verdict.And(VerdictOf(c.holds(count, c.bound)))
	}
	return verdict
}
