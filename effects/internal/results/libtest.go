package results

import (
	"path"
	"strings"
)

// libtest reads the output of Rust's test harness, under the headings that cargo gives it.
type libtest struct {
	origin
	place string

	running bool
	summary bool // the tests have ended, and what they printed follows
	tests   []result
	failed  map[string]bool // as the summary lists them
}

func (l *libtest) line(text string) {
	trimmed := strings.TrimLeft(text, " ")
	switch {
	case strings.HasPrefix(text, "test result: ") && l.running:
		l.finish(strings.HasPrefix(text, "test result: FAILED"))
	case l.summary:
		if text == "failures:" {
			l.failed = map[string]bool{} // the last such heading has the list
		} else if name, ok := strings.CutPrefix(text, "    "); ok && l.failed != nil {
			l.failed[strings.Clone(name)] = true
		}
	case trimmed != text && strings.HasPrefix(trimmed, "Running ") && strings.HasSuffix(text, ")"):
		l.end()
		l.place = binary(strings.TrimPrefix(trimmed, "Running "))
	case trimmed != text && strings.HasPrefix(trimmed, "Doc-tests "):
		l.end()
		l.place = strings.TrimPrefix(trimmed, "Doc-tests ") + ":doc"
	case strings.HasPrefix(text, "running ") && (strings.HasSuffix(text, " tests") || strings.HasSuffix(text, " test")):
		l.running = true
	case !l.running:
	case text == "failures:" || text == "successes:":
		l.summary = true
		l.line(text)
	default:
		l.test(text)
	}
}

// binary turns "unittests src/lib.rs (target/debug/deps/csv-1a2b)" into "csv:src/lib.rs".
func binary(heading string) string {
	file, built, _ := strings.Cut(strings.TrimPrefix(heading, "unittests "), " (")
	name, _, _ := strings.Cut(path.Base(built), "-")
	return name + ":" + file
}

// test reads "test NAME ... RESULT". With --nocapture the result may be anywhere, so the summary decides.
func (l *libtest) test(text string) {
	head, tail, ok := strings.Cut(text, " ... ")
	if !ok {
		return
	}
	_, name, ok := strings.Cut(head, "test ")
	if !ok {
		return
	}
	for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
		name = strings.TrimSuffix(name, mode)
	}
	status := Broken
	switch {
	case strings.HasPrefix(tail, "ignored"):
		status = Skipped
	case tail == "FAILED":
		status = Failed
	case tail == "ok":
		status = Passed
	}
	l.tests = append(l.tests, result{strings.Clone(name), status})
}

func (l *libtest) finish(failed bool) {
	explained := false
	for _, t := range l.tests {
		if failed && l.failed[t.name] {
			t.status = Failed
		} else if t.status == Broken {
			t.status = Passed
		}
		explained = explained || t.status == Failed
		l.add(l.place, t.name, t.status)
	}
	if failed && !explained {
		l.add(l.place, "", Broken)
	}
	*l = libtest{origin: l.origin, place: l.place}
}

func (l *libtest) end() {
	for _, t := range l.tests {
		if t.status != Broken {
			l.add(l.place, t.name, t.status)
		}
	}
	// Any script may say that it is "running 3 tests".
	if l.running && (len(l.tests) > 0 || l.place != "") {
		l.cutShort(l.place)
	}
	*l = libtest{origin: l.origin}
}
