package coord

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func FuzzOverlap(f *testing.F) {
	f.Add("src/**/*.go", "src/a", "src/a/b.go")
	f.Add("{a,b/c}/x", "b/?/[w-y]", "b/c/x")
	f.Add("./a*.txt", `a\*.t*`, "a*.txt")
	f.Add("app/[id]", "app/*d]", "app/[id]")
	f.Add("a[/]b", "a/b", "a/b")
	f.Add("{**,a}/x", "b/c/x", "b/c/x")
	f.Add("a[^x]b", "a/b", "a/b")
	f.Add(`a\/b`, "a/b", "a/b")
	f.Add("app***/*", "app", "app/0")
	f.Add("{,a}b", "b", "b")
	f.Fuzz(func(t *testing.T, a, b, file string) {
		covers := func(glob string) bool {
			glob = path.Clean(glob)
			matches, _ := doublestar.Match(glob, file)
			return matches || glob == file || strings.HasPrefix(file, glob+"/")
		}
		// Matching takes time that is exponential in the number of braces.
		if len(a) > 40 || len(b) > 40 || !fs.ValidPath(file) || file == "." {
			return
		}
		for _, other := range []string{b, file} {
			if covers(a) && covers(other) && !(overlap(a, other) && overlap(other, a)) {
				t.Fatalf("%q and %q are said not to overlap, but both cover %q", a, other, file)
			}
		}
	})
}
