package machine

import (
	"bytes"
	"encoding/json"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec/data"
)

type runQuery struct {
	IDs, Lifecycles []string
	Parent          string
	Finished        *bool
	Brief           bool
	Limit           int
	Where, Select   map[string]json.RawMessage
}

type runList struct {
	Runs     []runInfo                    `json:"runs"`
	Total    int                          `json:"total"`
	Damaged  []string                     `json:"damaged"`
	Selected map[string][]json.RawMessage `json:"selected,omitempty"`
}

func (r *Runtime) query(asker string, q runQuery) (runList, error) {
	filter := store.Filter{IDs: q.IDs, Lifecycles: q.Lifecycles, Parent: q.Parent, Finished: q.Finished, Except: asker, Brief: q.Brief, Limit: q.Limit}
	sifts := len(q.Where)+len(q.Select) > 0
	if sifts {
		filter.Brief, filter.Limit = false, 0
	}
	rows, err := r.store.Runs(filter)
	list := runList{Runs: []runInfo{}, Total: len(rows), Damaged: []string{}}
	if err == nil && filter.Limit > 0 && len(rows) == filter.Limit {
		list.Total, err = r.store.Count(filter)
	}
	slices.SortStableFunc(rows, func(a, b store.Run) int { return slices.Index(q.IDs, a.ID) - slices.Index(q.IDs, b.ID) })
	read := decodeSnapshot
	if filter.Brief {
		read = briefSnapshot
	}
	snapshots, broken := snapshotsOf(rows, read)
	for i, s := range snapshots {
		if broken[i] != nil {
			list.Damaged, list.Total = append(list.Damaged, rows[i].ID), list.Total-1
			continue
		}
		if s.Phase == Running && !r.locked(s.Run) {
			s.Phase = Interrupted
		}
		list.Runs = append(list.Runs, infoOf(s))
	}
	if sifts {
		q.sift(&list)
	}
	return list, err
}

// briefSnapshot gives only what a row has in its columns.
func briefSnapshot(row store.Run) (Snapshot, error) {
	s := Snapshot{Origin: Origin{Run: row.ID, Parent: row.Parent}, Lifecycle: row.Lifecycle, Owner: row.Owner, Phase: Phase(row.Phase),
		Started: time.Unix(row.Started, 0).UTC(), Updated: time.Unix(row.Updated, 0).UTC()}
	s.Node.State = row.State
	return s, nil
}

// snapshotsOf reads rows on all processors, since that is most of what a large query costs.
func snapshotsOf(rows []store.Run, read func(store.Run) (Snapshot, error)) ([]Snapshot, []error) {
	snapshots, broken := make([]Snapshot, len(rows)), make([]error, len(rows))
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
func (q runQuery) sift(list *runList) {
	list.Runs = slices.DeleteFunc(list.Runs, func(info runInfo) bool {
		for path, want := range q.Where {
			if !sameJSON(info.at(path), want) {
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
func selectFrom(runs []runInfo, paths json.RawMessage) []json.RawMessage {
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
func (info runInfo) at(path string) json.RawMessage {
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
		value = member(value, key)
	}
	return value
}

// member stops reading at key, because it is asked of hundreds of runs.
func member(object json.RawMessage, key string) json.RawMessage {
	dec := json.NewDecoder(bytes.NewReader(object))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return nil
	}
	for dec.More() {
		var value json.RawMessage
		name, _ := dec.Token()
		if dec.Decode(&value) != nil {
			return nil
		} else if name == key {
			return value
		}
	}
	return nil
}

// sameJSON ignores how a value is spelt.
func sameJSON(a, b json.RawMessage) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}
