package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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
	var entries, paths []string
	listed := make(chan error)
	go func() {
		var err error
		entries, paths, err = r.hidden(ctx)
		listed <- err
	}()
	// On the real index, status also refreshes it, which keeps the next one quick.
	out, err := r.run(ctx, call{args: args})
	if err := errors.Join(err, <-listed, index.copyReal()); err != nil {
		return status{}, err
	}
	if len(paths) > 0 {
		// Entering them anew drops their marks, and their times, which git has not kept honest.
		if _, err := index.run(ctx, strings.Join(entries, "\x00")+"\x00", "update-index", "-z", "--index-info"); err != nil {
			return status{}, err
		}
		if err := index.update(ctx, paths, "--no-assume-unchanged"); err != nil { // core.ignoreStat sets it again
			return status{}, err
		}
		if out, err = index.run(ctx, "", args...); err != nil {
			return status{}, err
		}
	}
	s := parseStatus(out)
	s.untracked = slices.DeleteFunc(s.untracked, func(path string) bool { return r.isPlaceholder(path, true) })
	s.changed = slices.DeleteFunc(s.changed, func(path string) bool { return r.isPlaceholder(path, false) })
	return s, nil
}

// isPlaceholder reports whether a path holds nobody's work, as with what a sandbox puts at a name that it guards:
// no file, link or folder; or an empty file that is locked or, under a new name, read-only.
func (r *Repo) isPlaceholder(path string, untracked bool) bool {
	info, err := os.Lstat(filepath.Join(r.Root, path))
	if err != nil || info.IsDir() || info.Mode()&os.ModeSymlink != 0 {
		return false
	}
	mode := info.Mode()
	return !mode.IsRegular() || info.Size() == 0 && (mode.Perm() == 0 || untracked && mode&0o222 == 0)
}

// hidden lists the index's entries that git has been told not to look at, and their files,
// except those that a sparse checkout leaves out.
func (r *Repo) hidden(ctx context.Context) (entries, paths []string, err error) {
	out, err := r.ask(ctx, "ls-files", "-v", "--stage", "-z")
	if err != nil {
		return nil, nil, err
	}
	sparse := sync.OnceValues(func() (bool, error) { return r.enabled(ctx, "core.sparseCheckout") })
	for _, record := range records(out) {
		tag, entry := rune(record[0]), record[2:]
		_, path, _ := strings.Cut(entry, "\t")
		skipped := unicode.ToUpper(tag) == 'S'
		if skipped && !Exists(filepath.Join(r.Root, path)) {
			if leftOut, err := sparse(); err != nil {
				return nil, nil, err
			} else if leftOut {
				continue
			}
		}
		if skipped || unicode.IsLower(tag) {
			entries, paths = append(entries, entry), append(paths, path)
		}
	}
	return entries, paths, nil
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
