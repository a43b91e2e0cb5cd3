package docs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/machine/machine/effects/glob"
	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/machine"
)

// Entries are whatever a document held, so their shape is not known.
type pathsWith struct {
	Files map[string]any `json:"files"`
	Globs map[string]any `json:"globs"`
}

type pathsOut struct {
	Lists   map[string][]string `json:"lists"`
	Matched []string            `json:"matched"`
	Problem string              `json:"problem"`
}

func docPaths(_ context.Context, _ machine.Request, with pathsWith) (pathsOut, error) {
	out := pathsOut{Lists: map[string][]string{}, Matched: []string{}}
	read := func(lists map[string]any, clean func(string) (string, error)) (all []string) {
		for _, name := range slices.Sorted(maps.Keys(lists)) {
			paths, err := listedPaths(lists[name], clean)
			if err != nil && out.Problem == "" {
				out.Problem = fmt.Sprintf("%s: %v", name, err)
			}
			out.Lists[name] = append([]string{}, paths...)
			all = append(all, paths...)
		}
		return all
	}
	files, globs := read(with.Files, listedFile), read(with.Globs, listedGlob)
	for _, file := range files {
		if glob.Covers(globs, file) && !slices.Contains(out.Matched, file) {
			out.Matched = append(out.Matched, file)
		}
	}
	return out, nil
}

func listedPaths(value any, clean func(string) (string, error)) (paths []string, err error) {
	for _, entry := range listedEntries(value) {
		names, err := markdown.Paths(entry)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			p, err := clean(name)
			if err != nil {
				return nil, fmt.Errorf("%q %w", name, err)
			}
			if !slices.Contains(paths, p) {
				paths = append(paths, p)
			}
		}
	}
	return paths, nil
}

// listedEntries puts back as lines what a record reader took for lists and maps.
func listedEntries(value any) (entries []string) {
	switch v := value.(type) {
	case nil:
	case []any:
		for _, item := range v {
			entries = append(entries, listedEntries(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			for _, rest := range append(listedEntries(v[key]), "") {
				entries = append(entries, key+": "+rest)
			}
		}
	default:
		entries = strings.Split(fmt.Sprint(v), "\n")
	}
	return entries
}

// bolded is what a formatter of Markdown makes of a name such as __init__.
var bolded = regexp.MustCompile(`\*\*(\w+)\*\*`)

func listedFile(name string) (string, error) {
	name = bolded.ReplaceAllString(name, "__${1}__")
	if strings.Contains(name, "*") || strings.HasSuffix(name, "/") || path.Clean(name) == "." {
		return "", errors.New("is not one file: name each")
	}
	return listedPath(name)
}

// italic is what it makes of two stars, as in a/*/b/*.py. That would match nothing, and so forbid nothing.
var italic = regexp.MustCompile(`\b_\b.*\b_\b`)

func listedGlob(name string) (string, error) {
	if italic.MatchString(name) {
		return "", errors.New("seems to have had each * turned into _ by a formatter: write it again, in backticks")
	}
	pattern, err := listedPath(name)
	if err == nil && !doublestar.ValidatePattern(pattern) {
		err = errors.New("is not a valid glob")
	}
	return pattern, err
}

func listedPath(name string) (string, error) {
	p := path.Clean(name)
	if path.IsAbs(p) || p == ".." || strings.HasPrefix(p, "../") {
		return "", errors.New("is not a path from the top of the checkout")
	}
	return p, nil
}
