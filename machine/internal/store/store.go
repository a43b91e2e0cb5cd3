// Package store keeps runs, journals, pinned specs, counters and claims in one SQLite database.
package store

import (
	"cmp"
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
//
// Format 2 has the tables of 1, and the first write marks a store as 2. That keeps out
// the first release, which would pass over what it does not know in a pinned spec.
const Version = 2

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
	path    string
	conn    *sqlite3.Conn
	version int // 0 while there is no database

	unwritable error
}

// Open connects to the database in dir, if there is one.
func Open(dir string) (*Store, error) {
	s := &Store{path: filepath.Join(dir, "machine.db")}
	if err := s.open(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) open() error {
	info, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		files, _ := os.ReadDir(filepath.Join(filepath.Dir(s.path), "runs"))
		if log, err := os.Stat(s.path + "-wal"); len(files) == 0 && (err != nil || log.Size() == 0) {
			return nil
		}
		if info, err = os.Stat(s.path); err != nil { // unless it has just been made
			return s.damaged(errors.New("it is missing, though the files of its runs are there"))
		}
	}
	if err == nil && info.Size() == 0 { // SQLite would take it for new, and delete its log
		return s.damaged(errors.New("it is empty"))
	}
	if err = s.connect("mode=rw"); unwritable(err) || noRoom(err) {
		return s.connectToRead(err)
	}
	return err
}

// memory is the address space that a connection reserves.
func memory() int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur < 4<<30 {
		return 48 << 20
	}
	return 256 << 20
}

func (s *Store) dial(path, mode string) (*sqlite3.Conn, error) {
	uri := url.URL{Scheme: "file", OmitHost: true, Path: path, RawQuery: mode}
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), memory()), uri.String())
	if err == nil {
		err = conn.BusyTimeout(patience)
	}
	if err == nil { // on macOS a plain fsync leaves the data in the drive's cache
		err = conn.Exec("PRAGMA fullfsync = ON")
	}
	return conn, s.explain(err)
}

func (s *Store) connect(mode string) (err error) {
	if s.conn, err = s.dial(s.path, mode); err != nil {
		return err
	}
	return s.checkVersion()
}

func (s *Store) checkVersion() error {
	switch err := s.run("PRAGMA user_version", nil, func(row *sqlite3.Stmt) { s.version = row.ColumnInt(0) }); {
	case err != nil:
		return err
	case s.version > Version:
		return fmt.Errorf("the store %s has format %d, and this program knows only up to %d: upgrade machine", s.path, s.version, Version)
	case s.version <= 0:
		return s.damaged(errors.New("it holds no runs' tables"))
	}
	return nil
}

// Create makes the database if it is not there. Any number of processes may try at once.
func (s *Store) Create() error {
	if s.version > 0 || s.unwritable != nil {
		return s.unwritable
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return s.explain(err)
	}
	folder, err := os.Open(filepath.Dir(s.path))
	if err != nil {
		return s.explain(err)
	}
	defer folder.Close()
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		return s.explain(err)
	}
	if err := s.open(); err != nil || s.version > 0 {
		return err
	}
	// It is made beside its place, so that an empty database is always a damaged one.
	staged := s.path + ".new"
	if err := s.build(staged); err != nil {
		return err
	}
	if err := cmp.Or(os.Rename(staged, s.path), folder.Sync()); err != nil {
		return s.explain(err)
	}
	return s.open()
}

func (s *Store) build(path string) error {
	for _, left := range []string{path, path + "-journal", path + "-wal", path + "-shm"} {
		os.Remove(left) // by a kill
	}
	conn, err := s.dial(path, "mode=rwc")
	if err != nil {
		return err
	}
	err = conn.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT; PRAGMA journal_mode = WAL", schema, Version))
	return s.explain(cmp.Or(err, conn.Close()))
}

// Close ends the connection.
func (s *Store) Close() error {
	if s.conn == nil {
		return nil
	}
	return s.explain(s.conn.Close())
}

// Stamp differs from its last value if another connection has written. It is 0 while there is no database.
func (s *Store) Stamp() (stamp int, err error) {
	err = s.query("PRAGMA data_version", func(row *sqlite3.Stmt) { stamp = 1 + row.ColumnInt(0) })
	return stamp, err
}

// Write runs f in a transaction, which is on disk when Write returns nil.
func (s *Store) Write(f func() error) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	if err := s.conn.Exec("PRAGMA synchronous = FULL; BEGIN IMMEDIATE"); err != nil {
		return s.explain(err)
	}
	err := s.upgrade()
	if err == nil {
		err = f()
	}
	if err == nil {
		err = s.explain(s.conn.Exec("COMMIT"))
	}
	if err != nil && !s.conn.GetAutocommit() {
		s.conn.Exec("ROLLBACK") // closing rolls back too
	}
	return err
}

func (s *Store) upgrade() error {
	if s.version == Version {
		return nil
	}
	if err := s.checkVersion(); err != nil {
		return err
	}
	return s.explain(s.conn.Exec(fmt.Sprint("PRAGMA user_version = ", Version)))
}
