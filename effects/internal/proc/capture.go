package proc

import (
	"fmt"
	"strings"
)

// A Capture keeps the start and the end of a stream of any length.
type Capture struct {
	Limit int // bytes to keep at each end

	head, tail []byte
	total      int64
}

func (c *Capture) Write(p []byte) (int, error) {
	c.total += int64(len(p))
	n := min(len(p), c.Limit-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	if len(c.tail) > 2*c.Limit {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-c.Limit:]...)
	}
	return len(p), nil
}

// Truncated reports whether String leaves anything out.
func (c *Capture) Truncated() bool { return c.total > 2*int64(c.Limit) }

// String returns all that was kept.
func (c *Capture) String() string { return c.Excerpt(c.Limit, c.Limit) }

// Excerpt returns the first head and last tail bytes, each at most Limit,
// and says how much lies between them.
func (c *Capture) Excerpt(head, tail int) string {
	kept := string(c.head) + string(c.tail)
	gap := c.total - int64(head+tail)
	if gap <= 0 {
		return kept
	}
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s",
		strings.ToValidUTF8(kept[:head], ""), gap, strings.ToValidUTF8(kept[len(kept)-tail:], ""))
}

// Brief is an excerpt as plain text, short enough for a message.
func (c *Capture) Brief() string {
	return strings.TrimRight(string(Plain([]byte(c.Excerpt(2000, 4000)))), " \t\n")
}
