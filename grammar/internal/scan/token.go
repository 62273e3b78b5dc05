// Package scan turns ZSDL text into tokens, one top-level block at a time. It
// follows PyYAML's scanner, and makes indentation explicit with start and end
// tokens so that the grammar needs no notion of columns.
package scan

import "github.com/zsdl-lang/zsdl/grammar/source"

// MaxDepth bounds nesting, because a stack overflow cannot be recovered from.
const MaxDepth = 256

// Kind is the type of a token.
type Kind uint8

// The kinds of token.
const (
	Scalar Kind = iota
	// Key is a scalar fused with the colon right after it. Its span leaves the
	// colon out.
	Key
	// Question starts any other key: a "?", or nothing where the key is implicit.
	Question
	Colon
	Dash
	Comma
	MappingStart
	SequenceStart
	BlockEnd
	OpenBracket
	CloseBracket
	OpenBrace
	CloseBrace
	Anchor
	Alias
	Tag
	// Hole stands for a value that a syntax error cost. The parser supplies it.
	Hole
	// Rows stands for what Scanner.Rows has read.
	Rows
	// KindCount is no kind of token.
	KindCount
)

// IsProperty reports whether the token is a value's anchor or tag.
func (k Kind) IsProperty() bool { return k == Anchor || k == Tag }

// EndsCollection reports whether the token closes a mapping or a list.
func (k Kind) EndsCollection() bool { return k == BlockEnd || k == CloseBracket || k == CloseBrace }

// StartsNode reports whether the token is a scalar or an alias, or opens a collection.
func (k Kind) StartsNode() bool {
	const starters = 1<<Scalar | 1<<Key | 1<<Alias | 1<<MappingStart | 1<<SequenceStart | 1<<OpenBracket | 1<<OpenBrace
	return starters>>k&1 != 0
}

// Names holds the name by which the grammar refers to each kind.
var Names = [...]string{
	Scalar: "Scalar", Key: "Key", Question: "Question", Colon: "Colon", Dash: "Dash", Comma: "Comma",
	MappingStart: "MappingStart", SequenceStart: "SequenceStart", BlockEnd: "BlockEnd",
	OpenBracket: "OpenBracket", CloseBracket: "CloseBracket", OpenBrace: "OpenBrace", CloseBrace: "CloseBrace",
	Anchor: "Anchor", Alias: "Alias", Tag: "Tag", Hole: "Hole", Rows: "ReadRows",
}

// Token is one lexical element.
type Token struct {
	Kind Kind
	// Mark is the character that opens a scalar: a quote, '|', '>', or 0 if it is plain.
	Mark byte
	Span source.Span
	// Text is a scalar's content, an anchor's or alias's name, or a tag.
	Text string
}
