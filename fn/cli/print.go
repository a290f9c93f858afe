package cli

import (
	"io"
	"os"

	"github.com/setscheduling/set-scheduling/fn/internal/diff"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/concat"
)

func (r *run) print(text []byte) {
	_, err := r.stdout.Write(text)
	r.flush(err)
}

// flush follows each write to standard output, and is given its error. It fails the run unless all was taken.
func (r *run) flush(err error) {
	if err == nil {
		err = r.stdout.Flush()
	}
	if err != nil && !r.outputFailed {
		r.outputFailed = true
		r.fail(finding.New(finding.InvalidInput,
			"cannot write to standard output: %v; the output is not whole, so check the disk or the program that reads it", files.Cause(err)))
	}
}

// answer prints a ResourceList even after a failure, as kpt takes no answer for an empty package.
func (r *run) answer() {
	if len(r.findings) == len(r.result.Findings) {
		r.printResult(r.result.ResourceList)
		return
	}
	// The engine's answer knows nothing of the command's own faults, and may have edits.
	r.print(r.files[0].Data)
}

func (r *run) printResult(streams ...*krm.Stream) {
	r.flush(writeStreams(r.stdout, streams))
	r.printedResult = r.exitCode == finding.ExitDone
}

// manifests are the outputs that go into the stream.
func (r *run) manifests() []*krm.Stream {
	var streams []*krm.Stream
	for i, output := range r.result.Outputs {
		if !r.files[i].Incidental {
			streams = append(streams, output)
		}
	}
	return streams
}

// writeStreams writes one stream in its own encoding, and several as one stream in UTF-8.
func writeStreams(out io.Writer, streams []*krm.Stream) error {
	if len(streams) == 1 {
		_, err := streams[0].WriteTo(out)
		return err
	}
	joiner := concat.Joiner{Out: out}
	for _, stream := range streams {
		if err := joiner.Add(stream.Edited()); err != nil {
			return err
		}
	}
	return nil
}

// printDiff prints the patches of all files that change, or none.
func (r *run) printDiff() {
	patches := r.patches()
	if r.exitCode == finding.ExitBadInput {
		return
	}
	color := r.isTerminal(r.out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	r.flush(diff.Print(r.stdout, patches, color))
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
		if file.Path != "" {
			path = diff.Path(workDir, file.Path)
		}
		patch, err := diff.NewPatch(diff.File{Path: path, Data: file.Data, Stream: output, Secrets: secret.NewEdit(sources[i], output.Splices())})
		if err != nil {
			r.failOn(file.Name, err)
		}
		patches = append(patches, patch)
	}
	return patches
}
