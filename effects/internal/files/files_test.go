package files

import (
	"fmt"
	"strings"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestFileReadAndStat(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{"a": "x\r\n", "d/blank": "\xff\xfe \x00", "latin": "caf\xe9"})
	f.Gives("file.read", `{"path":"a"}`, `"ok":true`, `"text":"x\n"`)
	f.Gives("file.read", `{"path":"a/b"}`, `"ok":false,"exists":false`)
	f.Gives("file.read", `{"path":"d"}`, `"ok":false,"exists":true,"problem":"d: not a regular file"`)
	f.Gives("file.read", `{"path":"latin"}`, `"problem":"latin: the text is not UTF-8`)

	const paths = `{"paths":["a","d","d/blank","no"]}`
	f.Gives("file.stat", paths, `"kind":"file","size":3,"blank":false`, `"kind":"dir"`, `"size":4,"blank":true`,
		`"present":["a","d","d/blank"],"missing":["no"]`)
	_, before, _ := strings.Cut(f.Run("file.stat", paths), "digest")
	f.Run("file.write", `{"path":"a","text":"y\r\n"}`)
	if strings.HasSuffix(f.Run("file.stat", paths), before) {
		t.Error("the digest did not follow the content")
	}
}

func TestFileGlob(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{
		"p/b [1].md": "b", "p/a.md": "a", "p/.h.md": "h", "p/empty.md": "\n", "p/README.md": "r", "p/d.md/deep.md": "d",
	})
	f.Gives("file.glob", `{"patterns":["./p/*.md","p/a*"],"exclude":["**/README.md"],"skip_blank":true}`,
		`{"paths":["p/a.md","p/b [1].md"],"files":[]}`)
	f.Gives("file.glob", `{"dir":"p","patterns":["**/*[hp].md"],"hidden":true}`, `[".h.md","d.md/deep.md"]`)
	f.Gives("file.glob", `{"patterns":["p/*"],"kind":"dir","details":true}`, `["p/d.md"]`, `"kind":"dir"`)
	f.Gives("file.glob", `{"dir":"none","patterns":["*"]}`, `"paths":[]`)
	f.Gives("file.glob", `{"patterns":["**"],"since":99999999999}`, `"paths":[]`)
	hash := ReadText(f.Req, "p/a.md").Hash
	f.Gives("file.glob", fmt.Sprintf(`{"dir":"p","patterns":["[ab]*"],
		"skip_unchanged":[{"path":"a.md","hash":%q},{"path":"b [1].md","hash":%[1]q}]}`, hash), `"paths":["b [1].md"]`)
	if _, err := fileGlob(t.Context(), f.Req, globWith{Patterns: []string{"../*"}}); err == nil {
		t.Error("a glob that leaves its folder was accepted")
	}
}

func TestFileWriters(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{"log": "\xff\xfea\x00:\x00 \x001\x00"})
	f.Run("file.append", `{"path":"log","heading":"## try\n2","fields":[{"z":2},{"a":"x\nz: 3"}]}`)
	f.Run("file.append", `{"path":"log","text":"end\n"}`)
	f.Holds("log", "a: 1\n\n## try 2\nz: 2\na: \"x\\nz: 3\"\nend\n")

	const claim = `{"path":"open/c.md","front":{"by":"T: 1","n":"2"},"sections":[{"heading":"## Claim","text":"a\n## Fake"}]}`
	f.Gives("file.create", claim, `"created":true,"same":true`)
	f.Gives("file.create", claim, `"created":false,"same":true`)
	f.Gives("file.create", `{"path":"open/c.md","text":"other"}`, `"created":false,"same":false`)
	f.Gives("file.move", `{"from":"open/c.md","to":"log"}`, `"moved":false,"reason":"exists"`)
	f.Gives("file.move", `{"from":"open/c.md","to":"done/c.md"}`, `"moved":true`)
	f.Gives("file.move", `{"from":"open/c.md","to":"x"}`, `"moved":false,"reason":"missing"`)
	f.Holds("done/c.md", "---\nby: 'T: 1'\nn: \"2\"\n---\n## Claim\na\n\\## Fake\n")
	f.Run("file.remove", `{"paths":["log","open"]}`)
	f.Gives("file.glob", `{"patterns":["**/*"],"kind":"any","hidden":true}`, `["done","done/c.md"]`)
}
