package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

const die = "kill -9 $HOST_PID; sleep 1; exit 1"

// replace waits for a host to die at a point, and starts it again on what it has left.
func (w *world) replace(point string) {
	w.Helper()
	host := w.sprung(point)
	<-w.hosts[host].done
	w.startHost(host, "")
}

func TestAHostIsKilledAtEachStepOfALeg(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	points := []string{"before-take", "after-take", "unpack", "work", "before-save", "after-save"}
	for _, point := range points {
		if w.trap(point, die); point == "unpack" { // no host has the worktree of a run that comes from a person
			w.sh("machine start task --id unpack type=feature title='Add unpack' && machine push unpack && machine-fleet resume unpack")
		} else {
			w.start(point)
		}
		w.replace(point)
		w.stops("gate", point)
	}
	w.equal("the turns, when only a reply was lost", w.turnsOf("after-save"), "red green")
	w.equal("the turns, when the work was lost", w.turnsOf("work"), "red green green")

	// The same while the approval is carried out.
	for i, point := range []string{"before-take", "after-take", "before-land", "after-land"} {
		w.trap(point, die)
		w.exits(0, approval(points[i]), "ended in landed")
		w.replace(point)
	}
	w.sh(approval("before-save") + "; " + approval("after-save"))
	w.landedOnce(points...)
	w.equal("the lines that a dead host has left", w.sh("grep -c by src/work.txt"), "1")
}

func TestAFrozenHostIsFenced(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	w.trap("work", "kill -STOP $HOST_PID")
	w.start("T1")
	frozen := w.sprung("work")
	w.stops("gate", "T1")
	before := w.sh("git ls-remote origin")
	w.must(w.hosts[frozen].Process.Signal(syscall.SIGCONT))
	w.until("its late push has failed", func() bool { return strings.Contains(w.read(frozen+".log"), "someone else has moved run T1") })
	w.equal("the remote", w.sh("git ls-remote origin"), before)

	// This one has merged, and its push is on the way when it freezes.
	w.trap("before-land", `kill -STOP $HOST_PID; until test -e "$WORK/thaw"; do sleep 0.1; done`)
	w.exits(0, approval("T1"), "ended in landed")
	late := w.sprung("before-land")
	before = w.sh("git ls-remote origin")
	failures := strings.Count(w.read(late+".log"), "failed: ")
	w.write("thaw", "")
	w.must(w.hosts[late].Process.Signal(syscall.SIGCONT))
	w.until("its late landing has failed", func() bool { return strings.Count(w.read(late+".log"), "failed: ") > failures })
	w.equal("the remote", w.sh("git ls-remote origin"), before)
	w.landedOnce("T1")
	if by := w.sh("cat src/T1.txt"); by == "by "+frozen {
		t.Errorf("the work that landed is that of the frozen host")
	}
}

func TestTheRemotesReplyIsLost(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	points := []string{"after-take", "after-save", "after-land"}
	for _, point := range points {
		w.trap(point, "kill -9 $RECEIVER")
	}
	w.start("T1")
	w.stops("gate", "T1")
	w.exits(0, approval("T1"), "ended in landed")
	for _, point := range points {
		w.sprung(point)
	}
	w.equal("the turns", w.turnsOf("T1"), "red green")
	w.landedOnce("T1")
}

func TestTheServerIsRestarted(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	w.start("waiting")
	w.stops("gate", "waiting")
	w.trap("work", `until test -e "$WORK/back"; do sleep 0.1; done`)
	w.start("working")
	w.sprung("work")
	w.server.end(syscall.SIGKILL)
	w.exits(0, "machine-fleet status", "waits for a person")
	w.exits(1, approval("waiting"), "cannot reach Temporal")
	w.startServer()
	w.write("back", "")
	w.stops("gate", "working")
	w.sh(approval("waiting") + "; " + approval("working"))
	w.landedOnce("waiting", "working")
}

