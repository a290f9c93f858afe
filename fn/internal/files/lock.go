package files

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

// Locker keeps runs that write the same files from working at the same time.
type Locker struct {
	// Patience is how long to wait for another run.
	Patience time.Duration
	// Tell is given what the user should know at once: that the run waits, or goes on without a lock.
	Tell func(message string)
}

// Lock is held until Release, or until the process ends in any way.
type Lock struct{ held []*flock.Flock }

// lockStep is one file or folder to lock.
type lockStep struct {
	file *flock.Flock
	// isShared lets others take the same step, as long as they share it too.
	isShared bool
}

const lockRetryDelay = 25 * time.Millisecond

// Lock waits until no other run writes in the folder, above it or below it. The folder is a real path.
func (l Locker) Lock(folder string) (*Lock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), l.Patience)
	defer cancel()

	lock := &Lock{}
	for _, step := range lockSteps(folder) {
		err := l.take(ctx, step)
		switch {
		case err == nil:
			lock.held = append(lock.held, step.file)
		case errors.Is(err, context.DeadlineExceeded):
			gaveUp := fmt.Errorf("another program has kept %s locked for %v; run the command again when it has ended", step.file.Path(), l.Patience)
			return nil, errors.Join(gaveUp, lock.Release())
		case step.isShared:
			// A folder above may be closed to this user, who then cannot run on it either.
		default:
			// Some network file systems have no locks, and must still be usable.
			l.Tell(fmt.Sprintf("%s cannot be locked (%v), so start no other --write there until this one ends", step.file.Path(), Cause(err)))
		}
	}
	return lock, nil
}

func (l Locker) take(ctx context.Context, step lockStep) error {
	try, wait := step.file.TryLock, step.file.TryLockContext
	if step.isShared {
		try, wait = step.file.TryRLock, step.file.TryRLockContext
	}
	isTaken, err := try()
	if isTaken || err != nil {
		return err
	}
	l.Tell("waiting for another run that writes in " + step.file.Path())
	_, err = wait(ctx, lockRetryDelay)
	return err
}

// Release lets the next run start.
func (l *Lock) Release() error {
	var errs []error
	for _, file := range l.held {
		errs = append(errs, file.Unlock())
	}
	return errors.Join(errs...)
}
