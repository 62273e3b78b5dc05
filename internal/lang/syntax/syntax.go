// Package syntax parses and prints the code inside a spec: `steps`, `call:`, access paths, `skip_if`, `requires` and
// `python_check`. They all share one lexer, one participle grammar, one tree, and one resolver that matches names to
// variables. Nothing here runs code.
package syntax

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Error is a mistake in a text. Its span counts bytes of that text.
type Error struct {
	Span    source.Span
	Message string
	// Replacement is what was likely meant for Span, if anything is.
	Replacement string
	// IsSure is set if Replacement is the only thing that can have been meant.
	IsSure bool
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a mistake at a span.
func Errorf(span source.Span, format string, args ...any) *Error {
	return &Error{Span: span, Message: fmt.Sprintf(format, args...)}
}

// Replacing sets the text that was likely meant.
func (e *Error) Replacing(text string) *Error {
	e.Replacement = text
	return e
}

// Through returns the span from the start of one to the end of another.
func Through(first, last source.Span) source.Span {
	return source.Span{Start: first.Start, End: last.End}
}

// Expr is an expression. The comment on each Kind says what its Operands are.
type Expr struct {
	Kind Kind
	// Mark is the span of Text, or of the brackets of a call or a subscript.
	Span, Mark source.Span
	Text       string
	Value      value.Value
	Operands   []*Expr
	// Operators stand between the operands of a Comparison.
	Operators []string
	// Params is set for a Lambda.
	Params []*Param
	// For a Name, Scope is the scope that owns it, or nil if it belongs to the top level or the library. For a Lambda
	// or a Comprehension, it is the scope that they open.
	Scope *Scope
	// Stops lists the offsets of a call's commas and closing bracket. It is set only in Recover mode.
	Stops []int
	// IsAsync marks an `async` arrow, or an `async for` clause.
	IsAsync bool
	// IsHost is set on a Name that may refer to a built-in of Python or JavaScript: `super`, or a name in an
	// annotation, a base class, a decorator or a `raise`.
	IsHost bool
}

// Kind is a kind of expression.
type Kind uint8

// The kinds of expression. Each comment lists the Operands, and any other field that is used.
const (
	Literal       Kind = iota // Value; Text tells `undefined`, `?`, `...`, `1n` and `1j` apart
	Name                      // Text
	Hole                      // what unfinished text lacks
	List                      // the items
	Tuple                     // the items
	Set                       // the items
	Dict                      // keys and values in turn; a Spread has a None beside it
	Member                    // the owner; Text
	Call                      // the function, then its arguments
	New                       // as a Call
	Keyword                   // an argument's value; Text
	Spread                    // one operand; Text is "*" or "**"
	Subscript                 // the owner and the key
	Slice                     // start, stop and step, with None for those left out
	Unary                     // one operand; Text
	Await                     // one operand
	Binary                    // two operands; Text
	Logic                     // two operands; Text is "and" or "or"
	Comparison                // the operands of a chain
	Conditional               // the value if true, the condition, and the value if false
	Lambda                    // the body; Text is "lambda" or "=>"
	Regex                     // Value is a tuple of the pattern and its flags
	Comprehension             // the item, or a key and a value, then the clauses; Text is the opening bracket
	ForClause                 // the target and the iterable
	IfClause                  // the condition
	Yield                     // one operand; Text is "yield" or "yield from"
	FString                   // Literals and Fields
	Field                     // the value, and an FString that formats it; Text is the conversion, such as "r"
)

// Param is a parameter of a function.
type Param struct {
	// Name is nil for a bare `*` or `/`.
	Name *Expr
	// Mark is "", "*", "**" or "/".
	Mark                string
	Annotation, Default *Expr
}

// Blank is the Text of the literal that `--update` fills.
const Blank = "?"

// Find returns the first subexpression, in source order, that matches, or nil. e may be nil.
func (e *Expr) Find(matches func(*Expr) bool) *Expr {
	if e == nil || matches(e) {
		return e
	}
	for _, param := range e.Params {
		if found := param.Default.Find(matches); found != nil {
			return found
		}
	}
	for _, operand := range e.Operands {
		if found := operand.Find(matches); found != nil {
			return found
		}
	}
	return nil
}

// Walk visits the expression and every subexpression.
func (e *Expr) Walk(visit func(*Expr)) {
	e.Find(func(e *Expr) bool {
		visit(e)
		return false
	})
}

// IsName reports whether the expression is that name.
func (e *Expr) IsName(name string) bool { return e.Kind == Name && e.Text == name }

// Uses reports whether the expression mentions that name.
func (e *Expr) Uses(name string) bool {
	return e.Find(func(e *Expr) bool { return e.IsName(name) }) != nil
}

// IsLiteral reports whether an expression is a constant, or a collection of constants.
func (e *Expr) IsLiteral() bool {
	return e.Find(func(e *Expr) bool {
		isSigned := e.Kind == Unary && e.Text == "-" && e.Operands[0].Kind == Literal
		return e.Kind != Literal && e.Kind != List && e.Kind != Tuple && e.Kind != Dict && e.Kind != Set && !isSigned
	}) == nil
}

// IsBlank reports whether an expression is the blank.
func (e *Expr) IsBlank() bool { return e.Kind == Literal && e.Text == Blank }

// IsBigInt reports whether an expression is an integer with JavaScript's `n`.
func (e *Expr) IsBigInt() bool {
	_, isInteger := value.BigInt(e.Value)
	return isInteger && strings.HasSuffix(e.Text, "n")
}

// IsImaginary reports whether an expression is a number with Python's `j`.
func (e *Expr) IsImaginary() bool {
	_, isFloat := e.Value.(float64)
	return isFloat && strings.HasSuffix(strings.ToLower(e.Text), "j")
}

// Path returns the names of `a.b.c`, or nil for any other expression.
func (e *Expr) Path() []string {
	if e.Kind == Name {
		return []string{e.Text}
	}
	if e.Kind != Member {
		return nil
	}
	start := e.Operands[0].Path()
	if start == nil {
		return nil
	}
	return append(start, e.Text)
}

// Root returns the expression at which a chain of members starts.
func (e *Expr) Root() *Expr {
	for e.Kind == Member {
		e = e.Operands[0]
	}
	return e
}

// IsAssertCall reports whether an expression calls a function such as `assert_allclose` or `assert.equal`.
func (e *Expr) IsAssertCall() bool {
	if e.Kind != Call {
		return false
	}
	callee := e.Operands[0]
	for ; callee.Kind == Member; callee = callee.Operands[0] {
		if strings.HasPrefix(callee.Text, "assert") {
			return true
		}
	}
	return callee.Kind == Name && strings.HasPrefix(callee.Text, "assert")
}
