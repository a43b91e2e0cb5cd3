package docs

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/effects/internal/files"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/record"
	"github.com/machine/machine/machine"
)

type setWith struct {
	Path   string          `json:"path"`
	Name   string          `json:"name"`
	Fields json.RawMessage `json:"fields"`
}

type setOut struct {
	Found bool `json:"found"`
}

func docSet(_ context.Context, req machine.Request, with setWith) (out setOut, err error) {
	fields, err := record.Merged(with.Fields)
	if err != nil {
		return out, fmt.Errorf("set fields in %s: %w", with.Path, err)
	}
	file := files.ReadText(req, with.Path)
	if file.Exists && !file.OK {
		return out, fmt.Errorf("set fields in %s", file.Problem)
	}
	if _, out.Found = record.Set(file.Text, with.Name, fields); !out.Found {
		return out, nil
	}
	// The file is read again under the lock that appends take, so none of theirs is lost.
	err = intent.Change(req).Append(req.Path(with.Path), nil, func(old []byte) []byte {
		text, err := document.Text(old)
		if text, out.Found = record.Set(text, with.Name, fields); err != nil || !out.Found {
			return old
		}
		return []byte(text)
	})
	if err != nil {
		return out, fmt.Errorf("set fields in %s: %w", with.Path, err)
	}
	return out, nil
}
