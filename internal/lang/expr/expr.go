// Package expr reads the Python expressions inside a spec: `call:`, access
// paths, `skip_if`, `python_check` and `steps`. One grammar parses all, and each
// then admits only its own subset. Nothing here runs code.
package expr

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Error is a mistake in an expression. Its span counts bytes of that text.
type Error struct {
	Span    source.Span
	Message string
	// Replacement is what was likely meant for Span, if anything is.
	Replacement string
	// IsSure says that nothing but Replacement can have been meant.
	IsSure bool
}

func (e *Error) Error() string { return e.Message }

func errorAt(span source.Span, format string, args ...any) *Error {
	return &Error{Span: span, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) replacing(text string) *Error {
	e.Replacement = text
	return e
}

// constantSpellings are YAML's and JavaScript's words for Python's constants.
var constantSpellings = map[string]string{"true": "True", "false": "False", "null": "None",
	"none": "None", "nil": "None", "undefined": "None"}

// unknownName offers the nearest of the known names, or else gives advice.
func unknownName(span source.Span, name string, known []string, advice string) *Error {
	meant, ok := constantSpellings[name]
	if !ok {
		meant, ok = phrase.Closest(name, known)
	}
	if ok {
		return errorAt(span, "unknown name `%s`; did you mean `%s`?", name, meant).replacing(meant)
	}
	return errorAt(span, "unknown name `%s`; %s", name, advice)
}

type nodeKind uint8

const (
	literalNode   nodeKind = iota
	nameNode               // text
	listNode               // the items
	tupleNode              // the items
	dictNode               // keys and values in turn
	attributeNode          // the owner; text
	callNode               // the function, then its arguments
	keywordNode            // an argument's value; text
	indexNode              // the owner and the key
	sliceNode              // the owner, start, stop and step, with None for those left out
	unaryNode              // the operand; text
	binaryNode             // two operands; text
	logicNode              // two operands; text is "and" or "or"
	compareNode            // the operands of a chain; operators
	setNode                // the items
	newNode                // as a call
	lambdaNode             // the body; value is the parameters
	regexNode              // value is the pattern and its flags
)

// node is an expression. The comment on each kind says what its children are.
type node struct {
	kind nodeKind
	span source.Span
	text string
	// mark is the span of text, or of the brackets of a call or a subscript.
	mark      source.Span
	value     value.Value
	operators []token
	children  []*node
}

// find returns the first node, in source order, that matches.
func (n *node) find(matches func(*node) bool) *node {
	if matches(n) {
		return n
	}
	for _, child := range n.children {
		if found := child.find(matches); found != nil {
			return found
		}
	}
	return nil
}

func (n *node) isName(name string) bool { return n.kind == nameNode && n.text == name }

func (n *node) uses(name string) bool {
	return n.find(func(n *node) bool { return n.isName(name) }) != nil
}

// describe names a construct in a message that refuses it.
func (n *node) describe() (source.Span, string) {
	switch n.kind {
	case literalNode:
		return n.span, value.TypeName(n.value)
	case listNode:
		return n.span, "a list"
	case tupleNode:
		return n.span, "a tuple"
	case dictNode:
		return n.span, "a dict"
	case attributeNode:
		return n.mark, "`." + n.text + "`"
	case callNode:
		return n.span, "a call"
	case keywordNode:
		return n.mark, "a keyword argument"
	case indexNode:
		return n.mark, "a subscript"
	case sliceNode:
		return n.mark, "a slice"
	}
	return n.mark, "`" + n.text + "`"
}
