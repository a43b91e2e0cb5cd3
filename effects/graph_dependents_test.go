package effects

import "testing"

func TestGraphDependents(t *testing.T) {
	f := newFileFolder(t, nil)
	for with, want := range map[string]string{
		`{"nodes":["d","c","b","a","e"],"needs":{"b":["a"],"c":["a"],"d":["e","b"]},"of":["a"]}`: `{"problem":"","dependents":["d","c","b"]}`,

		`{"nodes":["a","b"],"needs":{"b":["a"]},"of":["b"]}`:              `{"problem":"","dependents":[]}`,
		`{"nodes":["a","b","c"],"needs":{"a":["b"],"b":["c"],"c":["b"]}}`: `cycle: b needs c needs b"`,
		`{"nodes":["a"],"needs":{"a":["a"]}}`:                             `cycle: a needs a"`,
		`{"nodes":["a","a"]}`:                                             `\"a\" is listed twice`,
		`{"nodes":["a"],"needs":{"a":["x"]}}`:                             `\"a\" needs \"x\", which is not listed`,
		`{"nodes":["a"],"needs":{"x":["a"]}}`:                             `\"x\" has dependencies but is not listed`,
	} {
		f.gives("graph.dependents", with, want)
	}
}
