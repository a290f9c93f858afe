package transcript

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func markdown(text string) []string {
	return strings.Split(strings.ReplaceAll(text, "~~~", "```"), "\n")
}

func TestParse(t *testing.T) {
	sections, err := parse(markdown(`# Prose only
## Plain
~~~console
$ cat a \
    b
# no heading
~~~
## Hosted
~~~console e2e
$ kpt
~~~
~~~console
$ ls
~~~`))
	require.NoError(t, err)
	assert.Equal(t, []section{
		{heading: "Plain", commands: []command{{script: "cat a \\\n    b", output: []string{"# no heading"}, outputLine: 5}}},
		{heading: "Hosted", e2e: true, commands: []command{{script: "kpt", outputLine: 10}, {script: "ls", outputLine: 13}}},
	}, sections)
}

func TestParseRejectsWhatWouldGoUntested(t *testing.T) {
	_, err := parse(markdown("~~~sh\nls\n~~~"))
	require.ErrorContains(t, err, `line 1: nothing tests a "sh" block`)
	_, err = parse(markdown("~~~console\nls\n~~~"))
	require.ErrorContains(t, err, "line 2: output without a command")
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		want, got []string
		matches   bool
	}{
		{nil, nil, true},
		{nil, []string{"a"}, false},
		{[]string{"a"}, []string{"a", "b"}, false},
		{[]string{"a.c"}, []string{"abc"}, false},
		{[]string{"in ...s"}, []string{"in 10ms"}, true},
		{[]string{"a...c"}, []string{"a", "c"}, false},
		{[]string{"a", "...", "d"}, []string{"a", "b", "c", "d"}, true},
		{[]string{"...", "d"}, []string{"a", "b"}, false},
	} {
		assert.Equal(t, c.matches, matches(c.want, c.got), "%q against %q", c.want, c.got)
	}
}

func TestExecuteKeepsStateAndStatus(t *testing.T) {
	commands := []command{{script: "word=a"}, {script: "echo $word >&2; (exit 3) | cat"}, {script: "echo $?"}}
	assert.Equal(t,
		[]result{{}, {output: []string{"a"}, status: 3}, {output: []string{"3"}}},
		execute(t, commands, t.TempDir(), os.Environ()))
}
