package store

import (
	"cmp"
	"encoding/json"

	"github.com/ncruces/go-sqlite3"
)

// A Claim is a place in a pool, or in its queue.
type Claim struct {
	Run   string
	Paths []string
	Held  bool
}

// Claims returns a pool's claims in order of arrival.
func (s *Store) Claims(pool string) (claims []Claim, err error) {
	var damaged error
	err = s.query("SELECT run, paths, held FROM claims WHERE pool = ? ORDER BY n", func(row *sqlite3.Stmt) {
		c := Claim{Run: row.ColumnText(0), Held: row.ColumnBool(2)}
		damaged = cmp.Or(damaged, json.Unmarshal(row.ColumnRawText(1), &c.Paths))
		claims = append(claims, c)
	}, pool)
	return claims, cmp.Or(err, s.explain(damaged))
}

// Pools names those in which a run has a claim or numbers.
func (s *Store) Pools(run string) (pools []string, err error) {
	err = s.query("SELECT pool FROM claims WHERE run = ?1 UNION SELECT pool FROM numbers WHERE run = ?1",
		func(row *sqlite3.Stmt) { pools = append(pools, row.ColumnText(0)) }, run)
	return pools, err
}

// PutClaim adds a claim, or changes it without losing its turn.
func (s *Store) PutClaim(pool string, c Claim) error {
	return s.exec("INSERT INTO claims VALUES (NULL, ?, ?, ?, ?) ON CONFLICT (pool, run) DO UPDATE SET paths = excluded.paths, held = excluded.held",
		pool, c.Run, c.Paths, c.Held)
}

// LeaveQueues removes the claims that a run is still waiting for.
func (s *Store) LeaveQueues(run string) error {
	return s.exec("DELETE FROM claims WHERE run = ? AND NOT held", run)
}

// Release frees some of a run's numbers in a pool, or with nil all that it has there.
func (s *Store) Release(pool, run string, numbers []int) error {
	if numbers != nil {
		return s.exec("DELETE FROM numbers WHERE pool = ? AND run = ? AND n IN (SELECT value FROM json_each(?))", pool, run, numbers)
	}
	return cmp.Or(s.exec("DELETE FROM claims WHERE pool = ? AND run = ?", pool, run), s.exec("DELETE FROM numbers WHERE pool = ? AND run = ?", pool, run))
}

// ReleaseAll frees all that only an unfinished run needs.
func (s *Store) ReleaseAll(run string) error {
	for _, table := range []string{"claims", "numbers", "receipts"} {
		if err := s.exec("DELETE FROM "+table+" WHERE run = ?", run); err != nil {
			return err
		}
	}
	return nil
}

// Numbers maps each number taken from a pool to the key of the effect that took it.
func (s *Store) Numbers(pool string) (map[int]string, error) {
	used := map[int]string{}
	return used, s.query("SELECT n, key FROM numbers WHERE pool = ?", func(row *sqlite3.Stmt) { used[row.ColumnInt(0)] = row.ColumnText(1) }, pool)
}

// PutNumber gives a number to a run.
func (s *Store) PutNumber(pool string, n int, run, key string) error {
	return s.exec("INSERT INTO numbers VALUES (?, ?, ?, ?)", pool, n, run, key)
}

// GiveNumbers passes those of numbers that one run holds to another.
func (s *Store) GiveNumbers(pool, from, to string, numbers []int) error {
	return s.exec("UPDATE numbers SET run = ? WHERE pool = ? AND run = ? AND n IN (SELECT value FROM json_each(?))", to, pool, from, numbers)
}
