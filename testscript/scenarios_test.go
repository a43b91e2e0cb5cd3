package testscript

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var (
	update = flag.Bool("update", false, "rewrite the files that cmp finds different")
	keep   = flag.Bool("keep", false, "keep the scratch folders")
)

// built compiles the program into .build, where an unchanged one is not linked again.
var built = sync.OnceValues(func() (Runner, error) {
	root, err := filepath.Abs("..")
	if err != nil {
		return Runner{}, err
	}
	program := filepath.Join(root, ".build", "machine")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../cmd/machine").CombinedOutput(); err != nil {
		return Runner{}, fmt.Errorf("go build: %w\n%s", err, out)
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	// Looking at the sources tells go test's cache that the result depends on them.
	for _, dir := range []string{"cmd", "docs", "effects", "machine", "spec"} {
		filepath.Walk(filepath.Join(root, dir), func(string, os.FileInfo, error) error { return nil })
	}
	return Runner{
		Program: program,
		Env:     []string{"GOCACHE=" + strings.TrimSpace(string(cache)), "SOURCE=" + root},
		Update:  *update,
		Keep:    *keep,
		Verbose: testing.Verbose(),
	}, err
})

func TestScenarios(t *testing.T) {
	areas, _ := filepath.Glob("testdata/[a-z]*")
	for _, dir := range areas {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			runner, err := built()
			if err != nil {
				t.Fatal(err)
			}
			files, err := Find(dir)
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range files {
				name := strings.TrimSuffix(strings.TrimPrefix(file, dir+"/"), ".txtar")
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					result := runner.Run(file)
					if result.Failed || result.Skipped || runner.Verbose || runner.Keep {
						fmt.Fprint(t.Output(), result.Log)
					}
					if result.Failed {
						t.Fail()
					} else if result.Skipped {
						t.SkipNow()
					}
				})
			}
		})
	}
}
