// Package paths compares absolute paths.
package paths

import "strings"

// Within reports whether path is dir or lies under it. Both are clean.
func Within(dir, path string) bool {
	return dir != "" && (path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/"))
}
