package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
)

func TestDetect(t *testing.T) {
	script := func(text string) string { return `{"scripts": {"test": "` + text + `"}}` }
	for _, c := range []struct {
		files         map[string]string
		oracle, setup string // how the oracle starts
	}{
		{map[string]string{"go.mod": "", "Makefile": "test := x\nbuild:\n"}, "go test ./...", ""},
		{map[string]string{"go.mod": "", "Cargo.toml": "[workspace]\r\n"}, "go test ./... && cargo test --workspace", ""},
		{map[string]string{"Makefile": "\ufefftest:\r\n", "package.json": script("jest"), "yarn.lock": ""}, "make test", "yarn install --frozen-lockfile"},
		{map[string]string{"package.json": "\ufeff" + script("tsc && jest --ci"), "package-lock.json": ""}, "npm test -- ${MACHINE_REPORTS:+--json", "npm ci"},
		{map[string]string{"package.json": script("vitest run"), "pnpm-lock.yaml": ""}, "pnpm test ${MACHINE_REPORTS:+--reporter", "pnpm install --frozen-lockfile"},
		{map[string]string{"package.json": `{"devDependencies": {"jest": "1"},` + "\n" + script("jest && eslint .")[1:]}, "npm test\n", "npm install --no-package-lock"},
		{map[string]string{"package.json": script("echo testing && node --test")}, "npm test\n", ""},
		{map[string]string{"package.json": script(`echo \"Error: no test specified\" && exit 1`)}, "\n", ""},
		{map[string]string{"pyproject.toml": `dev = ["pytest"]`, "uv.lock": ""}, "uv run pytest", "uv sync --locked"},
		{map[string]string{"pyproject.toml": "", "poetry.lock": "", "tests/a.py": ""}, "poetry run python -m unittest discover -v -s tests", "poetry install"},
	} {
		dir := t.TempDir()
		for name, text := range c.files {
			os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777)
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		p, _, err := Detect(t.Context(), dir)
		if err != nil || !strings.HasPrefix(p.Oracle+"\n", c.oracle) || p.Setup != c.setup {
			t.Errorf("%q gives %q and %q (%v), want %q and %q", c.files, p.Oracle, p.Setup, err, c.oracle, c.setup)
		}
		written, err := cuecontext.New().CompileString(p.Text([]string{"bug"}, []string{"a"}, []string{"b"})).LookupPath(cue.ParsePath("settings.oracle")).String()
		if written != p.Oracle {
			t.Errorf("%q is written as %q (%v)", p.Oracle, written, err)
		}
	}
}
