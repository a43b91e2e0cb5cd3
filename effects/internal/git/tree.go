package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Change is a file that differs between two trees, as it is in the second.
type Change struct {
	Path     string
	Added    bool   // the first lacks it
	Deleted  bool   // the second lacks it
	mode, id string // zeros if it is absent
	old      string // its id in the first
}

// IsFile reports whether the second tree has a plain file there.
func (c Change) IsFile() bool { return strings.HasPrefix(c.mode, "100") }

// IsLink reports whether the second tree has a symbolic link there.
func (c Change) IsLink() bool { return c.mode == "120000" }

// Submodule gives the one that the second tree has there, if any.
func (c Change) Submodule() (Submodule, bool) { return Submodule{c.Path, c.id}, c.mode == "160000" }

// Diff compares the ids of two trees or commits. A rename is two changes.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]Change, error) {
	// One answer serves for both directions.
	from, to = r.knownTree(from), r.knownTree(to)
	out, err := r.compare(ctx, min(from, to), max(from, to), "-z")
	if err != nil {
		return nil, err
	}
	var changes []Change
	for pair := range slices.Chunk(records(out), 2) {
		fields := strings.Fields(pair[0][1:]) // :mode mode id id status
		before, after := 0, 1
		if from > to {
			before, after = 1, 0
		}
		const absent = "000000"
		changes = append(changes, Change{
			Path: pair[1], Added: fields[before] == absent, Deleted: fields[after] == absent,
			mode: fields[after], id: fields[2+after], old: fields[2+before],
		})
	}
	return changes, nil
}

// Changed names the files of Diff.
func (r *Repo) Changed(ctx context.Context, from, to string) ([]string, error) {
	changes, err := r.Diff(ctx, from, to)
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return paths, err
}

// Stat returns the diffstat between two ids whose Diff is changes, and the number of lines added or removed.
// The diffstat shows a rename as one; the number counts both of its files.
func (r *Repo) Stat(ctx context.Context, from, to string, changes []Change) (stat string, lines int, err error) {
	const format = "--stat=100,70,200"
	out, err := r.compare(ctx, from, to, format)
	// The last line is " 2 files changed, 3 insertions(+), 1 deletion(-)".
	for _, part := range strings.Split(out[strings.LastIndexByte(out, '\n')+1:], ", ")[1:] {
		count, _, _ := strings.Cut(part, " ")
		n, _ := strconv.Atoi(count)
		lines += n
	}
	added := slices.ContainsFunc(changes, func(c Change) bool { return c.Added })
	deleted := slices.ContainsFunc(changes, func(c Change) bool { return c.Deleted })
	if err == nil && added && deleted {
		out, err = r.compare(ctx, from, to, format, "--find-renames")
	}
	return out, lines, err
}

// Graft returns the tree base, with the files that take accepts as they are in from.
func (r *Repo) Graft(ctx context.Context, base, from string, take func(path string) bool) (string, error) {
	changes, err := r.Diff(ctx, base, from)
	if err != nil {
		return "", err
	}
	return r.Apply(ctx, base, slices.DeleteFunc(changes, func(c Change) bool { return !take(c.Path) }))
}

// Transplant gives base, with the files that tree has changed from oldBase as they are in tree.
func (r *Repo) Transplant(ctx context.Context, base, oldBase, tree string) (string, error) {
	var ids [3]string
	for i, rev := range []string{base, oldBase, tree} {
		var err error
		if ids[i], err = r.Tree(ctx, rev); err != nil {
			return "", err
		}
	}
	if ids[0] == ids[1] {
		return ids[2], nil
	}
	changes, err := r.Diff(ctx, ids[1], ids[2])
	if err != nil {
		return "", err
	}
	return r.Apply(ctx, ids[0], changes)
}

// Apply returns the tree base with the changes made to it.
func (r *Repo) Apply(ctx context.Context, base string, changes []Change) (string, error) {
	if len(changes) == 0 {
		return base, nil
	}
	var entries strings.Builder
	for _, c := range changes {
		fmt.Fprintf(&entries, "%s %s\t%s\x00", c.mode, c.id, c.Path)
	}
	index, err := r.newIndex()
	if err != nil {
		return "", err
	}
	defer index.close()
	if _, err := index.run(ctx, "", "read-tree", "--no-sparse-checkout", base); err != nil {
		return "", err
	}
	if _, err := index.run(ctx, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return index.writeTree(ctx)
}

// A scratchIndex lets us build trees without touching what the user has staged.
type scratchIndex struct {
	repo *Repo
	file string
}

func (r *Repo) newIndex() (*scratchIndex, error) {
	parent := cmp.Or(r.Scratch, os.TempDir())
	os.MkdirAll(parent, 0o777) // MkdirTemp reports what is wrong
	dir, err := os.MkdirTemp(parent, "machine-index-")
	if err != nil {
		return nil, fmt.Errorf("make a scratch index: %w", err)
	}
	return &scratchIndex{r, filepath.Join(dir, "index")}, nil
}

// copyReal keeps the index's time too: by it git knows which entries are too recent to trust.
func (x *scratchIndex) copyReal() error {
	real, err := os.Open(filepath.Join(x.repo.gitDir, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer real.Close()
	info, err := real.Stat()
	if err != nil {
		return err
	}
	scratch, err := os.Create(x.file)
	if err != nil {
		return err
	}
	_, err = io.Copy(scratch, real)
	return errors.Join(err, scratch.Close(), os.Chtimes(x.file, info.ModTime(), info.ModTime()))
}

func (x *scratchIndex) env() []string { return []string{"GIT_INDEX_FILE=" + x.file} }

func (x *scratchIndex) run(ctx context.Context, stdin string, args ...string) (string, error) {
	return x.repo.run(ctx, call{args: args, env: x.env(), stdin: stdin})
}

// update runs update-index with the given flags on paths, if there are any.
func (x *scratchIndex) update(ctx context.Context, paths []string, flags ...string) error {
	if len(paths) == 0 {
		return nil
	}
	args := slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})
	_, err := x.run(ctx, strings.Join(paths, "\x00")+"\x00", args...)
	return err
}

func (x *scratchIndex) writeTree(ctx context.Context) (string, error) {
	out, err := x.run(ctx, "", "write-tree")
	id := strings.TrimSpace(out)
	if err == nil {
		facts.put(x.repo.fact("tree", id), id)
	}
	return id, err
}

func (x *scratchIndex) close() { os.RemoveAll(filepath.Dir(x.file)) }
