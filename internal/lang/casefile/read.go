// Package casefile reads corpora, which are JSONL files of one case a line, and
// rewrites them so that only what changed shows in a diff.
package casefile

import (
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Line is one line that is not blank.
type Line struct {
	Span source.Span
	// Node is a mapping, in which a value marked as bytes has become a `!hex`
	// scalar. It is nil if the line has a Problem.
	Node    *grammar.Node
	Problem *source.Diagnostic
}

// Get returns the value of one of the line's keys, or nil.
func (l Line) Get(key string) *grammar.Node { return valueOf(l.Node, key) }

// Parse parses each line separately, so that a bad one does not affect the others. A file that is not text gives one
// Line with that problem.
func Parse(file *source.File) []Line { return slices.Collect(Lines(file)) }

// Lines is Parse for a caller that need not hold all lines at once.
func Lines(file *source.File) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		if problem := file.Problem(); problem != nil {
			yield(Line{Span: problem.Span, Problem: problem})
			return
		}
		for number := 1; number <= file.LineCount(); number++ {
			span := file.Line(number)
			if strings.Trim(file.Slice(span), " \t") != "" && !yield(parseLine(file, span)) {
				return
			}
		}
	}
}

// ParseObject reads one JSON object, whose values are spelt as in a corpus.
func ParseObject(text string) (value.Plain, error) {
	if !utf8.ValidString(text) {
		return value.Plain{}, errors.New("it is not UTF-8")
	}
	file := &source.File{Text: text}
	node, problem := grammar.ParseJSON(file, source.Span{End: len(text)})
	if problem != nil || node.Kind != grammar.MappingNode {
		return value.Plain{}, errors.New("it is not a JSON object")
	}
	if problem := normalize(file, node, true); problem != nil {
		return value.Plain{}, errors.New(problem.Message)
	}
	return value.FromNode(node), nil
}

const oneObjectALine = `a corpus has one JSON object a line, such as {"id": "empty", "args": [""], "rejects": true}`

func parseLine(file *source.File, span source.Span) Line {
	node, problem := grammar.ParseJSON(file, span)
	switch {
	case problem != nil && strings.HasPrefix(file.Slice(span), "<<<<<<<"):
		problem = problemAt(file, span, "syntax", "this is a merge conflict's marker; resolve the conflict")
	case problem != nil && len(strings.Trim(file.Slice(span), " \t[]{},")) == 0:
		problem = problemAt(file, span, "syntax", oneObjectALine+"; `zsdl corpus import` converts a JSON document")
	case problem != nil:
	case node.Kind != grammar.MappingNode:
		problem = problemAt(file, node.Span, "syntax", oneObjectALine)
	default:
		problem = normalize(file, node, true)
	}
	if problem != nil {
		return Line{Span: span, Problem: problem}
	}
	return Line{Span: span, Node: node}
}

// normalize refuses repeated keys and, where typed values count, decodes those
// marked as bytes.
func normalize(file *source.File, node *grammar.Node, typed bool) *source.Diagnostic {
	if key := repeatedKey(node.Pairs); key != nil {
		return problemAt(file, key.Span, "duplicate-key", fmt.Sprintf("the key %q is given twice", key.Text))
	}
	children := append(make([]*grammar.Node, 0, 8), node.Items...)
	for _, pair := range node.Pairs {
		children = append(children, pair.Value)
	}
	for _, child := range children {
		name, content := typedValue(child)
		var problem *source.Diagnostic
		switch {
		case typed && name == bytesType && IsText(content):
			if problem = MarkAsBytes(file, content); problem == nil {
				content.Span, content.Properties.TagSpan = child.Span, child.Span
				*child = *content
			}
		case child.Kind != grammar.ScalarNode:
			problem = normalize(file, child, typed && name != "json")
		}
		if problem != nil {
			return problem
		}
	}
	return nil
}

// IsText reports whether node is a JSON string that is not marked as bytes.
func IsText(node *grammar.Node) bool {
	return node != nil && node.Style == grammar.DoubleQuotedStyle && node.Properties == nil
}

// MarkAsBytes turns a string with `\xNN` escapes into a `!hex` scalar.
func MarkAsBytes(file *source.File, node *grammar.Node) *source.Diagnostic {
	data, err := Unescape(node.Text)
	if err != nil {
		return problemAt(file, node.Span, "syntax", err.Error())
	}
	node.Text, node.Properties = hex.EncodeToString(data), &grammar.Properties{Tag: "!hex", TagSpan: node.Span}
	return nil
}

func typedValue(node *grammar.Node) (name string, content *grammar.Node) {
	if len(node.Pairs) != 2 {
		return "", nil
	}
	typeName, payload := valueOf(node, "type"), valueOf(node, "value")
	if typeName != nil && payload != nil {
		return typeName.Text, payload
	}
	return "", nil
}

func valueOf(node *grammar.Node, key string) *grammar.Node {
	if node != nil {
		for _, pair := range node.Pairs {
			if pair.Key.Text == key {
				return pair.Value
			}
		}
	}
	return nil
}

func repeatedKey(pairs []grammar.Pair) *grammar.Node {
	seen := make(map[string]bool, 8) // One of this size needs no allocation.
	for _, pair := range pairs {
		if seen[pair.Key.Text] {
			return pair.Key
		}
		seen[pair.Key.Text] = true
	}
	return nil
}

func problemAt(file *source.File, span source.Span, code, message string) *source.Diagnostic {
	return &source.Diagnostic{File: file, Span: span, Severity: source.Error, Code: code, Message: message}
}
