package files

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/machine/machine/machine"
)

type globWith struct {
	Patterns      []string  `json:"patterns"`
	Dir           string    `json:"dir"`
	Exclude       []string  `json:"exclude"`
	Kind          string    `json:"kind"`
	Hidden        bool      `json:"hidden"`
	SkipBlank     bool      `json:"skip_blank"`
	SkipUnchanged []version `json:"skip_unchanged"`
	Since         int64     `json:"since"`
	Details       bool      `json:"details"`
}

type version struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
}

type globOut struct {
	Paths []string    `json:"paths"`
	Files []fileEntry `json:"files"`
}

func fileGlob(ctx context.Context, req machine.Request, with globWith) (globOut, error) {
	out := globOut{Paths: []string{}, Files: []fileEntry{}}
	dir := req.Path(with.Dir)
	names, err := with.match(ctx, dir)
	if err != nil {
		return out, err
	}
	known := map[string][]string{}
	for _, v := range with.SkipUnchanged {
		known[v.Path] = append(known[v.Path], v.Hash)
	}
	kind := cmp.Or(with.Kind, "file")
	for _, name := range names {
		file := filepath.Join(dir, name)
		e, err := statEntry(file, name)
		if err != nil {
			return out, err
		}
		if !e.Exists || kind != "any" && e.Kind != kind || e.Modified < with.Since {
			continue
		}
		if with.Details || with.SkipBlank || known[name] != nil {
			if err := e.readContent(file); err != nil {
				return out, err
			}
		}
		if with.SkipBlank && e.Blank || slices.Contains(known[name], e.Hash) {
			continue
		}
		out.Paths = append(out.Paths, name)
		if with.Details {
			out.Files = append(out.Files, e)
		}
	}
	return out, nil
}

// match lists the names in dir that fit a pattern and no exclusion.
func (with globWith) match(ctx context.Context, dir string) ([]string, error) {
	for _, pattern := range slices.Concat(with.Patterns, with.Exclude) {
		if !doublestar.ValidatePattern(pattern) || !fs.ValidPath(path.Clean(pattern)) {
			return nil, fmt.Errorf("%q is not a glob within %s", pattern, dir)
		}
	}
	options := []doublestar.GlobOption{doublestar.WithNoFollow()}
	if !with.Hidden {
		options = append(options, doublestar.WithNoHidden())
	}
	var names []string
	for _, pattern := range with.Patterns {
		err := doublestar.GlobWalk(os.DirFS(dir), path.Clean(pattern), func(name string, _ fs.DirEntry) error {
			excludes := func(glob string) bool { return doublestar.MatchUnvalidated(path.Clean(glob), name) }
			if !slices.ContainsFunc(with.Exclude, excludes) {
				names = append(names, name)
			}
			return ctx.Err()
		}, options...)
		if err != nil {
			return nil, fmt.Errorf("search %s for %s: %w", dir, pattern, err)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
