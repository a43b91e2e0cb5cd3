package browser

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// atGate shows a task at its gate, after more has changed its files.
func atGate(t *testing.T, more string) (*world, page) {
	p, w := newBrowser(t), newWorld(t)
	w.write("more", more)
	w.sh("fix T1")
	p.open(w.serve().link)
	p.click("a.run", "T1")
	p.see(".diff", "price * count")
	return w, p
}

func (p page) comment(line, text string) {
	p.Helper()
	p.click(`[aria-label="Comment on `+line+`"]`, "")
	p.write(text)
}

func TestApprove(t *testing.T) {
	w, p := atGate(t, "")
	until[bool](p, "document.title == '(1) T1 · shop · machine' && !location.href.includes('token')")
	p.see(".question", "Land T1 on main")
	p.see(".question", "it fast-forwards main")
	p.seeNo(".unusual", "")
	p.see(".turned", "tests/several.sh")
	p.seeNo(".turned", "tests/one.sh")
	p.see(".file-list h3:first-of-type + ul", "total.sh")
	p.see(".file-list h3:last-of-type + ul", "several.sh")
	p.see(".diff .t-keyword", "done")
	p.see(".added .differs", "count")
	p.view("gate")

	p.click(".check summary", "1 failed")
	p.see(".check pre", "not ok 2 - tests/several.sh")
	p.seeNo(".diff", "set -eu")
	p.click(".gap button", "Show 9 unchanged lines")
	p.see(".diff", "set -eu")
	p.click(".toggle button", "Side by side")
	p.see("tr:has(.code.removed):has(.code.added)", "price * count")
	p.view("split")

	// The suite runs again because main has moved, and the person sees it.
	w.sh("echo more >>guide.md; git commit -qam More; touch ../hold")
	p.click(".decision-bar button", "Approve")
	p.view("approve")
	p.click("dialog button", "Approve")
	p.see("dialog .live", "ok 2 - tests/several.sh")
	w.sh("rm ../hold")
	p.see(".notice.good", "Approved")
	p.see(".about", "landed")
	until[bool](p, "document.title == 'T1 · shop · machine'")
	w.wantText(w.sh("git show main:src/total.sh"), "price * count")
	p.view("landed")
}

func TestUnusualComesFirst(t *testing.T) {
	p, w := newBrowser(t), newWorld(t)
	w.sh(`machine start task --id T2 type=maintenance title=Tidy surface='**'; cd ../shop.worktrees/T2; echo : >>src/total.sh; machine step done`)
	p.open(w.serve().link)
	p.click("a.run", "T2")
	p.see(".gate-view > :first-child .unusual", "No failing test was shown")
	p.see(".evidence .check:has(.control)", "with files destroyed: 1 failed")
	p.seeNo(".evidence .fail", "")
	p.view("unusual")
	p.press("a")
	p.see("dialog", "No failing test was shown")
}

func TestRejectWithComments(t *testing.T) {
	w, p := atGate(t, "echo 'Counts count.' >>guide.md")
	p.comment("added line 13", "What if the count is missing?\nTake it as 1.")
	p.comment("removed line 13", "Was this ever right?")
	p.comment("line 14", "Never mind")
	p.click(".comment:has([aria-label$='line 14']) button", "Remove")
	p.click(".file:has(.diff .t-title) input", "")
	p.click(".decision-bar button", "Reject")
	p.write("Nearly.")

	p.reload()
	p.see(".comment textarea", "Take it as 1.")
	p.see(".totals", "1 of 3 files viewed")
	p.click(".decision-bar", "2 comments")
	p.view("comments")
	p.click(".file:has(.comment) input", "")
	p.click(".decision-bar button", "Reject")
	p.see("dialog textarea", "Nearly.")
	p.see("dialog", "The run goes to its worker.")
	p.view("reject")
	p.click("dialog button", "Reject")
	p.see(".notice.good", "Rejected")
	told := w.status("T1").Instruct
	w.wantText(told, "Rejected: Nearly.\n",
		"src/total.sh:13: What if the count is missing?\n  Take it as 1.\n  > sum=$((sum + price * count))\n",
		"src/total.sh:13 (removed line): Was this ever right?\n  > sum=$((sum + price))\n")
	if strings.Contains(told, "Never mind") {
		t.Errorf("a comment that was removed was sent:\n%s", told)
	}

	// In the next round, only the file that has changed has lost its mark.
	w.sh(`cd ../shop.worktrees/T1; sed 's/\* count/* ${count:-1}/' src/total.sh >new; mv new src/total.sh; machine step green`)
	p.see(".tabs .due", "Review")
	p.press("1")
	p.see(".earlier", "Was this ever right?")
	p.see(".totals", "1 of 3 files viewed")
	p.see(".file:has(.diff) header", "changed since viewed")
	p.see(".file:has(input:checked)", "guide.md")
	p.seeNo(".comment", "")
	p.click(".toggle button", "Since the last review")
	p.see(".totals", "0 of 1 file viewed")
	p.see(".code.removed", "price * count")
	p.view("round")
}

