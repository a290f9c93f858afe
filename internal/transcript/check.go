package transcript

import (
	"flag"
	"io/fs"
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

// Runner checks the README, the manual and the examples.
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
	pages, err := fs.Glob(os.DirFS(root), "docs/*.md")
	require.NoError(t, err)
	for _, page := range append(pages, "README.md") {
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

func (r Runner) checkPage(t *testing.T, root, name, start string) {
	p := readPage(t, filepath.Join(root, name))
	sections, err := parse(p.lines)
	require.NoError(t, err, name)
	require.True(t, len(sections) > 0 || start == ".", "the example %s shows no command", name)

	for _, s := range slices.Backward(sections) {
		if s.e2e == r.E2E {
			t.Run(name+"/"+s.heading, func(t *testing.T) {
				p.check(t, s.commands, filepath.Join(checkout.CopyExamples(t), start), r.Env(t))
			})
		}
	}
}

// CheckFirstExample runs the first block of the README that uses set-scheduling, in a folder that
// has the examples and nothing else of the checkout.
func CheckFirstExample(t *testing.T, env []string) {
	p := readPage(t, filepath.Join(checkout.Root(t), "README.md"))
	for _, b := range blocks(p.lines) {
		if b.language != "console" {
			continue
		}
		commands, err := parseBlock(p.lines[:b.end], b.start)
		require.NoError(t, err)
		if slices.ContainsFunc(commands, func(c command) bool { return strings.HasPrefix(c.script, "set-scheduling ") }) {
			p.check(t, commands, checkout.CopyExamples(t), env)
			return
		}
	}
	t.Fatal("README.md has no console block that runs set-scheduling")
}

type page struct {
	path  string
	lines []string
}

func readPage(t *testing.T, path string) *page {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return &page{path, strings.Split(string(text), "\n")}
}

// check goes from the end, as its callers must, so that an update moves no line that is still to come.
func (p *page) check(t *testing.T, commands []command, dir string, env []string) {
	results := execute(t, commands, dir, env)
	for i, c := range slices.Backward(commands) {
		got := results[i]
		if shown := i+1 < len(commands) && commands[i+1].script == "echo $?"; !shown {
			assert.Zero(t, got.status, "%s:%d: exit code of %s", p.path, c.outputLine, c.script)
		}
		switch {
		case matches(c.output, got.output):
		case *update && !t.Failed():
			p.lines = slices.Replace(p.lines, c.outputLine, c.outputLine+len(c.output), got.output...)
			require.NoError(t, os.WriteFile(p.path, []byte(strings.Join(p.lines, "\n")), 0o644))
		default:
			t.Errorf("%s:%d: $ %s\nthe page shows:\n%s\nit prints (-update writes this into the page):\n%s",
				p.path, c.outputLine, c.script, strings.Join(c.output, "\n"), strings.Join(got.output, "\n"))
		}
	}
}
