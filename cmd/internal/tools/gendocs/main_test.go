package main

import (
	"io/fs"
	"os"
	"testing"
)

func TestDocsAreFresh(t *testing.T) {
	docs := os.DirFS("../../../../docs")
	pages, err := generate(docs)
	if err != nil {
		t.Error(err)
	}
	for name, want := range pages {
		if got, _ := fs.ReadFile(docs, name); string(got) != want {
			t.Errorf("docs/%s is stale: run make generate", name)
		}
	}
}
