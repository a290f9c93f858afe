//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClosedPipeIsAnErrorAndNotASignal(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())

	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "set-scheduling") // TestMain has put it on PATH
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("a: 1\n"), writer, &stderr
	exit, exited := errors.AsType[*exec.ExitError](cmd.Run())
	require.NoError(t, writer.Close())

	require.True(t, exited)
	assert.Equal(t, 2, exit.ExitCode())
	assert.Contains(t, stderr.String(), "cannot write to standard output: broken pipe")
}
