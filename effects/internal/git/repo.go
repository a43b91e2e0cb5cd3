package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/machine/machine/machine"
)

// A Repo is one checkout of a repository.
type Repo struct {
	Root   string // its top, with symbolic links resolved
	gitDir string
	common string
	plain  bool // its small files can be read without git

	Scratch string // the folder for scratch indexes; if empty, the system's

	locks []*os.File // what a command that writes keeps open: the run's lock and the repository's
	env   []string

	unmasked bool // git reads its files of settings, whatever our caller's environment says
}

// A Problem is a state of the repository that its user has to put right, as opposed to a fault.
type Problem string

func (p Problem) Error() string { return string(p) }

func problemf(format string, args ...any) error { return Problem(fmt.Sprintf(format, args...)) }

// SplitProblem separates what a lifecycle can route on from a fault.
func SplitProblem(err error) (problem string, fault error) {
	if p, ok := errors.AsType[Problem](err); ok {
		return string(p), nil
	}
	return "", err
}

// Open finds the checkout that holds dir. Commands that write keep lock open, if it is not nil,
// and env is added for git and its hooks.
func Open(ctx context.Context, dir string, lock *os.File, env ...string) (*Repo, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, problemf("%s is gone; if it was moved, move it back or leave a symbolic link there", dir)
	} else if err != nil || !info.IsDir() {
		return nil, problemf("%s is not a folder that can be read", dir)
	}
	r := newRepo(dir, lock, env)
	if r.findPlain() {
		return r, nil
	}
	out, err := r.ask(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
	if e, ok := errors.AsType[*Error](err); ok {
		switch {
		case strings.Contains(e.Stderr, "not a git repository: "):
			return nil, problemf("the worktree %s has lost its repository; if that was moved, run `git worktree repair` in it", dir)
		case strings.Contains(e.Stderr, "not a git repository"):
			return nil, problemf("%s is not in a git repository", dir)
		case strings.Contains(e.Stderr, "must be run in a work tree"):
			return nil, problemf("%s is in a bare repository or a git folder, not in a checkout", dir)
		}
	}
	if err != nil {
		return nil, err
	}
	lines := strings.Split(out, "\n")
	if len(lines) != 3 {
		return nil, fmt.Errorf("find the checkout of %q: git is older than 2.38, or the path has a line break", dir)
	}
	r.Root, r.gitDir, r.common = lines[0], lines[1], lines[2]
	return r, nil
}

func newRepo(dir string, lock *os.File, env []string) *Repo {
	r := &Repo{Root: dir, env: env}
	if lock != nil {
		r.locks = []*os.File{lock}
	}
	return r
}

// open finds another checkout, which shares r's locks.
func (r *Repo) open(ctx context.Context, dir string) (*Repo, error) {
	other, err := Open(ctx, dir, nil, r.env...)
	if err == nil {
		other.locks, other.Scratch = r.locks, r.Scratch
	}
	return other, err
}

// Main returns the repository's main checkout, or the worktree that stands in for that of a bare one.
func (r *Repo) Main(ctx context.Context) (*Repo, error) {
	if r.gitDir == r.common {
		return r, nil
	}
	place, err := machine.Locate(r.Root, "")
	if err != nil {
		return nil, err
	}
	none := problemf("the repository %s has no main checkout: it has a separate git folder", r.common)
	if place.Root == "" {
		return nil, none
	}
	main, err := r.open(ctx, place.Root)
	if _, absent := errors.AsType[Problem](err); absent || err == nil && main.common != r.common {
		return nil, none
	}
	return main, err
}

// Branch returns the branch that is checked out, or "" if HEAD is detached.
func (r *Repo) Branch(ctx context.Context) (string, error) {
	if branch, sure := r.readBranch(r.gitDir); sure {
		return branch, nil
	}
	ref, err := r.lookup(ctx, "symbolic-ref", "-q", "HEAD")
	return strings.TrimPrefix(ref, heads), err
}

// Busy names the operation that is under way in the checkout, or returns "".
func (r *Repo) Busy() string {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if Exists(filepath.Join(r.gitDir, sign[0])) {
			return sign[1]
		}
	}
	return ""
}

// Require reports a Problem unless dir is the top of r, and r is at rest on branch.
func (r *Repo) Require(ctx context.Context, dir, branch string) error {
	if Real(dir) != r.Root {
		return problemf("%s is not a checkout of its own, but a folder of %s", dir, r.Root)
	}
	if op := r.Busy(); op != "" {
		return problemf("a %[1]s is under way in %[2]s; finish it with `git %[1]s --continue`, or drop it with `git %[1]s --abort`", op, r.Root)
	}
	current, err := r.Branch(ctx)
	if err == nil && current != branch {
		return problemf("%s is not on its branch %s; switch back to it", r.Root, branch)
	}
	return err
}

// exclusively runs f while no other run changes the repository's worktrees or lands on it.
func (r *Repo) exclusively(ctx context.Context, f func(*Repo) error) error {
	// The folder itself is the lock, so there is no file to leave behind.
	lock, err := os.Open(r.common)
	if err != nil {
		return fmt.Errorf("lock the repository: %w", err)
	}
	defer lock.Close()
	for {
		err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			break
		}
		if err != syscall.EWOULDBLOCK {
			return fmt.Errorf("lock %s: %w", r.common, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
	locked := *r
	locked.locks = append(slices.Clip(r.locks), lock)
	return f(&locked)
}

// Exists reports whether anything, even a broken link, is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Real resolves the symbolic links in an absolute path, as far as it exists.
func Real(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}
