package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	checkout = os.DirFS("../../../..")

	codeBlock   = regexp.MustCompile("(?ms)^````.*?^````$|^```.*?^```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)
)

// manual lists the README, and then the pages under docs.
func manual(t *testing.T) []string {
	pages := []string{"README.md"}
	err := fs.WalkDir(checkout, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// anchors names the headings of a page as GitHub does.
func anchors(prose string) (names []string) {
	for _, m := range heading.FindAllStringSubmatch(prose, -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksResolve(t *testing.T) {
	pages, prose := manual(t), map[string]string{}
	for _, page := range pages {
		text, err := fs.ReadFile(checkout, page)
		if err != nil {
			t.Fatal(err)
		}
		prose[page] = codeBlock.ReplaceAllString(string(text), "")
	}
	linked := map[string]bool{"README.md": true}
	for _, page := range pages {
		for _, m := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose[page], ""), -1) {
			if strings.Contains(m[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(m[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
				linked[target] = true
			}
			if _, err := fs.Stat(checkout, target); err != nil {
				t.Errorf("%s: %s leads to no file", page, m[1])
			} else if anchor != "" && !slices.Contains(anchors(prose[target]), anchor) {
				t.Errorf("%s: %s leads to no heading", page, m[1])
			}
		}
	}
	for _, page := range pages {
		if !linked[page] {
			t.Errorf("no page links to %s", page)
		}
	}
}
