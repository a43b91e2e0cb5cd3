package git

import (
	"context"
	"io"
	"strings"
)

// Records is the ref of the notes that hold runs' records.
const Records = "refs/notes/machine"

// NewBlob stores a file's content.
func (r *Repo) NewBlob(ctx context.Context, content io.Reader) (string, error) {
	out, err := r.run(ctx, call{args: frugally("hash-object", "-w", "--stdin"), in: content})
	return strings.TrimSpace(out), err
}

// ReadBlob writes the content of a blob to w.
func (r *Repo) ReadBlob(ctx context.Context, id string, w io.Writer) error {
	_, err := r.run(ctx, call{args: frugally("cat-file", "blob", id), out: w})
	return err
}

// Notes gives the blob of each note under a ref, by the commit that it is on.
func (r *Repo) Notes(ctx context.Context, ref string) (map[string]string, error) {
	out, err := r.ask(ctx, "notes", "--ref="+ref, "list")
	notes := map[string]string{}
	for line := range strings.Lines(out) {
		blob, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		notes[commit] = blob
	}
	return notes, err
}

// NotesHolding lists the commits whose note under a ref holds some text.
func (r *Repo) NotesHolding(ctx context.Context, ref, text string) (commits []string, err error) {
	out, err := r.lookup(ctx, "grep", "--no-color", "--no-recurse-submodules", "-l", "-F", "-e", text, ref, "--")
	for _, name := range strings.Fields(out) {
		commits = append(commits, strings.ReplaceAll(strings.TrimPrefix(name, ref+":"), "/", ""))
	}
	return commits, err
}

// Attach makes a blob the note of some commits.
func (r *Repo) Attach(ctx context.Context, ref, blob string, commits ...string) error {
	return r.exclusively(ctx, func(r *Repo) error {
		for _, commit := range commits {
			if held, _ := r.ask(ctx, "notes", "--ref="+ref, "list", commit); held == blob {
				continue
			}
			if err := r.write(ctx, "notes", "--ref="+ref, "add", "-f", "-C", blob, commit); err != nil {
				return err
			}
		}
		return nil
	})
}

// MergeNotes takes the notes under from into those under ref. Where both have one, that of from wins.
func (r *Repo) MergeNotes(ctx context.Context, ref, from string) error {
	return r.exclusively(ctx, func(r *Repo) error {
		return r.write(ctx, "notes", "--ref="+ref, "merge", "-q", "--strategy=theirs", from)
	})
}

// NotesRef names notes that a run prepares. Git takes notes only under refs/notes/.
func NotesRef(run string) string { return Records + "-of/" + refComponent(run) }
