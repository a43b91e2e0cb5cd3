package results

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A goPackage holds the tests of one package until its last line names it.
type goPackage struct {
	running map[string]int
	ended   []result
}

func (p *goPackage) start(name string) {
	if p.running == nil {
		p.running = map[string]int{}
	}
	p.running[strings.Clone(name)]++
}

// finish takes only the result of a test that began, since a test may log what looks like one.
func (p *goPackage) finish(name string, status Status) {
	if p.running[name] == 0 {
		return
	}
	name = strings.Clone(name)
	if p.running[name]--; p.running[name] == 0 {
		delete(p.running, name)
	}
	p.ended = append(p.ended, result{name, status})
}

func (p *goPackage) close(o origin, name string, failed bool) {
	for _, t := range p.ended {
		o.add(name, t.name, t.status)
	}
	explained := slices.ContainsFunc(p.ended, func(t result) bool { return t.status == Failed })
	switch {
	case failed && (!explained || len(p.running) > 0):
		o.add(name, "", Broken)
	case len(p.running) > 0:
		o.cutShort(name)
	}
	*p = goPackage{}
}

// goText reads go test -v.
type goText struct {
	origin
	open goPackage
}

var goResults = map[string]Status{"PASS": Passed, "FAIL": Failed, "SKIP": Skipped}

func (g *goText) line(text string) {
	if isGoEvent(text) {
		return
	}
	// What a test prints may lack its newline, so these need not start the line. What it logs is indented.
	if before, name, ok := strings.Cut(text, "=== RUN   "); ok && !strings.HasPrefix(before, "    ") {
		g.open.start(name)
		return
	}
	if len(g.open.running) > 0 {
		if at := strings.LastIndex(text, "--- "); at >= 0 {
			word, rest, _ := strings.Cut(text[at+len("--- "):], ": ")
			if status, ok := goResults[word]; ok {
				name, _, _ := strings.Cut(rest, " ")
				g.open.finish(name, status)
				return
			}
		}
	}
	word, rest, _ := strings.Cut(text, "\t")
	if word != "ok  " && word != "FAIL" {
		return
	}
	// A time follows the package, or "[build failed]".
	name, after, _ := strings.Cut(rest, "\t")
	name, _, unbuilt := strings.Cut(name, " [")
	if unbuilt || word == "ok  " || strings.HasSuffix(after, "s") {
		g.open.close(g.origin, name, word == "FAIL")
	}
}

func (g *goText) end() { g.open.close(g.origin, "", false) }

// goJSON reads go test -json, in which packages take turns.
type goJSON struct {
	origin
	open map[string]*goPackage
}

var goActions = map[string]Status{"pass": Passed, "fail": Failed, "skip": Skipped}

func isGoEvent(text string) bool { return text[0] == '{' && strings.Contains(text, `"Action":"`) }

func (g *goJSON) line(text string) {
	if !isGoEvent(text) || strings.Contains(text, `output","`) && strings.Contains(text, `"Output":`) {
		return
	}
	var event struct{ Action, Package, Test string }
	if json.Unmarshal([]byte(text), &event) != nil {
		if g.open != nil {
			g.Fault(g.source, "has a malformed line of go test -json")
		}
		return
	}
	status, ends := goActions[event.Action]
	if event.Package == "" || !ends && event.Action != "run" && event.Action != "start" {
		return
	}
	if g.open == nil {
		g.open = map[string]*goPackage{}
	}
	pkg := g.open[event.Package]
	if pkg == nil {
		pkg = &goPackage{}
		g.open[event.Package] = pkg
	}
	switch {
	case ends && event.Test == "":
		pkg.close(g.origin, event.Package, status == Failed)
		delete(g.open, event.Package)
	case ends:
		pkg.finish(event.Test, status)
	case strings.HasPrefix(event.Test, "Benchmark"): // it has no result
	case event.Test != "":
		pkg.start(event.Test)
	}
}

func (g *goJSON) end() {
	for _, name := range slices.Sorted(maps.Keys(g.open)) {
		clear(g.open[name].running)
		g.open[name].close(g.origin, name, false)
		g.cutShort(name)
	}
}
