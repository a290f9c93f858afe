package files

import (
	"errors"
	"io/fs"
	"os"

	"github.com/pkg/xattr"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func fault(name, format string, args ...any) finding.Finding {
	return finding.New(finding.InvalidInput, format, args...).In(name)
}

func unreadable(name string, err error) finding.Finding {
	if errors.Is(err, fs.ErrNotExist) {
		return fault(name, "does not exist; check the path")
	}
	return fault(name, "cannot be read: %v; check the path and its permissions", Cause(err))
}

// Cause strips the operation and path from an error of package os or xattr, for a message that has its own place.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	if attributeErr, ok := errors.AsType[*xattr.Error](err); ok {
		return attributeErr.Err
	}
	return err
}
