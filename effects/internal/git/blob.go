package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// Contents reads the changed files as they were and as they are. An absent one is "".
func (r *Repo) Contents(ctx context.Context, changes []Change) (before, after []string, err error) {
	if len(changes) == 0 {
		return nil, nil, nil
	}
	var ids strings.Builder
	for _, c := range changes {
		fmt.Fprintf(&ids, "%s\n%s\n", c.old, c.id)
	}
	out, err := r.run(ctx, call{args: []string{"cat-file", "--batch"}, stdin: ids.String()})
	if err != nil {
		return nil, nil, err
	}
	// Each answer is "ID TYPE SIZE\nCONTENT\n", or "ID missing\n".
	next := func() (content string) {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		if size, err := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:]); err == nil {
			content, out = out[:size], out[size+1:]
		}
		return content
	}
	for range changes {
		before = append(before, next())
		after = append(after, next())
	}
	return before, after, nil
}

// Holding gives the changes, which must be of plain files, with content in place of theirs.
func (r *Repo) Holding(ctx context.Context, content string, changes ...Change) (held []Change, err error) {
	id, err := r.run(ctx, call{args: []string{"hash-object", "-w", "--stdin"}, in: strings.NewReader(content)})
	for _, c := range changes {
		c.id = strings.TrimSpace(id)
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
