package view

import (
	"encoding/json"
	"time"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/effects/review"
	"github.com/machine/machine/machine"
)

// An Inbox is every run in brief, newest first.
type Inbox struct {
	Rows    []Row    `json:"rows"`
	Damaged []string `json:"damaged,omitempty"`
}

// A Row is a run in brief.
type Row struct {
	Run        string        `json:"run"`
	Lifecycle  string        `json:"lifecycle"`
	Title      string        `json:"title"`
	State      string        `json:"state"`
	Phase      machine.Phase `json:"phase"`
	Tray       string        `json:"tray"`
	Obstacle   string        `json:"obstacle,omitempty"`
	WaitingFor []string      `json:"waiting_for,omitempty"`
	Parent     string        `json:"parent,omitempty"`
	Seq        int           `json:"seq"`
	Head       string        `json:"head"` // tells it from an earlier run of the same id
	Started    time.Time     `json:"started"`
	Updated    time.Time     `json:"updated"`
}

// Row gives r in brief.
func (r Run) Row() Row {
	s := r.report.Snapshot
	row := Row{Run: r.Run, Lifecycle: r.Lifecycle, Title: Title(s), State: r.State, Phase: r.Phase,
		Tray: [...]string{"person", "stuck", "working", "finished"}[r.tray()], WaitingFor: r.WaitingFor, Parent: r.Parent,
		Seq: r.Seq, Head: s.Head, Started: s.Started, Updated: s.Updated}
	if r.tray() == stuck {
		row.Obstacle = r.obstacle()
	}
	return row
}

// A Review is all about a run at one seq, but its files.
type Review struct {
	Row
	Instruct  string         `json:"instruct,omitempty"`
	Facts     string         `json:"facts,omitempty"` // its return, or else its summary
	Notices   []string       `json:"notices,omitempty"`
	Gate      *Gate          `json:"gate,omitempty"`
	Steps     []Step         `json:"steps"`
	Checks    []review.Check `json:"checks,omitempty"`
	Turned    []string       `json:"turned,omitempty"` // the tests that went from red to green
	HasChange bool           `json:"has_change"`
	Reviewed  bool           `json:"reviewed"` // a person has decided on an earlier tree
}

// A Gate is a decision that is due.
type Gate struct {
	Question  string          `json:"question"`
	Ask       string          `json:"ask"` // as a terminal shows it
	Approving string          `json:"approving"`
	Rejecting string          `json:"rejecting"`
	Approve   json.RawMessage `json:"approve"` // the JSON Schema of each decision's data
	Reject    json.RawMessage `json:"reject"`
	Signed    bool            `json:"signed"`
}

// NewReview fills in what r says by itself.
func NewReview(r Run) *Review {
	v := &Review{Row: r.Row()}
	fields := r.Returns
	if fields == nil {
		fields = r.Summary
	}
	v.Facts, _ = document.Format(r.shown(fields, nil)) // what cannot be written as lines is left to status
	if !r.NeedsPerson() && !PointsElsewhere(r.report) {
		v.Instruct = r.Instruct
	}
	for _, notice := range []string{Displaced(r.report), r.Warning, r.outdated()} {
		if notice != "" {
			v.Notices = append(v.Notices, notice)
		}
	}
	return v
}
