package markdown

import (
	"regexp"
	"strings"
)

var (
	bareKey = regexp.MustCompile(`^\w+:$`)
	anyKey  = regexp.MustCompile(`^\w+:( |$)`)
)

// unfold undoes what a formatter such as Prettier does to a field that follows a list. To Markdown, that line
// continues the last item, so it is indented under it. Such a list is known by the blank line after its key.
func unfold(text string) string {
	lines := strings.Split(text, "\n")
	inList, isMap := false, false
	for i, line := range lines {
		if item, ok := strings.CutPrefix(line, "- "); ok {
			inList = inList || i > 1 && lines[i-1] == "" && bareKey.MatchString(lines[i-2])
			isMap = anyKey.MatchString(item)
		} else if rest, ok := strings.CutPrefix(line, "  "); !ok {
			inList = inList && line == ""
		} else if opensList := bareKey.MatchString(rest) && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "- "); inList && (opensList || !isMap && anyKey.MatchString(rest)) {
			lines[i] = rest
		}
	}
	return strings.Join(lines, "\n")
}
