package view

import (
	"fmt"
	"strings"

	"github.com/machine/machine/machine"
)

// A Drive is where a drive left a run.
type Drive struct {
	*Run
	Drive DriveStop `json:"drive"`
}

// A DriveStop says what a drive did, and why it stopped.
type DriveStop struct {
	Stop        string   `json:"stop_reason"`
	Detail      string   `json:"detail"`
	Stage       string   `json:"stage"`
	Stages      []string `json:"stages"`
	Constraints []string `json:"constraints"`
	Ran         []string `json:"ran"`
	Report      []string `json:"report,omitempty"`
}

// Text is the spec's report, if it has one.
func (d Drive) Text() string {
	if d.Drive.Report != nil {
		return strings.Join(d.Drive.Report, "\n")
	}
	run := *d.Run
	run.Error = nil
	text := run.Text() + "\nstop_reason: " + d.Drive.Stop
	if d.Error == nil {
		text += "\n" + d.Drive.Detail
	}
	return text
}

// Brief is what a worker reads: what status shows, and how to end its turn.
func Brief(r machine.Report) string {
	return Printable(NewRun(r, nil).Text()) + fmt.Sprintf("\n\nDo this stage, then report it with one of the commands under next, giving a value for each …\n"+
		"If the command is refused, put right what it names and try again. Stop once run %s has moved on.\n", r.Run)
}
