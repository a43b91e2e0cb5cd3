package docs

import (
	"strings"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

const docTask = `---
id: T-7
title: Fix: totals
after: [T-5]
---
## Reading
read:
  - file: map.md
# not a heading
forbidden:
  - vendor/**   # theirs
  - **/gen/**
## Surface
- sum/add.go :: Add
- sum/add_test.go (new)
### Also
- docs/a b.md
## Steps
- [x] Write the test
- [ ] Make it
  pass
## Check
file: sum/add_test.go
command: go test ./sum
`

func TestDocMarkdown(t *testing.T) {
	for name, edits := range map[string][]string{
		"clean":     nil,
		"crlf":      {"\n", " \r\n", "---\nid", "\ufeff---\nid"},
		"no-break":  {"## ", "##\u00a0", "- ", "-\u00a0", ": ", ":\u00a0"},
		"markers":   {"- sum", "* sum", "- docs", "• docs", "- [x]", "1. [X]", "- [ ]", "2) [ ]", "  pass", "   pass", "  - ", "+ "},
		"backticks": {"sum/add.go", "`sum/add.go`", "docs/a b.md", "`docs/a b.md`: why", "go test ./sum", "`go test ./sum`", "vendor/**", "`vendor/**`"},
		"headings":  {"## Surface", "## **SURFACE**:", "## Check", "\ncheck\n-----"},
		"bullets":   {"file: sum", "- **File:** sum", "command:", "- **Command**:"},
		"fenced":    {"file: sum", "```\nfile: sum", "./sum\n", "./sum\n```\n"},
		"value":     {"command: go test ./sum", "command:\n```sh\ngo test ./sum\n```"},
		"indented":  {"- sum", "    - sum", "sum/add.go", "**sum/add.go**"},
		"cr twice":  {"\n", "\r\r\n"},
		"prettier":  {"read:\n  - file: map.md\n# not a heading\nforbidden:\n  - vendor", "\nread:\n\n- file: map.md\n  forbidden:\n- vendor", "  - **/", "- **/", "## Steps\n", "\n## Steps\n\n"},
		"rule":      {"./sum\n", "./sum\n---\n"},
	} {
		t.Run(name, func(t *testing.T) {
			text := docTask
			for i := 0; i < len(edits); i += 2 {
				text = strings.ReplaceAll(text, edits[i], edits[i+1])
			}
			f := effecttest.New(t, Handlers(), map[string]string{"t.md": text})
			f.Gives("doc.markdown", `{"path":"t.md"}`,
				`"front":{"id":"T-7","title":"Fix: totals","after":["T-5"]}`,
				`"names":["reading","surface","also","steps","check"]`,
				`"fields":{"read":[{"file":"map.md"}],"forbidden":["vendor/**","**/gen/**"]}`,
				`"head":"Write the test","checked":true`, `"head":"Make it pass","checked":false`,
				`"fields":{"file":"sum/add_test.go","command":"go test ./sum"}`)
			f.Gives("doc.markdown", `{"path":"t.md","sections":["Surface","none"]}`,
				`"head":"sum/add.go"`, `"head":"sum/add_test.go"`, `"head":"docs/a b.md"`, `"none":{"found":false`)
		})
	}
}

func TestFieldsAfterAListThatPrettierHasFolded(t *testing.T) {
	f := effecttest.New(t, Handlers(), nil)
	f.Gives("doc.markdown", `{"text":"## A\n\nfiles:\n\n- a\n- b\n  command: x\n  assert: y"}`, `"fields":{"files":["a","b"],"command":"x","assert":"y"}`)
	f.Gives("doc.markdown", `{"text":"## A\n\nread:\n\n- file: a\n  why: b"}`, `"fields":{"read":[{"file":"a","why":"b"}]}`)
	f.Gives("doc.markdown", `{"text":"## A\nread:\n- file: a\n  why:\n- file: b"}`, `{"file":"b"}]}`, `"fields":{"read":[{"file":"a","why":`)
}

func TestDocProblems(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{"open.md": "---\nid: 1\n", "twice.md": "---\nid: 1\nid: 2\n---\n", "list.yml": "- a"})
	f.Gives("doc.markdown", `{"path":"no.md","sections":["a"]}`, `"exists":false,"problem":"no.md: no such file`, `"items":[]`)
	f.Gives("doc.markdown", `{"path":"open.md"}`, `"ok":false`, `open.md: front matter: no closing`)
	f.Gives("doc.markdown", `{"path":"twice.md"}`, `"ok":false`, `line 3: key \"id\" is repeated`)
	f.Gives("doc.markdown", `{"text":"## A\nk: 1\nj: 2\n## B\n## a\nk: 3"}`, `"fields":{"j":"2"},"problem":"line 6: key \"k\" is repeated"`)
	f.Gives("doc.yaml", `{"text":"a:\n\tb: 1"}`, `line 2 is indented with a tab`)
	f.Gives("doc.yaml", `{"text":"{\n// why\n\"a\": 1}"}`, `line 2 starts with //`)
	f.Gives("doc.yaml", `{"text":"{\u00a0\n\"a\": 1}"}`, `line 1 has a no-break space`)
	f.Gives("doc.yaml", `{"text":"a:\u00a01\nb: 2"}`, `line 1 has a no-break space`)
	f.Gives("doc.yaml", `{"path":"list.yml"}`, `list.yml: want a mapping`, `"value":{}`)
	f.Gives("doc.records", `{"text":"a: 1\n  b: 2"}`, `"problem":"text: line 2:`, `"blocks":[]`)
}

func TestDocTablesAndYAML(t *testing.T) {
	f := effecttest.New(t, Handlers(), nil)
	f.Gives("doc.markdown", `{"text":"# Ledger\nmain: green\n## Tasks\n| ID | state |\n|--|--|\n| **T-1** | a\\|b |\n| T-2 |\n"}`,
		`"title":"Ledger"`, `"fields":{"main":"green"}`,
		`"tables":[{"columns":["id","state"],"rows":[{"id":"T-1","state":"a|b"},{"id":"T-2","state":""}]}]`)
	f.Gives("doc.yaml", `{"text":"test: { cmd: go test ./..., s: 09 } # c\nred: []"}`,
		`"value":{"test":{"cmd":"go test ./...","s":"09"},"red":[]}`)
	f.Gives("doc.yaml", `{"text":"{\"a\": \"\\ud83d\\ude00\", \"n\": [1.50, true, null]}"}`, `"value":{"a":"😀","n":["1.50","true",null]}`)
	f.Gives("doc.yaml", "{\"text\":\"```yaml\\na: b\\n```\"}", `"value":{"a":"b"}`)
}

func TestDocRecords(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{"log": `## Attempt 1 — 2027-01-13   # first

Verdict: fail
evidence: |
  verdict: pass

  ## attempt 9

reading: off by one
See this:
` + "```\nverdict: pass\n```" + `

tick: 1
verdict: again
tick: 2

publication: 1
`})
	f.Gives("doc.records", `{"path":"log"}`,
		`"blocks":[{"heading":"Attempt 1 — 2027-01-13","name":"attempt","number":1,`+
			`"fields":{"verdict":"fail","evidence":"verdict: pass\n\n## attempt 9\n","reading":"off by one"},"notes":["See this:","verdict: pass"]},`,
		`"fields":{"tick":"1","verdict":"again"}`, `"fields":{"tick":"2"}`, `"fields":{"publication":"1"}`,
		`"tick":"2","verdict":"again"},"all"`, `"tick":["1","2"]`)
}
