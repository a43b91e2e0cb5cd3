package launch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/setup"
	"github.com/machine/machine/spec/data"
)

func codex() client {
	return client{codexLine, codexLacks,
		"start Codex with `machine launch codex -c permissions.machine.network.enabled=true`",
		"start it with `machine launch codex`, and give any other folder with --add-dir",
		"start it with `machine launch --local-sockets codex`"}
}

type codexConfig struct {
	Profile string `toml:"default_permissions"`
	Sandbox struct {
		Roots    []string `toml:"writable_roots"`
		Network  bool     `toml:"network_access"`
		NoTmp    bool     `toml:"exclude_slash_tmp"`
		NoTmpDir bool     `toml:"exclude_tmpdir_env_var"`
	} `toml:"sandbox_workspace_write"`
	Features struct{ Hooks *bool }
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
}

func readCodex(s Site) (c codexConfig, err error) {
	path := s.home("CODEX_HOME", ".codex", "config.toml")
	text, err := os.ReadFile(path)
	if err == nil {
		err = setup.ReadTOML(text, &c)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return c, nil
}

// codexLine uses a profile of permissions, since --add-dir would open git's hooks and settings too.
// A profile replaces the user's own sandbox, so it takes that over.
func codexLine(s Site) (Line, error) {
	user, err := readCodex(s)
	if err != nil {
		return Line{}, err
	}
	base := ":workspace"
	if user.Profile != "" && !strings.HasPrefix(user.Profile, ":") && user.Profile != "machine" {
		base = user.Profile
	}
	var rules []string
	seen := map[string]bool{}
	allow := func(access string, paths ...string) {
		for _, path := range paths {
			if !seen[path] {
				seen[path], rules = true, append(rules, fmt.Sprintf("%s=%q", data.String(path), access))
			}
		}
	}
	allow("write", append(s.Outside(), s.Common, s.GitDir)...)
	allow("read", s.gitSettings()...)
	allow("write", user.Sandbox.Roots...)
	if user.Sandbox.NoTmp {
		allow("read", ":slash_tmp")
	}
	if user.Sandbox.NoTmpDir {
		allow("read", ":tmpdir")
	}
	profile := fmt.Sprintf("permissions.machine={extends=%s,filesystem={%s}", data.String(base), strings.Join(rules, ","))
	l := Line{Argv: []string{"codex", "-c", "default_permissions=machine"}, Grants: append(s.writes(), s.writesGit())}
	if user.Sandbox.Network || s.LocalSockets {
		profile += ",network={enabled=true}"
	}
	// With no network it forbids every socket. Behind its proxy, commands have a network of their own.
	if s.LocalSockets && !user.Sandbox.Network {
		l.Argv, l.Check = append(l.Argv, "-c", "features.network_proxy=true"), hasProxy
		l.Grants = append(l.Grants, "use local sockets, behind Codex's proxy, to which this adds no host")
	}
	l.Argv, l.Grants = append(l.Argv, "-c", profile+"}"), append(l.Grants, "do all else that the profile "+base+" allows, in its sandbox")
	return l, nil
}

func hasProxy() error {
	out, err := exec.Command("codex", "-c", "features.network_proxy=true", "features", "list").Output()
	if err != nil || !regexp.MustCompile(`(?m)^network_proxy .* true$`).Match(out) || regexp.MustCompile(`(?m)^network_proxy +removed`).Match(out) {
		return errors.New("this Codex has no network_proxy, so --local-sockets would open the whole network")
	}
	return nil
}

func codexLacks(s Site) []Lack {
	user, err := readCodex(s)
	if err != nil {
		return []Lack{lack(err.Error(), "mend that file")}
	} else if on := user.Features.Hooks; on != nil && !*on {
		return []Lack{lack("its settings turn all hooks off", "take hooks out of [features] in its config.toml")}
	} else if user.Projects[s.Main].Trust != "trusted" {
		return []Lack{lack("it does not trust this folder, and so reads no hooks", "run `machine launch codex` here, accept its question, and trust the hooks in /hooks")}
	}
	h, _ := harness.Named("codex")
	var skipped []string
	for _, hook := range setup.Handlers(h, s.Main) {
		event := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(hook.Event, "_$0"))
		state := user.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", filepath.Join(s.Main, h.Settings), event, hook.Group, hook.Index)]
		if state.Hash != codexHash(event, hook) || state.Enabled != nil && !*state.Enabled {
			skipped = append(skipped, hook.Event)
		}
	}
	if skipped != nil {
		return []Lack{lack("it skips the hooks for "+strings.Join(skipped, ", "), "run `machine launch codex`, and trust them in /hooks")}
	}
	return nil
}

// codexHash is what Codex keeps of a hook that it trusts: the hash of its JSON, with the keys in order.
func codexHash(event string, hook setup.Handler) string {
	matcher := ""
	if hook.Matcher != "" {
		matcher = `,"matcher":` + string(hujson.String(hook.Matcher))
	}
	text := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]%s}`,
		event, []byte(hujson.String(hook.Command)), hook.Timeout, matcher)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
}
