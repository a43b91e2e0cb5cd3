package git

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// If git stops in a fast-forward, as on a full disk, a hook's refusal or a kill, it leaves what it
// wrote, and would take that for the user's work next time. So that is put back.

// A mergeMark is on disk while git fast-forwards a checkout.
type mergeMark struct {
	Root, Branch, From, To string
	Before                 map[string]stamp // the files that are to change
}

func (r *Repo) markFile() string { return filepath.Join(r.common, "machine-landing") }

// touched lists the files that have been written since the mark was made.
func (r *Repo) touched(m mergeMark) (paths []string) {
	for path, before := range m.Before {
		if r.stamp(path) != before {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// mergeWhole fast-forwards the checkout r, or leaves it as it was.
func (r *Repo) mergeWhole(ctx context.Context, branch, to string) (err error) {
	m := mergeMark{Root: r.Root, Branch: branch, To: to, Before: map[string]stamp{}}
	if m.From, err = r.Tip(ctx, branch); err != nil {
		return err
	}
	paths, err := r.Changed(ctx, m.From, to)
	if err != nil {
		return err
	}
	for _, path := range paths {
		m.Before[path] = r.stamp(path)
	}
	text, _ := json.Marshal(m) // strings and numbers always encode
	if err := os.WriteFile(r.markFile(), text, 0o666); err != nil {
		return err
	}
	failure := r.write(ctx, "merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", to)
	if ctx.Err() != nil {
		return failure
	}
	defer os.Remove(r.markFile())
	if failure == nil {
		return nil
	} else if strings.Contains(failure.Error(), "would be overwritten") {
		return r.inTheWay(failure)
	}
	// git touches only files that hold no uncommitted work.
	touched := r.touched(m)
	if err := r.putBack(ctx, touched); err != nil {
		return fmt.Errorf("%w\nit left these files half written, so restore or delete them: %s", failure, strings.Join(touched, " "))
	}
	return failure
}

// undoKilledMerge is called with the repository locked, so the git of any mark has ended.
func (r *Repo) undoKilledMerge(ctx context.Context) error {
	info, absent := os.Stat(r.markFile())
	if absent != nil {
		return nil
	}
	var m mergeMark
	if text, err := os.ReadFile(r.markFile()); err != nil {
		return err
	} else if json.Unmarshal(text, &m) == nil { // else git had not started
		if checkout, gone := r.open(ctx, m.Root); gone == nil && checkout.common == r.common {
			if err := checkout.undoMerge(ctx, m, info.ModTime()); err != nil {
				return err
			}
		}
	}
	return os.Remove(r.markFile())
}

func (r *Repo) undoMerge(ctx context.Context, m mergeMark, began time.Time) error {
	if head, err := r.Commit(ctx, "HEAD"); err != nil || head != m.From {
		return err
	}
	// A lock of another time is someone else's.
	for _, lock := range mergeLocks(m.Branch) {
		if info, absent := os.Stat(r.gitFile(lock)); absent == nil && !info.ModTime().Before(began) && info.ModTime().Sub(began) < time.Minute {
			if err := os.Remove(r.gitFile(lock)); err != nil {
				return err
			}
		}
	}
	// The user may have edited a file since. That one stays, and is in the way as any uncommitted work is.
	return r.putBack(ctx, slices.DeleteFunc(r.touched(m), func(path string) bool { return !r.writtenFrom(ctx, m.To, path) }))
}

// writtenFrom reports whether a file is absent, or holds the start of what a checkout of commit writes.
func (r *Repo) writtenFrom(ctx context.Context, commit, path string) bool {
	file := filepath.Join(r.Root, path)
	held, err := os.Readlink(file)
	if err != nil {
		var content []byte
		content, err = os.ReadFile(file)
		held = string(content)
	}
	if errors.Is(err, os.ErrNotExist) || err == nil && held == "" {
		return true
	}
	whole, lacks := r.run(ctx, call{args: []string{"cat-file", "--filters", commit + ":" + path}})
	return err == nil && lacks == nil && strings.HasPrefix(whole, held)
}

// inTheWay rewords git's refusal, which advises the stash that all worktrees share.
func (r *Repo) inTheWay(refusal error) error {
	var files []string
	for line := range strings.Lines(refusal.Error()) {
		if file, listed := strings.CutPrefix(line, "\t"); listed {
			files = append(files, strings.TrimSuffix(file, "\n"))
		}
	}
	return fmt.Errorf("commit or move the uncommitted changes to %s in %s", strings.Join(files, ", "), r.Root)
}

// A stamp changes when a file is written. It is zero where there is no file.
type stamp struct{ Size, Modified int64 }

func (r *Repo) stamp(path string) stamp {
	info, err := os.Lstat(filepath.Join(r.Root, path))
	if err != nil || info.IsDir() {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// putBack makes files, and their entries in the index, as HEAD has them. All are removed first, to make room.
func (r *Repo) putBack(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	wanted := map[string]bool{}
	for _, path := range paths {
		if wanted[path] = true; r.stamp(path) == (stamp{}) {
			continue
		}
		if err := os.Remove(filepath.Join(r.Root, path)); err != nil {
			return err
		}
	}
	if err := r.onPaths(ctx, paths, "reset", "-q", "HEAD"); err != nil {
		return err
	}
	tracked, err := r.Tracked(ctx)
	if err != nil {
		return err
	}
	tracked = slices.DeleteFunc(tracked, func(path string) bool { return !wanted[path] })
	_, err = r.run(ctx, call{args: []string{"checkout-index", "-f", "-z", "--stdin"}, stdin: strings.Join(tracked, "\x00"), writes: true})
	return err
}

// onPaths runs a command that writes, for any number of paths.
func (r *Repo) onPaths(ctx context.Context, paths []string, args ...string) error {
	args = append(args, "--pathspec-from-file=-", "--pathspec-file-nul")
	_, err := r.run(ctx, call{args: args, stdin: strings.Join(paths, "\x00"), writes: true})
	return err
}
