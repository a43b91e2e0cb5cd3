package lists

import (
	"fmt"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestGraphOrder(t *testing.T) {
	for nodes, want := range map[string]string{
		`{"id":"a","rank":2},{"id":"b","rank":1},{"id":"c","rank":1}`:                `"order":["b","c","a"]`,
		`{"id":"a","needs":["c"]},{"id":"b","rank":3},{"id":"c","rank":2}`:           `"order":["c","a","b"]`,
		`{"id":"a","needs":["b"]},{"id":"b","needs":["c"]},{"id":"c","needs":["b"]}`: `"there is a cycle: b needs c needs b"`,
		`{"id":"a","needs":["z"]}`: `"a needs z, which is unknown"`,
		`{"id":"a"},{"id":"a"}`:    `"the id a is used twice"`,
	} {
		effecttest.New(t, Handlers(), nil).Gives("graph.order", fmt.Sprintf(`{"nodes": [%s]}`, nodes), want)
	}
	effecttest.New(t, Handlers(), nil).Gives("graph.order",
		`{"nodes":[{"id":"c","needs":["b"]},{"id":"b","needs":["a"]},{"id":"a"},{"id":"d"}],"of":["a"]}`, `"dependents":["b","c"]`)
}
