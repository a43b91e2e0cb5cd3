package core

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The step must give the same answer in a replay, so it may not look at the world.
func TestCoreIsPure(t *testing.T) {
	const module = "github.com/machine/machine/"
	allowed := []string{"bytes", "cmp", "crypto/sha256", "encoding/hex", "encoding/json", "errors", "fmt", "path", "slices", "strings", "time",
		module + "spec", module + "spec/data", module + "spec/graph"}
	banned := []string{"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.Local", "fmt.Print", "fmt.Printf", "fmt.Println", "spec.Find"}
	names, _ := filepath.Glob("*.go")
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	if len(names) == 0 {
		t.Fatal("no source was found")
	}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imp := range file.Imports {
			if !slices.Contains(allowed, strings.Trim(imp.Path.Value, `"`)) || imp.Name != nil {
				t.Errorf("%s imports %s", name, imp.Path.Value)
			}
		}
		for n := range ast.Preorder(file) {
			if sel, ok := n.(*ast.SelectorExpr); ok && slices.Contains(banned, types.ExprString(sel)) {
				t.Errorf("%s uses %s", name, types.ExprString(sel))
			}
		}
	}
}
