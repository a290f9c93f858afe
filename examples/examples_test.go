package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/internal/checkout"
	"github.com/setscheduling/set-scheduling/internal/transcript"
)

// The commands that need kustomize, kpt or another program run in make e2e.
func TestPages(t *testing.T) {
	path := "PATH=" + checkout.Build(t) + string(os.PathListSeparator) + os.Getenv("PATH")
	transcript.Runner{Env: func(*testing.T) []string { return append(os.Environ(), path) }}.Check(t)
}

func TestTheReadmeRunsFromAClone(t *testing.T) {
	root := checkout.Root(t)
	readme, err := os.ReadFile(filepath.Join(root, "README.md"))
	require.NoError(t, err)
	words := strings.Fields(string(regexp.MustCompile(`(?m)^go run .*`).Find(readme)))
	require.NotEmpty(t, words)

	command := exec.Command(words[0], words[1:]...)
	command.Dir = root
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "+        nodetype: caas_worker")
}
