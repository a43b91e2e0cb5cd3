package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// MaxPatched is the size of the largest file whose lines are compared.
const MaxPatched = 4 << 20

// A Pair is a file as two trees have it. Where one lacks it, its mode is "000000".
type Pair struct {
	OldPath, Path  string
	OldMode, Mode  string
	OldID, ID      string
	Added, Removed int   // lines; none if git takes it as binary
	Size           int64 // of the larger side
}

// Pairs lists the files in which two trees differ. A rename is one.
func (r *Repo) Pairs(ctx context.Context, from, to string) ([]Pair, error) {
	out, err := r.diffTree(ctx, "-z", "--raw", "--numstat", from, to, "--")
	if err != nil {
		return nil, err
	}
	var pairs []Pair
	rest := records(out)
	for len(rest) > 0 && strings.HasPrefix(rest[0], ":") {
		fields, last := strings.Fields(rest[0][1:]), 1 // mode mode id id status, then one name or two
		if fields[4][0] == 'R' {
			last = 2
		}
		pairs = append(pairs, Pair{OldPath: rest[1], Path: rest[last], OldMode: fields[0], Mode: fields[1], OldID: fields[2], ID: fields[3]})
		rest = rest[last+1:]
	}
	for i := range pairs {
		fmt.Sscanf(rest[0], "%d\t%d", &pairs[i].Added, &pairs[i].Removed) // a binary file has dashes
		if rest = rest[1:]; pairs[i].OldPath != pairs[i].Path {
			rest = rest[2:]
		}
	}
	return pairs, r.measure(ctx, pairs)
}

func (r *Repo) measure(ctx context.Context, pairs []Pair) error {
	var ids strings.Builder
	for _, p := range pairs {
		fmt.Fprintf(&ids, "%s\n%s\n", p.OldID, p.ID)
	}
	out, err := r.run(ctx, call{args: []string{"cat-file", "--batch-check=%(objectsize)"}, stdin: ids.String()})
	for i, line := range strings.Split(strings.TrimSpace(out), "\n") {
		if size, missing := strconv.ParseInt(line, 10, 64); missing == nil {
			pairs[i/2].Size = max(pairs[i/2].Size, size)
		}
	}
	return err
}

// Patch compares a pair as text, whatever its attributes say, with so many lines of context.
func (r *Repo) Patch(ctx context.Context, from, to string, p Pair, lines int) (string, error) {
	return r.diffTree(ctx, "--patch", "--text", fmt.Sprint("--unified=", lines), from, to, "--", p.OldPath, p.Path)
}

func (r *Repo) diffTree(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, call{args: append([]string{
		"-c", fmt.Sprint("core.bigFileThreshold=", MaxPatched), "diff-tree", "-r", "--find-renames", "--ignore-submodules=none",
	}, args...)})
}
