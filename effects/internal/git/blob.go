package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// Contents reads the changed files as they were and as they are. An absent one is "".
func (r *Repo) Contents(ctx context.Context, changes []Change) (before, after []string, err error) {
	if len(changes) == 0 {
		return nil, nil, nil
	}
	var ids []string
	for _, c := range changes {
		ids = append(ids, c.old, c.id)
	}
	texts, err := r.Texts(ctx, ids...)
	for pair := range slices.Chunk(texts, 2) {
		before, after = append(before, pair[0]), append(after, pair[1])
	}
	return before, after, err
}

// Holding gives the changes, which must be of plain or deleted files, with content in place of theirs.
func (r *Repo) Holding(ctx context.Context, content string, changes ...Change) (held []Change, err error) {
	id, err := r.NewBlob(ctx, strings.NewReader(content))
	for _, c := range changes {
		if c.id = id; c.Deleted {
			c.Deleted, c.mode = false, "100644"
		}
		held = append(held, c)
	}
	return held, err
}

// holdsBlob reports whether the very bytes of a file have the given id.
func holdsBlob(path, id string) bool {
	if id == "" {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	sum := sha1.New()
	if len(id) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", info.Size())
	_, err = io.Copy(sum, file)
	return err == nil && fmt.Sprintf("%x", sum.Sum(nil)) == id
}

// Digest is the SHA-256 of a plain file, or "" for anything else.
func Digest(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
