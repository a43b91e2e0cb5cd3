package checks

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/effects/shellwalk"
)

// naming is the argument names.
type naming struct {
	Ask         bool              `json:"ask"`
	ReportsOnly bool              `json:"reports_only"`
	Runners     map[string]runner `json:"runners"`
	Reports     []string          `json:"reports"`
	Renames     []struct {
		Match string `json:"match"`
		With  string `json:"with"`
	} `json:"renames"`
	Tallies []string `json:"tallies"`
	Watch   []string `json:"watch"`
	Hollow  string   `json:"hollow"`
}

// A runner is asked for names through a variable.
type runner struct {
	Variable string   `json:"variable"`
	Add      string   `json:"add"`
	Current  string   `json:"current"`
	Needs    []string `json:"needs"`
	Unless   string   `json:"unless"`
	Reads    []string `json:"reads"`
	Doubt    string   `json:"doubt"`
	Noise    []string `json:"noise"`
}

// reportMark stands in a runner's request for the file that it is to write.
const reportMark = "{report}"

// A question is all that the runners are asked.
type question struct {
	env     []string
	reports []string // the names of the files asked for
	noise   []string
	doubts  []*regexp.Regexp
}

// survey finds the runners that the project may use, and what the caller has set that can narrow or bend a suite.
func (c *checker) survey(ctx context.Context) error {
	c.runners = map[string]string{}
	note := func(name, value string) {
		if value != "" {
			c.set = append(c.set, name+"="+value)
		}
	}
	for name, r := range c.Names.Runners {
		if len(r.Needs) > 0 && !holdsAny(c.repo.Root, inFolders(c.Command, r.Needs)) {
			continue
		}
		value, known, err := c.current(ctx, r)
		if err != nil {
			return err
		}
		if note(r.Variable, value); known {
			c.runners[name] = value
		}
	}
	for _, name := range c.Names.Watch {
		note(name, os.Getenv(name))
	}
	for name, usual := range c.Env {
		if value, ok := os.LookupEnv(name); ok && value != usual && value != "true" {
			c.set = append(c.set, name+"="+value)
		}
	}
	c.set = slices.Compact(sorted(c.set))
	return nil
}

func (c *checker) ask(s site, o order) (q question, err error) {
	if c.Names == nil || !c.Names.Ask {
		return q, nil
	}
	values := map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(c.runners)) {
		r := c.Names.Runners[name]
		value := cmp.Or(values[r.Variable], c.runners[name])
		unless, err := optional(r.Unless)
		if err != nil {
			return q, err
		}
		if r.Add == "" || unless != nil && unless.MatchString(value+"\n"+sources(o.command, s.Root, r.Reads)) {
			continue
		}
		report := fmt.Sprintf("%d-%s", i, filepath.Base(name))
		if strings.Contains(r.Add, reportMark) {
			q.reports = append(q.reports, report)
		}
		file := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(c.files+ownFolder, report)) + `"`
		values[r.Variable] = strings.TrimSpace(value + " " + strings.ReplaceAll(r.Add, reportMark, file))
		q.noise = append(q.noise, r.Noise...)
		if doubt, err := optional(r.Doubt); err != nil {
			return q, err
		} else if doubt != nil {
			q.doubts = append(q.doubts, doubt)
		}
	}
	for name, value := range values {
		q.env = append(q.env, name+"="+value)
	}
	return q, nil
}

func optional(expr string) (*regexp.Regexp, error) {
	if expr == "" {
		return nil, nil
	}
	re, err := regexp.Compile(expr)
	if err != nil {
		return nil, fmt.Errorf("read pattern %q: %w", expr, err)
	}
	return re, nil
}

// current gives the value to add to, which a runner may keep in a file that the variable would hide.
func (c *checker) current(ctx context.Context, r runner) (value string, known bool, err error) {
	if value = os.Getenv(r.Variable); value != "" || r.Current == "" {
		return value, true, nil
	}
	var out bytes.Buffer
	cmd := intent.Command(c.req, c.repo.Root, c.Timeout, proc.Shell(r.Current)...)
	cmd.Stdout = &out
	res, err := proc.Run(ctx, cmd)
	return strings.TrimSpace(out.String()), res.Exit == 0, err
}

// mayHaveSpoilt reports whether a run failed in a way that the question could explain.
func (q question) mayHaveSpoilt(t *trial) bool {
	if len(q.env) == 0 || t.outcome != "failed" && t.exit != brokenPipe {
		return false
	}
	return slices.ContainsFunc(q.doubts, func(doubt *regexp.Regexp) bool { return doubt.MatchString(t.output) }) ||
		t.exit == brokenPipe || t.tests.Named() && len(t.failing()) == 0
}

const brokenPipe = 128 + 13

func holdsAny(root string, patterns []string) (found bool) {
	for i := 0; i < len(patterns) && !found; i++ {
		doublestar.GlobWalk(os.DirFS(root), patterns[i], func(string, fs.DirEntry) error {
			found = true
			return fs.SkipAll
		})
	}
	return found
}

// inFolders gives names as they are, and within each folder that a command enters.
func inFolders(command string, names []string) []string {
	all, said := slices.Clone(names), words(command)
	for i := 1; i < len(said); i++ {
		if said[i-1] != "cd" {
			continue
		}
		for _, name := range names {
			all = append(all, filepath.Join(said[i], name))
		}
	}
	return all
}

// sources gives a command with the text of the files that it names, and of some more.
func sources(command, root string, files []string) string {
	texts := []string{command}
	for _, name := range inFolders(command, slices.Concat(files, words(command))) {
		if filepath.IsLocal(name) {
			texts = append(texts, head(filepath.Join(root, name)))
		}
	}
	return strings.Join(texts, "\n")
}

// head is the start of a plain file, or "".
func head(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 64<<10))
	return string(text)
}

func words(command string) (all []string) {
	walker := shellwalk.Walker{Visit: func(s shellwalk.Statement) { all = append(all, s.Words...) }}
	walker.Line(command) // The shell reports a fault in it.
	return all
}

// absentFiles gives the test files that a command names and complains of, and that do not exist.
func absentFiles(command, root string, tests git.Paths, output string) (absent []string) {
	all := words(command)
	if slices.Contains(all, "cd") {
		return nil
	}
	for _, word := range all {
		file, _, _ := strings.Cut(word, "::")
		if file = filepath.Clean(file); filepath.IsLocal(file) && filepath.Ext(file) != "" && !strings.HasSuffix(file, "...") &&
			!strings.ContainsAny(file, "*?=") && tests.Has(file) && strings.Contains(output, file) && !git.Exists(filepath.Join(root, file)) {
			absent = append(absent, file)
		}
	}
	return absent
}
