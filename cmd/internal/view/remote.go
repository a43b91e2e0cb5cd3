package view

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

// A Parcel is what a run's ref on the remote says of it.
type Parcel struct {
	Run         string        `json:"run"`
	Lifecycle   string        `json:"lifecycle"`
	Title       string        `json:"title"`
	State       string        `json:"state"`
	Phase       machine.Phase `json:"phase"`
	Seq         int           `json:"seq"`
	Updated     time.Time     `json:"updated"`
	NeedsPerson bool          `json:"needs_person"`
	Custody
}

// Custody says who has a run of the remote.
type Custody struct {
	Commit   string       `json:"commit"`
	Holder   string       `json:"holder"`
	Decision *Pending     `json:"decision,omitempty"`
	Fleet    travel.Fleet `json:"fleet,omitzero"`
}

// A Pending decision is signed, and waits for the run's next holder.
type Pending struct {
	Kind   machine.InputKind `json:"kind"`
	Signer string            `json:"signer"`
}

// NewParcel shows a label.
func NewParcel(p *travel.Parcel) Parcel {
	v := Parcel{p.Run, p.Lifecycle, p.Title, p.State, p.Phase, p.Seq, p.Updated, p.NeedsPerson && p.Decision == nil,
		Custody{Commit: p.Commit, Holder: p.Holder, Fleet: p.Fleet}}
	if d := p.Decision; d != nil {
		v.Decision = &Pending{d.Kind, cmp.Or(d.Signature, &machine.Signature{}).Signer}
	}
	return v
}

// Where says what the run waits for.
func (p Parcel) Where() string {
	if p.Seq == 0 && p.Holder != "" {
		return "in its first turn"
	} else if p.Seq == 0 {
		return "not started"
	}
	return where(p.Phase, p.State)
}

// Whose says who holds the run.
func (c Custody) Whose() string {
	text := "released"
	if c.Holder != "" {
		text = "held by " + c.Holder
	}
	if c.Decision != nil {
		text += fmt.Sprintf("; %s signed by %s", c.Decision.Kind, c.Decision.Signer)
	}
	return OneLine(text)
}

// Pushed is a run's ref after this clone has moved it.
type Pushed struct {
	Parcel
	Remote string `json:"remote"`
}

// Text says how the run goes on.
func (p Pushed) Text() string {
	var out lines
	out.add("%s (%s): %s, seq %d", p.Run, p.Lifecycle, p.Where(), p.Seq)
	out.add("on %s: %s", p.Remote, p.Whose())
	addNext(&out, p.next(p.Run, p.Phase))
	return out.String()
}

func (c Custody) next(run string, phase machine.Phase) []machine.Next {
	pull := machine.Next{Command: "machine pull " + run, Doc: "in any clone"}
	switch {
	case c.Holder != "":
		pull = machine.Next{Command: "machine pull " + run + " --take", Doc: "seize it, without what its holder has done since"}
	case c.Decision != nil:
		pull.Doc += "; carries the decision out"
	}
	if c.Fleet.Name != "" && c.Holder == "" && phase != machine.Final && (c.Decision != nil || phase != machine.AtGate) {
		return []machine.Next{pull, {Command: "machine-fleet resume " + run, Doc: "have the fleet go on"}}
	}
	return []machine.Next{pull}
}

// Parcels is the runs of a remote.
type Parcels struct {
	Remote  string    `json:"remote"`
	Runs    []Parcel  `json:"runs"`
	Damaged []string  `json:"damaged,omitempty"` // why each of the others cannot be read
	All     bool      `json:"-"`
	Now     time.Time `json:"-"`
}

// Text is a table.
func (l Parcels) Text() string {
	if len(l.Runs) == 0 && l.All {
		return "no runs on " + l.Remote
	} else if len(l.Runs) == 0 {
		return "no unfinished runs on " + l.Remote
	}
	var rows [][]string
	for _, p := range l.Runs {
		rows = append(rows, p.Cells(l.Now, p.Whose()))
	}
	return Table(rows)
}

// Cells is a row of a list of runs.
func (p Parcel) Cells(now time.Time, whose string) []string {
	return []string{p.Run, p.Lifecycle, p.Where(), age(now.Sub(p.Updated)), whose, Clip(firstLine(p.Title), 80)}
}

// Warnings names the refs that cannot be read.
func (l Parcels) Warnings(bool) (text []string) {
	for _, why := range l.Damaged {
		text = append(text, "warning: "+why)
	}
	return text
}

// A RemoteRun is a run as its ref replays. The paths in it are those of its last holder.
type RemoteRun struct {
	Run
	Remote string `json:"remote"`
	Custody
}

// FromAfar makes the command by which a gate's question says to read a run work in a clone that does not have it.
func FromAfar(ask, run string) string {
	diff := regexp.MustCompile(`(machine diff ` + regexp.QuoteMeta(run) + `)(\.?(?:[^\w.-]|$))`)
	return diff.ReplaceAllString(ask, "$1 --remote$2")
}

// NewRemoteRun offers only what can be done without taking the run, and taking it.
func NewRemoteRun(report machine.Report, remote string, p *travel.Parcel) *RemoteRun {
	r := &RemoteRun{NewRun(report, nil), remote, NewParcel(p).Custody}
	next := []machine.Next{{Command: "machine diff " + p.Run + " --remote", Doc: "read it"}}
	for _, n := range r.Next {
		verb, decides := strings.CutPrefix(n.Command, "machine "+n.Event+" "+p.Run)
		if !decides || !report.Signed || p.Holder != "" || p.Decision != nil {
			continue
		}
		if n.Command = fmt.Sprintf("machine %s %s --remote --seq %d%s", n.Event, p.Run, p.Seq, verb); p.Fleet.Name != "" {
			n.Command = fmt.Sprintf("machine-fleet %s %s --seq %d%s", n.Event, p.Run, p.Seq, verb)
		}
		next = append(next, n)
	}
	r.Next = append(next, r.next(p.Run, p.Phase)...)
	return r
}

// Text is that of the run, after who has it.
func (r RemoteRun) Text() string { return "on " + r.Remote + ": " + r.Whose() + "\n" + r.Run.Text() }
