package core

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/machine/machine/spec"
)

var update = flag.Bool("update", false, "rewrite the transcripts")

// A transcript is an archive of specs, whose comment is inputs, each followed by what Step made of it.
//
//	> KIND [WORD] [JSON]
//
// WORD is an event, the intent that a result names, or for start and migrate a spec's file.
// Besides the kinds of input there are `error TEXT` for a failed effect, and `using FILE` to swap the spec.
func TestTranscripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("no transcripts were found")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			p := &player{T: t, archive: archive}
			for line := range strings.Lines(string(archive.Comment)) {
				if !strings.HasPrefix(line, "  ") {
					p.out.WriteString(line)
				}
				if input, ok := strings.CutPrefix(strings.TrimSpace(line), "> "); ok {
					p.play(input)
				}
			}
			if *update {
				archive.Comment = p.out.Bytes()
				err = os.WriteFile(file, txtar.Format(archive), 0o666)
			} else if d := diff.Diff("want", archive.Comment, "got", p.out.Bytes()); d != nil {
				t.Errorf("%s", d)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

type player struct {
	*testing.T
	archive *txtar.Archive
	spec    *spec.Spec
	run     Snapshot
	out     bytes.Buffer
}

func (p *player) load(name string) *spec.Spec {
	i := slices.IndexFunc(p.archive.Files, func(f txtar.File) bool { return f.Name == name })
	sp, err := spec.Load(spec.Source{Files: []spec.File{{Name: name, Text: string(p.archive.Files[i].Data)}}})
	if err != nil {
		p.Fatal(err)
	}
	return sp
}

func (p *player) say(format string, args ...any) {
	fmt.Fprintf(&p.out, "  %s\n", strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n    "))
}

func (p *player) play(line string) {
	var in Input
	if i := strings.IndexAny(line, "{["); i >= 0 {
		line, in.Data = line[:i], json.RawMessage(line[i:])
	}
	kind, word, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch in.Kind = InputKind(kind); in.Kind {
	case "using":
		p.spec = p.load(word)
		return
	case "error":
		in.Kind, in.Error = Result, word
	case Start:
		p.spec, p.run = p.load(word), Snapshot{}
		in.Origin, in.Site = &Origin{Run: "r", Dir: "/old/sub"}, &Site{Main: "/old", Home: "/old"}
	case Migrate:
		p.spec = p.load(word)
	case Relocate:
		in.Renames = []Rename{{p.run.Site.Home, word}}
	case Result:
		in.Intent = word
	default:
		in.Event = word
	}
	before, _ := json.Marshal(p.run)
	next, entry, err := Step(p.spec, p.run, in)
	if after, _ := json.Marshal(p.run); !bytes.Equal(before, after) {
		p.Errorf("%s changed the snapshot that it was given", line)
	}
	if err != nil {
		p.say("turned down, %s: %v", CodeOf(err), err)
		return
	}
	if _, again, err := Replay(p.spec, p.run, entry); err != nil || !reflect.DeepEqual(again, entry) {
		p.Errorf("%s is replayed as %+v, %v", line, again, err)
	}
	p.show(next, entry)
	p.run = next
}

func (p *player) show(s Snapshot, e Entry) {
	const most = 3
	for _, m := range e.Moves[:min(len(e.Moves), most)] {
		p.say("%s -> %s, by %s", m.From, m.To, m.Branch)
	}
	if len(e.Moves) > most {
		p.say("and %d more moves", len(e.Moves)-most)
	}
	for _, text := range e.Says {
		p.say("says: %s", text)
	}
	if e.Outcome != nil {
		p.say("%s: %s", e.Outcome.Code, e.Outcome.Message)
	}
	if !bytes.Equal(s.Vars, p.run.Vars) && string(s.Vars) != "{}" {
		p.say("vars %s", s.Vars)
	}
	if e.Effect != nil {
		p.say("asks for %s: %s %s", e.Effect.Key, e.Effect.Effect, e.Effect.With)
		return
	}
	var next []string
	for _, n := range s.Next() {
		next = append(next, cmp.Or(n.Event, "(a bare step)"))
	}
	if text := cmp.Or(s.View.Ask, s.View.Instruct); text != "" && s.Work == nil {
		p.say("shows: %s", text)
	}
	p.say("%s; takes [%s]", s.Situation(), strings.Join(next, ", "))
}
