package files

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/machine/machine/machine"
)

type jsonWith struct {
	Patterns []string          `json:"patterns"`
	Dir      string            `json:"dir"`
	Having   []string          `json:"having"`
	Unless   map[string]string `json:"unless"`
	Select   map[string]string `json:"select"`
}

type jsonOut struct {
	Files    []jsonFile `json:"files"`
	Problems []string   `json:"problems"`
}

type jsonFile struct {
	Path     string            `json:"path"`
	Values   map[string]string `json:"values"`
	modified int64
}

func fileJSON(ctx context.Context, req machine.Request, with jsonWith) (jsonOut, error) {
	out := jsonOut{Files: []jsonFile{}, Problems: []string{}}
	req.Dir = req.Path(with.Dir)
	names, unlisted, err := globWith{Patterns: with.Patterns}.walk(ctx, req.Dir)
	if err != nil {
		return out, err
	}
	out.Problems = append(out.Problems, unlisted...)
	for _, name := range names {
		file := ReadText(req, name)
		if file.OK && !json.Valid([]byte(file.Text)) {
			file.Fail(name, errors.New("not JSON"))
		}
		if !file.OK {
			out.Problems = append(out.Problems, file.Problem)
			continue
		}
		if !with.wants(file.Text) {
			continue
		}
		entry, _ := statEntry(req.Path(name), name) // one that has just gone comes last
		found := jsonFile{Path: name, Values: map[string]string{}, modified: entry.Modified}
		for as, key := range with.Select {
			found.Values[as] = gjson.Get(file.Text, key).String()
		}
		out.Files = append(out.Files, found)
	}
	slices.SortStableFunc(out.Files, func(a, b jsonFile) int { return cmp.Compare(b.modified, a.modified) })
	return out, nil
}

func (with jsonWith) wants(text string) bool {
	for key, value := range with.Unless {
		if gjson.Get(text, key).String() == value {
			return false
		}
	}
	return !slices.ContainsFunc(with.Having, func(key string) bool { return !gjson.Get(text, key).Exists() })
}
