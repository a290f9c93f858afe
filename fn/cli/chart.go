package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/helm"
)

// valuesFiles says which inputs are a chart's values. It reads the Chart.yaml beside each values.yaml,
// since that need not be among the inputs.
func (r *run) valuesFiles(reader files.Reader, found []*files.File) helm.ValuesFiles {
	values := helm.ValuesFiles{Chart: r.chart, Beside: map[string][]byte{}}
	for _, file := range found {
		if filepath.Base(file.Real) != "values.yaml" {
			continue
		}
		path := filepath.Join(filepath.Dir(file.Real), "Chart.yaml")
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if metadata := r.readOption(reader, path); metadata != nil {
			values.Beside[file.Real] = metadata.Data
		}
	}
	return values
}
