package store

import "github.com/ncruces/go-sqlite3"

// A Spec is a pinned source, and what one version of the loader made of it.
type Spec struct {
	Hash, Compiler string
	Compiled       []byte
	Source         string
}

// Spec returns the spec with the given hash, or nil.
func (s *Store) Spec(hash string) (spec *Spec, err error) {
	err = s.query("SELECT compiler, compiled, source FROM specs WHERE hash = ?", func(row *sqlite3.Stmt) {
		spec = &Spec{hash, row.ColumnText(0), row.ColumnBlob(1, nil), row.ColumnText(2)}
	}, hash)
	return spec, err
}

// Compiler returns only that field of a spec, or "" if there is none.
func (s *Store) Compiler(hash string) (compiler string, err error) {
	err = s.query("SELECT compiler FROM specs WHERE hash = ?", func(row *sqlite3.Stmt) { compiler = row.ColumnText(0) }, hash)
	return compiler, err
}

// PutSpec adds or replaces a spec.
func (s *Store) PutSpec(spec Spec) error {
	return s.exec("REPLACE INTO specs VALUES (?, ?, ?, ?)", spec.Hash, spec.Compiler, spec.Compiled, spec.Source)
}

// Compact drops the specs that no journal names, and shrinks the file.
func (s *Store) Compact() error {
	err := s.Write(func() error {
		return s.exec(`DELETE FROM specs WHERE hash NOT IN (SELECT entry ->> 'spec' FROM journal WHERE json_valid(entry) AND entry ->> 'spec' IS NOT NULL)
			AND hash NOT IN (SELECT spec FROM runs)`)
	})
	if err != nil {
		return err
	}
	return s.explain(s.conn.Exec("VACUUM"))
}
