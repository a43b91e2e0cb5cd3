package setup

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/machine/machine/cmd/internal/harness"
)

func apply(t *testing.T, root string) func([]Change, error) int {
	return func(changes []Change, err error) int {
		t.Helper()
		for i := 0; err == nil && i < len(changes); i++ {
			err = changes[i].Apply(root)
		}
		if err != nil {
			t.Fatal(err)
		}
		return len(changes)
	}
}

// project has Claude Code's settings behind a link, in a file that only its owner can read.
func project(t *testing.T, text string) (h harness.Harness, root, file string) {
	h, _ = harness.Named("claude")
	root = t.TempDir()
	file = filepath.Join(root, "shared.json")
	os.Mkdir(filepath.Join(root, ".claude"), 0o777)
	os.WriteFile(file, []byte(text), 0o600)
	if err := os.Symlink(file, filepath.Join(root, h.Settings)); err != nil {
		t.Fatal(err)
	}
	return h, root, file
}

func TestSettingsComeBackAsTheyWere(t *testing.T) {
	for _, text := range []string{
		`{"a":1}`,
		"{\n  \"hooks\": {}\n}\n",
		`{"a": 1, "hooks": { }}`,
		`{"hooks": {"Stop": []}}`,
		"{\n\t\"a\": [1, 2.50]\n}\n",
		"\ufeff{\r\n  \"a\": \"\\u00e9<\"\r\n}\r\n",
		`{"hooks": {"Stop": [{"hooks": [{"command": "make && machine hook claude"}, {"type": "prompt"}, {"command": 7}]}], "Other": []}}`,
	} {
		h, root, file := project(t, text)
		apply(t, root)(Install(h, root, Options{}))
		var got struct{ Hooks map[string]json.RawMessage }
		installed, _ := os.ReadFile(file)
		if err := json.Unmarshal([]byte(strings.TrimPrefix(string(installed), "\ufeff")), &got); err != nil || !strings.Contains(string(got.Hooks["Stop"]), `; machine hook claude"`) {
			t.Errorf("%q became %s (%v)", text, installed, err)
		}
		if crlf := strings.Count(string(installed), "\r\n"); strings.Contains(text, "\r") && crlf != strings.Count(string(installed), "\n") {
			t.Errorf("%q got mixed line ends", text)
		}
		if apply(t, root)(Install(h, root, Options{})) != 0 {
			t.Errorf("%q changed twice", text)
		}
		apply(t, root)(Uninstall(h, root))
		if after, _ := os.ReadFile(file); string(after) != text {
			t.Errorf("%q came back as %q", text, after)
		}
		if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 {
			t.Errorf("the mode became %v", info.Mode())
		}
	}
}

func TestUnusableSettings(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                      "not a JSON object",
		`{"a": 1,}`:               "trailing comma",
		`{"hooks": []}`:           "hooks is not an object",
		`{"hooks": {"Stop": {}}}`: "hooks.Stop is not a list",
	} {
		h, root, _ := project(t, text)
		if _, err := Install(h, root, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
