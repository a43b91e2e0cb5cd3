package coord

import (
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec/data"
)

// A Query selects runs.
type Query struct {
	IDs, Lifecycles []string
	Parent          string
	Finished        *bool
	Brief           bool
	Limit           int
	Where, Select   map[string]json.RawMessage
}

// A RunList is what a Query finds.
type RunList struct {
	Runs     []RunInfo                    `json:"runs"`
	Total    int                          `json:"total"`
	Damaged  []string                     `json:"damaged"`
	Selected map[string][]json.RawMessage `json:"selected,omitempty"`
}

// Query describes other runs than the one that asks.
func (c Coordinator) Query(req Asker, q Query) (RunList, error) {
	filter := store.Filter{IDs: q.IDs, Lifecycles: q.Lifecycles, Parent: q.Parent, Finished: q.Finished, Except: req.Run, Brief: q.Brief, Limit: q.Limit}
	sifts := len(q.Where)+len(q.Select) > 0
	if sifts {
		filter.Brief, filter.Limit = false, 0
	}
	rows, err := c.Store.Runs(filter)
	list := RunList{Runs: []RunInfo{}, Total: len(rows), Damaged: []string{}}
	if err == nil && filter.Limit > 0 && len(rows) == filter.Limit {
		list.Total, err = c.Store.Count(filter)
	}
	slices.SortStableFunc(rows, func(a, b store.Run) int { return slices.Index(q.IDs, a.ID) - slices.Index(q.IDs, b.ID) })
	read := store.Run.Decode
	if filter.Brief {
		read = store.Run.Brief
	}
	snapshots, broken := snapshotsOf(rows, read)
	for i, s := range snapshots {
		if broken[i] != nil {
			list.Damaged, list.Total = append(list.Damaged, rows[i].ID), list.Total-1
			continue
		}
		if s.Phase == core.Running && !c.Locks.Stepped(s.Run) {
			s.Phase = core.Interrupted
		}
		if s.Site.Home != req.Home && s.Site.Home != "" && req.Home != "" {
			renames := append(slices.Clip(req.Renamed), core.Rename{From: s.Site.Home, To: req.Home})
			for _, value := range []*json.RawMessage{&s.Input, &s.View.Summary, &s.View.Returns} {
				*value = core.RenamedIn(*value, renames)
			}
		}
		list.Runs = append(list.Runs, InfoOf(s))
	}
	if sifts {
		q.sift(&list)
	}
	return list, err
}

// snapshotsOf reads rows on all processors, since that is most of what a large query costs.
func snapshotsOf(rows []store.Run, read func(store.Run) (core.Snapshot, error)) ([]core.Snapshot, []error) {
	snapshots, broken := make([]core.Snapshot, len(rows)), make([]error, len(rows))
	workers := min(runtime.GOMAXPROCS(0), len(rows))
	var wg sync.WaitGroup
	for first := range workers {
		wg.Go(func() {
			for i := first; i < len(rows); i += workers {
				snapshots[i], broken[i] = read(rows[i])
			}
		})
	}
	wg.Wait()
	return snapshots, broken
}

// sift applies where and select to every run, and only then limit and brief.
func (q Query) sift(list *RunList) {
	list.Runs = slices.DeleteFunc(list.Runs, func(info RunInfo) bool {
		for path, want := range q.Where {
			if !data.Equal(info.at(path), want) {
				return true
			}
		}
		return false
	})
	list.Total, list.Selected = len(list.Runs), map[string][]json.RawMessage{}
	for name, paths := range q.Select {
		list.Selected[name] = selectFrom(list.Runs, paths)
	}
	if q.Limit > 0 || len(q.Select) > 0 {
		list.Runs = list.Runs[:min(max(q.Limit, 0), len(list.Runs))]
	}
	for i := range list.Runs {
		if info := &list.Runs[i]; q.Brief {
			info.Args, info.Summary, info.Returns = nil, nil, nil
		}
	}
}

// selectFrom is given one path, or an object of them.
func selectFrom(runs []RunInfo, paths json.RawMessage) []json.RawMessage {
	fields, err := data.Parse(paths)
	single := err != nil
	if single {
		fields = data.Object{{Value: paths}}
	}
	values := []json.RawMessage{}
	for _, info := range runs {
		row := slices.Clone(fields)
		for i, f := range fields {
			row[i].Value = info.at(data.Text(f.Value))
		}
		switch {
		case slices.ContainsFunc(row, func(m data.Member) bool { return m.Value == nil }):
		case single:
			values = append(values, row[0].Value)
		default:
			values = append(values, row.JSON())
		}
	}
	return values
}

// at gives the value at a dotted path, or nil.
func (info RunInfo) at(path string) json.RawMessage {
	keys := strings.Split(path, ".")
	var value json.RawMessage
	switch keys[0] {
	case "id":
		value, keys = data.String(info.ID), keys[1:]
	case "args":
		value, keys = info.Args, keys[1:]
	case "summary":
		value, keys = info.Summary, keys[1:]
	case "returns":
		value, keys = info.Returns, keys[1:]
	default:
		value, _ = json.Marshal(info) // it holds only what was decoded
	}
	for _, key := range keys {
		value = data.Lookup(value, key)
	}
	return value
}
