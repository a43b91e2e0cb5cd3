package store

import (
	"sync/atomic"
	"testing"

	"github.com/ncruces/go-sqlite3/vfs"
)

// A syncCounter is the system's files, and counts how they are flushed.
type syncCounter struct {
	vfs.VFSFilename
	full, plain atomic.Int32
}

func (c *syncCounter) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, flags, err := c.VFSFilename.OpenFilename(name, flags)
	if err != nil || flags&vfs.OPEN_WAL == 0 {
		return file, flags, err
	}
	return countedFile{file, c}, flags, nil
}

type countedFile struct {
	vfs.File
	counter *syncCounter
}

func (f countedFile) Sync(flags vfs.SyncFlag) error {
	if flags&vfs.SYNC_FULL == vfs.SYNC_FULL {
		f.counter.full.Add(1)
	} else {
		f.counter.plain.Add(1)
	}
	return f.File.Sync(flags)
}

// On macOS the driver gives F_FULLFSYNC for SYNC_FULL, and for nothing else.
func TestWriteAsksForAFullSync(t *testing.T) {
	counter := &syncCounter{VFSFilename: vfs.Find("").(vfs.VFSFilename)}
	vfs.Register("counted", counter)
	s, err := Open(t.TempDir())
	if err == nil {
		err = s.Create()
	}
	if err == nil {
		s.Close()
		err = s.connect("mode=rw&vfs=counted")
	}
	if err == nil {
		defer s.Close()
		err = s.Write(func() error { return s.RaiseCounter("n", 1) })
	}
	if err != nil || counter.full.Load() == 0 || counter.plain.Load() > 0 {
		t.Errorf("%d full and %d plain syncs of the log (%v)", counter.full.Load(), counter.plain.Load(), err)
	}
}
