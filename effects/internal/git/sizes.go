package git

import (
	"context"
	"strconv"
	"strings"
)

// Sizes gives those of what [Repo.Texts] would read, without reading it.
func (r *Repo) Sizes(ctx context.Context, names ...string) ([]int, error) {
	out, err := r.run(ctx, call{args: []string{"cat-file", "--batch-check=%(objectsize)"}, stdin: strings.Join(names, "\n")})
	sizes := make([]int, len(names))
	for i := range sizes {
		var line string
		line, out, _ = strings.Cut(out, "\n")
		sizes[i], _ = strconv.Atoi(line) // one that is missing has none
	}
	return sizes, err
}
