package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// lockPatience is far longer than a run takes. It ends a wait for a program that will never let go.
const lockPatience = 5 * time.Minute

// takeLock makes a run that writes wait for others on the same files, so that it reads what they have written.
func (r *run) takeLock(found *files.Found) error {
	top := found.Top()
	if !r.write || top == "" {
		return nil
	}
	var err error
	r.lock, err = files.Locker{Patience: lockPatience, Tell: r.tell}.Lock(top)
	return err
}

func (r *run) tell(message string) {
	if !r.quiet {
		r.progress.clear()
		// Like progress, this is a courtesy, and a failed write is left for the findings to run into.
		_, _ = fmt.Fprintln(r.err, finding.Printable(message))
	}
}

func (r *run) releaseLock() {
	if r.lock != nil {
		// If this fails, the end of the process releases the lock, and the exit code must still say what was written.
		_ = r.lock.Release()
	}
}

func (r *run) replaceFiles() {
	// A signal that the caller ignores, as nohup does, must stay ignored.
	stops := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(context.Background(), append(stops, syscall.SIGTERM)...)
	defer stop()
	defer r.progress.clear()
	writer := files.Writer{
		Progress: r.progress.phase("writing"),
		Parted: func(name string) {
			r.tell(name + " had a hard link that does not get its new content, and is now a file of its own")
		},
	}
	r.fail(writer.Replace(ctx, r.changes())...)
}
