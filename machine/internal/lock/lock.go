// Package lock keeps two processes from stepping, or driving, one run, and has runs take turns.
package lock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/machine/machine/machine/internal/core"
)

// patience outlasts another process's ordinary step, but not its check.
const patience = 5 * time.Second

// A Folder holds the locks of one store. Each lasts until its file, and every inherited copy of that, is closed.
type Folder string

func (f Folder) stepping(run string) string { return filepath.Join(string(f), run) }
func (f Folder) driving(run string) string  { return f.stepping(run) + "@drive" }

// Step keeps other steppers out.
func (f Folder) Step(ctx context.Context, run string) (*os.File, error) {
	return take(ctx, patience, f.stepping(run), run, "stepping")
}

// Drive keeps other drivers out.
func (f Folder) Drive(run string) (*os.File, error) {
	return take(context.Background(), patience/5, f.driving(run), run, "driving")
}

func take(ctx context.Context, wait time.Duration, path, run, doing string) (*os.File, error) {
	for end := time.Now().Add(wait); ; time.Sleep(5 * time.Millisecond) {
		file, err := tryOnce(path)
		switch {
		case file != nil:
			return file, nil
		case err != nil:
			return nil, fmt.Errorf("lock run %s: %w", run, err)
		case ctx.Err() != nil || time.Now().After(end):
			return nil, core.Errorf(core.Busy, "try again when it has finished", "run %s is busy: another process is %s it", run, doing)
		}
	}
}

// tryOnce gives no file if another has the lock.
func tryOnce(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		// Its last holder may have removed it, and then it locks nothing.
		held, _ := file.Stat()
		if named, _ := os.Stat(path); os.SameFile(held, named) {
			return file, nil
		}
	}
	if file.Close(); errors.Is(err, syscall.EWOULDBLOCK) {
		err = nil
	}
	return nil, err
}

// Stepped reports whether some process is stepping the run.
func (f Folder) Stepped(run string) bool { return held(f.stepping(run)) }

func held(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// Remove deletes the locks of a run that is gone. The caller holds the one for stepping.
func (f Folder) Remove(run string) error {
	for _, path := range []string{f.driving(run), f.stepping(run)} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
