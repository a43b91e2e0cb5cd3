package git

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"unicode"
)

// A status is how a checkout differs from its index.
type status struct {
	head      string
	staged    bool // the index differs from head
	changed   []string
	indexed   map[string]string // the ids that changed files have in the index, if their mode is as there
	deleted   []string
	untracked []string // a nested repository ends in "/"
	dirty     []string // submodules with uncommitted work
}

// status reads the checkout, and leaves in index a copy of its index that hides nothing.
func (r *Repo) status(ctx context.Context, index *scratchIndex) (status, error) {
	args := []string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=none",
	}
	// Hidden files are rare, so status need not wait to hear that there are none.
	var assumed, skipped []string
	listed := make(chan error)
	go func() {
		var err error
		assumed, skipped, err = r.hidden(ctx)
		listed <- err
	}()
	// On the real index, status also refreshes it, which keeps the next one quick.
	out, err := r.run(ctx, call{args: args})
	if err := errors.Join(err, <-listed, index.copyReal()); err != nil {
		return status{}, err
	}
	if len(assumed)+len(skipped) > 0 {
		// One call clears only one of the two marks.
		if err := index.update(ctx, assumed, "--no-assume-unchanged"); err != nil {
			return status{}, err
		}
		if err := index.update(ctx, skipped, "--no-skip-worktree"); err != nil {
			return status{}, err
		}
		if out, err = index.run(ctx, "", args...); err != nil {
			return status{}, err
		}
	}
	return parseStatus(out), nil
}

// hidden lists the files that git has been told not to look at,
// except those that a sparse checkout leaves out.
func (r *Repo) hidden(ctx context.Context) (assumed, skipped []string, err error) {
	out, err := r.ask(ctx, "ls-files", "-v", "-z")
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range records(out) {
		tag, path := rune(entry[0]), entry[2:]
		if unicode.IsLower(tag) {
			assumed = append(assumed, path)
		}
		if unicode.ToUpper(tag) == 'S' {
			skipped = append(skipped, path)
		}
	}
	if len(skipped) == 0 {
		return assumed, nil, nil
	}
	if sparse, err := r.enabled(ctx, "core.sparseCheckout"); err != nil || !sparse {
		return assumed, skipped, err
	}
	var present []string
	for _, path := range skipped {
		if Exists(filepath.Join(r.Root, path)) {
			present = append(present, path)
		}
	}
	return assumed, present, nil
}

func (r *Repo) enabled(ctx context.Context, setting string) (bool, error) {
	value, err := r.lookup(ctx, "config", "--type=bool", setting)
	return value == "true", err
}

func parseStatus(out string) status {
	s := status{indexed: map[string]string{}}
	for _, entry := range records(out) {
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "#":
			if id, ok := strings.CutPrefix(rest, "branch.oid "); ok && id != "(initial)" {
				s.head = id
			}
		case "?":
			s.untracked = append(s.untracked, rest)
		case "u": // XY sub mode mode mode mode id id id path
			s.changed = append(s.changed, strings.SplitN(rest, " ", 10)[9])
		case "1": // XY sub mode mode mode id id path
			fields := strings.SplitN(rest, " ", 8)
			xy, sub, path := fields[0], fields[1], fields[7]
			s.staged = s.staged || xy[0] != '.'
			if strings.ContainsAny(sub, "MU") {
				s.dirty = append(s.dirty, path)
			}
			if xy[1] == 'D' {
				s.deleted = append(s.deleted, path)
			} else if xy[1] != '.' {
				s.changed = append(s.changed, path)
				if fields[3] == fields[4] && strings.HasPrefix(fields[3], "100") {
					s.indexed[path] = fields[6]
				}
			}
		}
	}
	return s
}
