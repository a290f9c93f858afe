package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/diff"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

func (r *run) writeDiff(out io.Writer) error {
	workDir, err := files.WorkDir()
	if err != nil {
		return fmt.Errorf("the working folder, which a patch names files from, is gone: %w", files.Cause(err))
	}
	color := r.isTerminal(r.out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	printer := diff.NewPrinter(out, color)
	for i, output := range r.result.Outputs {
		if output == nil || !output.Changed() {
			continue
		}
		// Git patches no file through a symlink, so the patch names the file itself.
		path := r.files[i].Name
		if r.files[i].Real != "" {
			path = diff.Path(workDir, r.files[i].Real)
		}
		if err := writeFileDiff(printer, path, r.files[i].Data, output); err != nil {
			return err
		}
	}
	return printer.Flush()
}

// writeFileDiff prints a patch for the file's own bytes, which may be more than the stream's text.
func writeFileDiff(printer *diff.Printer, path string, before []byte, output *krm.Stream) error {
	text, splices := output.Text(), output.Splices()
	if output.IsUTF16() {
		var after bytes.Buffer
		if _, err := output.WriteTo(&after); err != nil {
			return err
		}
		if err := printer.Comment(path+" is UTF-16, so its patch is binary. As text:", text, splices); err != nil {
			return err
		}
		return printer.Binary(path, before, after.Bytes())
	}
	mark := output.Mark()
	return printer.Text(path, mark+text, yamledit.Shift(slices.Clone(splices), len(mark)))
}
