package store

import "github.com/ncruces/go-sqlite3"

// Counter returns the highest number that a counter has given.
func (s *Store) Counter(name string) (n int, err error) {
	err = s.query("SELECT n FROM counters WHERE name = ?", func(row *sqlite3.Stmt) { n = row.ColumnInt(0) }, name)
	return n, err
}

// RaiseCounter makes a counter at least n.
func (s *Store) RaiseCounter(name string, n int) error {
	return s.exec("INSERT INTO counters VALUES (?, ?) ON CONFLICT DO UPDATE SET n = max(n, excluded.n)", name, n)
}

// A Receipt shows that a run's effect has changed the store, so that a retry does not.
type Receipt struct{ Key, Run, Value string }

// Receipt returns the value that was stored under key, or "".
func (s *Store) Receipt(key string) (value string, err error) {
	err = s.query("SELECT value FROM receipts WHERE key = ?", func(row *sqlite3.Stmt) { value = row.ColumnText(0) }, key)
	return value, err
}

// PutReceipt stores r until its run ends.
func (s *Store) PutReceipt(r Receipt) error {
	return s.exec("REPLACE INTO receipts VALUES (?, ?, ?)", r.Key, r.Run, r.Value)
}
