package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Parse reads text that is one record and nothing else.
func Parse(text string) (Object, error) {
	lines := slices.DeleteFunc(split(text, 1), func(l line) bool { return l.raw == "---" })
	if len(skipIdle(lines)) == 0 {
		return nil, errors.New("the text has no `key: value` lines")
	}
	return parseObject(lines, 0)
}

func parseObject(lines []line, depth int) (Object, error) {
	obj, seen := Object{}, map[string]bool{}
	for lines = skipIdle(lines); len(lines) > 0; lines = skipIdle(lines) {
		first := lines[0]
		key, rest, ok := cutKey(first.text)
		if !ok {
			return nil, fmt.Errorf("line %d: want `key: value`, not %.60q", first.n, first.text)
		}
		if seen[key] {
			return nil, fmt.Errorf("line %d: key %q is repeated", first.n, key)
		}
		seen[key] = true
		body := under(lines, Uncomment(rest) == "")
		v, err := parseValue(rest, body, depth)
		if err != nil {
			return nil, err
		}
		obj = append(obj, Field{key, v})
		lines = lines[1+len(body):]
	}
	return obj, nil
}

// under returns the lines that belong to lines[0]: those indented further and,
// if flush is set, list items that are level with it.
func under(lines []line, flush bool) []line {
	end := 1
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		_, item := cutMarker(l.text)
		if l.text != "" && l.indent > lines[0].indent || flush && item && l.indent == lines[0].indent {
			end = i + 1
		} else if !l.idle() || strings.HasPrefix(l.text, "##") {
			break
		}
	}
	return lines[1:end]
}

// parseValue reads what follows a key, on its own line and under it.
func parseValue(rest string, body []line, depth int) (Value, error) {
	if depth > maxDepth {
		return nil, errDeep
	}
	if text, ok := blockText(rest, body); ok {
		return text, nil
	}
	if body = skipIdle(body); len(body) == 0 {
		return scalar(rest), nil
	}
	if Uncomment(rest) != "" {
		return parseWrapped(rest, body)
	}
	if _, ok := cutMarker(body[0].text); ok {
		return parseList(body, depth+1)
	}
	if _, _, ok := cutKey(body[0].text); ok {
		return parseObject(body, depth+1)
	}
	if len(body) == 1 {
		return scalar(body[0].text), nil
	}
	return dedent(body), nil
}

// parseWrapped reads a value that runs on over several lines.
func parseWrapped(rest string, body []line) (Value, error) {
	words := []string{Uncomment(rest)}
	for _, l := range body {
		if key, _, ok := cutKey(l.text); ok {
			return nil, fmt.Errorf("line %d: key %q is indented under a key that has a value", l.n, key)
		}
		if !l.idle() {
			words = append(words, Uncomment(l.text))
		}
	}
	return scalar(strings.Join(words, " ")), nil
}

func parseList(lines []line, depth int) (Value, error) {
	if depth > maxDepth {
		return nil, errDeep
	}
	list := List{}
	for ; len(lines) > 0; lines = skipIdle(lines) {
		first := lines[0]
		rest, ok := cutMarker(first.text)
		if !ok {
			return nil, fmt.Errorf("line %d: want a list item, not %.60q", first.n, first.text)
		}
		body := under(lines, false)
		lines = lines[1+len(body):]
		first.indent += len(first.text) - len(rest)
		first.text = rest
		items, err := parseItem(first, body, depth)
		if err != nil {
			return nil, err
		}
		list = append(list, items...)
	}
	return list, nil
}

// parseItem reads a list item. Items that are indented under a plain one follow it, so that none is lost.
func parseItem(first line, body []line, depth int) (List, error) {
	if _, isBlock := blockText(first.text, nil); isBlock || Uncomment(first.text) == "" {
		v, err := parseValue(first.text, body, depth)
		return List{v}, err
	}
	if _, _, ok := cutKey(first.text); ok {
		// What fails here is raw output that only starts like a key.
		if obj, err := parseObject(append([]line{first}, body...), depth+1); err == nil || err == errDeep {
			return List{obj}, err
		}
	}
	if body = skipIdle(body); len(body) == 0 {
		return List{scalar(first.text)}, nil
	}
	if _, ok := cutMarker(body[0].text); ok {
		if more, err := parseList(body, depth+1); err == nil {
			return append(List{scalar(first.text)}, more.(List)...), nil
		}
	}
	return List{Uncomment(first.text) + "\n" + dedent(body)}, nil
}

// blockText reads a `|` or `>` block. As in YAML, it ends in a line end unless the mark has a minus.
func blockText(mark string, body []line) (string, bool) {
	mark = Uncomment(mark)
	if !slices.Contains([]string{"|", "|-", "|+", ">", ">-", ">+"}, mark) {
		return "", false
	}
	text := dedent(body)
	if mark[0] == '>' {
		text = strings.NewReplacer("\n\n", "\n", "\n", " ").Replace(text)
	}
	if text != "" && !strings.HasSuffix(mark, "-") {
		text += "\n"
	}
	return text, true
}

// dedent joins lines without the indentation that they share.
func dedent(lines []line) string {
	margin, found := "", false
	for _, l := range lines {
		if l.text == "" {
			continue
		}
		if !found {
			margin, found = strings.TrimSuffix(l.raw, l.text), true
		}
		for !strings.HasPrefix(l.raw, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	out := make([]string, len(lines))
	for i, l := range lines {
		out[i] = strings.TrimPrefix(l.raw, margin)
	}
	return strings.Join(out, "\n")
}
