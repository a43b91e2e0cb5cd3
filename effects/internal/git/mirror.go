package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// A mirror is a clone that nobody works in by hand, so all that is in it may be thrown away.

// Mirror opens the clone at dir, whose links are resolved. If there is no clone, it makes one from url in place of what there is.
func Mirror(ctx context.Context, url, dir string) (*Repo, error) {
	if repo, err := Open(ctx, dir, nil); err == nil && repo.Root == dir || ctx.Err() != nil {
		return repo, err
	}
	staged := dir + ".new" // a clone that was cut short must not pass for one
	if err := errors.Join(RemoveAll(staged), RemoveAll(dir)); err != nil {
		return nil, err
	}
	if _, err := (&Repo{}).ask(ctx, "clone", "-q", "--origin", "origin", "--", url, staged); err != nil {
		return nil, err
	}
	if err := os.Rename(staged, dir); err != nil {
		return nil, err
	}
	return Open(ctx, dir, nil)
}

// Reflect makes the local branches, the records and the main checkout those of the remote as it was last fetched.
// It removes every worktree but the one at spare, whose branch it leaves alone. Ignored files stay.
func (r Remote) Reflect(ctx context.Context, branch, spare string) error {
	list, err := r.worktrees(ctx)
	if err != nil {
		return err
	}
	want, err := r.Refs(ctx, r.Tracking(""))
	if err != nil {
		return err
	}
	delete(want, "HEAD")
	tip := want[branch]
	local, err := r.Refs(ctx, heads)
	if err != nil {
		return err
	}
	for name, id := range local {
		if want[name] == id {
			delete(want, name)
		} else if want[name] == "" {
			want[name] = ""
		}
	}
	for _, w := range list[1:] {
		if w.path == spare {
			delete(want, w.branch)
		} else if err := r.forget(ctx, w.path); err != nil {
			return err
		}
	}
	for _, sign := range []string{"rebase-merge", "rebase-apply", "sequencer"} {
		if err := RemoveAll(filepath.Join(r.gitDir, sign)); err != nil {
			return err
		}
	}
	if err := r.write(ctx, "checkout", "-q", "-f", "--no-recurse-submodules", "-B", branch, tip, "--"); err != nil {
		return err
	}
	if err := r.write(ctx, "clean", "-q", "-f", "-d"); err != nil {
		return err
	}
	if err := r.SetRefs(ctx, heads, want); err != nil {
		return err
	}
	return r.write(ctx, "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet") // nobody else will
}

// FetchRefs makes local refs what the remote's are, and deletes those that it no longer has.
// Each of folders is a remote prefix and a local one; with no slash at the end, they also match longer names.
func (r Remote) FetchRefs(ctx context.Context, folders ...[2]string) (err error) {
	args := []string{"fetch", "-q", "--no-tags", "--prune", "--no-prune-tags", "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules", "--", r.Name}
	for _, f := range folders {
		args = append(args, "+"+f[0]+"*:"+f[1]+"*")
	}
	for range 5 { // as in Fetch
		if _, err = r.talk(ctx, "fetch from", args...); err == nil || !strings.Contains(err.Error(), "cannot lock ref") {
			break
		}
	}
	return err
}

// Head gives the remote's default branch, or "".
func (r Remote) Head(ctx context.Context) (string, error) {
	out, err := r.talk(ctx, "reach", "ls-remote", "--symref", "--", r.Name, "HEAD")
	for line := range strings.Lines(out) {
		if branch, ok := strings.CutPrefix(line, "ref: "+heads); ok && strings.HasSuffix(line, "\tHEAD\n") {
			return strings.TrimSuffix(branch, "\tHEAD\n"), nil
		}
	}
	return "", err
}
