package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// mergeWhole fast-forwards the checkout r. If git stops among the files, as on a full disk, it
// leaves what it wrote, and would take that for the user's work next time. So that is put back.
func (r *Repo) mergeWhole(ctx context.Context, to string) error {
	out, err := r.ask(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "HEAD", to, "--")
	if err != nil {
		return err
	}
	paths, before := records(out), map[string]stamp{}
	for _, path := range paths {
		before[path] = r.stamp(path)
	}
	failure := r.write(ctx, "merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", to)
	if failure == nil || ctx.Err() != nil {
		return failure
	} else if strings.Contains(failure.Error(), "would be overwritten") {
		return r.inTheWay(failure)
	}
	// git touches only files that hold no uncommitted work.
	touched := slices.DeleteFunc(paths, func(path string) bool { return r.stamp(path) == before[path] })
	if err := r.putBack(ctx, touched); err != nil {
		return fmt.Errorf("%w\nit left these files half written, so restore or delete them: %s", failure, strings.Join(touched, " "))
	}
	return failure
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
type stamp struct{ size, modified int64 }

func (r *Repo) stamp(path string) stamp {
	info, err := os.Lstat(filepath.Join(r.Root, path))
	if err != nil || info.IsDir() {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// putBack makes files as the index has them. All are removed first, to make room.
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
	out, err := r.ask(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	tracked := slices.DeleteFunc(records(out), func(path string) bool { return !wanted[path] })
	_, err = r.run(ctx, call{args: []string{"checkout-index", "-f", "-z", "--stdin"}, stdin: strings.Join(tracked, "\x00"), writes: true})
	return err
}
