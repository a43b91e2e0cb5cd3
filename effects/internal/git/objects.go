package git

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// An Object is a blob, a tree or a commit.
type Object struct{ Kind, ID string }

// NewTree writes a tree of plain files and folders, by name.
func (r *Repo) NewTree(ctx context.Context, entries map[string]Object) (Object, error) {
	var list strings.Builder
	for name, o := range entries {
		fmt.Fprintf(&list, "%s %s %s\t%s\x00", map[string]string{"blob": "100644", "tree": "040000"}[o.Kind], o.Kind, o.ID, name)
	}
	out, err := r.run(ctx, call{args: []string{"mktree", "-z"}, stdin: list.String()})
	return Object{"tree", strings.TrimSpace(out)}, err
}

// Entries is the inverse of NewTree.
func (r *Repo) Entries(ctx context.Context, tree string) (map[string]Object, error) {
	out, err := r.ask(ctx, "ls-tree", "-z", "--full-tree", tree)
	entries := map[string]Object{}
	for _, entry := range records(out) {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about) // mode kind id
		entries[name] = Object{fields[1], fields[2]}
	}
	return entries, err
}

// Store writes files as blobs, byte for byte.
func (r *Repo) Store(ctx context.Context, paths ...string) (blobs []Object, err error) {
	for some := range slices.Chunk(paths, 200) {
		out, err := r.ask(ctx, append([]string{"hash-object", "-w", "--no-filters", "--"}, some...)...)
		if err != nil {
			return nil, err
		}
		for _, id := range strings.Fields(out) {
			blobs = append(blobs, Object{"blob", id})
		}
	}
	return blobs, nil
}

// Objects looks some ids up, and leaves out those that are missing.
func (r *Repo) Objects(ctx context.Context, ids []string) (found []Object, err error) {
	out, err := r.run(ctx, call{args: []string{"cat-file", "--batch-check=%(objecttype) %(objectname)"}, stdin: strings.Join(ids, "\n")})
	for line := range strings.Lines(out) {
		if kind, id, _ := strings.Cut(strings.TrimSpace(line), " "); IsID(id) {
			found = append(found, Object{kind, id})
		}
	}
	return found, err
}

// Texts reads blobs by names such as COMMIT:PATH. For one that is missing it gives "".
func (r *Repo) Texts(ctx context.Context, names ...string) ([]string, error) {
	out, err := r.run(ctx, call{args: []string{"cat-file", "--batch=%(objectsize)"}, stdin: strings.Join(names, "\n")})
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(names))
	for i := range texts {
		var header string
		var size int
		header, out, _ = strings.Cut(out, "\n")
		if _, absent := fmt.Sscanf(header, "%d", &size); absent != nil || strings.Contains(header, " ") {
			continue
		} else if size >= len(out) {
			return nil, fmt.Errorf("git cat-file: %w", io.ErrUnexpectedEOF)
		}
		texts[i], out = out[:size], out[size+1:]
	}
	return texts, nil
}

// Refs gives the ids of the refs in a folder, by their names within it.
func (r *Repo) Refs(ctx context.Context, folder string) (map[string]string, error) {
	out, err := r.ask(ctx, "for-each-ref", "--format=%(objectname) %(refname)", folder)
	ids := map[string]string{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		ids[strings.TrimPrefix(ref, folder)] = id
	}
	return ids, err
}

// SetRefs points some refs of a folder at ids, all or none. An id of "" deletes one.
func (r *Repo) SetRefs(ctx context.Context, folder string, ids map[string]string) error {
	var list strings.Builder
	for _, name := range slices.Sorted(maps.Keys(ids)) {
		if ids[name] == "" {
			fmt.Fprintf(&list, "delete %s\x00\x00", folder+name)
		} else {
			fmt.Fprintf(&list, "update %s\x00%s\x00\x00", folder+name, ids[name])
		}
	}
	if list.Len() == 0 {
		return nil
	}
	_, err := r.run(ctx, call{args: []string{"update-ref", "--no-deref", "-z", "--stdin"}, stdin: list.String(), writes: true})
	return err
}

// Settings gives those in a section of git's configuration, by their keys in lower case.
func (r *Repo) Settings(ctx context.Context, section string) (map[string]string, error) {
	out, err := r.lookup(ctx, "config", "-z", "--get-regexp", "^"+section+`\.`)
	values := map[string]string{}
	for _, entry := range records(out) {
		key, value, _ := strings.Cut(entry, "\n")
		values[strings.TrimPrefix(key, section+".")] = value
	}
	return values, err
}

// Configure writes settings to the repository's own file of them. One that is "" is taken out.
func (r *Repo) Configure(ctx context.Context, settings map[string]string) error {
	const absent = 5
	for key, value := range settings {
		args := []string{"config", "--", key, value}
		if value == "" {
			args = []string{"config", "--unset", key}
		}
		if err := r.write(ctx, args...); err != nil && !exited(err, absent) {
			return err
		}
	}
	return nil
}

// User names the one who commits here.
func (r *Repo) User(ctx context.Context) (string, error) {
	ident, err := r.ask(ctx, "var", "GIT_COMMITTER_IDENT")
	name, _, _ := strings.Cut(ident, " <")
	return name, err
}
