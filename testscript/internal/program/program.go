// Package program builds machine for this project's own tests.
package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Build compiles the checkout at root into .build, where an unchanged program is not linked again.
// The test's cached result then depends on the sources, and on the other folders named.
func Build(t testing.TB, root, tag string, others ...string) string {
	path, err := filepath.Abs(filepath.Join(root, ".build", "test", tag, "machine"))
	if err != nil {
		t.Fatal(err)
	}
	build := exec.Command("go", "build", "-C", root, "-buildvcs=false", "-tags="+tag, "-o", path, "./cmd/machine")
	build.Env = append(build.Environ(), "CGO_ENABLED=0") // as it ships
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	// go test notes the files that a test looks at.
	for _, dir := range append([]string{"cmd", "effects", "machine", "spec"}, others...) {
		filepath.Walk(filepath.Join(root, dir), func(string, os.FileInfo, error) error { return nil })
	}
	return path
}
