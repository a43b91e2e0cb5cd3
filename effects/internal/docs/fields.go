package docs

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/files"
	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/effects/internal/record"
	"github.com/machine/machine/effects/internal/register"
	"github.com/machine/machine/machine"
)

type fieldsWith struct {
	Dir      string         `json:"dir"`
	Patterns []string       `json:"patterns"`
	Keys     []string       `json:"keys"`
	Where    register.Where `json:"where"`
}

type fieldsOut struct {
	Files    map[string]map[string]string `json:"files"`
	Problems []string                     `json:"problems"`
}

func docFields(ctx context.Context, req machine.Request, with fieldsWith) (fieldsOut, error) {
	out := fieldsOut{Files: map[string]map[string]string{}, Problems: []string{}}
	names, err := files.Match(ctx, req.Path(with.Dir), with.Patterns)
	for _, name := range names {
		values := map[string]string{}
		file, _ := source{Path: new(filepath.Join(with.Dir, name))}.read(req, func(text string) error {
			all, err := allFields(text)
			for _, f := range all {
				values[strings.ToLower(f.Key)] = flat(f.Value)
			}
			return err
		})
		if !file.OK {
			out.Problems = append(out.Problems, file.Problem)
		} else if with.Where.Fits(values) {
			wanted := map[string]string{}
			for _, key := range with.Keys {
				wanted[key] = values[key]
			}
			out.Files[strings.TrimSuffix(name, path.Ext(name))] = wanted
		}
	}
	return out, err
}

// allFields gives the front matter or, with none, the fields of every record.
func allFields(text string) (record.Object, error) {
	doc, err := markdown.Parse(text)
	if err != nil {
		return nil, err
	} else if doc.Front != nil {
		return doc.Front, nil
	}
	var all record.Object
	blocks, err := record.Blocks(text)
	for _, b := range blocks {
		all = append(all, b.Fields...)
	}
	return all, err
}

// flat gives a value on one line.
func flat(v record.Value) string {
	var parts []string
	switch v := v.(type) {
	case nil:
	case record.List:
		for _, item := range v {
			parts = append(parts, flat(item))
		}
	case record.Object:
		for _, f := range v {
			parts = append(parts, f.Key+": "+flat(f.Value))
		}
	default:
		return strings.Join(strings.Fields(fmt.Sprint(v)), " ")
	}
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), ", ")
}
