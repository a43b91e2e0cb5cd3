package view

import "github.com/machine/machine/cmd/internal/policy"

// Policy is a policy file that was written, and how it did when it was tried.
type Policy struct {
	Files  []string      `json:"files"`
	Oracle string        `json:"oracle"`
	Setup  string        `json:"setup"`
	Trial  *policy.Trial `json:"trial,omitempty"`
	Error  *Failure      `json:"error,omitempty"`
}

// Text ends with what to do next, unless the trial failed.
func (p Policy) Text() string {
	var out lines
	out.add("wrote %s", p.Files[0])
	if p.addTrial(&out); p.Error == nil {
		out.add("next: commit the file, then `machine start task --id T1 type=bug title=… surface=…`")
	}
	return out.String()
}

func (p Policy) addTrial(out *lines) {
	if p.Setup != "" {
		out.add("setup: %s", p.Setup)
	}
	if out.add("oracle: %s", p.Oracle); p.Error != nil {
		return
	}
	out.add("in a clean checkout it %s", p.Trial.Ending)
	if tests := p.Trial.Tests; !tests.Named {
		out.add("it names no tests, so only its exit status can be judged; have it write JUnit XML or TAP into $MACHINE_REPORTS")
	} else if out.add("tests: %d passed, %d failed, %d skipped", tests.Passed, tests.Failed, tests.Skipped); tests.Failed > 0 {
		out.add("tasks tolerate those failures, and list them at the gate")
	}
}
