package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// A Remote is one of a repository's. Whatever goes wrong in talking to it is a Problem.
type Remote struct {
	*Repo
	Name string
	URL  string // that pushes go to
}

// Remote finds one by name.
func (r *Repo) Remote(ctx context.Context, name string) (Remote, error) {
	url, err := r.ask(ctx, "remote", "get-url", "--push", "--", name)
	if exited(err, 2) {
		return Remote{}, problemf("%s has no remote %q; add it with `git remote add`", r.Root, name)
	}
	return Remote{r, name, url}, err
}

// Tracking is the ref that follows a branch of the remote.
func (r Remote) Tracking(branch string) string { return remotes + r.Name + "/" + branch }

// talk runs a command that uses the network. Unlike others that write, it can be cut short.
func (r Remote) talk(ctx context.Context, what string, args ...string) (string, error) {
	from := r.Repo
	// A remote that is given as a relative path is meant from the main checkout, and a worktree is elsewhere.
	if !strings.Contains(r.URL, ":") && !filepath.IsAbs(r.URL) {
		if main, err := r.Main(ctx); err == nil {
			from = main
		}
	}
	out, err := from.run(ctx, call{args: args})
	if e, ok := errors.AsType[*Error](err); ok {
		err = problemf("cannot %s %s: %s", what, r.Name, strings.TrimSpace(e.Stderr+"\n"+rejections(out)))
	} else if errors.Is(err, context.DeadlineExceeded) {
		err = problemf("cannot %s %s: it did not answer in time", what, r.Name)
	}
	return out, err
}

// rejections keeps the lines of `push --porcelain` that say why a ref was not taken.
func rejections(out string) string {
	var lines []string
	for line := range strings.Lines(out) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 && fields[0] == "!" {
			_, ref, _ := strings.Cut(fields[1], ":")
			lines = append(lines, ref+" "+fields[2])
		}
	}
	return strings.Join(lines, "\n")
}

// List gives the ids of those of some refs that the remote has.
func (r Remote) List(ctx context.Context, refs ...string) (map[string]string, error) {
	out, err := r.talk(ctx, "reach", append([]string{"ls-remote", "--", r.Name}, refs...)...)
	ids := map[string]string{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		ids[ref] = id
	}
	return ids, err
}

// Fetch makes the local ref what the remote's is, and returns that.
func (r Remote) Fetch(ctx context.Context, ref, local string) (id string, err error) {
	// Of several runs that fetch at once, one moves the ref, and the others then have nothing to do.
	for range 5 {
		_, err = r.talk(ctx, "fetch from", "fetch", "-q", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules",
			"--", r.Name, "+"+ref+":"+local)
		if err == nil {
			return r.MustCommit(ctx, local)
		} else if !strings.Contains(err.Error(), local) {
			break
		}
	}
	return "", err
}

// FetchBranch brings the ref that follows a branch up to date. It returns "" if the remote has no such branch.
func (r Remote) FetchBranch(ctx context.Context, branch string) (string, error) {
	if err := r.CheckBranch(ctx, branch); err != nil {
		return "", err
	}
	return r.FetchIfThere(ctx, heads+branch, r.Tracking(branch))
}

// FetchIfThere is Fetch, and returns "" if the remote has no such ref.
func (r Remote) FetchIfThere(ctx context.Context, ref, local string) (string, error) {
	id, err := r.Fetch(ctx, ref, local)
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		return "", nil
	}
	return id, err
}

// An Update moves a ref of the remote from one id, or "" for none, to another.
type Update struct{ Ref, From, To string }

// BranchRef is the full name of a local branch, here or on a remote.
func BranchRef(branch string) string { return heads + branch }

// Push is PushAll, but makes the updates in order where the remote cannot promise all or none.
func (r Remote) Push(ctx context.Context, updates ...Update) error {
	err := r.PushAll(ctx, updates...)
	if err != nil && strings.Contains(err.Error(), "does not support --atomic") {
		if err = r.Push(ctx, updates[0]); err == nil {
			err = r.Push(ctx, updates[1:]...)
		}
	}
	return err
}

// PushAll makes all of the updates or none. It does not run the pre-push hook.
func (r Remote) PushAll(ctx context.Context, updates ...Update) error {
	args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"}
	if len(updates) > 1 {
		args = append(args, "--atomic")
	}
	var specs []string
	for _, u := range updates {
		args = append(args, fmt.Sprintf("--force-with-lease=%s:%s", u.Ref, u.From))
		specs = append(specs, u.To+":"+u.Ref)
	}
	_, err := r.talk(ctx, "push to", append(append(args, "--", r.Name), specs...)...)
	return err
}
