package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Hook is a program that git would run on an event.
type Hook struct {
	Event string
	argv  []string
}

// Argv runs the hook as git would, but for GIT_DIR. Git exports that in a worktree, and a hook
// that then runs `git init` in another folder makes the user's repository bare.
func (h Hook) Argv(args ...string) []string {
	return slices.Concat([]string{"git", "-c", "alias.machine-hook=!unset GIT_DIR GIT_WORK_TREE;", "machine-hook"}, h.argv, args)
}

// Hooks lists those of some events, in order: for each, what the configuration declares and then its file.
// It lists none if the caller's environment turns them off.
func (r *Repo) Hooks(ctx context.Context, events ...string) ([]Hook, error) {
	hooks, _, err := r.HooksHere(ctx, events...)
	return hooks, err
}

// HooksHere is Hooks, and reports whether there are some that the caller's environment turns off.
func (r *Repo) HooksHere(ctx context.Context, events ...string) (hooks []Hook, withheld bool, err error) {
	declared, err := r.lookup(ctx, "config", "--show-scope", "--get-regexp", `^(hook\..*\.event|core\.hookspath)$`)
	if err != nil {
		return nil, false, err
	}
	off := false
	for line := range strings.Lines(declared) {
		if folder, set := strings.CutPrefix(line, "command\tcore.hookspath"); set {
			off = slices.Contains([]string{"", os.DevNull}, strings.TrimSpace(folder))
		}
	}
	if off {
		asConfigured := *r
		asConfigured.unmasked = true
		hooks, unsure := asConfigured.Hooks(ctx, events...)
		return nil, len(hooks) > 0 || unsure != nil, nil
	}
	hooks, err = r.listHooks(ctx, declared, events)
	return hooks, false, err
}

func (r *Repo) listHooks(ctx context.Context, declared string, events []string) (hooks []Hook, err error) {
	files, err := r.hookFiles(ctx, declared, events)
	if err != nil {
		return nil, err
	}
	for _, event := range events {
		if strings.Contains(declared, event) {
			configured, err := r.configuredHooks(ctx, event)
			if err != nil {
				return nil, err
			}
			hooks = append(hooks, configured...)
		}
		if files[event] != "" {
			hooks = append(hooks, Hook{event, []string{files[event]}})
		}
	}
	return hooks, nil
}

func (r *Repo) configuredHooks(ctx context.Context, event string) (hooks []Hook, err error) {
	out, err := r.lookup(ctx, "hook", "list", "-z", event)
	if exited(err, 129) { // a git that cannot list them does not run them
		return nil, nil
	}
	for _, name := range records(out) {
		if name == "hook from hookdir" || strings.Contains(name, "disabled\t") {
			continue
		}
		line, err := r.ask(ctx, "config", "hook."+name+".command")
		if err != nil {
			return nil, err
		}
		hooks = append(hooks, Hook{event, []string{"sh", "-c", line + ` "$@"`, name}})
	}
	return hooks, err
}

// hookFiles finds the file of each event. A folder of hooks that git does not track, such as husky's,
// is missing from a worktree, and then the main checkout's serves.
func (r *Repo) hookFiles(ctx context.Context, declared string, events []string) (files map[string]string, err error) {
	dir := filepath.Join(r.common, "hooks")
	if !r.plain || strings.Contains(declared, "core.hookspath") {
		if dir, err = r.ask(ctx, "rev-parse", "--git-path", "hooks"); err != nil {
			return nil, err
		}
	}
	files = map[string]string{}
	for _, event := range events {
		file := filepath.Join(dir, event)
		switch own := filepath.Join(r.Root, file); {
		case filepath.IsAbs(file):
		case runnable(own) || r.gitDir == r.common:
			file = own
		default:
			if file, err = r.untrackedInMain(ctx, file); err != nil {
				return nil, err
			}
		}
		if runnable(file) {
			files[event] = file
		}
	}
	return files, nil
}

// untrackedInMain gives the path of a program in the main checkout, or "" if that tracks or lacks it.
func (r *Repo) untrackedInMain(ctx context.Context, name string) (string, error) {
	main, err := r.Main(ctx)
	if _, none := errors.AsType[Problem](err); none {
		return "", nil
	} else if err != nil {
		return "", err
	}
	file := filepath.Join(main.Root, name)
	if !runnable(file) {
		return "", nil
	} else if !filepath.IsLocal(name) {
		return file, nil
	}
	if tracked, err := main.ask(ctx, "ls-files", "--", name); err != nil || tracked != "" {
		return "", err
	}
	return file, nil
}

func runnable(file string) bool {
	info, err := os.Stat(file)
	return err == nil && !info.IsDir() && info.Mode()&0o111 != 0
}

// Staged calls f while the checkout looks as it does just before a commit of tree on parent, and
// then puts its branch and index back. It returns the tree that f left staged.
func (r *Repo) Staged(ctx context.Context, head, parent, tree string, f func() error) (staged string, err error) {
	branch, err := r.Branch(ctx)
	if err != nil {
		return "", err
	}
	before, err := r.ask(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	if err := r.SetHead(ctx, head, parent, "commit: show the change to the hooks"); err != nil {
		return "", err
	}
	defer func() {
		ctx := context.WithoutCancel(ctx)
		now, _ := r.Commit(ctx, "HEAD")
		if on, _ := r.Branch(ctx); on != branch || now != parent {
			err = problemf("a commit hook moved HEAD of %s, which was on %s at %.12s; put it back, and try again", r.Root, branch, head)
			return
		}
		if failure := errors.Join(r.SetHead(ctx, parent, head, "commit: the hooks have run"), r.write(ctx, "read-tree", "--reset", before)); failure != nil {
			err = failure
		}
	}()
	if err := r.write(ctx, "read-tree", "--reset", tree); err != nil {
		return "", err
	}
	if err := r.write(ctx, "update-index", "-q", "--refresh"); err != nil && !exited(err, 1) {
		return "", err
	}
	if err := f(); err != nil {
		return "", err
	}
	return r.ask(ctx, "write-tree")
}
