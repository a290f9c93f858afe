package yamledit

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// dropStrayTabs takes the indentation off the blank and comment lines after each splice, if it has tabs and
// the result does not parse otherwise. Kubernetes' parser allows those tabs only after a plain scalar.
func (e *editor) dropStrayTabs() {
	if e.document.JSON || !strings.Contains(e.text, "\t") {
		return
	}
	var drops []Splice
	for i, splice := range e.splices {
		limit := len(e.text)
		if i+1 < len(e.splices) {
			limit = e.splices[i+1].Start
		}
		rest := e.text[:limit]
		for line := yamltree.NextLine(rest, max(splice.End-1, 0)); line < limit; line = yamltree.NextLine(rest, line) {
			token := yamltree.SkipSpaces(rest, line)
			if !e.endsLine(token) {
				break
			}
			if line >= splice.End && strings.Contains(rest[line:token], "\t") {
				drops = append(drops, Splice{Start: line, End: token})
			}
		}
	}
	if len(drops) == 0 {
		return
	}
	if _, err := yamltree.Parse(Apply(e.text, e.splices)); err != nil {
		e.splices = append(e.splices, drops...)
		slices.SortStableFunc(e.splices, Compare)
	}
}
