package main

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"
)

func TestLandingsTakeTurns(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	runs := []string{"T1", "T2", "T3"}
	for _, run := range runs {
		w.start(run)
	}
	w.stops("gate", runs...)

	// The first is held back until another has landed, so it is sure to lose.
	w.trap("before-land", `until test "$(git rev-parse main)" != "$(git rev-parse start)"; do sleep 0.1; done`)
	w.sh(approval("T1") + " & a=$!; " + approval("T2") + " & b=$!; " + approval("T3") + "; wait $a; wait $b")
	if loser := w.sprung("before-land"); !strings.Contains(w.read(loser+".log"), "contended") {
		t.Errorf("%s has not lost", loser)
	}
	w.landedOnce(runs...)
	w.equal("the merges", w.sh("git rev-list --count --merges main"), "2")

	// Temporal has been told nothing of the work.
	history := w.sh("temporal workflow show -w project/T1 --detailed")
	if !strings.Contains(history, "SSH SIGNATURE") || strings.Contains(history, "Add T1") || strings.Contains(history, "run.sh") {
		t.Errorf("the history is:\n%s", history)
	}
	w.exits(0, "machine prune --remote --days 0", "pruned: T1 T2 T3")
}

func TestAMergeThatFailsGoesBackToTheAgent(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	w.start("T1")
	w.stops("gate", "T1")
	w.write("idle", "")
	w.sh(`echo 'test ! -e src/T1.txt' >tests/rival.sh && git add -A && git commit -qm Rival && git push -q`)
	before := w.sh("git ls-remote origin main")
	w.exits(3, approval("T1"), "merged with main, the oracle")
	w.stops("no_progress", "T1")
	w.equal("main", w.sh("git ls-remote origin main"), before)
}

func TestAPullRequestIsAwaitedWithNoHost(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("bin/view", `#!/bin/sh
		cd "$WORK/project.git"
		head=$(git rev-parse "$MACHINE_BRANCH") state=open
		! git merge-base --is-ancestor "$head" main || state=merged
		printf '{"state": "%s", "head": "%s", "commit": "%s"}' $state "$head" "$head"`)
	w.sh(`echo 'settings: {land: "pull_request", forge: {open: "echo 1", update: "true", details: "true", view: "view"}}' >>.machine/task.cue
		git commit -qam Policy && git push -q && git tag -f start`)
	w.startHosts().start("T1")
	w.stops("gate", "T1")
	w.exits(0, approval("T1"), "awaiting in requested")
	w.equal("the holder", w.label("T1").Holder, "")
	w.sh("git fetch -q && git push -q origin origin/task/T1:main")
	w.stops("final", "T1")
	w.landedOnce("T1")
}

func TestTurnsAreCountedAcrossLegs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("repo/.machine/loop.cue", `name: "loop", initial: "a"
		vars: n: *0 | int
		drive: {turns: 3, workers: default: "echo $MACHINE_RUN again >>$WORK/turns; machine step $MACHINE_RUN again"}
		states: a: on: {again: next: [{set: n: vars.n + 1}], end: next: "b"}
		states: b: final: true`)
	w.sh("git add -A && git commit -qm Loop && git push -q")
	w.startHosts().sh("machine-fleet start loop --id L1")
	w.stops("turns", "L1")
	w.equal("the turns", w.turnsOf("L1"), "again again again")

	// Ended by hand, it leaves no workflow behind once it is cancelled.
	w.sh("machine pull L1 && machine step L1 end && machine prune L1")
	w.exits(2, "machine-fleet cancel L1", "has no run L1")
	w.exits(1, "temporal workflow result -w project/L1", "CANCELED")
}

func TestAnIdIsUsedAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.startHost("one", "")
	for range 2 {
		w.exits(0, "machine-fleet start launch", "launch-1")
		w.stops("final", "launch-1")
		w.exits(0, "temporal workflow result -w project/launch-1", "COMPLETED")
		w.exits(0, "machine prune --remote launch-1 --saved", "pruned: launch-1")
	}
	w.equal("the effects", w.read("fired"), "launch-1\nlaunch-1")
}

