package view

import (
	"strings"
)

// A Diagnosis is what doctor has found.
type Diagnosis struct {
	OK       bool      `json:"ok"`
	Findings []Symptom `json:"findings"`
	Error    *Failure  `json:"error,omitempty"`
}

// A Symptom is about one thing that a task needs.
type Symptom struct {
	Status string `json:"status"` // ok, warning or fault
	About  string `json:"about"`
	Text   string `json:"text"`
	Cure   string `json:"cure,omitempty"`
}

// Fine, Warning and Fault add a finding, and report whether a task can go on from it.
func (d *Diagnosis) Fine(about, text string) bool { return d.add(Symptom{"ok", about, text, ""}) }
func (d *Diagnosis) Warning(about, text, cure string) bool {
	return d.add(Symptom{"warning", about, text, cure})
}
func (d *Diagnosis) Fault(about, text, cure string) bool {
	d.OK = false
	return d.add(Symptom{"fault", about, text, cure})
}

func (d *Diagnosis) add(f Symptom) bool {
	d.Findings = append(d.Findings, f)
	return f.Status != "fault"
}

// Text has a line for each finding, with its cure under it.
func (d *Diagnosis) Text() string {
	const margin = "\n         "
	var out lines
	for _, f := range d.Findings {
		if out.add("%-8s %s: %s", f.Status, f.About, strings.ReplaceAll(strings.TrimSpace(f.Text), "\n", margin)); f.Cure != "" {
			out.add("%scure: %s", margin[1:], f.Cure)
		}
	}
	return out.String()
}
