package machine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// lockPatience outlasts another process's ordinary step, but not its check.
const lockPatience = 5 * time.Second

func (r *Runtime) lockPath(run string) string { return filepath.Join(r.Place.State, "locks", run) }

// lock keeps other steppers out until the file, and every inherited copy of it, is closed.
func (r *Runtime) lock(ctx context.Context, run string) (*os.File, error) {
	if err := r.store.Writable(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	return lockFile(ctx, r.lockPath(run), run, "stepping")
}

// Reserve keeps a second driver away from a run until the file, and every
// inherited copy of it, is closed. It hinders no step.
func (r *Runtime) Reserve(run string) (*os.File, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience/5)
	defer cancel()
	return lockFile(ctx, r.lockPath(run)+"@drive", run, "driving")
}

func lockFile(ctx context.Context, path, run, doing string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fmt.Errorf("lock run %s: %w", run, err)
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fmt.Errorf("lock run %s: %w", run, err)
	}
	for ; ; time.Sleep(5 * time.Millisecond) {
		err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		switch {
		case err == nil:
			return f, nil
		case !errors.Is(err, syscall.EWOULDBLOCK):
			f.Close()
			return nil, fmt.Errorf("lock run %s: %w", run, err)
		case ctx.Err() != nil:
			f.Close()
			return nil, errorf(Busy, "try again when it has finished", "run %s is busy: another process is %s it", run, doing)
		}
	}
}

// locked reports whether some process is stepping the run.
func (r *Runtime) locked(run string) bool {
	f, err := os.Open(r.lockPath(run))
	if err != nil {
		return false
	}
	defer f.Close()
	return errors.Is(syscall.Flock(int(f.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
