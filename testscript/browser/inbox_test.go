package browser

import (
	"strings"
	"syscall"
	"testing"
)

func TestInboxFollowsSteps(t *testing.T) {
	p, w := newBrowser(t), newWorld(t)
	s := w.serve()
	p.open(s.link)
	p.see(".empty", "No runs yet")
	p.view("empty")

	// More tabs than a browser has connections, and the last still hears of each step.
	for range 7 {
		p = p.newTab()
		p.open(s.base)
		p.see(".empty", "No runs yet")
	}
	w.sh("red T1 'Round prices to the cent'")
	p.see(".tray.working", "Round prices to the cent")
	w.sh("MACHINE_NOW=2020-01-02T00:00:00Z fix T3; MACHINE_NOW=2020-01-01T00:00:00Z fix T4 'Refuse a negative count'; red T5 'Sell by weight'; machine step T5 abort")
	p.see(".tray.finished", "T5")
	p.see(".tray.person li:first-child", "T4")
	p.see(".tray.person li:last-child time", "2020-01-02")
	until[bool](p, "document.title == '(2) shop · machine'")

	// A step that is killed writes nothing, and its run is stuck all the same.
	step := w.begin("machine start task --id T2 type=bug title='Add the tax' surface='**'; cp ../several.sh ../shop.worktrees/T2/tests; touch ../hold; exec machine step T2 red")
	p.click("a.run:has(.working)", "running red_then_green")
	p.see(".live", "not ok 2 - tests/several.sh")
	p.view("running")
	step.Process.Signal(syscall.SIGKILL)
	step.Wait()
	w.sh("rm ../hold")
	p.see(".timeline .notice", "machine step T2")
	p.seeNo(".live", "")
	p.press("u")
	p.see(".tray.stuck", "did not finish")
	p.view("inbox")

	p.press("/negat")
	p.seeNo("a.run", "T3")
	p.see("a.run", "T4")
	p.press("x")
	p.see(".empty", "No run matches")
}

func TestRunPage(t *testing.T) {
	p, w := newBrowser(t), newWorld(t)
	w.sh("red T1; machine step T1 green || true")
	s := w.serveReadOnly()
	p.open(s.link)
	p.click("a.run", "T1")
	p.see(".steps .refused", "green")
	p.see("aside", "The worker is told")
	p.view("timeline")
	p.click(".tabs a", "Changes")
	p.see(".code.added", "jam 5 1")
	p.seeNo(".decision-bar", "")

	p.click(".tabs a", "Graph")
	p.see(".graph .current", "red_then_green.green")
	p.see(".graph .taken", "red")
	p.seeNo(".graph .visited", "landing")
	w.sh(`cd ../shop.worktrees/T1; sed 's/+ price/+ price * count/' ../../shop/src/total.sh >src/total.sh; machine step green`)
	p.see(".graph .current", "gate: landing")
	p.view("graph")

	p.click(".tabs a", "Review")
	p.click(".decision-bar button", "Approve")
	p.click("dialog button", "Show the command")
	p.see(".command", "machine approve T1 --seq ")
	w.wantState("T1", "landing")

	p.open(s.base + "/#/run/T9")
	p.see(".notice.bad", `there is no run "T9"`)
	p.view("missing")
}

func TestLinkWorksOnce(t *testing.T) {
	p, w := newBrowser(t), newWorld(t)
	w.sh("fix T1")
	s := w.serve()
	p.open(s.link)
	p.click("a.run", "T1")
	p.comment("added line 13", "Still here")

	other := newBrowser(t)
	other.open(s.link)
	other.see(".empty", "This link has been used")
	other.view("locked")
	other.open(s.base)
	other.see(".empty", "This page is locked")

	// A new server has a new key, and the drafts are as they were.
	stop(s.Cmd)
	p.see(".outage", "does not answer")
	p.view("outage")
	again := w.serve()
	if !strings.HasPrefix(again.link, s.base+"/") {
		t.Skip("another program has taken the port")
	}
	p.see(".outage", "no longer counts")
	p.open(again.link)
	p.click("a.run", "T1")
	p.see(".comment textarea", "Still here")
}
