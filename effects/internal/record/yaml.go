package record

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// FromYAML reads one YAML document. Scalars other than null become strings exactly as typed,
// so that 0123 or 1e3 can still be a commit id, and text with no quotes ends where [Uncomment] ends it.
// An empty document is nil.
func FromYAML(text string) (Value, error) {
	docs, err := documents(text)
	if hidden := hideHashes(text, docs); hidden != text {
		docs, err = documents(hidden)
	}
	if err != nil {
		return nil, explain(err, text)
	}
	var result Value
	r := yamlReader{budget: len(text) + 100_000}
	for _, doc := range docs {
		v, err := r.value(doc.Content[0], 0)
		switch {
		case err != nil:
			return nil, err
		case v != nil && result != nil:
			return nil, fmt.Errorf("line %d: a second YAML document starts; keep one", doc.Line)
		case v != nil:
			result = v
		}
	}
	return result, nil
}

func documents(text string) (docs []*yaml.Node, err error) {
	for dec := yaml.NewDecoder(strings.NewReader(text)); ; {
		doc := new(yaml.Node)
		if err := dec.Decode(doc); err == io.EOF {
			return docs, nil
		} else if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
}

// explain adds the likely cause of a syntax error, if it is one that an editor does not show.
func explain(err error, text string) error {
	for i, line := range strings.Split(text, "\n") {
		if strings.HasPrefix(strings.TrimLeft(line, " "), "\t") {
			return fmt.Errorf("%w; line %d is indented with a tab, where YAML needs spaces", err, i+1)
		} else if strings.Contains(line, ":\u00a0") || strings.HasPrefix(strings.TrimLeft(line, " -"), "\u00a0") || strings.HasSuffix(line, "\u00a0") {
			return fmt.Errorf("%w; line %d has a no-break space, where YAML needs a plain one", err, i+1)
		} else if strings.HasPrefix(strings.TrimSpace(line), "// ") {
			return fmt.Errorf("%w; line %d starts with //, which is no comment in JSON or YAML", err, i+1)
		}
	}
	return err
}

type yamlReader struct {
	budget int // aliases can expand without bound
}

func (r *yamlReader) value(n *yaml.Node, depth int) (Value, error) {
	if depth > maxDepth {
		return nil, errDeep
	}
	if r.budget -= 1 + len(n.Value)/8; r.budget < 0 {
		return nil, errors.New("YAML aliases expand too far")
	}
	switch n.Kind {
	case yaml.AliasNode:
		return r.value(n.Alias, depth+1)
	case yaml.MappingNode:
		return r.object(n, depth)
	case yaml.SequenceNode:
		list := List{}
		for _, item := range n.Content {
			v, err := r.value(item, depth+1)
			if err != nil {
				return nil, err
			}
			list = append(list, v)
		}
		return list, nil
	}
	if n.Tag == "!!null" {
		return nil, nil
	}
	return unhide(n.Value), nil
}

func (r *yamlReader) object(n *yaml.Node, depth int) (Value, error) {
	obj, seen := Object{}, map[string]bool{}
	var merged List
	for i := 0; i < len(n.Content); i += 2 {
		key, name := n.Content[i], unhide(n.Content[i].Value)
		v, err := r.value(n.Content[i+1], depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf("line %d: a key must be plain text", key.Line)
		case key.Tag == "!!merge":
			if list, ok := v.(List); ok {
				merged = append(merged, list...)
			} else {
				merged = append(merged, v)
			}
		case seen[name]:
			return nil, fmt.Errorf("line %d: key %q is repeated", key.Line, name)
		default:
			seen[name] = true
			obj = append(obj, Field{name, v})
		}
	}
	for _, m := range merged {
		fields, ok := m.(Object)
		if !ok {
			return nil, fmt.Errorf("line %d: << must name a mapping", n.Line)
		}
		for _, f := range fields {
			if !seen[f.Key] {
				seen[f.Key] = true
				obj = append(obj, f)
			}
		}
	}
	return obj, nil
}

// YAML writes obj as a YAML mapping, in order and with its types.
func YAML(obj Object) (string, error) {
	var b strings.Builder
	enc := yaml.NewEncoder(&b)
	enc.SetIndent(2)
	if err := errors.Join(enc.Encode(yamlNode(obj)), enc.Close()); err != nil {
		return "", err
	}
	return b.String(), nil
}

func yamlNode(v Value) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := v.(type) {
	case Object:
		n.Kind = yaml.MappingNode
		for _, f := range v {
			n.Content = append(n.Content, yamlNode(f.Key), yamlNode(f.Value))
		}
	case List:
		n.Kind, n.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, item := range v {
			n.Content = append(n.Content, yamlNode(item))
		}
	case string:
		n.Tag, n.Value = "!!str", v
		if !printable(v) {
			n.Style = yaml.DoubleQuotedStyle // stays on one line
		}
	case nil:
		n.Value = "null"
	default:
		n.Value = fmt.Sprint(v)
	}
	return n
}

// Mapping reads YAML or JSON that must be a mapping, or empty.
func Mapping(text string) (Object, error) {
	// The YAML parser refuses JSON's surrogate pairs.
	if v, err := FromJSON([]byte(text)); err == nil {
		if obj, ok := v.(Object); ok {
			if text, err = YAML(obj); err != nil {
				return nil, err
			}
		}
	}
	v, err := FromYAML(text)
	obj, ok := v.(Object)
	if err == nil && !ok && v != nil {
		err = errors.New("want a mapping of `key: value` lines")
	}
	return obj, err
}
