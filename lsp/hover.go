package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
	"github.com/zsdl-lang/zsdl/lsp/internal/describe"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/runtime"
)

// hovering is the place in a spec that is asked about.
type hovering struct {
	*request
	*site.Site
	spec   *analysis
	offset int
	// span is what the answer is about.
	span source.Span
}

func (r *request) hover(params *protocol.HoverParams) (*protocol.Hover, error) {
	file, specs := r.concerning(params.TextDocument.URI)
	if len(specs) == 0 {
		return nil, nil
	}
	a, mapper := specs[0], r.places().in(file)
	h := &hovering{request: r, spec: a, offset: mapper.Offset(params.Position)}
	var text string
	if file == a.file {
		h.Site = a.root().At(h.offset)
		h.span = h.Written().Extent()
		text = markdown.Paragraphs(h.meaning(), h.spelling())
	}
	if row := a.rowAt(file, h.offset); row != nil && (text == "" || h.Role == site.RowID) {
		text, h.span = markdown.Paragraphs(describe.Row(row), text), row.Origin.Span
	}
	if text == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: markup(text, r.client.TextDocument.Hover.ContentFormat), Range: new(mapper.Range(h.span))}, nil
}

// meaning describes what a name refers to.
func (h *hovering) meaning() string {
	name := h.Node.Text
	switch {
	case h.Role == site.BlockKey:
		return h.block()
	case (h.IsKey() || h.Role == site.Column) && h.Field != nil:
		return manual.Field(h.Field)
	case h.Role == site.KindName && kinds.Lookup(name) != nil:
		return manual.Kind(kinds.Lookup(name))
	case h.Role == site.BackendName && site.Backend(h.Node) != nil:
		return manual.Backend(site.Backend(h.Node))
	case h.Role == site.ConstantUse, h.Role == site.ConstantDefinition:
		return h.constant()
	case h.Role == site.LibraryName, h.Role == site.SpecFunction, h.Role == site.Exception:
		return h.libraryName()
	case site.IsCType(h.Type) && kinds.LookupCType(name) != nil:
		return markdown.Code(name) + ": " + kinds.LookupCType(name).Doc
	case h.Accepts(kinds.SkipIf) != nil:
		return h.conditionName()
	}
	return ""
}

// spelling describes what the way a value is written makes of it.
func (h *hovering) spelling() string {
	switch p := h.Node.Properties; {
	case h.Alias != nil:
		return describe.Alias(h.Alias)
	case p != nil && p.Tag != "" && p.TagSpan.Contains(h.offset):
		return markdown.Paragraphs(describe.Tag(p.Tag), describe.Bytes(h.Site))
	case h.Node.Kind != grammar.ScalarNode, h.Role == site.RowID, h.IsKey() && h.Field != nil:
		return ""
	}
	if decoded := describe.Bytes(h.Site); decoded != "" {
		return decoded
	}
	return describe.Scalar(h.Node)
}

// block shows the ids that a table gives, or what an invariant's `call` stands for.
func (h *hovering) block() string {
	switch b := h.spec.blockAt(h.offset); {
	case b == nil || len(b.invariants) == 0 || b.invariants[0].Placeholder:
		return ""
	case b.Kind == grammar.TableBlock:
		return describe.Table(b.invariants)
	default:
		return describe.Invariant(b.invariants[0])
	}
}

func (h *hovering) constant() string {
	for s := range h.spec.root().All() {
		if s.Role == site.ConstantDefinition && s.Node.Text == h.Node.Text {
			return describe.Constant(s)
		}
	}
	return ""
}

// word returns the name under the cursor, and the scalar's text before it.
func (h *hovering) word() (lead, word string) {
	content := contentOf(h.Node)
	if h.Alias != nil || h.Node.Kind != grammar.ScalarNode || !content.Contains(h.offset) {
		return "", ""
	}
	text := h.spec.file.Text
	lead = strings.TrimRightFunc(text[content.Start:h.offset], site.InIdentifier)
	h.span = source.Span{Start: content.Start + len(lead),
		End: content.End - len(strings.TrimLeftFunc(text[h.offset:content.End], site.InIdentifier))}
	return lead, h.spec.file.Slice(h.span)
}

func (h *hovering) libraryName() string {
	lead, name := h.word()
	path, dotted := site.OwnerPath(lead)
	if name == "" || !dotted {
		return ""
	}
	symbols, _ := h.symbols(h.documents[h.spec.file.Name], site.Text(h.Scope.Lookup("module")), path)
	i := slices.IndexFunc(symbols, func(symbol runtime.Symbol) bool { return symbol.Name == name })
	if i < 0 {
		return ""
	}
	return markdown.Paragraphs(markdown.Block("text", signature(symbols[i])), markdown.Quote(symbols[i].Doc))
}

func (h *hovering) conditionName() string {
	_, word := h.word()
	for _, name := range expr.SkipIfNames {
		if name.Name == word {
			return markdown.Code(word) + ": " + name.Doc
		}
	}
	return ""
}

// contentOf returns a scalar's span less its quotes.
func contentOf(node *grammar.Node) source.Span {
	span := node.Span
	if (node.Style == grammar.SingleQuotedStyle || node.Style == grammar.DoubleQuotedStyle) && span.End-span.Start >= 2 {
		return source.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return span
}
