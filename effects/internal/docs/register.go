package docs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/register"
	"github.com/machine/machine/machine"
)

type registerWith struct {
	Path  string                    `json:"path"`
	Form  register.Form             `json:"form"`
	Edits []register.Edit           `json:"edits"`
	Rows  map[string]register.Where `json:"rows"`
	Items []string                  `json:"items"`
}

type registerOut struct {
	Exists  bool                      `json:"exists"`
	Problem string                    `json:"problem"`
	Fields  map[string]string         `json:"fields"`
	Rows    map[string][]register.Row `json:"rows"`
	Items   map[string][]string       `json:"items"`
}

func docRegister(_ context.Context, req machine.Request, with registerWith) (registerOut, error) {
	reg := register.Parse("", with.Form)
	file, _ := source{Path: &with.Path}.read(req, func(text string) (err error) {
		reg, err = with.edit(text)
		return err
	})
	if file.OK && len(with.Edits) > 0 {
		// The file is read again under the lock, so that no other run's edit is lost.
		var refused error
		err := intent.Change(req).Update(req.Path(with.Path), func(old []byte) []byte {
			var text string
			if text, refused = document.Text(old); refused == nil {
				reg, refused = with.edit(text)
			}
			if refused != nil || reg.String() == text {
				return old
			} else if bytes.Contains(old, []byte("\r\n")) {
				return []byte(strings.ReplaceAll(reg.String(), "\n", "\r\n"))
			}
			return []byte(reg.String())
		})
		if err = errors.Join(err, refused); err != nil {
			file.Fail(with.Path, err)
		}
	}
	if !file.OK {
		reg = register.Parse("", with.Form)
	}
	out := registerOut{Exists: file.Exists, Fields: map[string]string{}, Rows: map[string][]register.Row{}, Items: map[string][]string{}}
	if file.Exists {
		out.Problem = file.Problem
	}
	for key := range with.Form.Fields {
		out.Fields[key] = reg.Field(key)
	}
	for name, where := range with.Rows {
		out.Rows[name] = reg.Rows(name, where)
	}
	for _, name := range with.Items {
		out.Items[name] = reg.Items(name)
	}
	return out, nil
}

// edit checks a text, makes the edits, and checks the result.
func (with registerWith) edit(text string) (*register.Register, error) {
	reg := register.Parse(text, with.Form)
	if err := reg.Check(); err != nil || len(with.Edits) == 0 {
		return reg, err
	}
	for _, e := range with.Edits {
		if err := reg.Apply(e); err != nil {
			return reg, err
		}
	}
	if fault, ok := errors.AsType[*register.Fault](reg.Check()); ok {
		return reg, fmt.Errorf("it was left as it is, since the change would spoil it: %s", fault.What)
	}
	return reg, nil
}
