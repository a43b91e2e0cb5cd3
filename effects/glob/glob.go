// Package glob says which files a lifecycle's globs cover, so that effects and hooks agree.
package glob

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Covers reports whether one of globs matches file, is its name, or names a folder above it.
func Covers(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = path.Clean(glob)
		return glob == "." || glob == file || strings.HasPrefix(file, glob+"/") || doublestar.MatchUnvalidated(glob, file)
	})
}
