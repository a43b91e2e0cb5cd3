// Package store keeps runs, journals, pinned specs, counters and claims in one SQLite database.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// Version is the format of the database. A newer one is refused untouched.
const Version = 1

const schema = `
CREATE TABLE runs (
	n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
	lifecycle TEXT NOT NULL, state TEXT NOT NULL, phase TEXT NOT NULL, parent TEXT NOT NULL, owner TEXT NOT NULL, spec TEXT NOT NULL,
	started INTEGER NOT NULL, updated INTEGER NOT NULL, seq INTEGER NOT NULL, snapshot TEXT NOT NULL);
CREATE INDEX unfinished ON runs (n) WHERE phase <> 'final';
CREATE INDEX children ON runs (parent) WHERE parent <> '';
CREATE TABLE journal (run TEXT NOT NULL, seq INTEGER NOT NULL, entry TEXT NOT NULL, UNIQUE (run, seq));
CREATE TABLE specs (hash TEXT PRIMARY KEY, compiler TEXT NOT NULL, compiled TEXT NOT NULL, source TEXT NOT NULL);
CREATE TABLE counters (name TEXT PRIMARY KEY, n INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE claims (n INTEGER PRIMARY KEY, pool TEXT NOT NULL, run TEXT NOT NULL, paths TEXT NOT NULL, held INTEGER NOT NULL, UNIQUE (pool, run));
CREATE TABLE numbers (pool TEXT, n INTEGER, run TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (pool, n)) WITHOUT ROWID;
CREATE TABLE receipts (key TEXT PRIMARY KEY, run TEXT NOT NULL, value TEXT NOT NULL) WITHOUT ROWID;
`

// patience is how long a statement waits for another process's transaction.
const patience = 30 * time.Second

// A Store is one connection. Until the database exists, it reads as empty.
type Store struct {
	path  string
	conn  *sqlite3.Conn
	ready bool // the tables exist

	unwritable error
}

// Open connects to the database in dir, if there is one.
func Open(dir string) (*Store, error) {
	s := &Store{path: filepath.Join(dir, "machine.db")}
	if _, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	err := s.connect("mode=rw")
	if unwritable(err) || noRoom(err) {
		err = s.connectToRead(err)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// memory is the address space that a connection reserves.
func memory() int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur < 4<<30 {
		return 48 << 20
	}
	return 256 << 20
}

func (s *Store) connect(mode string) (err error) {
	uri := url.URL{Scheme: "file", OmitHost: true, Path: s.path, RawQuery: mode}
	if s.conn, err = sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), memory()), uri.String()); err != nil {
		return s.explain(err)
	}
	if err := s.conn.BusyTimeout(patience); err != nil {
		return s.explain(err)
	}
	return s.checkVersion()
}

func (s *Store) checkVersion() error {
	var version int
	if err := s.run("PRAGMA user_version", nil, func(row *sqlite3.Stmt) { version = row.ColumnInt(0) }); err != nil {
		return err
	}
	if version > Version {
		return fmt.Errorf("the store %s has format %d, and this program knows only up to %d: upgrade machine", s.path, version, Version)
	}
	s.ready = version > 0
	return nil
}

// Create makes the database if it is not there. Any number of processes may try at once.
func (s *Store) Create() error {
	if s.ready || s.unwritable != nil {
		return s.unwritable
	}
	if s.conn == nil {
		if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
			return s.explain(err)
		}
		if err := s.connect("mode=rwc"); err != nil {
			return err
		}
	}
	// SQLite does not wait for the lock that this change of mode needs.
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		err := s.conn.Exec("PRAGMA journal_mode = WAL")
		if err == nil {
			break
		}
		if !errors.Is(err, sqlite3.BUSY) || time.Now().After(deadline) {
			return s.explain(err)
		}
	}
	err := s.Write(func() error {
		if err := s.checkVersion(); err != nil || s.ready {
			return err
		}
		return s.explain(s.conn.Exec(schema + fmt.Sprint("PRAGMA user_version = ", Version)))
	})
	s.ready = err == nil
	return err
}

// Close ends the connection.
func (s *Store) Close() error {
	if s.conn == nil {
		return nil
	}
	return s.explain(s.conn.Close())
}

// Write runs f in a transaction, which is on disk when Write returns nil.
func (s *Store) Write(f func() error) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	if err := s.conn.Exec("PRAGMA synchronous = FULL; BEGIN IMMEDIATE"); err != nil {
		return s.explain(err)
	}
	err := f()
	if err == nil {
		err = s.explain(s.conn.Exec("COMMIT"))
	}
	if err != nil && !s.conn.GetAutocommit() {
		s.conn.Exec("ROLLBACK") // closing rolls back too
	}
	return err
}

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
		way = "; it is damaged, and was left as it is: restore it, try sqlite3's .recover on a copy, or move its folder aside to start afresh (branches and worktrees are not in it)"
	case errors.Is(err, sqlite3.BUSY):
		way = "; another process holds it, so try again"
	}
	return fmt.Errorf("the store %s: %w%s", s.path, err, way)
}
