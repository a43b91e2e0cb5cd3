package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/machine/machine/effects/internal/checks"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/effects/internal/repos"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

func TestMain(m *testing.M) {
	proc.Init()
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Unsetenv("SSH_AUTH_SOCK")
	os.Exit(m.Run())
}

const lifecycle = `
name: "ship", initial: "building"
states: {
	building: on: built: next: [{to: "testing"}]
	testing: {
		do: test: {effect: "check", with: {command: "grep -q good product", tree: _}}
		next: [{when: do.test.out.ok, to: "shipped"}, {to: "building", refuse: "the test fails"}]
	}
	shipped: {
		gate: {ask: "Ship it?", bind: effect: "git.fingerprint", reject: "building"}
		final: true
	}
}
`

// A project is a repository whose lifecycle has one approver, and a run r1 that has started.
type project struct {
	*testing.T
	dir     string
	runtime *machine.Runtime
	spec    *spec.Spec
	sign    machine.Signer
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newProject gives the check a fixed tree, that of a bad product, if pinned is set.
func newProject(t *testing.T, pinned bool) *project {
	p := &project{T: t, dir: t.TempDir()}
	key := filepath.Join(t.TempDir(), "key")
	public := p.sh(`ssh-keygen -q -t ed25519 -N '' -C '' -f "$1" && cat "$1.pub"`, key)
	tree := p.sh(`git init -q && echo bad >product && git add -A && git write-tree`)
	text := strings.Replace(lifecycle, ", tree: _", "", 1)
	if pinned {
		text = strings.Replace(lifecycle, "tree: _", fmt.Sprintf("tree: %q", tree), 1)
	}
	p.sh(`mkdir .machine && echo "$1" >.machine/ship.cue && git add -A && git -c user.name=T -c user.email=t@example.com commit -qm Start`,
		fmt.Sprintf("%sapprovers: %q", text, "owner "+public))
	handlers := checks.Handlers()
	maps.Copy(handlers, repos.Handlers())
	p.runtime = must(machine.Open(must(machine.Locate(p.dir, "")), machine.Options{Handlers: handlers, Now: func() time.Time { return time.Unix(1767366245, 0) }}))
	t.Cleanup(func() { p.runtime.Close() })
	p.spec, p.sign = must(spec.Load(must(p.runtime.Place.Find("ship")))), machine.KeySigner(key, io.Discard)
	must(p.runtime.Start(t.Context(), machine.Launch{Spec: p.spec, Run: "r1"}))
	return p
}

func (p *project) sh(script string, args ...string) string {
	cmd := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
	cmd.Dir, cmd.Stderr = p.dir, p.Output()
	return strings.TrimSpace(string(must(cmd.Output())))
}

func (p *project) built(run string) error {
	_, err := p.runtime.Send(p.Context(), machine.Command{Run: run, Input: machine.Input{Kind: machine.Event, Event: "built"}})
	return err
}

func (p *project) decide(run string, kind machine.InputKind, sign machine.Signer) error {
	_, err := p.runtime.Send(p.Context(), machine.Command{Run: run, Input: machine.Input{Kind: kind}, Sign: sign})
	return err
}

func (p *project) want(code machine.Code, err error) {
	p.Helper()
	if (err == nil) != (code == "") || err != nil && machine.CodeOf(err) != code {
		p.Fatalf("got %v, want code %q", err, code)
	}
}

// with gives a copy of rec that holds entries as they are.
func with(rec *Record, entries []machine.Entry) *Record {
	changed := *rec
	changed.Entries = nil
	for _, e := range entries {
		changed.Entries = append(changed.Entries, must(e.Encode()))
	}
	return &changed
}

// rechain is with, but numbers and hashes the entries anew.
func rechain(rec *Record, entries []machine.Entry) *Record {
	entries, head := slices.Clone(entries), ""
	for i := range entries {
		entries[i].Seq, entries[i].Prev = i+1, head
		head = machine.HashEntry(must(entries[i].Encode()))
	}
	changed := with(rec, entries)
	changed.Head = head
	return changed
}

// redecide is rechain, but also takes each decision anew where the spec accepts the input.
func (p *project) redecide(rec *Record, entries []machine.Entry) *Record {
	entries = slices.Clone(entries)
	var s machine.Snapshot
	for i, e := range entries {
		if next, decided, err := machine.Step(p.spec, s, e.Input); err == nil {
			s, entries[i] = next, decided
		}
	}
	return rechain(rec, entries)
}

// alterations change one part of an entry, or leave it as it is if it has no such part.
var alterations = map[string]func(e *machine.Entry){
	"time":   func(e *machine.Entry) { e.Input.Time = e.Input.Time.Add(time.Second) },
	"caller": func(e *machine.Entry) { e.Input.Caller = "someone" },
	"data": func(e *machine.Entry) {
		if e.Input.Data != nil {
			e.Input.Data = bytes.Replace(e.Input.Data, []byte(`"tree":"`), []byte(`"tree":"0`), 1)
		}
	},
	"decision": func(e *machine.Entry) {
		if other, ok := map[machine.InputKind]machine.InputKind{machine.Approve: machine.Reject, machine.Reject: machine.Approve}[e.Input.Kind]; ok {
			e.Input.Kind = other
		}
	},
	"signature": func(e *machine.Entry) { e.Input.Signature = nil },
	"signer": func(e *machine.Entry) {
		if s := e.Input.Signature; s != nil {
			e.Input.Signature = &machine.Signature{Signer: "someone", Text: s.Text}
		}
	},
	"state":   func(e *machine.Entry) { e.State += "x" },
	"moves":   func(e *machine.Entry) { e.Moves = nil },
	"effect":  func(e *machine.Entry) { e.Effect = nil },
	"outcome": func(e *machine.Entry) { e.Outcome = nil },
}

func TestEveryChangeUpToTheLastSignatureIsCaught(t *testing.T) {
	p := newProject(t, false)
	p.want(machine.Refused, p.built("r1"))
	p.sh("echo good >product")
	p.want("", p.built("r1"))
	p.want("", p.decide("r1", machine.Reject, p.sign))
	p.want("", p.built("r1"))
	p.want("", p.decide("r1", machine.Approve, p.sign))
	rec, entries := must(Export(t.Context(), p.runtime, "r1")), must(p.runtime.Entries("r1"))
	a := must(newAuditor(t.Context(), t.TempDir(), Options{Dir: p.dir}))
	signed := must(a.check(t.Context(), p.redecide(rec, entries))).SignedThrough
	if signed != len(entries)-1 {
		t.Fatalf("signatures reach entry %d of %d, want all but the result of the bind", signed, len(entries))
	}

	tried := 0
	for i := range entries {
		changes := map[string][]machine.Entry{
			"drop":   slices.Delete(slices.Clone(entries), i, i+1),
			"repeat": slices.Insert(slices.Clone(entries), i, entries[i]),
		}
		if i+1 < len(entries) {
			changes["swap"] = slices.Clone(entries)
			slices.Reverse(changes["swap"][i : i+2])
		}
		for name, alter := range alterations {
			changes[name] = slices.Clone(entries)
			alter(&changes[name][i])
		}
		for name, changed := range changes {
			records := map[string]*Record{"as it is": with(rec, changed)}
			if i < signed {
				records["rechained"], records["redecided"] = rechain(rec, changed), p.redecide(rec, changed)
			}
			for how, forged := range records {
				if bytes.Equal(must(json.Marshal(forged.Entries)), must(json.Marshal(rec.Entries))) {
					continue
				}
				tried++
				_, err := a.replay(t.Context(), forged)
				finding, ok := errors.AsType[Finding](err)
				if !ok {
					t.Errorf("%s of entry %d, %s: got %v, want a finding", name, i+1, how, err)
				} else if how == "as it is" && name != "drop" && name != "repeat" && finding.Entry != i+1 {
					t.Errorf("%s of entry %d: the finding is about another: %v", name, i+1, err)
				}
			}
		}
	}
	t.Logf("%d changed records", tried)
	if tried < 10*len(entries) {
		t.Errorf("only %d records were changed", tried)
	}
}

func TestWordingMayChangeBetweenVersions(t *testing.T) {
	p := newProject(t, false)
	p.want(machine.Refused, p.built("r1"))
	p.want(machine.Refused, p.built("r1"))
	entries := must(p.runtime.Entries("r1"))
	entries[2].Outcome.Message, entries[2].Says = "worded otherwise", []string{"a remark"}
	_, err := Check(t.Context(), rechain(must(Export(t.Context(), p.runtime, "r1")), entries), Options{Dir: p.dir})
	p.want("", err)
}

func TestForgedResults(t *testing.T) {
	p := newProject(t, true)
	p.want(machine.Refused, p.built("r1"))
	rec, entries := must(Export(t.Context(), p.runtime, "r1")), must(p.runtime.Entries("r1"))
	forge := func(pairs ...string) *Record {
		entries[2].Input.Data = json.RawMessage(strings.NewReplacer(pairs...).Replace(string(entries[2].Input.Data)))
		return p.redecide(rec, entries)
	}
	fails := func(forged *Record, rerun bool, why string) {
		t.Helper()
		_, err := Check(t.Context(), forged, Options{Dir: p.dir, Rerun: rerun})
		if finding, _ := errors.AsType[Finding](err); finding.Entry != 3 || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want entry 3 and %q", err, why)
		}
	}

	// A claimed pass follows the spec, so only a rerun shows it up.
	passed := forge(`"ok":false`, `"ok":true`, `"failed"`, `"passed"`)
	must(Check(t.Context(), passed, Options{Dir: p.dir}))
	fails(passed, true, "now exits 1")

	// Nor does it help to name a tree on which the check does pass.
	good := p.sh("echo good >product && git add -A && git write-tree")
	other := forge(checksOf(entries)[0].Tree, good)
	other.Packs = must(inMemory(t.Context(), must(findTrees(t.Context(), p.dir, must(chain(other))))))
	fails(other, false, "was asked to run on")
	fails(forge("grep -q good product", "true"), false, "not a result of the check")
}

