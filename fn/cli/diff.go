package cli

import (
	"io"
	"os"

	"github.com/setscheduling/set-scheduling/fn/internal/diff"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
)

// printDiff prints the patches of all files that change, or none.
func (r *run) printDiff() {
	patches := r.patches()
	if r.exitCode == finding.ExitBadInput {
		return
	}
	color := r.isTerminal(r.out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	r.print(func(out io.Writer) error {
		printer := diff.NewPrinter(out, color)
		for _, patch := range patches {
			if err := printer.Print(patch); err != nil {
				return err
			}
		}
		return printer.Flush()
	})
}

func (r *run) patches() []diff.Patch {
	workDir, err := files.WorkDir()
	if err != nil {
		r.fail(finding.New(finding.InvalidInput, "the working folder, which a patch names files from, is gone: %v", files.Cause(err)))
		return nil
	}
	sources := r.secretSources()
	var patches []diff.Patch
	for i, output := range r.result.Outputs {
		if output == nil || !output.Changed() {
			continue
		}
		file := r.files[i]
		// Git patches no file through a symlink, so the patch names the file itself.
		path := file.Name
		if file.Real != "" {
			path = diff.Path(workDir, file.Real)
		}
		patch, err := diff.NewPatch(diff.File{Path: path, Data: file.Data, Stream: output, Secrets: secret.NewEdit(sources[i], output.Splices())})
		if err != nil {
			r.failOn(file.Name, err)
		}
		patches = append(patches, patch)
	}
	return patches
}
