package effects

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
)

type graphWith struct {
	Nodes []string            `json:"nodes"`
	Needs map[string][]string `json:"needs"`
	Of    []string            `json:"of"`
}

type graphOut struct {
	Problem    string   `json:"problem"`
	Dependents []string `json:"dependents"`
}

func graphDependents(_ context.Context, _ machine.Request, with graphWith) (graphOut, error) {
	out := graphOut{Problem: with.stranger(), Dependents: []string{}}
	depends := map[string]bool{} // has an entry once a node is done
	var trail []string
	var visit func(node string)
	visit = func(node string) {
		if _, done := depends[node]; done || out.Problem != "" {
			return
		}
		if at := slices.Index(trail, node); at >= 0 {
			out.Problem = "there is a cycle: " + strings.Join(append(trail[at:], node), " needs ")
			return
		}
		trail = append(trail, node)
		found := false
		for _, need := range with.Needs[node] {
			visit(need)
			found = found || depends[need] || slices.Contains(with.Of, need)
		}
		trail, depends[node] = trail[:len(trail)-1], found
	}
	for _, node := range with.Nodes {
		visit(node)
	}
	for _, node := range with.Nodes {
		if depends[node] && out.Problem == "" {
			out.Dependents = append(out.Dependents, node)
		}
	}
	return out, nil
}

// stranger describes the first name that is not exactly one node.
func (with graphWith) stranger() string {
	listed := map[string]bool{}
	for _, node := range with.Nodes {
		if listed[node] {
			return fmt.Sprintf("%q is listed twice", node)
		}
		listed[node] = true
	}
	for _, node := range slices.Sorted(maps.Keys(with.Needs)) {
		if !listed[node] {
			return fmt.Sprintf("%q has dependencies but is not listed", node)
		}
		for _, need := range with.Needs[node] {
			if !listed[need] {
				return fmt.Sprintf("%q needs %q, which is not listed", node, need)
			}
		}
	}
	return ""
}