func TestTheServersDataIsLost(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	w.write("idle", "")
	w.start("stopped")
	w.stops("no_progress", "stopped")
	w.must(os.Remove(w.path("idle")))
	w.start("waiting")
	w.start("dropped")
	w.stops("gate", "waiting", "dropped")
	w.sh("machine-fleet cancel dropped")
	w.start("queued", "--label rare")
	w.trap("work", `until test -e "$WORK/back"; do sleep 0.1; done`)
	w.start("working")
	w.sprung("work")

	w.server.end(syscall.SIGKILL)
	w.sh("rm ../temporal.db*")
	w.startServer()
	w.write("back", "")
	w.exits(0, "machine-fleet status", "it has no workflow; `machine-fleet recover` starts one")
	w.exits(1, approval("waiting"), "`machine-fleet recover` starts it again")
	w.exits(0, "machine-fleet recover", "started workflows for: queued stopped waiting working")
	w.exits(0, "machine-fleet recover", "started workflows for: nothing")
	w.startHost("four", "--label rare")
	w.stops("gate", "working", "queued")
	w.sh(approval("waiting") + "; " + approval("working") + "; " + approval("queued"))
	w.landedOnce("waiting", "working", "queued")
	w.equal("the turns of the run that had stopped", w.turnsOf("stopped"), "red")
}

func TestAnEffectMarkedOnceIsNeverRepeatedUnasked(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	w.trap("fire", die)
	w.sh("machine-fleet start launch --id during")
	w.replace("fire")
	w.stops("gate", "during")
	w.exits(0, "machine-fleet status during", "effect fire (exec) did not finish")
	w.exits(0, "machine-fleet reject during --key ../key", "ended in failed")

	// The host has fired, and dies before it can say so.
	w.trap("before-save", die)
	w.sh("machine-fleet start launch --id after")
	w.replace("before-save")
	w.stops("gate", "after")
	w.equal("the effects", w.read("fired"), "during\nafter")
	w.exits(0, approval("after"), "ended in done")
	w.equal("the effects, after a person's consent", w.read("fired"), "during\nafter\nafter")

	// The host has lost the run without knowing, and only then comes to the effect.
	w.write("bin/late", "#!/bin/sh\nspring work; machine step $MACHINE_RUN go; echo $HOST >>$WORK/tried\n")
	for name, host := range w.hosts {
		host.end(syscall.SIGTERM)
		w.startHost(name, "--agent late")
	}
	w.trap("work", `kill -STOP $HOST_PID; until test -e "$WORK/tried"; do sleep 0.1; done`)
	w.sh("machine-fleet start launch --id fenced")
	frozen := w.sprung("work")
	w.until("the frozen host has tried", func() bool { return strings.Contains(w.read("tried"), frozen) })
	w.must(w.hosts[frozen].Process.Signal(syscall.SIGCONT))
	w.stops("final", "fenced")
	w.equal("the effects", w.read("fired"), "during\nafter\nafter\nfenced")
	for _, run := range []string{"during", "after", "fenced"} {
		w.endedOnce(run)
	}
}

func TestAHostThatIsStoppedHandsItsWorkOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	w.trap("work", `echo $$ >"$WORK/agent"; kill -TERM $HOST_PID; sleep 600`)
	w.start("T1")
	first := w.sprung("work")
	<-w.hosts[first].done
	if status := w.hosts[first].ProcessState.ExitCode(); status != 0 {
		t.Errorf("the worker exits %d", status)
	}
	w.exits(1, "kill -0 "+w.read("agent"), "")
	w.stops("gate", "T1")
	w.sh(approval("T1"))
	w.landedOnce("T1")
	w.equal("the first line", w.sh("head -1 src/T1.txt"), "by "+first)
}

func TestASpoiltCloneIsMadeAnew(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.startHost("one", "--work repo/hosts") // in a checkout, which must never be taken for a clone of its own
	w.write("repo/precious", "uncommitted")
	for i, damage := range []string{"touch .git/index.lock", "touch .git/refs/remotes/origin/main.lock", "rm -rf .git"} {
		w.sh("git commit -q --allow-empty -m More && git push -q && cd hosts/default-1/repo && " + damage)
		run := fmt.Sprint("L", i)
		w.sh("machine-fleet start launch --id " + run)
		w.stops("final", run)
	}
	w.equal("the operator's file", w.read("repo/precious"), "uncommitted")
}
