//go:build e2e

package e2e

import (
	"testing"

	"github.com/setscheduling/set-scheduling/internal/transcript"
)

// The commands that need only set-scheduling run in make test.
func TestPages(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withImage(t)
	transcript.Runner{E2E: true, Env: func(t *testing.T) []string { return s.withNewHome(t).env }}.Check(t)
}
