package main

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/machine/machine/spec"
)

var (
	example = regexp.MustCompile("(?ms)^```cue\n(.*?)^```$")
	// An example says which file it is, or adds to. On a built-in's page it is that one's policy.
	header = regexp.MustCompile(`\A// (Add to )?\.machine/([\w-]+)\.cue\n`)
	named  = regexp.MustCompile(`(?m)^name: +"([\w-]+)"`)
	// An example that is meant to be refused is followed by the command that does so.
	refused = regexp.MustCompile("\\A[^`]*```console\n\\$ machine vet[^\n]*# exits 2")
)

func TestEveryExampleLoads(t *testing.T) {
	fromReadme, count := map[string]string{}, 0
	for _, page := range manual(t) {
		text, err := fs.ReadFile(checkout, page)
		if err != nil {
			t.Fatal(err)
		}
		files := maps.Clone(fromReadme)
		for _, at := range example.FindAllSubmatchIndex(text, -1) {
			code, name := string(text[at[2]:at[3]]), strings.TrimSuffix(path.Base(page), ".md")
			if m := header.FindStringSubmatch(code); m != nil && m[1] != "" {
				name, code = m[2], files[m[2]]+code
			} else if m != nil {
				name = m[2]
			} else if m := named.FindStringSubmatch(code); m != nil {
				name = m[1]
			}
			src, err := spec.Named(fstest.MapFS{".machine/" + name + ".cue": {Data: []byte(code)}}, name)
			if err == nil {
				_, err = spec.Vet(src)
			}
			if count++; (err != nil) != refused.Match(text[at[1]:]) {
				t.Errorf("%s:%d: got %v", page, 1+bytes.Count(text[:at[0]], []byte("\n")), err)
			}
			files[name] = code
		}
		if page == "README.md" {
			fromReadme = files
		}
	}
	if count == 0 {
		t.Error("no examples were found")
	}
}
