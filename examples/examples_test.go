package examples

import (
	"os"
	"testing"

	"github.com/setscheduling/set-scheduling/internal/checkout"
	"github.com/setscheduling/set-scheduling/internal/transcript"
)

// The commands that need kustomize, kpt or another program run in make e2e.
func TestPages(t *testing.T) {
	path := "PATH=" + checkout.Build(t) + string(os.PathListSeparator) + os.Getenv("PATH")
	transcript.Runner{Env: func(*testing.T) []string { return append(os.Environ(), path) }}.Check(t)
}
