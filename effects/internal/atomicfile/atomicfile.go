// Package atomicfile changes files wholly, durably and once, however often a change is retried after a crash.
//
// New content is staged beside its target and enters by rename or link. Where a retry must tell
// its own earlier work from another's, a mark is stored after staging and before that step.
package atomicfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A Change is one intent to change a file. It is the same on every retry.
type Change struct {
	ID      string // unique to the intent, and safe in a file name
	MarkDir string // where its mark is kept
}

// Replace puts data at path. A link is followed, and permissions are kept.
func (c Change) Replace(path string, data []byte) error {
	path = resolve(path)
	if err := c.stage(path, data); err != nil {
		return err
	}
	return c.enter(path)
}

// Append replaces the content of path by join(content), which must hold added.
func (c Change) Append(path string, added []byte, join func(old []byte) []byte) error {
	return inTurn(path, func(path string, old []byte) error {
		if exists(c.mark()) && !exists(c.staged(path)) && bytes.Contains(old, added) {
			return syncDir(filepath.Dir(path))
		}
		if err := c.stageAndMark(path, join(old)); err != nil {
			return err
		}
		return c.enter(path)
	})
}

// Update replaces the content of path by edit(content), which must do no more when it is repeated.
func (c Change) Update(path string, edit func(old []byte) []byte) error {
	return inTurn(path, func(path string, old []byte) error {
		if data := edit(old); !bytes.Equal(data, old) {
			return c.Replace(path, data)
		}
		return errors.Join(Remove(c.staged(path)), syncDir(filepath.Dir(path)))
	})
}

// inTurn reads a file for a change. Changes to the files of one folder take turns.
func inTurn(path string, change func(resolved string, old []byte) error) error {
	path = resolve(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX); err != nil {
		return &fs.PathError{Op: "lock", Path: dir.Name(), Err: err}
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return change(path, old)
}

// Create puts data at path unless something is there, and reports whether this change put it there.
func (c Change) Create(path string, data []byte) (created bool, err error) {
	staged := c.staged(path)
	if exists(c.mark()) && exists(path) && (!exists(staged) || sameFile(staged, path)) {
		return true, Remove(staged)
	}
	if err := c.stageAndMark(path, data); err != nil {
		return false, err
	}
	if err := os.Link(staged, path); errors.Is(err, fs.ErrExist) {
		return false, c.abandon(path)
	} else if err != nil {
		return false, errors.Join(err, c.abandon(path))
	}
	return true, Remove(staged)
}

// Move renames a file. It gives fs.ErrExist if to is taken and fs.ErrNotExist if from is missing.
func (c Change) Move(from, to string) error {
	if exists(c.mark()) && exists(to) {
		if sameFile(from, to) || !exists(from) {
			return finishMove(from, to)
		}
	}
	switch {
	case !exists(from):
		return fs.ErrNotExist
	case exists(to):
		return errors.Join(fs.ErrExist, Remove(c.mark()))
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), c.setMark()); err != nil {
		return err
	}
	if err := os.Link(from, to); err != nil {
		return errors.Join(err, Remove(c.mark()))
	}
	return finishMove(from, to)
}

func finishMove(from, to string) error {
	if err := syncDir(filepath.Dir(to)); err != nil {
		return err
	}
	return Remove(from)
}

// Remove deletes a file or an empty folder, if it is there.
func Remove(path string) error {
	if err := os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

func (c Change) mark() string { return filepath.Join(c.MarkDir, c.ID+".mark") }

func (c Change) staged(path string) string {
	return filepath.Join(filepath.Dir(path), ".machine-"+c.ID+".tmp")
}

func (c Change) stage(path string, data []byte) error {
	staged := c.staged(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := Remove(staged); err != nil {
		return err
	}
	f, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if info, statErr := os.Stat(path); statErr == nil {
		err = f.Chmod(info.Mode().Perm())
	}
	if err == nil {
		_, err = f.Write(data)
	}
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(staged))
	}
	return nil
}

// stageAndMark keeps the rule that a mark with no staged file means the content has entered.
func (c Change) stageAndMark(path string, data []byte) error {
	if err := Remove(c.mark()); err != nil {
		return err
	}
	if err := c.stage(path, data); err != nil {
		return err
	}
	if err := c.setMark(); err != nil {
		return errors.Join(err, c.abandon(path))
	}
	return nil
}

func (c Change) setMark() error {
	if err := os.MkdirAll(c.MarkDir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(c.mark(), nil, 0o666); err != nil {
		return err
	}
	return syncDir(c.MarkDir)
}

func (c Change) abandon(path string) error {
	if err := Remove(c.mark()); err != nil {
		return err
	}
	return Remove(c.staged(path))
}

func (c Change) enter(path string) error {
	if err := os.Rename(c.staged(path), path); err != nil {
		return errors.Join(err, c.abandon(path))
	}
	return syncDir(filepath.Dir(path))
}

func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	x, errA := os.Lstat(a)
	y, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
