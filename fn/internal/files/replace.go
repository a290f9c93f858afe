package files

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
)

// Change is new content for a file that was read.
type Change struct {
	File    *File
	Content io.WriterTo
}

// Writer replaces files.
type Writer struct {
	// Progress, if set, is told how many files are written. It is called by one goroutine at a time.
	Progress func(done, total int)
	// Parted, if set, is told of each replaced file that had a hard link which does not share its new content.
	Parted func(name string)
}

// Syncing waits for the disk and not for a core, so more run at once than there are cores.
const parallelWrites = 16

// Replace gives every file its new content, or none of them. Each is written and synced beside its
// target, and only then are all renamed. Cancelling ctx gives up, unless the renames have begun.
func (w Writer) Replace(ctx context.Context, changes []Change) (faults []finding.Finding) {
	if faults = checkEach(changes, writable); len(faults) > 0 {
		return faults
	}
	temps := make([]string, len(changes))
	defer func() { faults = append(faults, removeAll(temps)...) }()

	if faults = w.stageAll(ctx, changes, temps); len(faults) > 0 {
		return faults
	}
	if faults = checkEach(changes, untouched); len(faults) > 0 {
		return faults
	}
	parted, err := keepHardLinks(changes, temps)
	if err != nil {
		return []finding.Finding{fault("", "a hard link cannot be kept: %v; check your rights in its folder", err)}
	}
	if ctx.Err() != nil {
		return []finding.Finding{fault("", "interrupted before any file was replaced; run the command again")}
	}
	for i, change := range changes {
		if err := os.Rename(temps[i], change.File.Path); err != nil {
			failed := fault(change.File.Name, "cannot be replaced: %v; if it is a mount point, mount its folder instead", Cause(err))
			return append([]finding.Finding{failed}, restore(changes[:i], temps)...)
		}
		temps[i] = ""
	}
	for _, file := range parted {
		if w.Parted != nil {
			w.Parted(file.Name)
		}
	}
	return nil
}

func checkEach(changes []Change, check func(*File) error) (faults []finding.Finding) {
	for _, change := range changes {
		if err := check(change.File); err != nil {
			faults = append(faults, fault(change.File.Name, "%v", err))
		}
	}
	return faults
}

// writable honours the mode bits even for root: a rename would succeed, but the file was made
// read-only for a reason.
func writable(file *File) error {
	if file.Path == "" {
		return errors.New("is not a regular file, so it cannot be replaced; leave out --write to print the result")
	}
	for _, place := range []struct{ path, fault string }{
		{file.Path, "is read-only"},
		{filepath.Dir(file.Path), "is in a read-only folder"},
	} {
		info, err := os.Stat(place.path)
		if err != nil {
			return fmt.Errorf("cannot be found again: %w; run the command again", Cause(err))
		}
		if !mayWrite(place.path, info) {
			return fmt.Errorf("%s; make that writable, or leave the file out", place.fault)
		}
	}
	return nil
}

// untouched compares bytes, since two writes within a clock tick have the same time.
func untouched(file *File) error {
	data, err := readFile(file.Path, int64(len(file.Data)))
	switch {
	case err != nil && !errors.Is(err, errLimit):
		return fmt.Errorf("cannot be read again: %w; run the command again", Cause(err))
	case err != nil || !bytes.Equal(data, file.Data):
		return errors.New("was changed by another program during the run; run the command again")
	}
	return nil
}

// stageAll fills temps with the paths of the files that it made, whether they are whole or not.
func (w Writer) stageAll(ctx context.Context, changes []Change, temps []string) (faults []finding.Finding) {
	progress := parallel.Progress{Tell: w.Progress, Total: len(changes)}
	errs := make([]error, len(changes))
	parallel.ForWith(parallelWrites, len(changes), func(i int) {
		if ctx.Err() == nil {
			temps[i], errs[i] = stage(changes[i].File.Path, changes[i].Content)
			progress.Step()
		}
	})
	for i, err := range errs {
		if err != nil {
			faults = append(faults, fault(changes[i].File.Name, "cannot be written: %v; check the free space and your rights in its folder", err))
		}
	}
	return faults
}

// stage writes content beside the target, with the target's owner, mode and extended attributes.
// The name has no part of the target's, which may be as long as a name can be, and no ending that a folder yields.
func stage(target string, content io.WriterTo) (path string, err error) {
	info, err := os.Stat(target)
	if err != nil {
		return "", Cause(err)
	}
	temp, err := os.CreateTemp(filepath.Dir(target), ".set-scheduling-*.tmp")
	if err != nil {
		return "", Cause(err)
	}
	err = cmp.Or(fillLike(temp, content, target, info), temp.Close())
	return temp.Name(), Cause(err)
}

func fillLike(temp *os.File, content io.WriterTo, target string, info fs.FileInfo) error {
	buffered := bufio.NewWriterSize(temp, 64<<10)
	if _, err := content.WriteTo(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	// The owner goes first, as a change of owner clears the set-ID bits.
	if err := copyOwner(temp, info); err != nil {
		return fmt.Errorf("its owner cannot be kept: %w", Cause(err))
	}
	// The mode goes last. Without the ACL, the group's bits would give the group all that the ACL's mask allows.
	if err := copyAttributes(temp, target); err != nil {
		return err
	}
	if err := temp.Chmod(info.Mode()); err != nil {
		return err
	}
	return temp.Sync()
}

// restore takes back the replacements that were made before one failed. What it leaves behind is put into temps.
func restore(changes []Change, temps []string) (faults []finding.Finding) {
	for i, change := range changes {
		var err error
		if temps[i], err = stage(change.File.Path, bytes.NewReader(change.File.Data)); err == nil {
			err = os.Rename(temps[i], change.File.Path)
		}
		if err != nil {
			faults = append(faults, fault(change.File.Name, "has its new content and cannot be put back: %v; restore it from version control", Cause(err)))
		}
	}
	return faults
}

func removeAll(temps []string) (faults []finding.Finding) {
	for _, temp := range slices.DeleteFunc(temps, func(path string) bool { return path == "" }) {
		if err := os.Remove(temp); err != nil && !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, fault(temp, "is a temporary file that cannot be removed: %v; delete it", Cause(err)))
		}
	}
	return faults
}
