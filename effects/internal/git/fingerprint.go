package git

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// A Fingerprint is what committing everything in a checkout would record.
type Fingerprint struct {
	Head   string
	Tree   string
	Nested map[string]string // the trees of inner repositories whose work Tree cannot hold
	Clean  bool              // there is nothing to commit, here or in them
	New    []string          // see View.LeaveNew and View.Crowding
}

// A View says which files a fingerprint counts.
type View struct {
	// Ignore is the files that count as they are in Base, a tree that defaults to HEAD's.
	Ignore Paths
	Base   string
	// LeaveNew lists the untracked files that Base lacks in New, instead of reading them.
	LeaveNew bool
	// Crowding lists in New, instead of reading them, the new folders with very many files that it accepts.
	Crowding func(path string) bool

	prefix string // from the outermost checkout to this one
}

func (v View) ignores(path string) bool { return v.Ignore.Has(v.prefix + path) }

// Fingerprint reads the checkout. It costs one git status, plus the changed files.
func (r *Repo) Fingerprint(ctx context.Context, v View) (Fingerprint, error) {
	index, err := r.newIndex()
	if err != nil {
		return Fingerprint{}, err
	}
	defer index.close()
	s, err := r.status(ctx, index)
	if err != nil {
		return Fingerprint{}, err
	}
	for _, list := range []*[]string{&s.changed, &s.deleted, &s.untracked, &s.dirty} {
		*list = slices.DeleteFunc(*list, v.ignores)
	}
	// Git calls a file changed if it would convert its line ends, even if nobody has touched it.
	s.changed = slices.DeleteFunc(s.changed, func(path string) bool { return holdsBlob(filepath.Join(r.Root, path), s.indexed[path]) })
	f := Fingerprint{Head: s.head, Nested: map[string]string{}}
	var committed string
	if s.head != "" {
		if committed, err = r.Tree(ctx, s.head); err != nil {
			return f, err
		}
	}
	base := cmp.Or(v.Base, committed)
	if v.LeaveNew && base != "" {
		if s.untracked, f.New, err = r.splitNew(ctx, base, s.untracked); err != nil {
			return f, err
		}
	}
	if v.Crowding != nil && base != "" && len(s.untracked) > throng {
		if s.untracked, f.New, err = r.splitThrongs(ctx, base, s.untracked, v.Crowding); err != nil {
			return f, err
		}
	}
	for _, path := range s.untracked {
		if strings.HasSuffix(path, "/") {
			s.dirty = append(s.dirty, path)
		} else {
			s.changed = append(s.changed, path)
		}
	}
	for _, path := range s.dirty {
		if err := r.addNested(ctx, &f, v, path); err != nil {
			return f, err
		}
	}

	f.Tree = committed
	if s.head == "" || s.staged || len(s.changed)+len(s.deleted) > 0 {
		if err := index.update(ctx, s.deleted, "--force-remove"); err != nil {
			return f, err
		}
		if err := index.update(ctx, s.changed, "--add", "--remove", "--replace"); err != nil {
			return f, err
		}
		if f.Tree, err = index.writeTree(ctx); err != nil {
			return f, err
		}
	}
	// An ignored file may also have been staged or committed.
	if base != "" && !v.Ignore.empty() {
		if f.Tree, err = r.Graft(ctx, f.Tree, base, v.ignores); err != nil {
			return f, err
		}
	}
	f.Clean = f.Tree == committed && len(f.Nested) == 0
	return f, nil
}

// addNested adds to f a submodule, or an untracked repository, whose path ends in "/".
func (r *Repo) addNested(ctx context.Context, f *Fingerprint, v View, path string) error {
	path, untracked := strings.CutSuffix(path, "/")
	repo, err := r.open(ctx, filepath.Join(r.Root, path))
	if err != nil {
		return err
	}
	inner, err := repo.Fingerprint(ctx, View{Ignore: v.Ignore, LeaveNew: v.LeaveNew, prefix: v.prefix + path + "/"})
	if err != nil {
		return err
	}
	if untracked || !inner.Clean {
		f.Nested[path] = inner.Tree
	}
	for name, tree := range inner.Nested {
		f.Nested[path+"/"+name] = tree
	}
	for _, name := range inner.New {
		f.New = append(f.New, path+"/"+name)
	}
	return nil
}

// crowd is the most files of one new folder that are named singly.
const crowd = 20

// throng is the most files of one new folder that are read only to be refused.
const throng = 200

// splitThrongs takes out of paths the new folders in which counts accepts more than a throng.
func (r *Repo) splitThrongs(ctx context.Context, tree string, paths []string, counts func(string) bool) (rest, folders []string, err error) {
	_, folders, err = r.splitNew(ctx, tree, paths)
	folders = slices.DeleteFunc(folders, func(folder string) bool {
		n := 0
		for i := 0; i < len(paths) && n <= throng && strings.HasSuffix(folder, "/"); i++ {
			if strings.HasPrefix(paths[i], folder) && counts(paths[i]) {
				n++
			}
		}
		return n <= throng
	})
	return slices.DeleteFunc(paths, Paths{Paths: folders}.Has), folders, err
}

// splitNew separates the paths that a tree has from those that it lacks.
func (r *Repo) splitNew(ctx context.Context, tree string, paths []string) (known, unknown []string, err error) {
	if len(paths) == 0 {
		return nil, nil, nil
	}
	args := []string{"ls-tree", "-r", "-t", "-z", "--name-only", tree, "--"}
	if len(paths) <= crowd {
		args = append(args, paths...)
	}
	out, err := r.ask(ctx, args...)
	if err != nil {
		return nil, nil, err
	}
	inTree := map[string]bool{}
	for _, path := range records(out) {
		inTree[path] = true
	}
	folders := map[string][]string{} // by the outermost folder that the tree lacks
	for _, path := range paths {
		if inTree[path] {
			known = append(known, path)
			continue
		}
		folder := path
		for i := range len(path) {
			if path[i] == '/' && !inTree[path[:i]] {
				folder = path[:i+1]
				break
			}
		}
		folders[folder] = append(folders[folder], path)
	}
	for folder, files := range folders {
		if len(files) > crowd {
			files = []string{folder}
		}
		unknown = append(unknown, files...)
	}
	slices.Sort(unknown)
	return known, unknown, nil
}