func TestOnlyWhatWasApprovedIsPushed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.startHost("one", "")
	w.trap("work", `cd "$(git rev-parse --git-common-dir)/.." && echo x >stray && git add stray && git commit -qm Stray`)
	w.start("T1")
	w.stops("gate", "T1")

	// Whoever can reach Temporal can send anything.
	w.sh("ssh-keygen -q -t ed25519 -N '' -f ../other")
	w.exits(3, "machine-fleet approve T1 --key ../other", "the signature does not count")
	var label struct{ Head string }
	w.must(json.Unmarshal([]byte(w.sh("git -C ../project.git show refs/machine-runs/T1:run.json")), &label))
	forge := func(head, signature string) string {
		return fmt.Sprintf(`temporal workflow update execute -w project/T1 --name decide --input '{"Head": %q, "Input": {"kind": "approve"%s}}'`, head, signature)
	}
	w.exits(0, forge("0000", ""), "has moved since the decision was signed")
	w.exits(0, forge(label.Head, `, "signature": {"signer": "owner@example.com", "text": "yes"}`), "is dropped")
	w.stops("gate", "T1")

	w.exits(0, "machine-fleet reject T1 --key ../key reason='Say more'", "T1 (task)")
	w.until("it is back at the gate", func() bool { return w.turnsOf("T1") == "red green green" && w.label("T1").NeedsPerson })
	w.exits(0, "machine approve T1 --remote --key ../key", "machine-fleet resume T1")
	w.exits(0, "machine-fleet status", "machine-fleet resume T1")
	w.sh("machine-fleet resume T1")
	w.stops("final", "T1")
	w.landedOnce("T1")
	w.exits(0, "cat src/T1.txt", "Say more")
}

func TestLabelsPlaceRunsAndAGateHoldsNoHost(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.startHost("plain", "")
	w.start("G1", "--label gpu")
	w.start("P1")
	w.start("P2")
	w.stops("gate", "P1", "P2") // with one slot
	w.exits(0, "machine-fleet status", "no host with the label gpu")
	w.equal("the turns", w.turnsOf("G1"), "none")
	w.startHost("special", "--label gpu --label mac --slots 2")
	w.stops("gate", "G1")
	w.equal("who worked", w.sh("cut -d' ' -f1,3 ../turns | sort -u"), "G1 special\nP1 plain\nP2 plain")

	// A run whose label no host has can be given another.
	w.start("G2", "--label gpuu")
	w.until("its leg is queued", func() bool {
		return strings.Contains(w.sh("temporal workflow show -w project/G2"), "ActivityTaskScheduled")
	})
	w.sh("machine-fleet resume G2 --label mac")
	w.stops("gate", "G2")
	w.exits(1, "machine-fleet worker --repo ../project.git --work ../homes/plain/.cache/machine-fleet/project", "another worker uses")
}

func TestAPersonStepsIn(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	w.write("idle", "")
	w.start("T1")
	w.stops("no_progress", "T1")
	w.exits(0, "machine-fleet status", "stopped: no_progress")

	w.sh("machine pull T1")
	w.exits(3, "machine-fleet resume T1", "operator on ")
	w.must(os.Remove(w.path("idle")))
	w.sh("cd ../repo.worktrees/T1 && MACHINE_RUN=T1 MACHINE_STAGE=red HOST=desk agent </dev/null && machine push")

	// It is seized in the middle of a leg, whose work then counts for nothing.
	w.trap("work", `until test -e "$WORK/seized"; do sleep 0.1; done`)
	w.sh("machine-fleet resume T1")
	host := w.sprung("work")
	w.exits(3, "machine pull T1", host+" holds run T1")
	w.sh("machine pull T1 --take && touch ../seized")
	w.until("the fleet has noticed", func() bool {
		return strings.Contains(w.read("one.log")+w.read("two.log")+w.read("three.log"), "taken, after")
	})
	w.sh("cd ../repo.worktrees/T1 && MACHINE_RUN=T1 MACHINE_STAGE=green HOST=desk agent </dev/null && machine push")
	w.exits(0, approval("T1"), "ended in landed")
	w.landedOnce("T1")
	w.equal("the work", w.sh("cat src/T1.txt"), "by desk")
}

func TestCancellingEndsTheAgentAndKeepsItsWork(t *testing.T) {
	t.Parallel()
	w := newWorld(t).startHosts()
	w.trap("work", `echo $$ >"$WORK/agent"; sleep 600`)
	w.start("T1")
	host := w.sprung("work")
	w.exits(0, "machine-fleet cancel T1", "ended in aborted")
	w.exits(1, "kill -0 "+w.read("agent"), "")
	w.exits(3, "machine-fleet cancel T1", "has ended")
	w.exits(0, "machine prune --remote T1", "kept T1")
	w.equal("the work", w.sh("machine pull T1 >/dev/null; cat ../repo.worktrees/T1/src/T1.txt"), "by "+host)

	// This lifecycle has no event for it, so the run is only let go.
	w.trap("fire", "sleep 600")
	w.sh("machine-fleet start launch")
	w.sprung("fire")
	w.exits(0, "machine-fleet cancel launch-1", "cancelled")
	w.exits(3, approval("launch-1"), "the fleet does not have run launch-1")
	w.sh("machine-fleet resume launch-1")
	w.exits(0, approval("launch-1"), "ended in done")
}

func TestWhatAFleetCannotRunIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.startHost("one", "")
	w.exits(2, "machine-fleet start task type=wish title=x", "type")
	w.exits(2, "machine-fleet start task type=bug title=x --id ../x", "cannot name a run")
	w.exits(2, "machine-fleet start roi goal=x", "has a gate and no approvers")
	w.exits(2, "machine-fleet start ../elsewhere.cue", "not in the repository")
	w.equal("the refs", w.sh("git ls-remote origin 'refs/machine-runs/*'"), "")

	// These show only on a host.
	w.start("T1", "into=nowhere")
	w.exits(2, "machine-fleet start task --id T1 type=bug title=x", "has a run T1 already")
	w.write("repo/.machine/local.cue", `name: "local", initial: "a", states: a: final: true`)
	w.sh("machine-fleet start local --id L1")
	w.write("repo/.machine/pool.cue", `name: "pool", initial: "a"
		states: a: {do: seat: {effect: "claim.take", with: pool: "seats"}, next: "b"}
		states: b: on: leave: next: "c"
		states: c: final: true`)
	w.sh("git add .machine/pool.cue && git commit -qm Pool && git push -q && machine-fleet start pool --id P1")
	w.stops("refused", "T1", "L1", "P1")
	for _, reason := range []string{`there is no local branch "nowhere"`, `no lifecycle is called "local"`, `it has a claim in the pool "seats"`} {
		w.exits(0, "machine-fleet status", reason)
	}
	w.exits(0, "machine prune --remote --days 0", "pruned: L1 P1 T1")

	// An agent leaves what no commit can hold. Its turn is dropped, and the run can go on.
	w.trap("work", "git init -q src/inner; touch src/inner/file")
	w.start("T3")
	w.stops("tied", "T3")
	w.exits(0, "machine-fleet status", "the inner repository src/inner")
	w.sh("machine-fleet resume T3")
	w.stops("gate", "T3")

	// A policy that has changed strands a run, until a person migrates it.
	w.write("idle", "")
	w.start("T2")
	w.stops("no_progress", "T2")
	w.must(os.Remove(w.path("idle")))
	w.sh(`echo 'settings: history: "keep"' >>.machine/task.cue && git commit -qam Policy && git push -q && machine-fleet resume T2`)
	w.until("a host has refused it", func() bool {
		return strings.Contains(w.read("one.log"), "run T2 is refused: it has the policy of commit")
	})
	w.exits(0, "machine-fleet status | grep -A1 T3", "its policy has changed since it began")
	w.exits(3, "machine-fleet cancel T3", "accept it with --trust")
	w.equal("the turns", w.turnsOf("T2"), "red")
	w.sh("machine pull T2 --trust start && machine migrate T2 --key ../key && machine push T2 && machine-fleet resume T2")
	w.stops("gate", "T2")
}

func TestTemporalsOwnSettingsAreTaken(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("temporal operator namespace create -n team")
	w.until("the namespace is known", func() bool {
		_, status := w.try("temporal workflow count -n team")
		return status == 0
	})

	// A door in front of the server wants TLS and a key.
	plain := &http.Transport{Protocols: &http.Protocols{}}
	plain.Protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: w.address})
	proxy.Transport, proxy.FlushInterval = plain, -1
	proxy.ErrorHandler = func(out http.ResponseWriter, _ *http.Request, _ error) { out.WriteHeader(http.StatusBadGateway) }
	door := httptest.NewUnstartedServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		if in.Header.Get("Authorization") != "Bearer sesame" {
			out.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(out, in)
	}))
	door.EnableHTTP2 = true
	door.StartTLS()
	t.Cleanup(door.Close)
	w.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: door.Certificate().Raw})))

	w.env = append(w.env, "TEMPORAL_ADDRESS="+door.Listener.Addr().String(), "TEMPORAL_NAMESPACE=team", "TEMPORAL_TLS_SERVER_CA_CERT_PATH="+w.path("ca.pem"))
	w.exits(1, "TEMPORAL_API_KEY=barley machine-fleet start launch", "cannot reach Temporal")
	w.env = append(w.env, "TEMPORAL_API_KEY=sesame")
	w.startHost("one", "")
	w.trap("fire", `env >"$WORK/env"`)
	w.sh("machine-fleet start launch")
	w.stops("final", "launch-1")
	if env := w.read("env"); !strings.Contains(env, "HOST=one") || strings.Contains(env, "sesame") {
		t.Errorf("a command's environment is:\n%s", env)
	}
	w.exits(0, "temporal workflow result -w project/launch-1", "COMPLETED")
}

func TestFleetName(t *testing.T) {
	for _, url := range []string{"git@example.com:team/shop.git", "example.com:shop", "https://example.com/team/shop/", "/srv/shop/.git", "../shop.git/"} {
		if name := fleetName("", url); name != "shop" {
			t.Errorf("%s gives %q", url, name)
		}
	}
}
