// Package complete proposes what may be typed at a place in a spec. It works
// from the grammar's reading of unfinished text, since a spec is seldom valid while it is typed.
package complete

import (
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/bridge"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

// Request is a place to complete.
type Request struct {
	// File's name is an absolute path, unless it is not saved anywhere.
	File   *source.File
	Offset int
	// Outline describes a value of a library, or is nil where that cannot be told.
	Outline func(introspect.Ref) *outline.Outline
	// Types asks a type engine about the cursor in an invariant, given the name there or nil. It may be nil.
	Types func(introspect.Invariant, *introspect.Use) bridge.Proposals
}

// Item is one proposal.
type Item struct {
	Label  string
	Kind   protocol.CompletionItemKind
	Detail string
	// Doc is Markdown.
	Doc string
	// Insert is the label if it is empty.
	Insert Snippet
	Then   Sequel
	// AtMargin marks a top-level block, which takes away the indentation of its line.
	AtMargin bool
	// IsTyped marks a type engine's item, which the engine can describe later.
	IsTyped bool
}

// Sequel is what an editor should go on to once an item is accepted.
type Sequel string

// The sequels.
const (
	Suggest       Sequel = "suggest"
	ShowSignature Sequel = "signature"
)

// Result holds proposals, the likeliest first.
type Result struct {
	Items []Item
	// Replace is the word that an item takes the place of.
	Replace source.Span
	// Column is where the keys around the cursor start, counted from 0.
	Column int
	// Narrowed says that the items depend on the word so far, and must be asked for again as it grows.
	Narrowed bool
}

// cursor is the place being completed. Its offsets are in text, which has
// grammar.Cursor at Offset.
type cursor struct {
	Request
	*site.Site
	root *site.Site
	text string
	// skipped counts the bytes of the file before the cursor that text leaves out.
	skipped int
	// before and after are the scalar's text on either side of the cursor.
	before, after string
	// inWord says which characters make up the word to replace.
	inWord   func(rune) bool
	narrowed bool
}

// At returns the proposals for a place.
func At(request Request) Result {
	if c := locate(request); c != nil {
		return c.result()
	}
	return Result{}
}

// CallAt returns the site at a place, and the call around it with the index of the argument there; or nil.
func CallAt(file *source.File, offset int) (at *site.Site, call *introspect.Call, argument int) {
	c := mark(Request{File: file, Offset: offset})
	call, argument = c.uses().CallAt(c.Offset)
	if call != nil && len(call.Arguments) > 0 {
		call.Name, call.Arguments[argument].Keyword = unmarked(call.Name), unmarked(call.Arguments[argument].Keyword)
		return c.Site, call, argument
	}
	return nil, nil, 0
}

func unmarked(text string) string { return strings.ReplaceAll(text, grammar.Cursor, "") }

func (c *cursor) uses() *introspect.Uses { return usage.Around(c.Site, &source.File{Text: c.text}) }

func mark(request Request) *cursor {
	// A cursor character that is already in the spec is replaced, so that the real cursor is the only one.
	text, offset := abridged(strings.ReplaceAll(request.File.Text, grammar.Cursor, "?"), request.Offset)
	skipped := request.Offset - offset
	request.Offset = offset
	text = text[:request.Offset] + grammar.Cursor + text[request.Offset:]
	root := site.Root(grammar.ParseUnfinished(&source.File{Text: text}))
	return &cursor{Request: request, Site: usage.At(root, request.Offset+len(grammar.Cursor)),
		root: root, text: text, inWord: inName, skipped: skipped}
}

// locate returns nil for a place where nothing can be typed.
func locate(request Request) *cursor {
	c := mark(request)
	written, typing := c.Node.Text, false
	if c.Node.Style == grammar.LiteralStyle || c.Node.Style == grammar.FoldedStyle {
		written = c.text[c.Node.Span.Start:c.Node.Span.End]
	}
	c.before, c.after, typing = strings.Cut(written, grammar.Cursor)
	if !typing || c.Alias != nil {
		return nil
	}
	return c
}

func (c *cursor) result() Result {
	offset, result := c.Offset+c.skipped, Result{Items: c.items()}
	result.Narrowed = c.narrowed
	result.Replace = source.Span{
		Start: offset - (len(c.before) - len(c.lead())),
		End:   offset + len(c.after) - len(strings.TrimLeftFunc(c.after, c.inWord)),
	}
	start := c.Node.Span.Start
	if c.Key != nil {
		start = c.Key.Span.Start
	}
	result.Column = len(c.lineBefore(start))
	return result
}

func (c *cursor) items() []Item {
	uses := c.uses()
	call, argument := uses.CallAt(c.Offset)
	use := uses.At(c.Node, c.Offset)
	switch {
	case c.Node.Tag() != "":
		return nil
	case c.isPlain() && c.lead() == "!":
		return tags()
	case c.isPlain() && c.lead() == "*":
		return c.anchors()
	case call != nil && call.IsHelper && argument == 0 && (call.Name == "out" || call.Name == "struct"):
		return c.typeArguments(call.Name)
	case use != nil && strings.Contains(use.Name, grammar.Cursor):
		return c.libraryNames(use)
	case inLiteral(uses):
		return c.typedLiterals()
	case c.Node.Style == grammar.LiteralStyle, c.IsKey() && c.lead() != "":
		return nil
	case c.IsKey() && c.Parent.Accepts(kinds.List) != nil && !c.inFlow():
		// The first item of a list reads as a key until it has its dash.
		c.Site = c.Parent.Item(0, c.Node)
	case c.IsKey():
		return c.keys(c.Parent)
	}
	if c.Key == nil && !c.inFlow() && !strings.Contains(c.lineBefore(c.Node.Span.Start), "-") {
		return wrapped("- ", c.values(), "")
	}
	return c.values()
}

// lead returns the scalar's text before the word that is being typed.
func (c *cursor) lead() string { return strings.TrimRightFunc(c.before, c.inWord) }

// endsEntry reports whether the word being typed is the whole scalar and ends its line. Only then can a snippet add further
// lines.
func (c *cursor) endsEntry() bool {
	return c.isOneWord() && !c.inFlow() && c.lineAfter() == ""
}

func (c *cursor) isOneWord() bool {
	return c.isPlain() && c.lead() == "" && strings.TrimLeftFunc(c.after, c.inWord) == ""
}

func (c *cursor) isPlain() bool { return c.Node.Style == grammar.PlainStyle }

func (c *cursor) inFlow() bool { return c.Parent.Node.Style == grammar.FlowStyle }

func (c *cursor) lineBefore(offset int) string {
	return c.text[strings.LastIndexAny(c.text[:offset], "\r\n")+1 : offset]
}

// lineAfter returns what follows the scalar on its line.
func (c *cursor) lineAfter() string {
	rest := c.text[c.Node.Span.End:]
	end := strings.IndexAny(rest, "\r\n")
	if end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimSpace(rest)
}

func inName(r rune) bool { return site.InIdentifier(r) || r == '-' }

// wrapped puts text around the label and the insertion of each item.
func wrapped(before string, items []Item, after string) []Item {
	for i, item := range items {
		items[i].Insert = text(before).then(item.Snippet()).text(after)
		items[i].Label = before + item.Label + after
	}
	return items
}

func named(kind protocol.CompletionItemKind, labels ...string) []Item {
	items := make([]Item, len(labels))
	for i, label := range labels {
		items[i] = Item{Label: label, Kind: kind}
	}
	return items
}
