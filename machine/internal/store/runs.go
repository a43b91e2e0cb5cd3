package store

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// ErrExists is returned for the first entry of a run whose id is in use.
var ErrExists = errors.New("the run exists")

// A Run is a snapshot, and the parts of it that queries need.
type Run struct {
	ID, Lifecycle, State, Phase, Parent, Owner, Spec string
	Started, Updated                                 int64
	Seq                                              int
	Snapshot                                         []byte
}

// Append adds the entry numbered r.Seq to a journal, and makes r the run's snapshot.
func (s *Store) Append(r Run, entry []byte) error {
	if r.Seq == 1 {
		if err := s.insert(r); errors.Is(err, sqlite3.CONSTRAINT) {
			return ErrExists
		} else if err != nil {
			return err
		}
	} else {
		err := s.exec("UPDATE runs SET state = ?, phase = ?, owner = ?, spec = ?, updated = ?, seq = ?, snapshot = ? WHERE id = ? AND seq = ?",
			r.State, r.Phase, r.Owner, r.Spec, r.Updated, r.Seq, r.Snapshot, r.ID, r.Seq-1)
		if err != nil {
			return err
		} else if s.conn.Changes() != 1 {
			return fmt.Errorf("run %s was changed by a process that did not hold its lock", r.ID)
		}
	}
	return s.exec("INSERT INTO journal VALUES (?, ?, ?)", r.ID, r.Seq, entry)
}

// Replace makes r, with its whole journal, the run of that id.
func (s *Store) Replace(r Run, journal []json.RawMessage) error {
	err := s.Delete(r.ID)
	if err == nil {
		err = s.insert(r)
	}
	for i := 0; i < len(journal) && err == nil; i++ {
		err = s.exec("INSERT INTO journal VALUES (?, ?, ?)", r.ID, i+1, []byte(journal[i]))
	}
	return err
}

func (s *Store) insert(r Run) error {
	return s.exec("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		r.ID, r.Lifecycle, r.State, r.Phase, r.Parent, r.Owner, r.Spec, r.Started, r.Updated, r.Seq, r.Snapshot)
}

// Delete removes every trace of a run but the numbers that it drew from counters.
func (s *Store) Delete(id string) error {
	for _, sql := range []string{"DELETE FROM runs WHERE id = ?", "DELETE FROM journal WHERE run = ?"} {
		if err := s.exec(sql, id); err != nil {
			return err
		}
	}
	return s.ReleaseAll(id)
}

// Run returns the named run, or nil.
func (s *Store) Run(id string) (*Run, error) {
	runs, err := s.scan("SELECT "+columns+"snapshot FROM runs WHERE id = ?", id)
	if len(runs) == 0 {
		return nil, err
	}
	return &runs[0], err
}

// A Filter selects runs. A nil list or an empty string does not narrow it.
type Filter struct {
	IDs, Lifecycles       []string
	Parent, Owner, Except string
	Finished              *bool
	Brief                 bool // leave the snapshots out
	Limit                 int
}

func (f Filter) from() (sql string, args []any) {
	sql = " FROM runs WHERE true"
	where := func(applies bool, condition string, arg ...any) {
		if applies {
			sql, args = sql+" AND "+condition, append(args, arg...)
		}
	}
	where(f.IDs != nil, "id IN (SELECT value FROM json_each(?))", f.IDs)
	where(f.Lifecycles != nil, "lifecycle IN (SELECT value FROM json_each(?))", f.Lifecycles)
	where(f.Parent != "", "parent <> '' AND parent = ?", f.Parent)
	where(f.Owner != "", "owner = ?", f.Owner)
	where(f.Except != "", "id <> ?", f.Except)
	where(f.Finished != nil && *f.Finished, "phase = 'final'")
	where(f.Finished != nil && !*f.Finished, "phase <> 'final'")
	return sql, args
}

const columns = "id, lifecycle, state, phase, parent, owner, spec, started, updated, seq, "

// Runs returns the runs that f selects, newest first.
func (s *Store) Runs(f Filter) ([]Run, error) {
	snapshot, limit := "snapshot", f.Limit
	if f.Brief {
		snapshot = "NULL"
	}
	if limit <= 0 {
		limit = -1
	}
	from, args := f.from()
	return s.scan("SELECT "+columns+snapshot+from+" ORDER BY n DESC LIMIT ?", append(args, limit)...)
}

// Count is the number of runs that f selects, whatever its limit.
func (s *Store) Count(f Filter) (n int, err error) {
	from, args := f.from()
	err = s.query("SELECT count(*)"+from, func(row *sqlite3.Stmt) { n = row.ColumnInt(0) }, args...)
	return n, err
}

func (s *Store) scan(sql string, args ...any) (runs []Run, err error) {
	err = s.query(sql, func(row *sqlite3.Stmt) {
		text := row.ColumnText
		runs = append(runs, Run{text(0), text(1), text(2), text(3), text(4), text(5), text(6),
			row.ColumnInt64(7), row.ColumnInt64(8), row.ColumnInt(9), row.ColumnBlob(10, nil)})
	}, args...)
	return runs, err
}

// Journal returns a run's entries in order.
func (s *Store) Journal(id string) (entries []json.RawMessage, err error) {
	err = s.query("SELECT entry FROM journal WHERE run = ? ORDER BY seq", func(row *sqlite3.Stmt) {
		entries = append(entries, row.ColumnBlob(0, nil))
	}, id)
	return entries, err
}