func TestStaleGate(t *testing.T) {
	w, p := atGate(t, "")
	p.comment("added line 13", "Keep me")
	w.sh("cd ../shop.worktrees/T1; machine step rework; echo Unread >>guide.md; machine step green")
	p.see(".moved", "has moved on")
	p.seeNo(".file", "guide.md")
	p.view("moved")

	p.click(".decision-bar button", "Approve")
	p.see("dialog", "will not be sent")
	p.click("dialog button", "Approve")
	p.see("dialog .notice.bad", "since then: rework, green")
	p.see("dialog .notice.bad", "changed: guide.md")
	p.view("stale")
	w.wantState("T1", "landing")

	// The files can also change with no step.
	p.click("dialog button", "Show the run as it is now")
	p.see(".diff", "Unread")
	p.see(".comment textarea", "Keep me")
	w.sh("echo Unproved >../shop.worktrees/T1/extra")
	p.reload()
	p.see(".diff", "Unread")
	p.seeNo(".file", "extra")
	p.click(".decision-bar button", "Approve")
	p.click("dialog button", "Approve")
	p.see("dialog .notice.bad", "changed: extra")
	w.wantState("T1", "landing")
}

// Until the run is shown afresh, what is left of the old gate can only give a stale decision.
func TestOldGateTakesNoInput(t *testing.T) {
	w, p := atGate(t, "")
	w.sh("cd ../shop.worktrees/T1; machine step rework")
	until[bool](p, "!!(window.offered = "+finding(".moved button", "Show it")+")")
	w.sh("cd ../shop.worktrees/T1; echo Unread >>guide.md; machine step green")
	p.see(".moved", "gate: landing")
	until[bool](p, "offered.isConnected") // a click that spans the news still counts
	until[bool](p, `(send => {
		const held = new Promise(resolve => window.release = resolve);
		window.fetch = (...request) => held.then(() => send(...request));
		return true;
	})(fetch)`)
	p.click(".moved button", "Show it as it is now")
	p.press("a")
	at := until[[2]float64](p, "(box => [box.x + 9, box.y + 9])("+finding(".decision-bar button", "Approve")+".getBoundingClientRect())")
	p.do(chromedp.MouseClickXY(at[0], at[1]))
	p.seeNo("dialog", "")

	until[bool](p, "release(), true")
	p.click(".decision-bar button", "Approve")
	p.click("dialog button", "Approve")
	p.see(".notice.good", "Approved")
}

func TestKeyboardAlone(t *testing.T) {
	p, w := newBrowser(t), newWorld(t)
	w.sh("fix T1; red T2")
	p.open(w.serve().link)
	p.see("a.run", "T2")
	p.press("?")
	p.see("dialog", "Mark the file as viewed")
	p.view("keys")
	p.press(kb.Escape)
	p.seeNo("dialog", "")
	p.press("jjk" + kb.Enter)
	p.see(".diff", "jam 5 1")
	p.see(".diff", "price * count")
	p.press("n" + kb.ArrowDown + kb.Enter + "say why" + kb.Escape + "jv")
	p.see(".file:has(input:checked)", "several.sh")
	p.press("r")
	p.see("dialog", "src/total.sh:13: say why")
	p.sendForm()
	p.see(".notice.good", "Rejected")
	p.press("u")
	p.see(".tray.person", "Nothing waits for you")
}

