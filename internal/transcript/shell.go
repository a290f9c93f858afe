package transcript

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type result struct {
	output []string
	status int
}

// execute runs the commands in one shell, so that cd, export and $? carry over.
func execute(t *testing.T, commands []command, dir string, env []string) []result {
	t.Helper()
	records := t.TempDir()
	script := "set -o pipefail\nrecords=$1\n"
	for i, c := range commands {
		script += fmt.Sprintf("{ %s\n} >\"$records/%[2]d.output\" 2>&1\n", c.script, i)
		script += fmt.Sprintf("status=$?; printf $status >\"$records/%d.status\"; (exit $status)\n", i)
	}
	shell := exec.Command("bash", "-c", script+"exit 0", "bash", records)
	shell.Dir, shell.Env = dir, env
	out, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", out)

	results := make([]result, len(commands))
	for i := range results {
		record := filepath.Join(records, strconv.Itoa(i))
		output, err := os.ReadFile(record + ".output")
		require.NoError(t, err)
		for line := range strings.Lines(string(output)) {
			results[i].output = append(results[i].output, strings.TrimRight(line, " \n"))
		}
		status, err := os.ReadFile(record + ".status")
		require.NoError(t, err)
		results[i].status, err = strconv.Atoi(string(status))
		require.NoError(t, err)
	}
	return results
}

// matches reports whether got is the output that want shows.
func matches(want, got []string) bool {
	var pattern, text strings.Builder
	for _, line := range want {
		if line == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`) + `\n`)
		}
	}
	for _, line := range got {
		text.WriteString(line + "\n")
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(text.String())
}
