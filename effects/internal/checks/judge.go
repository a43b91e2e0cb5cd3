package checks

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/effects/internal/results"
)

// comparison is the argument against.
type comparison struct {
	Base     string    `json:"base"`
	Floor    string    `json:"floor"`
	Suite    string    `json:"suite"`
	Want     string    `json:"want"`
	Whole    bool      `json:"whole"`
	Tolerate bool      `json:"tolerate"`
	Named    bool      `json:"named"`
	Retire   []string  `json:"retire"`
	Deleted  []string  `json:"deleted"`
	Tests    git.Paths `json:"tests"`
	Red      redProof  `json:"red"`
}

type redProof struct {
	List    string   `json:"list"`
	Prove   bool     `json:"prove"`
	Tree    string   `json:"tree"`
	Crashed bool     `json:"crashed"`
	Changed []string `json:"changed"`
	Edited  bool     `json:"edited"`
}

type testsResult struct {
	Named   bool   `json:"named"`
	Passed  int    `json:"passed"`
	Failed  int    `json:"failed"`
	Skipped int    `json:"skipped"`
	Hash    string `json:"hash"`
	File    string `json:"file"`
	Problem string `json:"problem"`
	Idle    bool   `json:"idle"`
	Unasked bool   `json:"unasked"`
	Set     string `json:"set"`

	Base     string `json:"base"`
	Muted    bool   `json:"muted"`
	Fresh    bool   `json:"fresh"`
	Old      bool   `json:"old,omitempty"`
	Crashed  bool   `json:"crashed"`
	Unshown  bool   `json:"unshown"`
	RedList  string `json:"red_list"`
	Absent   string `json:"absent"`
	Red      named  `json:"red"`
	Failing  named  `json:"failing"`
	Unproved named  `json:"unproved"`
	Skips    named  `json:"skips"`
	Lost     named  `json:"lost"`
	Retired  named  `json:"retired"`
	Excused  named  `json:"tolerated"`
	Dropped  named  `json:"dropped"`
	Dormant  named  `json:"dormant"`
	Unrun    named  `json:"unrun"`
	Gained   int    `json:"gained"`
	Flaky    named  `json:"flaky"`
}

// named is some tests, as a result gives them: few enough for the journal.
type named results.List

func (n named) text() string {
	names := make([]string, len(n))
	for i, t := range n {
		names[i] = t.Name
	}
	return listing.Text(names, listing.Few)
}

func (n named) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Count int    `json:"count"`
		Text  string `json:"text"`
	}{len(n), n.text()})
}

// judge fills in what the names say. It takes a pass away for a test that failed, and gives one for failures that are tolerated.
func (c *checker) judge(ctx context.Context, t *trial, out *checkResult) (err error) {
	r := out.Tests
	r.Passed, r.Failed, r.Skipped = t.tests.Count(results.Passed), t.tests.Count(results.Failed), t.tests.Count(results.Skipped)
	r.Named, r.Problem, r.Unasked, r.Set, r.Absent = t.tests.Named(), t.problem, t.unasked, few(c.set), few(t.absent)
	if sums := t.search.Sums; r.Passed+r.Failed == 0 {
		r.Idle = (r.Named || len(sums) > 0) && sums["passed"]+sums["total"]-sums["skipped"] <= 0
	}
	if len(t.tests) > 0 {
		if r.Hash, err = t.tests.Save(c.lists()); err != nil {
			return err
		}
		r.File = filepath.Join(c.lists(), r.Hash)
		t.saved = r.File
	}
	failing := t.failing()
	if r.Failing = named(failing); !t.ran() {
		return nil
	}
	a := cmp.Or(c.Against, &comparison{})
	if a.Want == "fail" {
		out.OK = out.OK && len(failing) == 0 && t.problem == ""
		return c.judgeRed(ctx, t, r)
	}

	var red results.List
	if a.Red.List != "" {
		if red, err = results.Load(c.lists(), a.Red.List); err != nil {
			r.Problem = "the list of the tests that were red cannot be read, so prove them red again: " + err.Error()
		}
	}
	if err := c.judgeFailures(ctx, t, red, out); err != nil {
		return err
	}
	if r.Problem != "" && out.OK {
		out.OK, out.Ending = false, t.ending+", but "+r.Problem
	} else if r.Problem != "" {
		out.Ending += "; " + r.Problem
	}
	if err := c.noteFlaky(t, out); err != nil || !out.OK {
		return err
	}
	if r.Muted = a.Named && !r.Named; a.Red.Prove && r.Named {
		if err := c.judgeGreen(ctx, t, red, r); err != nil {
			return err
		}
	}
	if a.Whole {
		err = c.judgeSuite(ctx, t, r)
	}
	if err == nil && a.Floor != "" {
		err = c.judgeFloor(ctx, t, r)
	}
	return err
}

// judgeFailures decides whether the tests that failed stand in the way of a pass.
func (c *checker) judgeFailures(ctx context.Context, t *trial, red results.List, out *checkResult) error {
	r, all := out.Tests, t.failing()
	if len(all) == 0 || out.OK && t.exit != 0 {
		return nil
	}
	known := results.Matcher(c.Tolerate)
	failing := all.Where(func(test results.Test) bool { return !known(test) })
	if r.Failing = named(failing); len(failing) == 0 {
		out.OK, out.Ending = true, t.ending+onlyKnown
		return nil
	}
	note := ""
	if a := c.Against; a != nil && a.Tolerate && !slices.ContainsFunc(failing, func(test results.Test) bool { return red.Has(test.Name) }) {
		base, err := c.base(ctx, c.Command)
		if err != nil {
			return err
		}
		switch fresh := failing.Beyond(base.tests, results.Failed, results.Broken); {
		case len(fresh) > 0:
			r.Failing = named(fresh)
		case base.Exit != t.exit:
			note = "; so does the base, but it ends with another status"
		default:
			r.Failing, r.Excused, r.Idle = nil, named(failing), r.Passed == 0
			out.OK, out.Ending = true, t.ending+", failing only tests that fail at the base too"
			return nil
		}
	}
	if out.OK, out.Ending = false, t.ending+", failing "; t.exit == 0 {
		out.Ending = "exits 0, but fails "
	}
	out.Ending += r.Failing.text() + note
	return nil
}

// noteFlaky keeps what fails, and names at a pass what has failed on the same tree.
func (c *checker) noteFlaky(t *trial, out *checkResult) error {
	file := filepath.Join(c.lists(), "failed-"+c.key(c.Command, c.tree))
	hash, _ := os.ReadFile(file)
	earlier, _ := results.Load(c.lists(), string(hash)) // There is mostly none.
	if out.OK {
		skipped := t.tests.Only(results.Skipped)
		out.Tests.Flaky = named(earlier.Where(func(test results.Test) bool {
			return test.Status != results.Failed || t.tests.Has(test.Name) && !skipped.Has(test.Name)
		}))
		return nil
	}
	failing := results.List(out.Tests.Failing)
	if len(failing) == 0 && t.outcome == "failed" {
		failing = results.Files([]string{strings.TrimSpace(c.Command)})
	}
	saved, err := results.Join(earlier, failing.Where(func(test results.Test) bool { return !earlier.Has(test.Name) })).Save(c.lists())
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(saved), 0o666)
}
