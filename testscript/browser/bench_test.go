package browser

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// median times f, in milliseconds.
func median(b *testing.B, name string, before, f func()) {
	var times []time.Duration
	for range 11 {
		before()
		start := time.Now()
		f()
		times = append(times, time.Since(start))
	}
	first := times[0]
	slices.Sort(times)
	fmt.Printf("%s: median %d ms, first %d ms, slowest %d ms\n", name, times[5].Milliseconds(), first.Milliseconds(), times[10].Milliseconds())
	b.ReportMetric(0, "ns/op")
}

func (p page) painted() { until[bool](p, "document.body.offsetHeight > 0") }

// BenchmarkInbox has 1,000 unfinished runs, each as large as a task at its gate.
func BenchmarkInbox(b *testing.B) {
	p, w := newBrowser(b), newWorld(b)
	w.sh("fix T1")
	place, err := machine.Locate(w.repo, "")
	p.check(err)
	r, err := machine.Open(place, machine.Options{})
	p.check(err)
	task, err := r.Status("T1")
	p.check(err)
	w.write("shop/.machine/like.cue", fmt.Sprintf(`name: "like", initial: "working", vars: task: *%s | {...}, summary: title: "Work on \(run.id)"
		states: {working: {instruct: %q, on: done: next: "over"}, over: {gate: {ask: "Well?", reject: "working"}, final: true}}`, task.Vars, task.View.Ask))
	src, err := place.Find("like")
	p.check(err)
	sp, err := spec.Load(src)
	for i := 1; err == nil && i < 1000; i++ {
		_, err = r.Start(b.Context(), machine.Launch{Spec: sp, Run: fmt.Sprint("r", i)})
	}
	p.check(err)
	p.check(r.Close())

	var s *server
	median(b, "the inbox, from a new server's link", func() {
		if s != nil {
			p.open("about:blank")
			stop(s.Cmd)
		}
		s = w.serve()
	}, func() {
		p.open(s.link)
		p.see(".tray.working .count", "999")
		p.painted()
	})
	n := 1
	median(b, "the inbox, from the end of a step", func() { w.sh(fmt.Sprintf("machine step r%d done", n)); n++ }, func() {
		p.see(".tray.person .count", fmt.Sprint(n))
	})
}

// BenchmarkGate changes 200 files, each a copy of one of Go in this project.
func BenchmarkGate(b *testing.B) {
	p, w := newBrowser(b), newWorld(b)
	text, err := os.ReadFile("world_test.go")
	p.check(err)
	w.write("sample", string(text))
	w.sh(`mkdir lib; for i in $(seq 198); do { echo "// $i"; cat ../sample; } >lib/$i.go; done; git add -A; git commit -qm Large`)
	w.write("more", `for f in lib/*.go; do sed 's/err != nil/nil != err/' "$f" >new; mv new "$f"; done`)
	w.sh("fix T1")
	var s *server
	median(b, "a gate, from a click in the inbox to the list and the first diff", func() {
		if s != nil {
			p.open("about:blank")
			stop(s.Cmd)
		}
		s = w.serve()
		p.open(s.link)
		p.see("a.run", "T1")
	}, func() {
		p.click("a.run", "T1")
		p.see(".totals", "0 of 200 files")
		p.see(".file-cards > h3 + .file .t-keyword", "")
		p.painted()
	})
}
