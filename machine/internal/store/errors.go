package store

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/ncruces/go-sqlite3"
)

func noRoom(err error) bool {
	return errors.Is(err, sqlite3.FULL) || errors.Is(err, sqlite3.IOERR) || errors.Is(err, syscall.ENOSPC)
}

func unwritable(err error) bool {
	return errors.Is(err, sqlite3.READONLY) || errors.Is(err, sqlite3.CANTOPEN) || errors.Is(err, sqlite3.PERM) ||
		errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// explain adds the way on to SQLite's error.
func (s *Store) explain(err error) error {
	way := ""
	switch {
	case err == nil:
		return nil
	case noRoom(err):
		way = "; check that the disk has space, then try again"
	case unwritable(err):
		way = "; make it and its folder writable, then try again"
	case errors.Is(err, sqlite3.CORRUPT), errors.Is(err, sqlite3.NOTADB):
		return s.damaged(err)
	case errors.Is(err, sqlite3.BUSY):
		way = "; another process holds it, so try again"
	}
	return fmt.Errorf("the store %s: %w%s", s.path, err, way)
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("the store %s: %w; it is damaged, and was left as it is: restore it, try sqlite3's .recover on a copy, "+
		"or move its folder aside to start afresh (branches and worktrees are not in it)", s.path, cause)
}
