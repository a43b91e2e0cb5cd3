package store

import "github.com/ncruces/go-sqlite3"

// A Spec is a pinned source, and what one version of the loader made of it.
type Spec struct {
	Hash, Compiler   string
	Compiled, Source []byte
}

// Spec returns the spec with the given hash, or nil.
func (s *Store) Spec(hash string) (spec *Spec, err error) {
	err = s.query("SELECT compiler, compiled, source FROM specs WHERE hash = ?", func(row *sqlite3.Stmt) {
		spec = &Spec{hash, row.ColumnText(0), row.ColumnBlob(1, nil), row.ColumnBlob(2, nil)}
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
