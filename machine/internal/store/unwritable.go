package store

import (
	"os"

	"github.com/ncruces/go-sqlite3/vfs"
)

// Writable gives the reason, if it is known already, why nothing can be written.
func (s *Store) Writable() error { return s.unwritable }

// connectToRead opens a database that cannot be written, for the given reason.
// Even a reader must create the log's files, unless they are there already. With
// no log, the database is whole, and SQLite can be told that it will not change.
func (s *Store) connectToRead(reason error) error {
	s.Close()
	s.conn, s.unwritable = nil, reason
	vfs.Register("machine-read", readingVFS{vfs.Find("").(vfs.VFSFilename)})
	mode := "mode=ro&vfs=machine-read"
	if log, err := os.Stat(s.path + "-wal"); err != nil || log.Size() == 0 {
		mode += "&immutable=1"
	}
	err := s.connect(mode)
	if unwritable(err) || noRoom(err) {
		return reason
	}
	return err
}

// A readingVFS opens the log read-only. SQLite always asks to write it, and the driver does not fall back.
type readingVFS struct{ vfs.VFSFilename }

func (v readingVFS) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if flags&vfs.OPEN_WAL != 0 {
		flags = flags&^(vfs.OPEN_READWRITE|vfs.OPEN_CREATE) | vfs.OPEN_READONLY
	}
	return v.VFSFilename.OpenFilename(name, flags)
}
