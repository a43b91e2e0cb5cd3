package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// IsID reports whether rev is the full id of an object, which means the same in every repository.
func IsID(rev string) bool {
	return (len(rev) == 40 || len(rev) == 64) && strings.Trim(rev, "0123456789abcdef") == ""
}

// Whole fails unless r has all that the ids of some trees or commits hold, leaving their history aside.
func (r *Repo) Whole(ctx context.Context, ids ...string) error {
	return r.listObjects(ctx, io.Discard, ids)
}

func (r *Repo) listObjects(ctx context.Context, w io.Writer, ids []string) error {
	_, err := r.run(ctx, call{args: frugally("rev-list", "--objects", "--no-walk", "--stdin"), stdin: strings.Join(ids, "\n") + "\n", out: w})
	return err
}

// Pack writes what ids hold, without their history, in git's pack format.
func (r *Repo) Pack(ctx context.Context, w io.Writer, ids ...string) error {
	objects, list := io.Pipe()
	defer objects.Close()
	go func() { list.CloseWithError(r.listObjects(ctx, list, ids)) }()
	_, err := r.run(ctx, call{args: frugally("pack-objects", "-q", "--stdout"), in: objects, out: w})
	return err
}

// PackNew is Pack for what ids add to some commits, with the history between. It can be read only beside those.
func (r *Repo) PackNew(ctx context.Context, w io.Writer, ids, commits []string) error {
	revs := append(slices.Clip(ids), "--not")
	for _, commit := range commits {
		revs = append(revs, commit, commit+"^{tree}")
	}
	_, err := r.run(ctx, call{args: frugally("pack-objects", "-q", "--stdout", "--revs", "--thin"), stdin: strings.Join(revs, "\n") + "\n", out: w})
	return err
}

// Overlay gives r as it would be with a second store of objects at dir, to which all new ones go.
func (r *Repo) Overlay(dir string) (*Repo, error) {
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, "info"), 0o777), os.MkdirAll(filepath.Join(dir, "pack"), 0o777)); err != nil {
		return nil, err
	}
	overlay := *r
	overlay.common, overlay.plain, overlay.env = dir, false, append(slices.Clip(r.env), "GIT_OBJECT_DIRECTORY="+dir)
	return &overlay, os.WriteFile(filepath.Join(dir, "info", "alternates"), []byte(filepath.Join(r.common, "objects")+"\n"), 0o666)
}

// AddPack stores the objects of a pack, each under the id that its content gives.
func (r *Repo) AddPack(ctx context.Context, pack io.Reader) error {
	_, err := r.run(ctx, call{args: frugally("index-pack", "--stdin", "--fix-thin"), in: pack})
	return err
}

// frugally has git stream large files, and bounds its caches. By default it holds a file of up to 512 MiB whole.
func frugally(args ...string) []string {
	return append([]string{
		"-c", "core.bigFileThreshold=8m", "-c", "core.packedGitWindowSize=8m", "-c", "core.packedGitLimit=32m", "-c", "core.deltaBaseCacheLimit=16m",
		"-c", "pack.windowMemory=32m", "-c", "pack.deltaCacheSize=16m",
	}, args...)
}

// Empty makes a repository at dir with r's kind of ids and none of its objects.
func (r *Repo) Empty(ctx context.Context, dir string) (*Repo, error) {
	format, err := r.ask(ctx, "rev-parse", "--show-object-format")
	if err == nil {
		err = r.write(ctx, "init", "-q", "--template=", "--object-format="+format, "--", dir)
	}
	if err != nil {
		return nil, err
	}
	return Open(ctx, dir, nil)
}

// Clone makes a clone of r at dir, with a commit checked out.
func (r *Repo) Clone(ctx context.Context, dir, commit string) (*Repo, error) {
	if err := r.write(ctx, "clone", "-q", "--no-checkout", "--no-hardlinks", "--", r.Root, dir); err != nil {
		return nil, err
	}
	clone, err := Open(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	// A shallow repository hands on only what its branches hold.
	if err := clone.write(ctx, "fetch", "-q", "--update-shallow", "origin", commit); err != nil {
		return nil, err
	}
	return clone, clone.write(ctx, "checkout", "-q", "--detach", commit, "--")
}

// Extract writes the files and folders of a commit that want accepts under dir, which must
// be empty. It follows symbolic links that stay in the commit; any other, or a submodule, is a Problem.
func (r *Repo) Extract(ctx context.Context, commit, dir string, want func(path string) bool) error {
	var folder func(name, tree string) error
	folder = func(name, tree string) error {
		out, err := r.ask(ctx, "ls-tree", "-z", "--name-only", tree)
		if err != nil {
			return err
		}
		for _, base := range records(out) {
			name := path.Join(name, base)
			if !filepath.IsLocal(name) || !want(name) {
				continue
			}
			out, err := r.run(ctx, call{args: []string{"cat-file", "--batch=%(objecttype) %(objectname)", "--follow-symlinks", "-z"}, stdin: commit + ":" + name + "\x00"})
			if err != nil {
				return err
			}
			header, content, _ := strings.Cut(out, "\n")
			switch kind, id, _ := strings.Cut(header, " "); kind {
			case "blob":
				err = os.WriteFile(filepath.Join(dir, name), []byte(strings.TrimSuffix(content, "\n")), 0o666)
			case "tree":
				if err = os.Mkdir(filepath.Join(dir, name), 0o777); err == nil {
					err = folder(name, id)
				}
			default:
				return problemf("%s is a submodule, or a link to something that commit %.12s does not hold", name, commit)
			}
			if err != nil {
				return fmt.Errorf("read %s: %w", name, err)
			}
		}
		return nil
	}
	return folder("", commit)
}
