package schedule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Note is a finding that has no place yet.
type Note struct {
	Code    finding.Code
	Field   Field
	Message string
	// HasConsent is set if the harm that the code names is done, and not held back.
	HasConsent bool
	// keys are the label or taint keys that it is about, if any.
	keys []string
	// own and config are the two sides of a conflict.
	own, config string
}

func newNote(code finding.Code, field Field, format string, args ...any) Note {
	return Note{Code: code, Field: field, Message: fmt.Sprintf(format, args...)}
}

func (n Note) about(keys ...string) Note {
	n.keys = keys
	return n
}

// maxListed keeps a message to one readable line.
const maxListed = 8

// List joins entries for a message.
func List(entries []string) string {
	if len(entries) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(entries[:maxListed], ", "), len(entries)-maxListed)
	}
	return strings.Join(entries, ", ")
}

// Relevant drops the notes that do not describe the change from a run's migrated input to its output. A tracked run
// first undoes the last one, so it meets again the conflicts that this has resolved. And a label that could not be
// migrated may have been removed since.
func Relevant(notes []Note, input, output *Placement) []Note {
	return except(notes, func(n Note) bool {
		switch {
		case n.Code == finding.Overridden && len(n.keys) > 0:
			before := input.demand("").on(n.keys)
			return len(before) == 0 || slices.Equal(before, output.demand("").on(n.keys))
		case n.Code == finding.Overridden:
			before := input.entries(n.Field)
			wasResolved := slices.Contains(before, n.config) && !slices.Contains(before, n.own)
			return len(before) == 0 || wasResolved || !Differences(input, output).Has(n.Field)
		case n.Code == finding.NotMigrated:
			return !output.mentions(n.Field, n.keys[0])
		default:
			return false
		}
	})
}
