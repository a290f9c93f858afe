package schedule

import (
	"errors"
	"fmt"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// MaxTerms bounds the cross product of node selector terms.
const MaxTerms = 1000

// ErrTooManyTerms is returned when a merge would pass MaxTerms.
var ErrTooManyTerms = errors.New("required node affinity would have more than the limit of 1000 terms; use fewer alternatives, or In with several values")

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