func TestASignatureCountsOnce(t *testing.T) {
	p := newProject(t, false)
	p.sh("echo good >product")
	must(p.runtime.Start(t.Context(), machine.Launch{Spec: p.spec, Run: "r2"}))
	p.want("", errors.Join(p.built("r1"), p.built("r2")))

	var kept string
	keep := func(ctx context.Context, statement []byte) (string, error) {
		kept = must(p.sign(ctx, statement))
		return "", errors.New("not yet")
	}
	p.want(machine.Fault, p.decide("r1", machine.Approve, keep))
	reuse := func(context.Context, []byte) (string, error) { return kept, nil }
	p.want(machine.Refused, p.decide("r1", machine.Approve, nil))
	p.want(machine.Refused, p.decide("r2", machine.Approve, reuse))
	p.want(machine.Refused, p.decide("r1", machine.Reject, reuse))
	_, err := p.runtime.Migrate(t.Context(), machine.Command{Run: "r1", Sign: reuse}, p.spec)
	p.want(machine.Refused, err)

	// A caller cannot hand in a signature that the runtime has not checked.
	in := machine.Input{Kind: machine.Approve, Signature: &machine.Signature{Signer: "owner", Text: kept}}
	_, err = p.runtime.Send(t.Context(), machine.Command{Run: "r2", Input: in})
	p.want(machine.Refused, err)

	// At the next arrival, with the same tree, it is still of no use.
	p.want("", errors.Join(p.decide("r1", machine.Reject, p.sign), p.built("r1")))
	p.want(machine.Refused, p.decide("r1", machine.Approve, reuse))

	// With the clock standing still, the same means does open the gate that was signed for.
	p.want(machine.Fault, p.decide("r1", machine.Approve, keep))
	p.want("", p.decide("r1", machine.Approve, reuse))
}
