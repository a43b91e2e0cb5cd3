package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/machine/machine/effects/document"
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
	SkipMatching  string    `json:"skip_matching"`
	Strict        bool      `json:"strict"`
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
	skipped, err := regexp.Compile(with.SkipMatching)
	if err != nil {
		return out, fmt.Errorf("skip_matching: %w", err)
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
		if with.Strict && e.Kind == "other" {
			if _, err := os.Stat(file); err != nil {
				return out, errors.New(problem(name, err))
			}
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
		if with.SkipMatching != "" && e.Kind == "file" {
			text, err := legibleStart(file)
			if err != nil {
				return out, err
			}
			if skipped.MatchString(text) {
				continue
			}
		}
		out.Paths = append(out.Paths, name)
		if with.Details {
			out.Files = append(out.Files, e)
		}
	}
	return out, nil
}

func legibleStart(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxTextSize))
	return document.Legible(data), err
}

// match lists the names in dir that fit a pattern and no exclusion.
func (with globWith) match(ctx context.Context, dir string) ([]string, error) {
	names, unlisted, err := with.walk(ctx, dir)
	if err == nil && with.Strict && len(unlisted) > 0 {
		err = errors.New(unlisted[0])
	}
	return names, err
}

// A watchedFS notes the folders that cannot be listed, which a glob passes over in silence.
type watchedFS struct {
	fs.StatFS
	problems []string
}

func (w *watchedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.StatFS, name)
	w.note(name, err)
	return entries, err
}

func (w *watchedFS) Stat(name string) (fs.FileInfo, error) {
	info, err := w.StatFS.Stat(name)
	w.note(name, err)
	return info, err
}

func (w *watchedFS) note(name string, err error) {
	if err != nil && !isAbsent(err) && !slices.Contains(w.problems, problem(name, err)) {
		w.problems = append(w.problems, problem(name, err))
	}
}

// walk is match, and also gives each folder that it could not look into, with the cause.
func (with globWith) walk(ctx context.Context, dir string) (names, unlisted []string, err error) {
	for _, pattern := range slices.Concat(with.Patterns, with.Exclude) {
		if !doublestar.ValidatePattern(pattern) || !fs.ValidPath(path.Clean(pattern)) {
			return nil, nil, fmt.Errorf("%q is not a glob within %s", pattern, dir)
		}
	}
	options := []doublestar.GlobOption{doublestar.WithNoFollow()}
	if !with.Hidden {
		options = append(options, doublestar.WithNoHidden())
	}
	tree := &watchedFS{StatFS: os.DirFS(dir).(fs.StatFS)}
	for _, pattern := range with.Patterns {
		err := doublestar.GlobWalk(tree, path.Clean(pattern), func(name string, _ fs.DirEntry) error {
			excludes := func(glob string) bool { return doublestar.MatchUnvalidated(path.Clean(glob), name) }
			if !slices.ContainsFunc(with.Exclude, excludes) {
				names = append(names, name)
			}
			return ctx.Err()
		}, options...)
		if err != nil {
			return nil, nil, fmt.Errorf("search %s for %s: %w", dir, pattern, err)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), tree.problems, nil
}
