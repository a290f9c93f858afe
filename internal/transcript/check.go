package transcript

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/internal/checkout"
)

var update = flag.Bool("update", false, "write what each command prints into its page, where the two differ")

// Runner checks the example READMEs and the pages of the manual that walk through the examples.
type Runner struct {
	// E2E selects the sections that need other programs, in place of those that do not.
	E2E bool
	// Env gives the environment for one section.
	Env func(t *testing.T) []string
}

// Check runs each section as a subtest. An example's commands start in its folder, and the
// manual's in the root of the checkout.
func (r Runner) Check(t *testing.T) {
	root := checkout.Root(t)
	for _, page := range []string{"docs/hosts.md", "docs/recipes.md"} {
		r.checkPage(t, root, page, ".")
	}
	examples, err := os.ReadDir(filepath.Join(root, "examples"))
	require.NoError(t, err)
	for _, example := range examples {
		if example.IsDir() {
			dir := "examples/" + example.Name()
			r.checkPage(t, root, dir+"/README.md", dir)
		}
	}
}

func (r Runner) checkPage(t *testing.T, root, page, start string) {
	path := filepath.Join(root, page)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	lines := strings.Split(string(text), "\n")
	sections, err := parse(lines)
	require.NoError(t, err, page)
	require.NotEmpty(t, sections, "%s shows no command", page)

	// From the end, so that an update moves no line that is still to be replaced.
	for _, s := range slices.Backward(sections) {
		if s.e2e != r.E2E {
			continue
		}
		t.Run(page+"/"+s.heading, func(t *testing.T) {
			results := execute(t, s.commands, filepath.Join(checkout.CopyExamples(t), start), r.Env(t))
			for i, c := range slices.Backward(s.commands) {
				got := results[i]
				if shown := i+1 < len(s.commands) && s.commands[i+1].script == "echo $?"; !shown {
					assert.Zero(t, got.status, "%s:%d: exit code of %s", page, c.outputLine, c.script)
				}
				if matches(c.output, got.output) {
					continue
				}
				if *update {
					lines = slices.Replace(lines, c.outputLine, c.outputLine+len(c.output), got.output...)
					require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o644))
					continue
				}
				t.Errorf("%s:%d: $ %s\nthe page shows:\n%s\nit prints (-update writes this into the page):\n%s",
					page, c.outputLine, c.script, strings.Join(c.output, "\n"), strings.Join(got.output, "\n"))
			}
		})
	}
}
