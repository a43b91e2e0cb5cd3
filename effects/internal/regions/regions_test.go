package regions

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/machine/machine/spec"
)

type languages struct {
	Inline   map[string]*Language
	Comments map[string]Syntax
}

func rust(t testing.TB) *Language { return shipped(t).Inline["rust"] }

func shipped(t testing.TB) languages {
	src, err := spec.Named(fstest.MapFS{}, "task")
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.Load(src)
	if err != nil {
		t.Fatal(err)
	}
	var settings struct{ Proof languages }
	if err := json.Unmarshal(s.Settings, &settings); err != nil {
		t.Fatal(err)
	}
	return settings.Proof
}

const library = `pub fn open<'a>(s: &'a str) -> char { if s == r#"#[cfg(test)] "{"# { '{' } else { '\'' } }
// #[test] in a comment }
impl S {
    #[cfg(test)]
    fn helper() -> u8 { 1 }
}
#[cfg(test)]
mod tests {
    #[test]
    fn a() { assert_eq!(f(1, 2), "a b"); }
}
fn after() { 0 }
struct T {
    #[cfg(test)]
    pub(crate) seen: Map<u8, u16>, // by tests
    size: u32,
}
#[cfg(test)]
pub(crate) fn make<A>(a: A) where A: Copy,
{ 3 }
`

func TestWhatHasChanged(t *testing.T) {
	language := rust(t)
	old, _ := language.Split(library)
	for _, c := range []struct {
		from, to    string
		tests, rest bool
	}{
		{"f(1, 2)", "f(\n1,\n2,\n)", false, false},
		{"\n", "\r\n", false, false},
		{`"a b"`, `"ab"`, true, false},
		{"{ 1 }", "{ 2 }", true, false},
		{"#[cfg(test)]\nmod", "#[cfg(any())]\n#[cfg(test)]\nmod", true, false},
		{"#[cfg(test)]\nmod", "#[cfg(all(test, never))]\nmod", true, false},
		{"{ 0 }", "{ 0 }\n#[tokio::test(start)]\nasync fn b() {}\nmod more;", true, false},
		{"u16", "u64", true, false},
		{"{ 3 }", "{ 4 }", true, false},
		{"u32", "u64", false, true},
		{"{ 0 }", "{ 9 }", false, true},
		{"{ '{' }", "{ '}' }", false, true},
		{"#[cfg(test)]\nmod", "#[cfg(not(test))]\nmod", true, true},
	} {
		now, _ := language.Split(strings.ReplaceAll(library, c.from, c.to))
		if tests, rest := !now.SameTests(old), !now.SameRest(old); tests != c.tests || rest != c.rest {
			t.Errorf("%q changes tests: %v, and the rest: %v", c.to, tests, rest)
		}
	}
}

func TestTestsOn(t *testing.T) {
	language := rust(t)
	old, _ := language.Split(library)
	now, _ := language.Split(strings.NewReplacer("{ 0 }", "{ 9 }", "{ 1 }", "{ 2 }", "a b", "c").Replace(library))
	if alone, _ := language.Split(now.TestsOn(old)); !alone.SameTests(now) || !alone.SameRest(old) {
		t.Errorf("got\n%s", alone.Text())
	}
}

func FuzzSplit(f *testing.F) {
	language := rust(f)
	f.Add(library, "#[test] fn a() { /* } */ }")
	f.Fuzz(func(t *testing.T, before, after string) {
		old, _ := language.Split(before)
		now, _ := language.Split(after)
		if now.TestsOn(old); !now.SameTests(now) || !now.SameRest(now) || now.TestsOn(now) != after {
			t.Fatal("a file differs from itself")
		}
	})
}
