package results

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// unittest reads python -m unittest -v. What a test prints comes between its name and its result,
// so the summary says which failed.
type unittest struct {
	origin
	tests   []unit
	maybe   unit // a name on a line of its own: a test, if its docstring follows
	summary bool
	failed  map[unit]bool
}

type unit struct {
	place, name string
	skipped     bool
}

var (
	unitName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\pL\pN_.]+) \(([\pL\pN_.]+)\)`) })
	unitsRan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Ran \d+ tests? in [\d.]+s$`) })
)

// unloaded is the place of the test that stands for a module which cannot be imported.
const unloaded = "unittest.loader._FailedTest"

func readUnit(text string) (u unit, rest string) {
	if at := strings.IndexByte(text, ' '); at < 1 || !strings.HasPrefix(text[at:], " (") {
		return unit{}, text
	}
	m := unitName().FindStringSubmatch(text)
	if m == nil {
		return unit{}, text
	}
	// Since Python 3.11 the place ends in the name.
	return unit{place: strings.Clone(strings.TrimSuffix(m[2], "."+m[1])), name: strings.Clone(m[1])}, text[len(m[0]):]
}

func (u *unittest) line(text string) {
	maybe := u.maybe
	u.maybe = unit{}
	switch {
	case strings.HasPrefix(text, "Ran ") && unitsRan().MatchString(text):
		u.finish()
	case len(u.tests) > 0 && len(text) == 70 && strings.Trim(text, "=") == "":
		u.summary = true
	case u.summary && u.failure(text):
	default:
		u.test(text, maybe)
	}
}

func (u *unittest) failure(text string) bool {
	word, rest, _ := strings.Cut(text, ": ")
	if word != "FAIL" && word != "ERROR" && word != "UNEXPECTED SUCCESS" {
		return false
	}
	if t, _ := readUnit(rest); t.name != "" {
		if u.failed == nil {
			u.failed = map[unit]bool{}
		}
		u.failed[t] = true
	}
	return true
}

func (u *unittest) test(text string, maybe unit) {
	t, rest := readUnit(text)
	_, ending, begun := strings.Cut(rest, " ... ")
	switch {
	case t.name != "" && rest == "":
		u.maybe = t
		return
	case t.name != "" && strings.HasPrefix(rest, " ... "):
		u.tests = append(u.tests, t)
	case maybe.name != "" && begun:
		u.tests = append(u.tests, maybe)
	case len(u.tests) == 0:
		return
	case text[0] == ' ':
		u.subtest(strings.TrimLeft(text, " "))
		return
	default:
		ending = text
	}
	if strings.HasPrefix(ending, "skipped '") || strings.HasPrefix(ending, `skipped "`) || ending == "expected failure" {
		u.tests[len(u.tests)-1].skipped = true
	}
}

// subtest keeps one that is skipped. Those that pass are not printed, and the summary has those that fail.
func (u *unittest) subtest(text string) {
	t, rest := readUnit(text)
	if which, _, skipped := strings.Cut(rest, " ... skipped "); skipped && t.name != "" {
		u.add(t.place, t.name+which, Skipped)
	}
}

func (u *unittest) finish() {
	for _, t := range u.tests {
		switch {
		case t.place == unloaded:
			u.add(t.name, "", Broken)
		case u.failed[unit{place: t.place, name: t.name}]:
			u.add(t.place, t.name, Failed)
		case t.skipped:
			u.add(t.place, t.name, Skipped)
		default:
			u.add(t.place, t.name, Passed)
		}
	}
	for _, t := range u.tests {
		delete(u.failed, unit{place: t.place, name: t.name})
	}
	// What is left failed outside any test, as setUpClass does.
	for t := range u.failed {
		u.add(t.place, "", Broken)
	}
	*u = unittest{origin: u.origin}
}

func (u *unittest) end() {
	// Any script may print "build (all) ... ok".
	if i := slices.IndexFunc(u.tests, func(t unit) bool { return strings.HasPrefix(t.name, "test") && strings.Contains(t.place, ".") }); i >= 0 {
		u.cutShort(u.tests[i].place)
	}
}
