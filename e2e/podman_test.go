//go:build e2e

package e2e

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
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

// store is podman's folder, which all tests share. The first that needs the image builds it.
var store struct {
	dir   string
	once  sync.Once
	build outcome
	// env is that of the build, and nil before it.
	env []string
}

func TestMain(m *testing.M) {
	var err error
	// The name is short, to leave room for podman's sockets.
	if store.dir, err = os.MkdirTemp("", "podman"); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := removeStore(); err != nil {
		log.Fatal(err)
	}
}

func removeStore() error {
	if store.env != nil {
		// Without root, only podman may delete an image's files.
		remove := exec.Command("bash", "-c", "podman rmi --all --force")
		remove.Env = append(store.env, "HOME="+store.dir)
		if output, err := remove.CombinedOutput(); err != nil {
			return fmt.Errorf("removing the image: %w\n%s", err, output)
		}
	}
	return os.RemoveAll(store.dir)
}

// withImage gives podman no registry, and a store that has only the image.
func (s sandbox) withImage(t *testing.T) sandbox {
	t.Helper()
	s = s.with(
		"CONTAINERS_CONF_OVERRIDE="+filepath.Join(store.dir, "containers.conf"),
		"CONTAINERS_STORAGE_CONF="+filepath.Join(store.dir, "storage.conf"),
		"CONTAINERS_REGISTRIES_CONF="+filepath.Join(store.dir, "registries.conf"),
		"PODMAN_IGNORE_CGROUPSV1_WARNING=1",
		// kpt reads the first up to beta.58, and the second after it.
		"KPT_FN_RUNTIME=podman", "KRM_FN_RUNTIME=podman")
	// kustomize knows no other name.
	require.NoError(t, os.Symlink(hostProgram(t, "podman"), filepath.Join(s.links, "docker")))
	store.once.Do(func() {
		write(t, store.dir, "containers.conf", fmt.Sprintf(containersConf, store.dir))
		write(t, store.dir, "storage.conf", fmt.Sprintf(storageConf, store.dir))
		write(t, store.dir, "registries.conf", "")
		store.env = s.env
		store.build = s.try(t, checkout.Root(t), "make image ENGINE=podman")
	})
	require.Zero(t, store.build.exitCode, "make image\n%s%s", store.build.stdout, store.build.stderr)
	return s
}

func TestImage(t *testing.T) {
	t.Parallel()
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
