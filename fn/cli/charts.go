package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/store"
)

// chartStore is nil without --chart-dir and --pull. The cache counts only under --pull, so that a run's result
// does not depend on what earlier runs have left on the machine.
func (r *run) chartStore() (*store.Store, error) {
	charts := &store.Store{Folder: r.chartDir, Pulls: r.pull}
	switch {
	case r.chartDir == "" && !r.pull:
		return nil, nil
	case r.chartDir == "":
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("--pull: %w; name a folder with --chart-dir", err)
		}
		charts.Folder = filepath.Join(cache, "set-scheduling", "charts")
	case !r.pull:
		if _, err := os.ReadDir(r.chartDir); err != nil {
			return nil, fmt.Errorf("--chart-dir: %w", err)
		}
	}
	if !r.quiet {
		charts.Progress = func(chart store.Reference) {
			// It is a courtesy, so a failed write is left for the findings to run into.
			_, _ = fmt.Fprintln(r.err, strings.TrimSpace("pulling "+chart.Name+" "+chart.Versions))
		}
	}
	return charts, nil
}
