package core

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/machine/machine/spec/data"
)

// A Site is where a run lives.
type Site struct {
	// Main is the main checkout of the repository that it was started in, or outside one that folder.
	Main string `json:"main"`
	// Home is the checkout that holds its store. It is empty for a store that is kept elsewhere.
	Home string `json:"home,omitempty"`
	// Inode is that of the folder above the store, which a move keeps and a copy does not.
	Inode uint64 `json:"inode,omitempty,string"`
}

// A Rename says that what was in one folder is now in another.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Within reports whether path is dir, or lies under it.
func Within(dir, path string) bool {
	return dir != "" && (path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/"))
}

// Renamed gives path under the new name of the innermost folder that holds it.
func Renamed(path string, renames []Rename) string {
	var best Rename
	for _, r := range renames {
		if Within(r.From, path) && len(r.From) > len(best.From) {
			best = r
		}
	}
	return best.To + path[len(best.From):]
}

// RenamedIn applies [Renamed] to each string in a JSON value. Text that only mentions a path stays as it is.
func RenamedIn(raw json.RawMessage, renames []Rename) json.RawMessage {
	var items []json.RawMessage
	switch raw = bytes.TrimSpace(raw); {
	case len(raw) == 0 || len(renames) == 0:
	case raw[0] == '"':
		if path := Renamed(data.Text(raw), renames); path != data.Text(raw) {
			return data.String(path)
		}
	case raw[0] == '[' && json.Unmarshal(raw, &items) == nil:
		for i, item := range items {
			items[i] = RenamedIn(item, renames)
		}
		return data.List(items)
	case raw[0] == '{':
		if fields, err := data.Parse(raw); err == nil {
			for i, m := range fields {
				fields[i].Value = RenamedIn(m.Value, renames)
			}
			return fields.JSON()
		}
	}
	return raw
}

// relocate takes the run to where its folders now are, with each path that it has kept.
func (t *stepper) relocate() error {
	s, renames := &t.s, t.in.Renames
	if len(renames) == 0 || slices.ContainsFunc(renames, func(r Rename) bool { return !path.IsAbs(r.From) || !path.IsAbs(r.To) }) {
		return Errorf(Invalid, "", "a relocation needs absolute folders to rename")
	}
	for _, folder := range []*string{&s.Dir, &s.Site.Main, &s.Site.Home, &s.Checkout, &s.Source} {
		*folder = Renamed(*folder, renames)
	}
	for _, value := range []*json.RawMessage{&s.Input, &s.Vars, &s.Bound, &s.Approved} {
		*value = RenamedIn(*value, renames)
	}
	if was := s.Fallback; was != nil {
		s.Fallback = &Fallback{was.Node, RenamedIn(was.Vars, renames), RenamedIn(was.Bound, renames)}
	}
	s.Site.Inode = t.in.Inode
	var all []Rename
	for _, r := range s.Renamed {
		all = append(all, Rename{r.From, Renamed(r.To, renames)})
	}
	s.Renamed = slices.DeleteFunc(append(all, renames...), func(r Rename) bool { return r.From == r.To })
	t.entry.Says = append(t.entry.Says, fmt.Sprintf("run %s now lives in %s, having come from %s", s.Run, renames[0].To, renames[0].From))
	switch {
	case s.Work == nil: // what it shows names the old place too
		s.Work, s.Phase = &Work{Task: Arriving}, Running
	case t.in.Unbegun && s.Phase == Running:
		s.Work = t.renamed(s.Work, renames)
		t.entry.Effect = s.Work.Intent
	default:
		s.Work, s.Phase = t.renamed(s.Work, renames), Interrupted
	}
	return nil
}

func (t *stepper) renamed(w *Work, renames []Rename) *Work {
	if w == nil {
		return nil
	}
	moved := *w
	moved.Data, moved.Under, moved.Locals = RenamedIn(w.Data, renames), t.renamed(w.Under, renames), slices.Clone(w.Locals)
	for i, l := range w.Locals {
		moved.Locals[i].Value = RenamedIn(l.Value, renames)
	}
	if w.Intent != nil {
		moved.Intent = new(*w.Intent)
		moved.Intent.With = t.argumentsAnew(&moved, RenamedIn(w.Intent.With, renames))
	}
	return &moved
}

// argumentsAnew evaluates those of w's effect again, since they may hold a path within a command.
// If the effect would no longer be asked for, it is still to be finished, with the old ones.
func (t *stepper) argumentsAnew(w *Work, old json.RawMessage) json.RawMessage {
	if w.Task == Arriving || w.Task == Approving {
		return old
	}
	then := *t
	then.s.Work, then.s.Updated, then.s.Phase = w, w.Intent.Time, Running
	if i, with, err := t.spec.NextEffect(then.block(), w.Index, then.facts()); err == nil && i == w.Index {
		return with
	}
	return old
}
