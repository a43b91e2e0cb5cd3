package store

import (
	"encoding/json"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// query calls each on every row. A database that is not there has none.
func (s *Store) query(sql string, each func(*sqlite3.Stmt), args ...any) error {
	if s.version == 0 {
		return nil
	}
	return s.run(sql, args, each)
}

func (s *Store) exec(sql string, args ...any) error { return s.run(sql, args, nil) }

func (s *Store) run(sql string, args []any, each func(*sqlite3.Stmt)) error {
	stmt, _, err := s.conn.Prepare(sql)
	if err != nil {
		return s.explain(err)
	}
	defer stmt.Close()
	for i, arg := range args {
		if err := bind(stmt, i+1, arg); err != nil {
			return s.explain(err)
		}
	}
	for stmt.Step() {
		each(stmt)
	}
	return s.explain(stmt.Err())
}

func bind(stmt *sqlite3.Stmt, param int, arg any) error {
	switch arg := arg.(type) {
	case string:
		return stmt.BindText(param, arg)
	case []byte:
		return stmt.BindRawText(param, arg)
	case int:
		return stmt.BindInt(param, arg)
	case int64:
		return stmt.BindInt64(param, arg)
	case bool:
		return stmt.BindBool(param, arg)
	case []string, []int:
		list, _ := json.Marshal(arg) // these always encode
		return stmt.BindRawText(param, list)
	}
	return fmt.Errorf("cannot bind a %T", arg)
}
