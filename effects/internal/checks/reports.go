package checks

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/effects/internal/results"
)

const (
	ownFolder     = ".asked"
	reportsFolder = ".reports"
	taken         = "taken-"
)

// A desk is where the reports of one run arrive.
type desk struct {
	root    string
	own     string // for the files that we ask for
	reports string // for any that the command leaves
	opened  time.Time

	output, files results.Reader
}

func (c *checker) openDesk(root string) (*desk, error) {
	d := &desk{root: root, own: c.files + ownFolder, reports: c.files + reportsFolder}
	if c.Names == nil && len(c.Neutral) == 0 {
		return d, nil
	}
	if err := errors.Join(git.RemoveAll(d.own), git.RemoveAll(d.reports), os.Mkdir(d.own, 0o777), os.Mkdir(d.reports, 0o777)); err != nil {
		return nil, err
	}
	// The file system's clock is the one that reports are stamped by.
	info, err := os.Stat(d.reports)
	if err != nil || c.Names == nil {
		return d, err
	}
	d.opened, d.output.Root = info.ModTime(), root
	for _, r := range c.Names.Renames {
		match, err := regexp.Compile(r.Match)
		if err != nil {
			return nil, fmt.Errorf("read pattern %q: %w", r.Match, err)
		}
		d.output.Renames = append(d.output.Renames, results.Rename{Match: match, With: r.With})
	}
	d.files = d.output
	return d, nil
}

// close keeps the reports only if a message names one.
func (d *desk) close(t *trial) {
	if t.problem == "" {
		git.RemoveAll(d.own)
		git.RemoveAll(d.reports)
	}
}

// collect moves each report aside as it appears, since a runner that is started twice would write over it.
func (d *desk) collect(reports []string) (stop func()) {
	if len(reports) == 0 {
		return func() {}
	}
	n := 0
	sweep := func() {
		for _, name := range reports {
			if os.Rename(filepath.Join(d.own, name), filepath.Join(d.own, fmt.Sprint(taken, n, "-", name))) == nil {
				n++
			}
		}
	}
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(5 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				sweep()
			case <-quit:
				sweep()
				return
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}

// read gathers the tests of a run. Piped has its output as it was before a filter.
func (d *desk) read(t *trial, piped string, globs []string, expect string) {
	output := &d.output
	if file, err := os.Open(piped); err == nil {
		whole := d.files
		stream := whole.Stream("its output")
		io.Copy(stream, file)
		file.Close()
		if stream.Close(); len(whole.List()) > 0 {
			output = &whole
		}
	}
	asked, _ := os.ReadDir(d.own)
	for _, entry := range asked {
		if file := filepath.Join(d.own, entry.Name()); strings.HasPrefix(entry.Name(), taken) {
			d.files.ReadFile(file, file)
			// The text would have been printed, had we not asked for a report.
			t.search.Found = t.search.Found || filepath.Ext(file) == ".tap" && mentions(file, expect)
		}
	}
	d.readAll(d.reports, "**", true)
	for _, pattern := range globs {
		d.readAll(d.root, pattern, false)
	}
	t.tests, t.problem = results.Join(output.List(), d.files.List()), d.files.Problem
	if t.problem == "" {
		t.problem = output.Problem
	}
}

// readAll reads the reports that this run wrote. In a checkout, older ones are no fault beside a new one.
func (d *desk) readAll(dir, pattern string, strict bool) {
	stale, fresh := "", false
	doublestar.GlobWalk(os.DirFS(dir), pattern, func(name string, _ fs.DirEntry) error {
		file := filepath.Join(dir, name)
		if info, err := os.Stat(file); err == nil && info.ModTime().Before(d.opened) {
			stale = file
		} else if err != nil || info.Mode().IsRegular() {
			fresh = true
			d.files.ReadFile(file, file)
		}
		return nil
	}, doublestar.WithFilesOnly())
	if stale != "" && (strict || !fresh) {
		d.files.Fault("the report "+stale, "is left from an earlier run")
	}
}

func mentions(path, text string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	search, _ := proc.NewSearch(text, nil, nil) // only patterns can be wrong
	io.Copy(search, file)
	search.Close()
	return search.Found
}

// withoutHollow drops each file that passes as a test of its own, though its text says that it holds tests.
// It has ended before any of them did.
func withoutHollow(tests results.List, root, expr string) (results.List, error) {
	hollow, err := optional(expr)
	if hollow == nil {
		return tests, err
	}
	return slices.DeleteFunc(tests, func(t results.Test) bool {
		return t.Status == results.Passed && t.Place() == "" && filepath.Ext(t.Name) != "" && filepath.IsLocal(t.Name) &&
			hollow.MatchString(head(filepath.Join(root, t.Name)))
	}), nil
}
