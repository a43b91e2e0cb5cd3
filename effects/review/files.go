// Package review reads what a person judges a run by: its changed files, and what its commands printed.
package review

import (
	"context"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/machine/machine/effects"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/spec"
)

const (
	wholeUpTo  = 256 << 10 // a larger file is given in hunks
	largeSize  = 1 << 20
	largeLines = 1500
	absent     = "000000"
)

// A Comparison is two fixed trees. It is safe for concurrent use.
type Comparison struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Files []File `json:"files"`

	repo  *git.Repo
	pairs []git.Pair
}

// A File is one that has changed.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"` // if it was renamed
	Status  string `json:"status"`             // added, deleted, renamed or modified
	Mode    string `json:"mode,omitempty"`     // in words, if it is no plain file or has changed
	Content string `json:"content"`            // differs whenever the file does
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Size    int64  `json:"size"`
	Test    bool   `json:"test"`
	Large   bool   `json:"large"` // it can be shown, but is too long for that unasked
}

// Compare lists the files of a change, as [effects.FindDiff] finds its ends.
func Compare(ctx context.Context, change spec.Change, sinceReview bool) (*Comparison, error) {
	ends, err := effects.FindDiff(ctx, change, sinceReview)
	if err != nil {
		return nil, err
	}
	c := &Comparison{From: ends.From, To: ends.To, Files: []File{}}
	if c.repo, err = git.Open(ctx, change.Dir, nil); err != nil {
		return nil, err
	}
	if c.pairs, err = c.repo.Pairs(ctx, c.From, c.To); err != nil {
		return nil, err
	}
	tests := git.Paths{Globs: change.Tests.Globs, Except: change.Tests.Except}
	for _, more := range change.Tests.Any {
		tests.Any = append(tests.Any, git.Part{Globs: more.Globs, Except: more.Except})
	}
	for _, p := range c.pairs {
		f := File{Path: p.Path, Status: "modified", Mode: describeMode(p), Content: p.Mode + " " + p.ID, Added: p.Added, Removed: p.Removed,
			Size: p.Size, Test: tests.Has(p.Path) && tests.Has(p.OldPath), Large: p.Size <= git.MaxPatched && (p.Size > largeSize || p.Added+p.Removed > largeLines)}
		switch {
		case p.OldMode == absent:
			f.Status = "added"
		case p.Mode == absent:
			f.Status = "deleted"
		case p.OldPath != p.Path:
			f.Status, f.OldPath = "renamed", p.OldPath
		}
		c.Files = append(c.Files, f)
	}
	return c, nil
}

func describeMode(p git.Pair) string {
	kinds := map[string]string{"100644": "plain file", "100755": "executable", "120000": "symbolic link", "160000": "submodule"}
	before, after := kinds[p.OldMode], kinds[p.Mode]
	if before != "" && after != "" && before != after {
		return before + " → " + after
	}
	return strings.TrimPrefix(max(before, after), "plain file")
}

// A Patch is the lines of a changed file: all of them, unless it is large.
type Patch struct {
	Hunks   []Hunk `json:"hunks"`
	Omitted string `json:"omitted,omitempty"` // "binary" or "huge", if that is why there are none
}

// A Hunk is a stretch of lines, from those numbers on.
type Hunk struct {
	Old int64 `json:"old"`
	New int64 `json:"new"`
	// Each starts with " ", "-" or "+", and has its own line end, if any.
	Lines []string `json:"lines"`
}

// Patch gives that of Files[i].
func (c *Comparison) Patch(ctx context.Context, i int) (Patch, error) {
	pair, patch, around := c.pairs[i], Patch{Hunks: []Hunk{}}, 3
	if pair.Size > git.MaxPatched {
		patch.Omitted = "huge"
		return patch, nil
	} else if pair.Size <= wholeUpTo {
		around = wholeUpTo
	}
	text, err := c.repo.Patch(ctx, c.From, c.To, pair, around)
	if err != nil {
		return patch, err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(text))
	if err != nil {
		return patch, fmt.Errorf("read the diff of %s: %w", pair.Path, err)
	}
	for _, file := range files {
		// A name also matches the files of a folder that had it.
		if file.NewName != pair.Path && file.OldName != pair.OldPath {
			continue
		}
		for _, fragment := range file.TextFragments {
			hunk := Hunk{Old: fragment.OldPosition, New: fragment.NewPosition}
			for _, line := range fragment.Lines {
				if strings.ContainsRune(line.Line, 0) {
					return Patch{[]Hunk{}, "binary"}, nil
				}
				hunk.Lines = append(hunk.Lines, line.String())
			}
			patch.Hunks = append(patch.Hunks, hunk)
		}
	}
	if len(patch.Hunks) == 0 && pair.Added+pair.Removed > 0 {
		return patch, fmt.Errorf("the diff of %q cannot be read here; `machine diff` shows it", pair.Path)
	}
	return patch, nil
}
