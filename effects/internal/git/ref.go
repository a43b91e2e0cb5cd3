package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	heads   = "refs/heads/"
	remotes = "refs/remotes/"
)

// IsRemote reports whether branch is the full name of a remote's branch.
func IsRemote(branch string) bool { return strings.HasPrefix(branch, remotes) }

func fullName(branch string) string {
	if IsRemote(branch) {
		return branch
	}
	return heads + branch
}

// Commit returns the id of the commit that rev names, or "" if there is none.
func (r *Repo) Commit(ctx context.Context, rev string) (string, error) {
	if id, sure := r.readRef(rev); sure {
		rev = id
	}
	r.readLoose(rev)
	if tree, known := facts.get(r.fact("tree", rev)); known && tree != rev {
		return rev, nil
	} else if known || rev == "" || strings.ContainsAny(rev, "\n\x00") {
		return "", nil
	}
	// Unlike rev-parse, this tells the tree too: "ID commit SIZE\ntree ID\n…", or "REV missing\n".
	out, err := r.run(ctx, call{args: []string{"cat-file", "--batch"}, stdin: rev + "^{commit}\n"})
	header, text, _ := strings.Cut(out, "\n")
	id, _, found := strings.Cut(header, " commit ")
	if err != nil || !found || !IsID(id) {
		return "", err
	}
	r.learnCommit(id, text)
	return id, nil
}

// MustCommit is Commit for a rev that has to exist.
func (r *Repo) MustCommit(ctx context.Context, rev string) (string, error) {
	id, err := r.Commit(ctx, rev)
	if err == nil && id == "" {
		return "", problemf("%s has no commit %q", r.Root, rev)
	}
	return id, err
}

// Tip returns the commit of a branch that has to exist: a local one, or a remote's by its full name.
func (r *Repo) Tip(ctx context.Context, branch string) (string, error) {
	id, err := r.Commit(ctx, fullName(branch))
	if err == nil && id == "" {
		return "", problemf("%s has no branch %s; if it was renamed or deleted, create it again", r.Root, branch)
	}
	return id, err
}

// Tree returns the id of the tree that rev, a tree or commit, names.
func (r *Repo) Tree(ctx context.Context, rev string) (string, error) {
	r.readLoose(rev)
	if id, ok := facts.get(r.fact("tree", rev)); ok {
		return id, nil
	}
	id, err := r.lookup(ctx, "rev-parse", "-q", "--verify", "--end-of-options", rev+"^{tree}")
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", problemf("%s has no tree or commit %q", r.Root, rev)
	}
	facts.put(r.fact("tree", id), id)
	return id, nil
}

// MergeBase returns the newest commit that two commit ids share, or "".
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	if a == b || r.JustAfter(b, a) {
		return a, nil
	} else if r.JustAfter(a, b) {
		return b, nil
	}
	return r.lookup(ctx, "merge-base", a, b)
}

// Holds reports whether the commit id tip is ancestor or descends from it.
func (r *Repo) Holds(ctx context.Context, tip, ancestor string) (bool, error) {
	base, err := r.MergeBase(ctx, tip, ancestor)
	return base == ancestor, err
}

// Ahead counts the commits that the id tip has and base lacks.
func (r *Repo) Ahead(ctx context.Context, tip, base string) (int, error) {
	out, err := r.ask(ctx, "rev-list", "--count", tip, "^"+base, "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

// Advance moves the base of some work up to the newest commit that head shares with a branch.
// It never moves back while head holds base: commits that the branch dropped are not the work's.
func (r *Repo) Advance(ctx context.Context, base, head, branch string) (string, error) {
	if head == base {
		return base, nil
	}
	tip, err := r.Tip(ctx, branch)
	if err != nil {
		return "", err
	}
	shared, err := r.MergeBase(ctx, head, tip)
	if err != nil || shared == "" || shared == base {
		return base, err
	}
	if newer, err := r.Holds(ctx, shared, base); err != nil || newer {
		return shared, err
	}
	if held, err := r.Holds(ctx, head, base); err != nil || held {
		return base, err
	}
	return shared, nil
}

// RunsFolder holds the refs of all runs.
const RunsFolder = "refs/machine/"

// RunFolder holds those of one.
func RunFolder(run string) string { return RunsFolder + refComponent(run) + "/" }

// RunRef names a ref that belongs to a run.
func RunRef(run, kind, name string) string {
	return RunFolder(run) + kind + "/" + refComponent(name)
}

// refComponent escapes what git does not allow between the slashes of a ref.
func refComponent(s string) string {
	var b strings.Builder
	for i, c := range []byte(s) {
		plain := c == '-' || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
		dot := c == '.' && i > 0 && s[i-1] != '.' && s[i:] != "." && s[i:] != ".lock"
		if plain || dot {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

// Keep points ref at an object, which garbage collection then spares.
func (r *Repo) Keep(ctx context.Context, ref, id string) error {
	if loose, _ := os.ReadFile(filepath.Join(r.common, ref)); string(loose) == id+"\n" {
		return nil
	}
	return r.write(ctx, "update-ref", ref, id)
}

// Create is Keep, and reports whether ref is new.
func (r *Repo) Create(ctx context.Context, ref, id string) (created bool, err error) {
	if Exists(filepath.Join(r.common, ref)) {
		return false, r.Keep(ctx, ref, id)
	}
	// It may still be there, packed. With an empty old value, git refuses then.
	err = r.write(ctx, "update-ref", ref, id, "")
	if e, ok := errors.AsType[*Error](err); !ok || !strings.Contains(e.Stderr, "already exists") {
		return err == nil, err
	}
	if path.Base(ref) == id {
		return false, nil // named for what it points at
	}
	return false, r.Keep(ctx, ref, id)
}

// Common is the git folder that all checkouts of the repository share, and that outlasts them.
func (r *Repo) Common() string { return r.common }

// DropFrom is Drop in the repository whose Common folder is given. Lock and env are as for Open.
func DropFrom(ctx context.Context, common, ref string, lock *os.File, env ...string) error {
	return newRepo(common, lock, append(env, "GIT_DIR="+common)).Drop(ctx, ref)
}

// Drop deletes a ref.
func (r *Repo) Drop(ctx context.Context, ref string) error {
	return r.write(ctx, "update-ref", "-d", ref)
}
