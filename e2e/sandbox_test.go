//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// sandbox runs commands with set-scheduling and the hosts on PATH, and none of the user's settings.
type sandbox struct {
	// links is the first folder on PATH.
	links string
	env   []string
}

type outcome struct {
	stdout, stderr string
	exitCode       int
}

func newSandbox(t *testing.T) sandbox {
	t.Helper()
	s := sandbox{links: t.TempDir()}
	require.NoError(t, os.Symlink(setting(t, "E2E_BINARY"), filepath.Join(s.links, "set-scheduling")))
	require.NoError(t, os.Symlink(setting(t, "E2E_KPT"), filepath.Join(s.links, "kpt")))
	require.NoError(t, os.Symlink(filepath.Join(setting(t, "E2E_TOOLS"), "helm3/bin/helm"), filepath.Join(s.links, "helm3")))

	// Go keeps its caches and settings under HOME, and would fetch and compile everything again.
	goSettings := []string{"GOCACHE", "GOMODCACHE", "GOENV"}
	values, err := exec.Command("go", append([]string{"env"}, goSettings...)...).Output()
	require.NoError(t, err)

	s.env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(
			[]string{"XDG_CACHE_", "XDG_CONFIG_", "XDG_DATA_", "HELM_", "KUBE", "GIT_", "PRE_COMMIT", "ANSIBLE_", "CONTAINER", "MAKE"},
			func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	for i, value := range strings.SplitN(strings.TrimSuffix(string(values), "\n"), "\n", len(goSettings)) {
		s.env = append(s.env, goSettings[i]+"="+value)
	}
	return s.with("LC_ALL=C.UTF-8", "PATH="+s.links+":"+hostProgram(t, "")+":"+os.Getenv("PATH")).withNewHome(t)
}

func setting(t *testing.T, name string) string {
	t.Helper()
	value := os.Getenv(name)
	require.NotEmpty(t, value, "%s is not set: run these tests with make e2e", name)
	return value
}

func hostProgram(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(setting(t, "E2E_TOOLS"), "hosts/bin", name)
}

func (s sandbox) with(variables ...string) sandbox {
	s.env = slices.Concat(s.env, variables)
	return s
}

func (s sandbox) withNewHome(t *testing.T) sandbox {
	t.Helper()
	home := t.TempDir()
	// Ansible looks the user's home up, whatever HOME says.
	return s.with("HOME="+home, "ANSIBLE_REMOTE_TEMP="+home)
}

// try runs a line of shell in dir, whatever its exit code.
func (s sandbox) try(t *testing.T, dir, line string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("bash", "-o", "pipefail", "-c", line)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, s.env, &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err, line)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run returns the standard output of a line of shell that has to succeed.
func (s sandbox) run(t *testing.T, dir, line string) string {
	t.Helper()
	got := s.try(t, dir, line)
	require.Zero(t, got.exitCode, "%s\n%s%s", line, got.stdout, got.stderr)
	return got.stdout
}
