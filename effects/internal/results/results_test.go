package results

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
)

// A sample is a report, and what it says: each test as NAME=STATUS, and then any problem.
type sample struct{ name, text, want string }

var samples = []sample{
	{"go.txt", "=== RUN   TestA\n=== RUN   TestA/b\nno newline--- FAIL: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nFAIL\tx/a\t0.1s\n" +
		"=== RUN   TestA\n    a_test.go:3: --- FAIL: TestLogged (0.00s)\n--- PASS: TestA (0.00s)\nok  \tx/b\t(cached)\nFAIL\tx/c [build failed]\n",
		"x/a::TestA=failed x/a::TestA/b=skipped x/b::TestA=passed x/c=broken"},
	{"panic.txt", "=== RUN   TestA\npanic: no\nFAIL\tx\t0.1s\n", "x=broken"},
	{"exit.txt", "=== RUN   TestA\nok  \tx\t0.1s\n", "x=broken is cut short"},
	{"go.json", `{"Action":"run","Package":"x","Test":"TestA"}
{"Action":"output","Package":"x","Test":"TestA","Output":"=== RUN   TestA\n"}
{"Action":"pass","Package":"x","Test":"TestA"}
{"Action":"pass","Package":"x"}
`, "x::TestA=passed"},
	{"cut.json", `{"Action":"run","Package":"x","Test":"TestA"}` + "\n", "x=broken is cut short"},

	{"cargo.txt", "     Running unittests src/lib.rs (target/debug/deps/c-1a)\n\nrunning 3 tests\ntest t::a ... ok\ntest t::b - should panic ... FAILED\n" +
		"test t::c ... ignored, slow\n\nfailures:\n\n---- t::b stdout ----\ntest t::printed ... ok\n\nfailures:\n    t::b\n\ntest result: FAILED. 1 passed\n",
		"c:src/lib.rs::t::a=passed c:src/lib.rs::t::b=failed c:src/lib.rs::t::c=skipped"},
	{"abort.txt", "     Running tests/a.rs (target/debug/deps/a-1a)\nrunning 2 tests\ntest a ... ok\n", "a:tests/a.rs=broken a:tests/a.rs::a=passed is cut short"},

	{"unittest.txt", "test_a (m.C.test_a) ... printed\nok\ntest_b (m.C)\nIts docstring ... skipped 'no'\ntest_c (m.C.test_c) ... FAIL\n\n" +
		strings.Repeat("=", 70) + "\nFAIL: test_c (m.C.test_c)\n\nRan 3 tests in 0.001s\n", "m.C::test_a=passed m.C::test_b=skipped m.C::test_c=failed"},

	{"loader.txt", "p.test_m (unittest.loader.ModuleSkipped.p.test_m) ... skipped 'x'\np.test_n (unittest.loader._FailedTest.p.test_n) ... ERROR\n" +
		"test_s (m.C.test_s) ... \n  test_s (m.C.test_s) (x=2) ... skipped 'later'\n\nRan 3 tests in 0.001s\n",
		"m.C::test_s=passed m.C::test_s (x=2)=skipped p.test_n=broken unittest.loader.ModuleSkipped::p.test_m=skipped"},

	{"tape.tap", "TAP version 13\n# one\nok 1 same\n# two\nnot ok 2 same\nok 3 later # TODO\n1..3\n", "one > same=passed two > later=skipped two > same=failed"},
	{"nested.tap", "TAP version 13\n# Subtest: a\n    ok 1 - b\n    1..1\nok 1 - a\nnot ok 2 - f.js\n  ---\n  exitCode: 1\n  ...\n1..2\n", "a=passed a > b=passed f.js=broken"},
	{"short.tap", "1..2\nok 1 - a\n", "(unnamed)=broken a=passed is cut short"},
	{"empty.tap", "", "it has no test"},
	{"script.log", "ok\nok, going on\nrunning 3 tests\nbuild (all) ... ok\n", ""},

	{"a.xml", `<testsuites><testsuite name="s"><testcase classname="c" name="a"/><testcase name="b"><skipped/></testcase>` +
		"<testcase classname=\"c\" name=\"d\"><error>\x1b[31m</error></testcase></testsuite></testsuites>", "c::a=passed c::d=failed s::b=skipped"},
	{"counts.xml", `<testsuite name="s" errors="1"><testcase name="a"/></testsuite>`, "s=broken s::a=passed"},
	{"exit.xml", `<testsuite name="pytest"><testcase time="0.000"/></testsuite>`, "pytest=broken"},
	{"cut.xml", `<testsuite><testcase name="a"/>`, "a=passed is cut short"},
	{"other.xml", `<coverage/>`, "<testsuites> or <testsuite>"},

	{"jest.json", `{"testResults":[{"assertionResults":[{"ancestorTitles":["d"],"title":"a","status":"passed"},{"title":"b","status":"todo"}],` +
		`"name":"/repo/a.js"},{"name":"/repo/b.js","status":"failed","assertionResults":[]}]}`, "a.js::b=skipped a.js::d > a=passed b.js=broken"},
	{"cut-jest.json", `{"testResults":[`, "is cut short"},
}