// A browser tells of a dialog's closing a frame later, and a quick hand is there first.
func TestKeyRightAfterDialog(t *testing.T) {
	p, w := newBrowser(t), newWorld(t)
	w.sh("red T1")
	p.open(w.serve().link)
	p.see("a.run", "T1")
	p.press("?")
	p.see("dialog", "Mark the file as viewed")
	focused := until[string](p, `document.querySelector('dialog').close(),
		document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'j', bubbles: true})),
		document.activeElement.id || document.activeElement.tagName`)
	if focused != "run-T1" {
		t.Errorf("the focus is on %s, want run-T1", focused)
	}
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `<img src=x onerror="window.ran=1"><b>bold`
	p, w := newBrowser(t), newWorld(t)
	w.write("markup", markup)
	w.write("more", `m=$(cat "$WORK/markup"); printf '%s\n</td></table><script>window.ran=1</script>\nif \342\200\256admin\n' "$m" | tee "$m.html" >"$m"`)
	w.sh(`echo 'cat "$WORK/markup"; echo' >>../several.sh; echo 'grep -q "\* count" src/total.sh' >>../several.sh; fix T1 "$1"`, markup)
	inert := func() {
		t.Helper()
		until[bool](p, "!window.ran && !document.querySelector('body :is(b, script, img:not(.brand img))')")
	}
	p.open(w.serve().link)
	p.see("a.run .title", markup)
	inert()
	p.click("a.run", "T1")
	for _, where := range []string{"h1", ".question h2", ".file-list button", ".file .fold", ".code:has(.t-tag)", ".code:not(:has(span))"} {
		p.see(where, markup)
	}
	p.see(".code", "</td></table><script>window.ran=1</script>")
	p.see(".code", "if ⟨U+202E⟩admin")
	p.click(".check summary", "red")
	p.see(".check pre", markup)
	inert()
	p.view("markup")

	// A window that changes its width leaves the comment open.
	p.comment("added line 1", "")
	p.view("commenting")
	p.write(markup)
	p.click(".decision-bar button", "Reject")
	p.click("dialog button", "Reject")
	p.see(".steps", markup+":1: "+markup)
	inert()
}

func TestOddFiles(t *testing.T) {
	_, p := atGate(t, `
		printf 'a\0b' >logo.png
		seq 3000 >long.txt
		head -c 5000000 /dev/zero | tr '\0' x >huge.txt
		printf 'hidden.sh -diff\n' >.gitattributes
		echo 'echo not hidden' >hidden.sh
		printf 'one\r\ntwo\nthree' >'ends with spaces '
		echo quoted >"$(printf 'caf\351 "\n.txt')"
		: >empty
		ln -s guide.md link
		mv guide.md manual.md
		chmod +x src/total.sh`)
	card := func(name, says string) {
		t.Helper()
		p.click(".file-list button", name)
		p.see(".file:focus-within", says)
	}
	card("logo.png", "A binary file of 3 bytes")
	card("hidden.sh", "echo not hidden")
	card("ends with spaces", "oneCRLF")
	card("ends with spaces", "threeno newline")
	card("caf", "quoted")
	card("empty", "It is empty")
	card("link", "symbolic link")
	card("manual.md", "guide.md → manual.md")
	card("total.sh", "plain file → executable")
	card("huge.txt", "At 5.0 MB, this is too large for the page")
	p.view("files")
	card("long.txt", "3,000 changed lines")
	p.seeNo(".code", "2999")
	p.click(".file:focus-within button", "Show it")
	p.see(".code", "2999")
}

func TestApprovers(t *testing.T) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("needs ssh-keygen")
	}
	p, w := newBrowser(t), newWorld(t)
	w.sh(`ssh-keygen -q -t ed25519 -N '' -f ../key; ssh-keygen -q -t ed25519 -N 'open up' -f ../locked
		echo "approvers: [\"first $(cat ../key.pub)\", \"second $(cat ../locked.pub)\"]" >>.machine/task.cue; git commit -qam Approvers; fix T1; fix T2`)

	// With no key it shows a command, which keeps what was typed.
	const typed = `It's $HOME, \n and "$(false)" \\ here`
	p.open(w.serve().link)
	p.click("a.run", "T1")
	p.click(".decision-bar button", "Reject")
	p.write(typed)
	p.click("dialog button", "Show the command")
	line := until[string](p, "document.querySelector('.command pre')?.textContent")
	p.view("command")
	w.wantState("T1", "landing")
	w.sh(strings.Replace(line, "FILE", "../key", 1))
	w.wantText(w.status("T1").Instruct, typed)

	s := w.serve("--key", "../locked")
	p.open(s.link)
	p.click("a.run", "T2")
	p.click(".decision-bar button", "Approve")
	p.click("dialog button", "Sign and approve")
	p.see("dialog", "passphrase")
	w.answer(s, "passphrase", "open up")
	p.see(".steps", "signed by second")
	w.wantState("T2", "landed")
}
