package testscript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	script "github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

const (
	clock = "2026-01-02T15:04:05Z"

	gitConfig = `[user]
	name = Tester
	email = tester@example.com
[init]
	defaultBranch = main
[gc]
	auto = 0
[maintenance]
	auto = false
[protocol "file"]
	allow = always
`
)

// setup turns $WORK, which already holds the scenario's own files, into its world.
func (s *scenario) setup(env *script.Env) error {
	s.work = env.WorkDir
	home, bin, trace := s.path(".home"), s.path("bin"), s.path(".trace")
	env.Cd = s.path("repo")
	env.Vars = append(env.Vars,
		"HOME="+home,
		"PATH="+bin+string(os.PathListSeparator)+env.Getenv("PATH"),
		"TZ=UTC",
		"MACHINE_NOW="+clock,
		"MACHINE_TRACE="+trace,
		"GIT_AUTHOR_DATE="+clock,
		"GIT_COMMITTER_DATE="+clock,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(s.work),
	)
	env.Vars = append(env.Vars, s.Env...)
	env.Defer(func() {
		if s.readTrace(trace); s.inspect == nil {
			return
		}
		if err := s.inspect(s.work); err != nil {
			s.result.Failed = true
			s.result.Log += fmt.Sprintf("FAIL: %v\n", err)
		}
	})

	err := errors.Join(
		s.addFixtures(),
		s.addSpecs(filepath.Join(env.Cd, ".machine")),
		addFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o666),
		os.MkdirAll(env.Cd, 0o777),
		os.MkdirAll(bin, 0o777),
		s.markScripts(),
		os.Symlink(s.Program, filepath.Join(bin, "machine")),
	)
	if err != nil {
		return err
	}
	cmd := exec.Command("sh", "-c", "git init -q && git add -A && git commit -q --allow-empty -m Start")
	cmd.Dir, cmd.Env = env.Cd, env.Vars
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("make the repository: %s (%w)", bytes.TrimSpace(out), err)
	}
	return nil
}

func (s *scenario) path(name string) string { return filepath.Join(s.work, name) }

func isFixture(file string) bool {
	return strings.HasPrefix(filepath.Base(file), "_") && filepath.Ext(file) == ".txtar"
}

// addFixtures unpacks the archives that the scenario's folder shares.
func (s *scenario) addFixtures() error {
	dir := filepath.Dir(s.result.File)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !isFixture(entry.Name()) {
			continue
		}
		fixture, err := readArchive(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		for _, f := range txtar.Parse(fixture.text).Files {
			if !filepath.IsLocal(f.Name) {
				return fmt.Errorf("%s: %s is outside the scratch folder", entry.Name(), f.Name)
			}
			if err := addFile(s.path(f.Name), f.Data, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

// addSpecs copies Specs, without the scenarios and the store that it may hold.
func (s *scenario) addSpecs(to string) error {
	if s.Specs == "" {
		return nil
	}
	var copyTree func(name string) error
	copyTree = func(name string) error {
		from := filepath.Join(s.Specs, name)
		info, err := os.Stat(from)
		if err != nil || name == "tests" || name == "state" {
			return err
		}
		if !info.IsDir() {
			data, err := os.ReadFile(from)
			if err != nil {
				return err
			}
			return addFile(filepath.Join(to, name), data, info.Mode().Perm())
		}
		entries, err := os.ReadDir(from)
		for _, entry := range entries {
			err = errors.Join(err, copyTree(filepath.Join(name, entry.Name())))
		}
		return err
	}
	return copyTree(".")
}

// addFile writes a file unless the scenario brought its own.
func addFile(path string, data []byte, mode fs.FileMode) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, mode)
}

// markScripts makes files that start with #! executable, as an archive holds no modes.
func (s *scenario) markScripts() error {
	return filepath.WalkDir(s.work, func(path string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.HasPrefix(data, []byte("#!")) {
			return os.Chmod(path, 0o755)
		}
		return err
	})
}

func (s *scenario) readTrace(path string) {
	data, _ := os.ReadFile(path) // absent if no branch was taken
	seen := map[Branch]bool{}
	for dec := json.NewDecoder(bytes.NewReader(data)); ; {
		var b Branch
		if err := dec.Decode(&b); err == io.EOF {
			return
		} else if err != nil {
			s.result.Failed = true
			s.result.Log += fmt.Sprintf("FAIL: read the trace of branches: %v\n", err)
			return
		}
		if !seen[b] {
			seen[b] = true
			s.result.Taken = append(s.result.Taken, b)
		}
	}
}
