package cli

import (
	"io"
	"path/filepath"
	"runtime/debug"

	"github.com/setscheduling/set-scheduling/fn/internal/diff"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/sarif"
)

func (r *run) writeSARIF(out io.Writer) error {
	workDir, err := files.WorkDir()
	if err != nil {
		return err
	}
	known := map[string]string{}
	pathOf := func(name string) string {
		if _, isKnown := known[name]; !isKnown {
			known[name] = r.pathInRepository(workDir, name)
		}
		return known[name]
	}
	return sarif.Write(out, r.findings, sarif.Run{Version: version(debug.ReadBuildInfo()), PathOf: pathOf})
}

// pathInRepository names a file as a patch does, since a pull request knows its files from the top of the work tree.
func (r *run) pathInRepository(workDir, name string) string {
	if name == "" {
		// GitHub refuses a whole report for one result without a file, so one about the run stands at its first path.
		name = r.inputs()[0]
	}
	if name == files.Stdin || name == files.StdinName {
		return ""
	}
	resolved, err := files.RealPath(name)
	if err != nil {
		return filepath.ToSlash(name) // It is missing, or only a host knows it.
	}
	return diff.Path(workDir, resolved)
}
