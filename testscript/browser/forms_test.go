package browser

import "testing"

func TestVerdictOfROI(t *testing.T) {
	p, w := newBrowser(t), newWorld(t)
	w.sh("mission m1")
	p.open(w.serve().link)
	p.click("a.run", "Say how to get a total")
	p.see(".evidence", "grep -q total.sh guide.md")
	p.see(".code.added", "Pipe the basket")

	// A failing verdict is an approval, and takes the comments too.
	p.comment("added line 2", "Give an example")
	p.click(".decision-bar button", "Answer")
	p.click("dialog label", "fail")
	p.click("dialog summary", "More options")
	p.click("dialog [name$=scope_plan_ids]", "")
	p.write("p9")
	p.see("dialog label", "Run the targets once more")
	p.view("verdict")
	p.click("dialog button", "Answer")
	p.see("dialog .notice.bad", "p9 is not before you")
	p.click("dialog button", "Show the run as it is now")
	p.seeNo(".moved .notice", "")
	p.click(".decision-bar button", "Answer")
	p.see("dialog label:has(:checked)", "fail")
	p.click("dialog [name$=scope_plan_ids]", "p9")
	p.press("\b1")
	p.click("dialog button", "Answer")
	p.see(".about", "edit")
	w.wantText(w.status("m1").Instruct, "the verdict is fail: guide.md:2: Give an example")

	w.sh("machine step m1 run_resume; guide m1 'For example: tea 3 2'")
	p.see(".tabs .due", "Review")
	p.press("1")
	p.click(".toggle button", "Since the last review")
	p.see(".code.same", "Pipe the basket")
	p.see(".code.added", "For example")
	p.click(".decision-bar button", "Answer")
	p.click("dialog label", "pass")
	p.click("dialog button", "Answer")
	p.see("dialog [name$=notes]:invalid:focus", "")
	p.write("Tried it")
	p.click("dialog summary", "More options")
	p.click("dialog label", "Run oracles")
	p.click("dialog button", "Answer")
	p.see(".about", "gate: publish_gate")

	p.click(".decision-bar button", "Answer")
	p.write("guide.md\nbranch:main")
	p.press("\t")
	p.write("The guide has an example")
	p.see("dialog label:has(:checked)", "publication")
	p.sendForm()
	p.see(".about", "learn")
	w.wantText(w.sh("machine log m1"), `verdict=pass notes="Tried it" run_oracles=true`, `artifact_refs=["guide.md","branch:main"]`)
}

func TestQuestionOfRune(t *testing.T) {
	p, w := newBrowser(t), worldOf(t, "../testdata/rune/_project.txtar", "repo")
	w.sh(`plan T-001 a; plan T-002 b; machine start rune-work --id M-01 milestone=M-01
		edit T-001 test; machine step T-001-e1 question title='Where does the line go?' options=top options=end recommendation=end; machine step T-001`)
	p.open(w.serve().link)

	// The milestone only waits, and is listed for its child's sake.
	p.see(".tray.person > ul > li > a", "M-01")
	p.see(".tray.person ul ul a.person", "T-001")
	p.see(".tray.person ul ul ul a", "T-002-e1")
	p.seeNo("a.run", "T-001-e1")
	p.click("button", "Show 1 finished run")
	p.see(".tray.person ul ul ul a", "T-001-e1")
	p.view("family")

	p.click("a.run.person", "T-001")
	p.see(".question", "Where does the line go?")
	p.see(".code.added", "grep -q T-001")
	p.press("r")
	p.see("dialog", "The run ends in aborted.")
	p.click("dialog button", "Cancel")
	p.click(".decision-bar button", "Answer")
	p.see("dialog", "Options: top; end")
	p.write("At the top")
	p.view("question")
	p.click("dialog button", "Answer")
	p.see(".notice.good", "Answered")
	w.wantText(w.sh("cat .rune/decisions.md"), "decided: At the top")
	p.press("3")
	p.see(".graph .visited", "gate: question")
	p.view("graph-large")
}

// A lifecycle of one's own says nothing to the page, and has data of every kind.
func TestAnyLifecycle(t *testing.T) {
	p, w := newBrowser(t), newWorld(t)
	w.write("shop/.machine/ship.cue", `
		name: "ship", initial: "testing"
		states: testing: {do: test: {effect: "exec", with: argv: ["echo", "all is well"]}, next: "shipped"}
		states: shipped: {
			gate: {
				ask: ["Ship it?", "! It is Friday"]
				bind: effect: "git.fingerprint"
				data: {copies!: int, announce: *true | bool, to?: {name!: string}, labels: [string]: string}
				reject: "shelved"
			}
			final: true
		}
		states: shelved: final: true`)
	w.sh("git add -A; git commit -qm Ship; echo Shipping >>guide.md; machine start ship --id r1")
	p.open(w.serve().link)
	p.click("a.run", "Ship it?")
	p.see(".unusual", "It is Friday")
	p.see(".question", "The run ends in shipped.")
	p.see(".code.added", "Shipping")
	p.seeNo(".commenting", "")
	p.click(".check summary", "echo all is well")
	p.see(".check pre", "all is well")

	p.press("a")
	p.write("2x")
	p.sendForm()
	p.see("dialog .notice.bad", "copies")
	p.click("dialog [name$=copies]", "")
	p.press("\b")
	p.click("dialog summary", "More options")
	p.click("dialog label:has(:checked)", "Announce")
	p.click("dialog [name$='to.name']", "")
	p.write("the shop")
	p.click("dialog [name$=labels]", "")
	p.write(`{"tier": "one"`)
	p.sendForm()
	p.see("dialog .notice.bad", "labels is not JSON")
	p.write("}")
	p.view("form")
	p.sendForm()
	p.see(".about", "shipped")
	w.wantText(w.sh("machine log r1"), `approve copies=2 announce=false to={"name":"the shop"} labels={"tier":"one"}`)
}
