package files

import "context"

// Match lists the names in dir that fit a pattern, whatever they are, sorted.
func Match(ctx context.Context, dir string, patterns []string) ([]string, error) {
	return globWith{Patterns: patterns}.match(ctx, dir)
}
