package diagram

import (
	"encoding/json"

	"github.com/machine/machine/spec"
)

// MarshalJSON gives the boxes and arrows, for a program that lays them out.
func (d *Diagram) MarshalJSON() ([]byte, error) {
	type jsonBox struct {
		ID      string    `json:"id"`
		Label   string    `json:"label"`
		Kind    spec.Kind `json:"kind"`
		Notes   []string  `json:"notes,omitempty"`
		Visited bool      `json:"visited"`
		Current bool      `json:"current"`
	}
	type jsonArrow struct {
		From  string   `json:"from"`
		To    string   `json:"to"`
		Lines []string `json:"lines,omitempty"`
		Taken bool     `json:"taken"`
	}
	var out struct {
		Boxes  []jsonBox   `json:"boxes"`
		Arrows []jsonArrow `json:"arrows"`
	}
	for _, b := range d.boxes {
		var notes []string
		for _, n := range b.notes {
			notes = append(notes, n.String())
		}
		out.Boxes = append(out.Boxes, jsonBox{b.id, b.label, b.kind, notes, b.visited, b.current})
	}
	for _, a := range d.arrows {
		out.Arrows = append(out.Arrows, jsonArrow{a.from.id, a.to.id, a.lines(), a.taken})
	}
	return json.Marshal(out)
}
