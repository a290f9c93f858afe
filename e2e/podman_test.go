//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/internal/checkout"
)

// runc, because crun fails on hybrid cgroups. No network, because kpt fn doc does not say so itself
// and podman would set up a bridge.
const containersConf = `[containers]
netns = "none"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
tmp_dir = "%[1]s/tmp"
[network]
network_config_dir = "%[1]s/networks"
`

const storageConf = `[storage]
driver = "vfs"
graphroot = "%[1]s/images"
rootless_storage_path = "%[1]s/images"
runroot = "%[1]s/run"
`

// withImage gives podman an empty store and no registry, and builds the image into it.
func (s sandbox) withImage(t *testing.T) sandbox {
	t.Helper()
	// Not t.TempDir, whose long name leaves no room for podman's sockets.
	dir, err := os.MkdirTemp("", "podman")
	require.NoError(t, err)
	write(t, dir, "containers.conf", fmt.Sprintf(containersConf, dir))
	write(t, dir, "storage.conf", fmt.Sprintf(storageConf, dir))
	write(t, dir, "registries.conf", "")
	s = s.with(
		"CONTAINERS_CONF_OVERRIDE="+filepath.Join(dir, "containers.conf"),
		"CONTAINERS_STORAGE_CONF="+filepath.Join(dir, "storage.conf"),
		"CONTAINERS_REGISTRIES_CONF="+filepath.Join(dir, "registries.conf"),
		"PODMAN_IGNORE_CGROUPSV1_WARNING=1",
		// kpt reads the first up to beta.58, and the second after it.
		"KPT_FN_RUNTIME=podman", "KRM_FN_RUNTIME=podman")
	// kustomize knows no other name.
	require.NoError(t, os.Symlink(hostProgram(t, "podman"), filepath.Join(s.links, "docker")))
	t.Cleanup(func() {
		// Without root, only podman may delete an image's files.
		s.run(t, dir, "podman rmi --all --force")
		assert.NoError(t, os.RemoveAll(dir))
	})
	s.run(t, checkout.Root(t), "make image ENGINE=podman")
	return s
}

func TestImage(t *testing.T) {
	s := newSandbox(t).withImage(t)
	dir := copyExample(t, "pipe")

	t.Run("runs as nobody without a network", func(t *testing.T) {
		got := s.run(t, dir, "podman run --rm -i --user nobody --network none --read-only set-scheduling:latest"+
			" --node-selector example.com/pool=platform --toleration dedicated=platform:NoSchedule <app.yaml")
		assert.Equal(t, read(t, dir, "expected.yaml"), got)
	})
	t.Run("is nobody by default", func(t *testing.T) {
		assert.Equal(t, "65534:65534\n", s.run(t, dir, "podman image inspect --format '{{.Config.User}}' set-scheduling:latest"))
	})
	t.Run("holds only the binary and its user", func(t *testing.T) {
		files := s.run(t, dir, `podman create --name files set-scheduling:latest >&2 && podman export files | tar -t`)
		assert.ElementsMatch(t, []string{"etc/", "etc/passwd", "set-scheduling"}, strings.Fields(files))
	})
}
