package value

import (
	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
)

// FromNode returns the plain form of a node, with aliases, merges and tags
// applied. It cannot fail: the grammar has refused what has no value.
func FromNode(node *grammar.Node) Plain { return Plain{fromNode(node)} }

func fromNode(node *grammar.Node) Value {
	node = node.Resolved()
	switch node.Kind {
	case grammar.ScalarNode:
		tag := node.Tag()
		if tag == "!b64" || tag == "!hex" || tag == "!ascii" {
			return Typed("bytes_"+tag[1:], node.Text)
		}
		return encode(fromScalar(node))
	case grammar.SequenceNode:
		items := make(List, len(node.Items))
		for i, item := range node.Items {
			items[i] = fromNode(item)
		}
		if node.Tag() == "!tuple" {
			return Typed("tuple", items)
		}
		return items
	case grammar.MappingNode:
		pairs := node.Fields()
		m := &Map{entries: make([]Entry, 0, len(pairs))}
		for _, pair := range pairs {
			m.Set(Key(pair.Key), fromNode(pair.Value))
		}
		return m
	}
	return nil
}

// DataOf returns the value of a node in JSON that is not ours, in which no mapping is a typed value and NaN is a
// number.
func DataOf(node *grammar.Node) Value {
	switch node.Kind {
	case grammar.SequenceNode:
		return ListOf(node.Items, DataOf)
	case grammar.MappingNode:
		m := NewMap()
		for _, pair := range node.Pairs {
			m.Set(pair.Key.Text, DataOf(pair.Value))
		}
		return m
	}
	return fromScalar(node)
}

// FromPlain returns what text means when it is written without quotes.
func FromPlain(text string) Value { return scalar.Resolve(text) }

// Key returns the name that a key node gives: its text, or for a key that is
// not a string, its JSON text.
func Key(node *grammar.Node) string {
	node = node.Resolved()
	if node.Properties == nil && (node.Style == grammar.DoubleQuotedStyle || node.Style == grammar.PlainStyle && scalar.IsText(node.Text)) {
		return node.Text
	}
	v := fromNode(node)
	if text, ok := v.(string); ok {
		return text
	}
	if node.Kind != grammar.ScalarNode {
		// The grammar refuses such a key. It is shortened because its escapes would double with each level of nesting.
		return phrase.Brief(JSON(v))
	}
	return JSON(v)
}

func fromScalar(node *grammar.Node) Value {
	tag := node.Tag()
	switch {
	case tag != "" && tag != "!":
		v, _ := scalar.ResolveAs(tag, node.Text)
		return v
	case node.Style == grammar.JSONStyle:
		return scalar.ResolveJSON(node.Text)
	case node.Style == grammar.PlainStyle || tag == "!":
		return scalar.Resolve(node.Text)
	}
	return node.Text
}
