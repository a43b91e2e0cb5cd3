package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// newCheckedProject has run a check on a tree that is larger than any buffer.
func newCheckedProject(t *testing.T) *project {
	p := newProject(t, false)
	p.sh("echo good >product; head -c 200000 /dev/urandom >asset")
	p.want("", p.built("r1"))
	return p
}

func TestStreamedRecordIsLaidOutAsAWholeOne(t *testing.T) {
	p := newCheckedProject(t)
	whole := must(Export(t.Context(), p.runtime, "r1"))
	rec, found, err := gather(t.Context(), p.runtime, "r1")
	p.want("", err)
	for packs := range 3 {
		var got strings.Builder
		p.want("", encode(t.Context(), &got, rec, slices.Repeat(found, packs)))
		want := *whole
		want.Packs = slices.Repeat(whole.Packs, packs)
		if got.String() != string(must(json.MarshalIndent(want, "", "\t")))+"\n" {
			t.Errorf("with %d packs it differs, and ends in %q", packs, got.String()[got.Len()-40:])
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteNamesTheCauseOfItsFailure(t *testing.T) {
	p := newCheckedProject(t)
	if _, err := Write(t.Context(), p.runtime, "r1", fullDisk{}); !errors.Is(err, errFull) {
		t.Errorf("got %v, want %v", err, errFull)
	}
	p.sh(`rm -f .git/objects/$(git hash-object asset | sed 's,..,&/,')`)
	var out bytes.Buffer
	if _, err := Write(t.Context(), p.runtime, "r1", &out); err == nil || !strings.Contains(err.Error(), "missing blob") || out.Len() > 0 {
		t.Errorf("with a file gone: wrote %d bytes, %v", out.Len(), err)
	}
}

func TestCheckFromAgreesWithReadAndCheck(t *testing.T) {
	p := newCheckedProject(t)
	var written strings.Builder
	must(Write(t.Context(), p.runtime, "r1", &written))
	text, opts := written.String(), Options{Dir: p.dir}
	head, tail, _ := strings.Cut(text, `"packs"`)
	inPacks := func(pairs ...string) string { return head + `"packs"` + strings.NewReplacer(pairs...).Replace(tail) }
	members := must(data.Parse([]byte(text)))
	last := len(members) - 1
	for name, c := range map[string]struct {
		text string
		want machine.Code
	}{
		"as written":    {text, ""},
		"compact":       {string(must(json.Marshal(json.RawMessage(text)))), ""},
		"packs first":   {string(append(data.Object{members[last]}, members[:last]...).JSON()), ""},
		"bom and crlf":  {"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), ""},
		"utf-16":        {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)), ""},
		"escaped":       {inPacks("/", `\/`, "+", `\u002B`, "=", `\u003d`), ""},
		"wrapped":       {inPacks("A", `A\r\n`), ""},
		"key respelt":   {head + `"P\u0061cks"` + tail, ""},
		"other fields":  {head + `"note": "packs", "x": {"packs": ["\"]?"]}, "y": ["?\\"], "packs"` + tail, ""},
		"altered":       {inPacks("AB", "BA"), machine.Refused},
		"no packs":      {head + `"packs": []}`, machine.Refused},
		"not base64":    {inPacks("AB", "A?"), machine.Invalid},
		"bad escape":    {inPacks("AB", `\qAB`), machine.Invalid},
		"newer":         {strings.Replace(inPacks("AB", "A?"), `"machine_record": 1`, `"machine_record": 2`, 1), machine.Invalid},
		"cut in a pack": {text[:len(text)-1000], machine.Invalid},
		"cut in escape": {text[:len(text)-1000] + `\u0`, machine.Invalid},
		"cut in a key":  {head + `"pa`, machine.Invalid},
		"latin-1":       {head + "\"caf\xe9\": 1, \"packs\"" + tail, machine.Invalid},
		"twice":         {text + text, machine.Invalid},
		"empty":         {"", machine.Invalid},
	} {
		t.Run(name, func(t *testing.T) {
			var want *Report
			rec, wantErr := Read([]byte(c.text))
			if wantErr == nil {
				want, wantErr = Check(t.Context(), rec, opts)
			}
			for _, in := range []io.Reader{strings.NewReader(c.text), iotest.OneByteReader(strings.NewReader(c.text))} {
				_, got, err := CheckFrom(t.Context(), in, opts)
				if gist(err) != gist(wantErr) || !reflect.DeepEqual(got, want) || (err == nil) != (c.want == "") || err != nil && machine.CodeOf(err) != c.want {
					t.Errorf("got %v, want code %q and %v", err, c.want, wantErr)
				}
			}
		})
	}
}

func TestEndlessRecord(t *testing.T) {
	in := io.MultiReader(strings.NewReader(`{"run": "`), letters{})
	if _, _, err := CheckFrom(t.Context(), in, Options{}); machine.CodeOf(err) != machine.Invalid || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Error(err)
	}
}

type letters struct{}

func (letters) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

// gist is an error without its details.
func gist(err error) string {
	if err == nil {
		return ""
	}
	start, _, _ := strings.Cut(err.Error(), ":")
	return start
}
