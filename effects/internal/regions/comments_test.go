package regions

import (
	"strings"
	"testing"
)

func TestCommentsAreToldFromCode(t *testing.T) {
	sources := map[string]string{
		"go": "//go:build linux\n\n// Package a is old.\npackage a\n\n// #define N 1\nimport \"C\"\n\n" +
			"var q = '\"' // a quote\nvar u = \"http://host  a\"\nvar r = `\n// raw\n\n`\n\n/* f is\nslow. */\nfunc f() int { return 1 }\n",
		"rust": "//! A crate.\nfn f<'a>(s: &'a str) -> &'a str { // lives\n    r#\"\" // raw\"#\n}\n",
		"javascript": "/**\n * Isn't new.\n */\nconst re = /a\\/*/; run(1); /* why */\nconst t = `\n// text\n`;\n" +
			"// @ts-check\nfunction f() {\n  return /* now */ 1;\n}\n",
		"python": "# Licence\n\"\"\"A module.\"\"\"\nimport a  # type: ignore\n\nclass C:\n    '''A class.'''\n" +
			"    def f(\n        self,\n    ) -> str:\n        \"\"\"Isn't slow.\"\"\"\n        if a:\n            g()  # first\n" +
			"        return h(\n            \"\"\"SELECT\n# hash\"\"\"\n        )\nX = (\n'''usage'''\n)\n",
	}
	syntaxes := shipped(t).Comments
	for _, c := range []struct {
		language, from, to string
		same               bool
	}{
		{"go", "is old.", "is new,\n// and longer.", true},
		{"go", " // a quote", "", true},
		{"go", "/* f is\nslow. */", "// f is fast.", true},
		{"go", "return 1", "return 2", false},
		{"go", "var u", "// var u", false},
		{"go", "linux", "ignore", false},
		{"go", "N 1", "N 2", false},
		{"go", "host", "other", false},
		{"go", "host  a", "host a", false},
		{"go", "// raw", "// cooked", false},
		{"go", "raw\n\n", "raw\n", false},
		{"rust", "A crate.", "The crate.", true},
		{"rust", "lives", "dies", true},
		{"rust", "raw", "cooked", false},
		{"javascript", "Isn't new.", "Is `old`.\n * @deprecated", true},
		{"javascript", "why", "because", true},
		{"javascript", "run(1)", "run(2)", false},
		{"javascript", "// text", "// words", false},
		{"javascript", "ts-check", "ts-nocheck", false},
		{"javascript", "/* now */", "/* not\nnow */", false},
		{"python", "A module.", "The module.", true},
		{"python", "Licence", "License", true},
		{"python", "    '''A class.'''\n", "", true},
		{"python", "Isn't slow.", "Is fast.\n\n        Very.", true},
		{"python", "# first", "# second", true},
		{"python", "SELECT", "DELETE", false},
		{"python", "usage", "help", false},
		{"python", "# hash", "# other", false},
		{"python", "-> str", "-> int", false},
		{"python", "        return", "            return", false},
		{"python", "  # type: ignore", "", false},
	} {
		before := sources[c.language]
		if !strings.Contains(before, c.from) {
			t.Fatalf("%s has no %q", c.language, c.from)
		}
		if same, err := syntaxes[c.language].SameCode(before, strings.Replace(before, c.from, c.to, 1)); err != nil || same != c.same {
			t.Errorf("%s, %q to %q: the same code is %v, %v", c.language, c.from, c.to, same, err)
		}
	}
}
