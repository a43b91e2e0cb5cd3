package effects

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/machine/machine/machine"
)

// A fileFolder runs effects in a scratch folder with an awkward name.
type fileFolder struct {
	*testing.T
	req machine.Request
}

func newFileFolder(t *testing.T, files map[string]string) *fileFolder {
	f := &fileFolder{t, machine.Request{Dir: filepath.Join(t.TempDir(), "my [repo]"), RunDir: t.TempDir()}}
	for name, content := range files {
		os.MkdirAll(filepath.Dir(f.req.Path(name)), 0o777)
		if err := os.WriteFile(f.req.Path(name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

// run carries out an effect twice, as after a crash, and returns its result.
func (f *fileFolder) run(effect, with string) string {
	f.Helper()
	f.req.Key += "k"
	f.req.With = json.RawMessage(with)
	var outs [2]json.RawMessage
	for i := range outs {
		var err error
		f.req.Retry = i > 0
		if outs[i], err = Handlers()[effect].Run(f.Context(), f.req); err != nil {
			f.Fatalf("%s %s: %v", effect, with, err)
		}
	}
	if string(outs[0]) != string(outs[1]) {
		f.Errorf("%s gave %s, and on retry %s", effect, outs[0], outs[1])
	}
	return string(outs[0])
}

// gives checks that the effect's result holds each of the given pieces of JSON.
func (f *fileFolder) gives(effect, with string, pieces ...string) {
	f.Helper()
	out := f.run(effect, with)
	for _, piece := range pieces {
		if !strings.Contains(out, piece) {
			f.Errorf("%s %s\n gave %s\n want %s", effect, with, out, piece)
		}
	}
}

func (f *fileFolder) holds(name, want string) {
	f.Helper()
	if got, err := os.ReadFile(f.req.Path(name)); string(got) != want {
		f.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func TestFileReadAndStat(t *testing.T) {
	f := newFileFolder(t, map[string]string{"a": "x\r\n", "d/blank": "\xff\xfe \x00", "latin": "caf\xe9"})
	f.gives("file.read", `{"path":"a"}`, `"ok":true`, `"text":"x\n"`)
	f.gives("file.read", `{"path":"a/b"}`, `"ok":false,"exists":false`)
	f.gives("file.read", `{"path":"d"}`, `"ok":false,"exists":true,"problem":"d: not a regular file"`)
	f.gives("file.read", `{"path":"latin"}`, `"problem":"latin: the text is not UTF-8`)

	const paths = `{"paths":["a","d","d/blank","no"]}`
	f.gives("file.stat", paths, `"kind":"file","size":3,"blank":false`, `"kind":"dir"`, `"size":4,"blank":true`,
		`"present":["a","d","d/blank"],"missing":["no"]`)
	_, before, _ := strings.Cut(f.run("file.stat", paths), "digest")
	f.run("file.write", `{"path":"a","text":"y\r\n"}`)
	if strings.HasSuffix(f.run("file.stat", paths), before) {
		t.Error("the digest did not follow the content")
	}
}

func TestFileGlob(t *testing.T) {
	f := newFileFolder(t, map[string]string{
		"p/b [1].md": "b", "p/a.md": "a", "p/.h.md": "h", "p/empty.md": "\n", "p/README.md": "r", "p/d.md/deep.md": "d",
	})
	f.gives("file.glob", `{"patterns":["./p/*.md","p/a*"],"exclude":["**/README.md"],"skip_blank":true}`,
		`{"paths":["p/a.md","p/b [1].md"],"files":[]}`)
	f.gives("file.glob", `{"dir":"p","patterns":["**/*[hp].md"],"hidden":true}`, `[".h.md","d.md/deep.md"]`)
	f.gives("file.glob", `{"patterns":["p/*"],"kind":"dir","details":true}`, `["p/d.md"]`, `"kind":"dir"`)
	f.gives("file.glob", `{"dir":"none","patterns":["*"]}`, `"paths":[]`)
	f.gives("file.glob", `{"patterns":["**"],"since":99999999999}`, `"paths":[]`)
	hash := readTextFile(f.req, "p/a.md").Hash
	f.gives("file.glob", fmt.Sprintf(`{"dir":"p","patterns":["[ab]*"],
		"skip_unchanged":[{"path":"a.md","hash":%q},{"path":"b [1].md","hash":%[1]q}]}`, hash), `"paths":["b [1].md"]`)
	if _, err := fileGlob(t.Context(), f.req, fileGlobWith{Patterns: []string{"../*"}}); err == nil {
		t.Error("a glob that leaves its folder was accepted")
	}
}

func TestFileWriters(t *testing.T) {
	f := newFileFolder(t, map[string]string{"log": "\xff\xfea\x00:\x00 \x001\x00"})
	f.run("file.append", `{"path":"log","heading":"## try\n2","fields":[{"z":2},{"a":"x\nz: 3"}]}`)
	f.run("file.append", `{"path":"log","text":"end\n"}`)
	f.holds("log", "a: 1\n\n## try 2\nz: 2\na: \"x\\nz: 3\"\nend\n")

	const claim = `{"path":"open/c.md","front":{"by":"T: 1","n":"2"},"sections":[{"heading":"## Claim","text":"a\n## Fake"}]}`
	f.gives("file.create", claim, `"created":true,"same":true`)
	f.gives("file.create", claim, `"created":false,"same":true`)
	f.gives("file.create", `{"path":"open/c.md","text":"other"}`, `"created":false,"same":false`)
	f.gives("file.move", `{"from":"open/c.md","to":"log"}`, `"moved":false,"reason":"exists"`)
	f.gives("file.move", `{"from":"open/c.md","to":"done/c.md"}`, `"moved":true`)
	f.gives("file.move", `{"from":"open/c.md","to":"x"}`, `"moved":false,"reason":"missing"`)
	f.holds("done/c.md", "---\nby: 'T: 1'\nn: \"2\"\n---\n## Claim\na\n\\## Fake\n")
	f.run("file.remove", `{"paths":["log","open"]}`)
	f.gives("file.glob", `{"patterns":["**/*"],"kind":"any","hidden":true}`, `["done","done/c.md"]`)
}