func read(name, text string) (List, string) {
	r := Reader{Root: "/repo"}
	r.Read(strings.NewReader(text), name)
	return r.List(), r.Problem
}

func spell(l List) string {
	var words []string
	for _, t := range l {
		words = append(words, t.Name+"="+statusNames[t.Status])
	}
	return strings.Join(words, " ")
}

func TestRead(t *testing.T) {
	for _, s := range samples {
		utf16, _ := xunicode.UTF16(xunicode.LittleEndian, xunicode.UseBOM).NewEncoder().String(s.text)
		for form, text := range map[string]string{"plain": s.text, "CRLF": strings.ReplaceAll(s.text, "\n", "\r\n"), "BOM": "\ufeff" + s.text, "UTF-16": utf16} {
			l, problem := read(s.name, text)
			wantProblem, listed := strings.CutPrefix(s.want, spell(l))
			wantProblem = strings.TrimSpace(wantProblem)
			if !listed || (problem == "") != (wantProblem == "") || !strings.HasSuffix(problem, wantProblem) || problem != "" && !strings.Contains(problem, s.name) {
				t.Errorf("%s, %s:\n got %s %s\nwant %s", s.name, form, spell(l), problem, s.want)
			}
		}
	}
}

// A report that must be whole is at fault wherever it is cut.
func TestEveryCutIsSeen(t *testing.T) {
	for _, s := range samples {
		if !slices.Contains([]string{"a.xml", "jest.json", "tape.tap", "go.json"}, s.name) {
			continue
		}
		for n := range len(strings.TrimSpace(s.text)) {
			if l, problem := read(s.name, s.text[:n]); problem == "" {
				t.Errorf("%q gives %s, and no problem", s.text[:n], spell(l))
			}
		}
	}
}

func TestUnknown(t *testing.T) {
	now := Join(Files([]string{"a", "b", "b", "c", "e"}), List{newTest("d", "", Broken)})
	var names []string
	for _, test := range now.Unknown(Files([]string{"0", "b", "bb", "c"})) {
		names = append(names, test.Name)
	}
	if got := strings.Join(names, " "); got != "a e" {
		t.Errorf("got %q, want a and e", got)
	}
}

func TestMatcher(t *testing.T) {
	l := List{newTest("tests.test_a.C", "test_b[1-2]", Passed), newTest("x/csv", "TestRows", Passed), newTest("x/csv", "TestRows/blank", Passed), newTest("x/csv", "TestRowsToo", Passed)}
	for glob, want := range map[string]int{
		"TestRows": 2, "TestRows*": 3, "x/csv::TestRows/blank": 1, "Rows": 0, "test_b[1-2]": 1, "test_b": 1,
		"tests/test_a.py::C::test_b": 1, "tests/test_a.py": 1, "*": 4,
	} {
		if got := l.Where(Matcher([]string{glob})); len(got) != want {
			t.Errorf("%s names %s, want %d", glob, spell(got), want)
		}
	}
}

func TestDamagedListIsNotLoaded(t *testing.T) {
	dir := t.TempDir()
	hash, err := List{newTest("", "a", Failed)}.Save(dir)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, hash), []byte("passed\t\ta\n"), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if l, err := Load(dir, hash); err == nil {
		t.Errorf("loaded %s", spell(l))
	}
}

// fuzz checks that any report gives names that are safe to print, and a list that survives being saved.
func fuzz(f *testing.F, endings ...string) {
	for _, s := range samples {
		if slices.Contains(endings, filepath.Ext(s.name)) {
			f.Add(s.text)
		}
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		l, problem := read("report"+endings[0], text)
		if all := spell(l) + problem; strings.ContainsFunc(all, unicode.IsControl) {
			t.Fatalf("a control character in %q", all)
		}
		hash, err := l.Save(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer os.Remove(filepath.Join(dir, hash))
		if loaded, err := Load(dir, hash); err != nil || spell(loaded) != spell(l) || len(l.Unmatched(Passed, loaded, Passed)) > 0 {
			t.Fatalf("saved %q, loaded %q (%v)", spell(l), spell(loaded), err)
		}
	})
}

func FuzzLines(f *testing.F) { fuzz(f, ".txt", ".tap", ".log") }
func FuzzJUnit(f *testing.F) { fuzz(f, ".xml") }
func FuzzJSON(f *testing.F)  { fuzz(f, ".json") }
