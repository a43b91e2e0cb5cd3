package files

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/machine/machine/machine"
)

type searchWith struct {
	Patterns []string `json:"patterns"`
	Dir      string   `json:"dir"`
	Regexp   string   `json:"regexp"`
}

type searchOut struct {
	Paths    []string `json:"paths"`
	Highest  int      `json:"highest"`
	Problems []string `json:"problems"`
}

func fileSearch(ctx context.Context, req machine.Request, with searchWith) (searchOut, error) {
	out := searchOut{Paths: []string{}, Problems: []string{}}
	re, err := regexp.Compile(with.Regexp)
	if err != nil {
		return out, fmt.Errorf("search for %q: %w", with.Regexp, err)
	}
	files, err := fileGlob(ctx, req, globWith{Patterns: with.Patterns, Dir: with.Dir})
	if err != nil {
		return out, err
	}
	for _, name := range files.Paths {
		file := ReadText(req, filepath.Join(with.Dir, name))
		if file.Exists && !file.OK {
			out.Problems = append(out.Problems, file.Problem)
		}
		matches := append(re.FindAllStringSubmatch(name, -1), re.FindAllStringSubmatch(file.Text, -1)...)
		if len(matches) > 0 {
			out.Paths = append(out.Paths, name)
		}
		for _, groups := range matches {
			for _, group := range groups[1:] {
				if n, err := strconv.ParseInt(group, 10, 32); err == nil {
					out.Highest = max(out.Highest, int(n))
				}
			}
		}
	}
	return out, nil
}
