//go:build e2e

package e2e

import (
	"debug/buildinfo"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/internal/transcript"
)

func TestDist(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	source := s.copySource(t)
	// A release must not rely on the settings that make e2e has for Go.
	release := s.with("GOFLAGS=", "CGO_ENABLED=1")
	release.run(t, source, "make dist")
	dist := filepath.Join(source, "dist")

	unpack := func(t *testing.T, system, arch string) (binary string) {
		dir, archive := t.TempDir(), filepath.Join(dist, "set-scheduling_"+system+"_"+arch)
		// The conda environment has Python, and not every system has unzip.
		name, command := "set-scheduling.exe", "python -m zipfile --extract '"+archive+".zip' ."
		if system != "windows" {
			name, command = "set-scheduling", "tar -xzf '"+archive+".tar.gz'"
		}
		s.run(t, dir, command)
		assert.ElementsMatch(t, []string{name, "LICENSE", "README.md"}, strings.Fields(s.run(t, dir, "ls")))
		return filepath.Join(dir, name)
	}

	t.Run("the checksums hold", func(t *testing.T) {
		assert.Equal(t, 6, strings.Count(s.run(t, dist, "sha256sum --check checksums.txt"), ": OK\n"))
	})
	t.Run("another folder, time zone and umask give the same bytes", func(t *testing.T) {
		again := s.copySource(t)
		release.with("TZ=UTC-9", "GOAMD64=v3").run(t, again, "umask 077 && chmod 600 LICENSE && make dist")
		s.run(t, again, "diff -r dist '"+dist+"'")
	})
	for _, system := range []string{"darwin", "linux", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			t.Run(system+"/"+arch, func(t *testing.T) {
				info, err := buildinfo.ReadFile(unpack(t, system, arch))
				require.NoError(t, err)
				assert.Subset(t, info.Settings, []debug.BuildSetting{
					{Key: "GOOS", Value: system}, {Key: "GOARCH", Value: arch}, {Key: "CGO_ENABLED", Value: "0"},
				})
			})
		}
	}
	t.Run("the unpacked binary runs the README's first example", func(t *testing.T) {
		runFirstExample(t, s, filepath.Dir(unpack(t, runtime.GOOS, runtime.GOARCH)))
	})
	t.Run("go install gives one that does", func(t *testing.T) {
		bin := t.TempDir()
		s.with("GOBIN="+bin).run(t, source, "go install .")
		runFirstExample(t, s, bin)
	})
}

// runFirstExample leaves only bin and the system's folders on PATH, so no other build can answer.
func runFirstExample(t *testing.T, s sandbox, bin string) {
	require.FileExists(t, filepath.Join(bin, "set-scheduling"))
	transcript.CheckFirstExample(t, s.with("PATH="+bin+":/usr/bin:/bin").env)
}
