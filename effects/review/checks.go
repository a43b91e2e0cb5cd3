package review

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/effects/internal/results"
	"github.com/machine/machine/machine"
)

// A Check is a command that a run has carried out, by the effect check or exec.
type Check struct {
	Seq     int    `json:"seq"` // of the entry with its result
	State   string `json:"state"`
	Name    string `json:"name"`
	Effect  string `json:"effect"`
	Command string `json:"command"`
	Ending  string `json:"ending"`
	OK      bool   `json:"ok"`
	ToFail  bool   `json:"to_fail"` // it was run to see a test fail
	Control bool   `json:"control"` // it was run on files that were destroyed, to see that it reads them
	Tree    string `json:"tree,omitempty"`
	Passed  int    `json:"passed"`
	Failed  int    `json:"failed"`
	Skipped int    `json:"skipped"`

	output, log string
	tests, red  string // the hashes of its list of tests, and of those that it was to prove
}

// Checks lists those in a journal, oldest first.
func Checks(entries []machine.Entry) (checks []Check) {
	var wrecks []string
	for i := 1; i < len(entries); i++ {
		due, result := entries[i-1].Effect, entries[i].Input
		if due == nil || result.Kind != machine.Result || result.Error != "" {
			continue
		}
		var graft struct{ Tree, Destroyed string }
		if due.Effect == "git.graft" && json.Unmarshal(result.Data, &graft) == nil && graft.Destroyed != "" {
			wrecks = append(wrecks, graft.Tree)
		}
		c := Check{Seq: entries[i].Seq, State: entries[i-1].State, Name: due.Name, Effect: due.Effect}
		if due.Effect == "check" && c.readCheck(due.With, result.Data) || due.Effect == "exec" && c.readExec(due.With, result.Data) {
			c.Control = slices.Contains(wrecks, c.Tree)
			checks = append(checks, c)
		}
	}
	return checks
}

func (c *Check) readCheck(args, result json.RawMessage) bool {
	var with struct {
		Against struct {
			Want string
			Red  struct {
				List  string
				Prove bool
			}
		}
	}
	var out struct {
		Command, Tree, Ending, Output, Log string
		OK                                 bool
		Tests                              struct {
			Passed, Failed, Skipped int
			Hash                    string
		}
	}
	if json.Unmarshal(args, &with) != nil || json.Unmarshal(result, &out) != nil {
		return false
	}
	c.Command, c.Tree, c.Ending, c.OK, c.output, c.log = out.Command, out.Tree, out.Ending, out.OK, out.Output, out.Log
	c.Passed, c.Failed, c.Skipped, c.tests = out.Tests.Passed, out.Tests.Failed, out.Tests.Skipped, out.Tests.Hash
	if c.ToFail = with.Against.Want == "fail"; with.Against.Red.Prove {
		c.red = with.Against.Red.List
	}
	return true
}

func (c *Check) readExec(args, result json.RawMessage) bool {
	var with struct{ Argv []string }
	var out struct {
		Exit           int
		Stdout, Stderr string
	}
	if json.Unmarshal(args, &with) != nil || json.Unmarshal(result, &out) != nil {
		return false
	}
	c.Command, c.Ending, c.OK, c.output = strings.Join(with.Argv, " "), fmt.Sprint("exits ", out.Exit), out.Exit == 0, out.Stdout+out.Stderr
	return true
}

// Output is all that is kept of what c printed: its log in the run's folder, or else the journal's excerpt.
func (c Check) Output(runDir string) string {
	if text, err := os.ReadFile(filepath.Join(runDir, "checks", filepath.Base(c.log))); err == nil {
		return string(proc.Plain(text))
	}
	return string(proc.Plain([]byte(c.output)))
}

// Turned names the tests that were seen to fail for a proof, and that pass on tree.
func Turned(runDir string, checks []Check, tree string) (names []string) {
	load := func(hash string, status results.Status) results.List {
		list, _ := results.Load(filepath.Join(runDir, "tests"), hash) // a list that is lost shows nothing
		return list.Only(status)
	}
	var red results.List
	for _, c := range checks {
		if c.red != "" {
			red = append(red, load(c.red, results.Failed)...)
		}
	}
	for _, c := range checks {
		if len(red) == 0 || c.Tree != tree || !c.OK {
			continue
		}
		passed := load(c.tests, results.Passed)
		for _, test := range red.Where(func(t results.Test) bool { return passed.Has(t.Name) }) {
			names = append(names, test.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Live is a command that is running, and the end of what it has printed.
type Live = proc.Live

// Running gives the command that an effect is in the middle of, or nil. One shows once it has run for a moment.
func Running(runDir string, due machine.Intent) (live *Live) {
	if text, err := os.ReadFile(intent.LiveFile(runDir, due.Key)); err == nil {
		json.Unmarshal(text, &live) // it is written whole
	}
	return live
}
