package lists

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
)

type orderNode struct {
	ID    string   `json:"id"`
	Needs []string `json:"needs"`
	Rank  int      `json:"rank"`
}

type orderWith struct {
	Nodes []orderNode `json:"nodes"`
	Of    []string    `json:"of"`
}

type orderOut struct {
	Order      []string `json:"order"`
	Dependents []string `json:"dependents"`
	Problem    string   `json:"problem"`
}

func graphOrder(_ context.Context, _ machine.Request, with orderWith) (orderOut, error) {
	order, err := orderNodes(slices.Clone(with.Nodes))
	if err != nil {
		return orderOut{[]string{}, []string{}, err.Error()}, nil
	}
	return orderOut{Order: order, Dependents: with.dependents(order)}, nil
}

// dependents needs one pass, because order puts each node after all that it needs.
func (with orderWith) dependents(order []string) []string {
	needs, reached := map[string][]string{}, map[string]bool{}
	for _, n := range with.Nodes {
		needs[n.ID] = n.Needs
	}
	for _, id := range with.Of {
		reached[id] = true
	}
	found := []string{}
	for _, id := range order {
		if slices.ContainsFunc(needs[id], func(need string) bool { return reached[need] }) {
			found, reached[id] = append(found, id), true
		}
	}
	return found
}

func orderNodes(nodes []orderNode) ([]string, error) {
	needs := map[string][]string{}
	for _, n := range nodes {
		if _, seen := needs[n.ID]; seen {
			return nil, fmt.Errorf("the id %s is used twice", n.ID)
		}
		needs[n.ID] = n.Needs
	}
	for _, n := range nodes {
		for _, id := range n.Needs {
			if _, known := needs[id]; !known {
				return nil, fmt.Errorf("%s needs %s, which is unknown", n.ID, id)
			}
		}
	}
	slices.SortStableFunc(nodes, func(a, b orderNode) int { return cmp.Compare(a.Rank, b.Rank) })
	order, placed := []string{}, map[string]bool{}
	unplaced := func(id string) bool { return !placed[id] }
	for len(nodes) > 0 {
		i := slices.IndexFunc(nodes, func(n orderNode) bool { return !slices.ContainsFunc(n.Needs, unplaced) })
		if i < 0 {
			// Every node that is left needs another that is left, so a walk must meet itself.
			var path []string
			id := nodes[0].ID
			for !slices.Contains(path, id) {
				path = append(path, id)
				id = needs[id][slices.IndexFunc(needs[id], unplaced)]
			}
			return nil, fmt.Errorf("there is a cycle: %s needs %s", strings.Join(path[slices.Index(path, id):], " needs "), id)
		}
		order, placed[nodes[i].ID] = append(order, nodes[i].ID), true
		nodes = slices.Delete(nodes, i, i+1)
	}
	return order, nil
}
