// Package results reads which tests a run passed, failed and skipped, and compares runs.
// It knows formats only. Which runner writes which, and how to ask, is said in CUE.
package results

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Status is how a test ended.
type Status uint8

const (
	Passed Status = iota
	Failed
	Skipped
	// Broken is a package or file whose tests crashed or did not build. It stands for no one test.
	Broken
)

var statusNames = []string{"passed", "failed", "skipped", "broken"}

// joint stands between a test's package or file and its own name.
const joint = "::"

// A Test is one result. Names may repeat.
type Test struct {
	Name   string // with its place, and free of control characters
	place  int32  // how much of Name is the package or file
	Status Status
}

func newTest(place, name string, status Status) Test {
	if place == "" || name == "" {
		return Test{strings.Clone(place + name), int32(len(place)), status}
	}
	return Test{place + joint + name, int32(len(place)), status}
}

// Place is the test's package or file, or "".
func (t Test) Place() string { return t.Name[:t.place] }

func (t Test) own() string {
	if t.place == 0 {
		return t.Name
	}
	return strings.TrimPrefix(t.Name[t.place:], joint)
}

// A List is the results of a run, sorted by name.
type List []Test

func (l List) sorted() List {
	slices.SortFunc(l, func(a, b Test) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Status, b.Status))
	})
	return l
}

// Count says how many ended so.
func (l List) Count(status Status) (n int) {
	for _, t := range l {
		if t.Status == status {
			n++
		}
	}
	return n
}

// Named reports whether the run named any test.
func (l List) Named() bool { return len(l) > l.Count(Broken) }

// Only keeps those that ended in one of the given ways.
func (l List) Only(statuses ...Status) List {
	return l.Where(func(t Test) bool { return slices.Contains(statuses, t.Status) })
}

// Where keeps those that keep accepts.
func (l List) Where(keep func(Test) bool) (kept List) {
	for _, t := range l {
		if keep(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

// Has reports whether a test has this name.
func (l List) Has(name string) bool {
	_, found := slices.BinarySearchFunc(l, name, func(t Test, name string) int { return strings.Compare(t.Name, name) })
	return found
}

// Save writes the list into dir, and returns the hash that is its name there.
func (l List) Save(dir string) (hash string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "new-")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	sum := sha256.New()
	w := bufio.NewWriter(io.MultiWriter(file, sum))
	for _, t := range l {
		for _, piece := range [...]string{statusNames[t.Status], "\t", t.Place(), "\t", t.own(), "\n"} {
			w.WriteString(piece) // Flush reports the error.
		}
	}
	if err := errors.Join(w.Flush(), file.Chmod(0o644), file.Close()); err != nil {
		return "", err
	}
	hash = fmt.Sprintf("%x", sum.Sum(nil))
	return hash, os.Rename(file.Name(), filepath.Join(dir, hash))
}

// Load reads a list that was saved in dir. One that no longer has its hash is an error.
func Load(dir, hash string) (l List, err error) {
	file, err := os.Open(filepath.Join(dir, filepath.Base(hash)))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	lines := bufio.NewScanner(io.TeeReader(file, sum))
	for lines.Scan() {
		status, rest, _ := strings.Cut(lines.Text(), "\t")
		place, name, _ := strings.Cut(rest, "\t")
		l = append(l, newTest(place, name, Status(slices.Index(statusNames, status))))
	}
	if lines.Err() != nil || fmt.Sprintf("%x", sum.Sum(nil)) != hash {
		return nil, fmt.Errorf("%s is damaged", file.Name())
	}
	return l, nil
}
