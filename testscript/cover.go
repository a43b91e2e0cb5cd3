package testscript

import (
	"slices"

	"github.com/machine/machine/spec"
)

// A Place is one branch of a lifecycle, and where it is written.
type Place struct {
	Branch string `json:"branch"`
	Pos    string `json:"pos"`
}

// Coverage says which branches of a lifecycle scenarios took.
type Coverage struct {
	Lifecycle string  `json:"lifecycle"`
	Branches  int     `json:"branches"`
	Untaken   []Place `json:"untaken"`
}

// Cover counts every approval, every entry of a next or a then, and every fail of g as a branch.
// It leaves out an event that is never accepted.
func Cover(g *spec.Graph, results []Result) Coverage {
	var all []Place
	for _, s := range g.States {
		if s.Gate != nil {
			all = append(all, Place{spec.ApproveID(s.Name), s.Gate.Pos})
		}
	}
	for _, b := range g.Blocks() {
		if b.Never {
			continue
		}
		for id, br := range b.Branches() {
			all = append(all, Place{id, br.Pos})
		}
		if b.Fail != "" {
			all = append(all, Place{b.FailID(), b.Pos})
		}
	}
	taken := map[Branch]bool{}
	for _, result := range results {
		for _, b := range result.Taken {
			taken[b] = true
		}
	}
	return Coverage{g.Name, len(all), slices.DeleteFunc(all, func(p Place) bool { return taken[Branch{g.Name, p.Branch}] })}
}
