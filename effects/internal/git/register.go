package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A sandbox may keep git's folder of worktrees read-only. A worktree that is made there is an unlisted one,
// with its git folder under ownRecords, where we list it ourselves.

const (
	ownRecords = "machine-git/worktrees"
	// initializing marks a worktree until it is whole.
	initializing = "initializing"
)

// canRegister reports whether git can add a worktree.
func (r *Repo) canRegister() bool {
	dir := filepath.Join(r.common, "worktrees")
	os.Mkdir(dir, 0o777) // MkdirTemp finds out what is wrong
	probe, err := os.MkdirTemp(dir, ".")
	return err == nil && os.Remove(probe) == nil
}

// unregistered lists the worktrees under ownRecords.
func (r *Repo) unregistered(ctx context.Context) (list []worktree, err error) {
	records, _ := os.ReadDir(filepath.Join(r.common, ownRecords)) // no folder, no worktrees
	for _, entry := range records {
		w := worktree{record: filepath.Join(r.common, ownRecords, entry.Name())}
		link, absent := os.ReadFile(filepath.Join(w.record, "gitdir"))
		if absent != nil {
			continue
		}
		w.path, w.unfinished = Real(filepath.Dir(strings.TrimSpace(string(link)))), Exists(filepath.Join(w.record, initializing))
		if !w.unfinished {
			if w.branch, err = newRepo(r.Root, nil, append([]string{"GIT_DIR=" + w.record}, r.env...)).Branch(ctx); err != nil {
				return nil, err
			}
		}
		list = append(list, w)
	}
	return list, nil
}

// addUnregistered does what `git worktree add` does. Head is a commit, or the full name of a branch.
func (r *Repo) addUnregistered(ctx context.Context, path, head string) (*Repo, error) {
	record := filepath.Join(r.common, ownRecords, filepath.Base(path))
	for n := 1; Exists(record); n++ {
		record = filepath.Join(r.common, ownRecords, fmt.Sprint(filepath.Base(path), n))
	}
	mark := filepath.Join(record, initializing)
	if err := errors.Join(os.MkdirAll(record, 0o777), os.WriteFile(mark, nil, 0o666)); err != nil {
		return nil, err
	}
	if err := r.link(path, record, "../../.."); err != nil {
		return nil, err
	}
	w := &Repo{Root: path, gitDir: record, common: r.common, Scratch: r.Scratch, env: r.env, locks: r.locks}
	setHead := []string{"update-ref", "--no-deref", "HEAD", head}
	if strings.HasPrefix(head, heads) {
		setHead = []string{"symbolic-ref", "HEAD", head}
	}
	if err := w.write(ctx, setHead...); err != nil {
		return nil, err
	}
	if err := w.write(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD"); err != nil {
		return nil, err
	}
	return w, os.Remove(mark)
}

// addUnregisteredBranch checks out the branch of w, which is at tip or is to be made at base.
func (r *Repo) addUnregisteredBranch(ctx context.Context, w Worktree, tip, base string) error {
	if tip == "" {
		if err := r.write(ctx, "branch", "--no-track", "--", w.Branch, base); err != nil {
			return err
		}
		tip = base
	}
	made, err := r.addUnregistered(ctx, w.Path, heads+w.Branch)
	if err != nil {
		return err
	}
	return made.write(ctx, "hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(tip)), tip, "1")
}
