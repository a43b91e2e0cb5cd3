package setup

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/machine/machine/cmd/internal/harness"
)

const tomlServer = `[mcp_servers.machine]
command = "machine"
args = ["mcp"]
default_tools_approval_mode = "approve"
`

// hasServer reports whether the project registers `machine mcp`.
func hasServer(h harness.Harness, root string) bool {
	text, _ := os.ReadFile(filepath.Join(root, h.Servers)) // what cannot be read registers nothing
	if filepath.Ext(h.Servers) == ".toml" {
		return strings.Contains(strings.ReplaceAll(string(text), "\r\n", "\n"), tomlServer)
	}
	s, err := parseSettings(h, text)
	return err == nil && isServer(member(member(s.top(), "mcpServers"), "machine"))
}

func isServer(entry hujson.ValueTrimmed) bool {
	command, _ := member(entry, "command").(hujson.Literal)
	return filepath.Base(command.String()) == "machine"
}

// isOurServer is false for an entry to which the user has added something.
func isOurServer(entry hujson.ValueTrimmed) bool {
	command, _ := member(entry, "command").(hujson.Literal)
	return command.String() == "machine" && len(entry.(*hujson.Object).Members) == 2
}

func (s *settings) setServer(wanted bool) error {
	if !wanted {
		if servers, ok := member(s.top(), "mcpServers").(*hujson.Object); ok {
			s.dropFrom(servers, func(m hujson.ObjectMember) bool {
				return m.Name.Value.(hujson.Literal).String() == "machine" && isOurServer(m.Value.Value)
			})
		}
		return nil
	}
	servers, ok := s.ensure(s.top(), "mcpServers", &hujson.Object{AfterExtra: s.margin(1)}, 1).(*hujson.Object)
	if !ok {
		return errors.New("mcpServers is not an object")
	}
	entry := s.indented(2, struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{"machine", []string{"mcp"}})
	if !isServer(s.ensure(servers, "machine", entry.Value, 2)) {
		return errors.New("it has another server called machine")
	}
	return nil
}

// planTOMLServer adds our table at the end, or takes it out, so that every other byte stays.
func planTOMLServer(root, name string, wanted bool) ([]Change, error) {
	path := filepath.Join(root, name)
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, table := string(old), "\n"+tomlServer
	if strings.Contains(text, "\r\n") {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	if !wanted {
		text = strings.Replace(strings.Replace(text, table, "", 1), strings.TrimLeft(table, "\r\n"), "", 1)
	} else if text == "" {
		text = tomlServer
	} else if !strings.Contains(text, strings.TrimLeft(table, "\r\n")) {
		text += table
	}
	var before, after struct{}
	if err := cmp.Or(ReadTOML(old, &before), ReadTOML([]byte(text), &after)); err != nil {
		return nil, unusable(name, err)
	}
	return rewrite(path, old, []byte(text), text == ""), nil
}

// ReadTOML decodes a file of settings.
func ReadTOML[T any](text []byte, into *T) error {
	return toml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), into)
}
