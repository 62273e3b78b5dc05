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
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/describe"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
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
		h.Site = usage.At(a.root(), h.offset)
		h.span = h.Written().Extent()
		text = markdown.Paragraphs(h.meaning(), h.spelling())
	}
	row := a.rowAt(file, h.offset)
	if row != nil && (text == "" || h.Role == site.RowID) {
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
	use := usage.Around(h.Site, h.spec.file).At(h.Node, h.offset)
	if use != nil && h.Alias == nil {
		text := h.typedName(use)
		if text == "" {
			text = h.libraryName(use)
		}
		if text != "" {
			h.span = use.Span
			return text
		}
	}
	switch {
	case h.IsKey() && slices.Equal(usage.Path(h.Parent), []string{"functions"}):
		return describe.Symbol(describe.Function(h.Scope, name).Symbol, nil)
	case isHeaderName(h.Site):
		return h.headerStatus(h.spec)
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
	case site.IsCType(h.Type) && kinds.LookupCType(name) != nil:
		return markdown.Code(name) + ": " + kinds.LookupCType(name).Doc
	case h.Accepts(kinds.SkipIf) != nil:
		return h.conditionName()
	}
	return ""
}

// spelling explains how a value's notation, such as a tag or the lack of quotes, affects its meaning.
func (h *hovering) spelling() string {
	p := h.Node.Properties
	switch {
	case h.Alias != nil:
		return describe.Alias(h.Alias)
	case p != nil && p.Tag != "" && p.TagSpan.Contains(h.offset):
		return markdown.Paragraphs(describe.Tag(p.Tag), describe.Bytes(h.Site))
	case h.Node.Kind != grammar.ScalarNode, h.Role == site.RowID, h.IsKey() && h.Field != nil:
		return ""
	}
	decoded := describe.Bytes(h.Site)
	if decoded != "" {
		return decoded
	}
	return describe.Scalar(h.Node)
}

// block shows the ids that a table gives, or what an invariant's `call` stands for.
func (h *hovering) block() string {
	b := h.spec.blockAt(h.offset)
	switch {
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

// word returns the name under the cursor.
func (h *hovering) word() string {
	content := contentOf(h.Node)
	if h.Alias != nil || h.Node.Kind != grammar.ScalarNode || !content.Contains(h.offset) {
		return ""
	}
	text := h.spec.file.Text
	lead := strings.TrimRightFunc(text[content.Start:h.offset], site.InIdentifier)
	h.span = source.Span{Start: content.Start + len(lead),
		End: content.End - len(strings.TrimLeftFunc(text[h.offset:content.End], site.InIdentifier))}
	return h.spec.file.Slice(h.span)
}

// libraryName shows what the spec's `functions` and the library say of a name.
func (h *hovering) libraryName(use *introspect.Use) string {
	ask := h.outliner(h.spec, new(false))
	switch use.Role {
	case introspect.Keyword:
		callee := ask(use.Owner)
		if callee != nil && slices.Contains(callee.Keywords, use.Name) {
			return markdown.Paragraphs("The keyword "+markdown.Code(use.Name)+" of:", describe.Symbol(callee.Symbol, use.Owner.Backend))
		}
		return ""
	case introspect.Exception:
		classes := ask(use.Owner)
		if classes != nil && classes.Member(use.Name) != nil {
			return describe.Symbol(*classes.Member(use.Name), use.Owner.Backend)
		}
	case introspect.Helper:
		return describe.Symbol(*describe.Helper(h.Scope, use.Name), nil)
	case introspect.Variable:
		line := strings.TrimSpace(h.spec.file.Slice(h.spec.file.Line(h.spec.file.LineAt(use.Binding.Start))))
		found := ask(use.Value)
		if found != nil && found.Name != "" {
			return markdown.Paragraphs(markdown.Block("text", "variable "+use.Name+": "+found.Name), markdown.Block("python", line))
		}
		return markdown.Paragraphs(markdown.Block("text", "variable "+use.Name), markdown.Block("python", line))
	}
	found, declared := ask(use.Value), describe.Function(h.Scope, use.Name)
	isKnown := found != nil && found.Kind != ""
	switch {
	case declared == nil || use.Role != introspect.Member:
		if isKnown {
			return describe.Symbol(found.Symbol, use.Value.Backend)
		}
		return ""
	case !isKnown || found.Parameters == nil:
		return describe.Symbol(declared.Symbol, nil)
	case declared.Parameters == nil:
		both := found.Symbol
		both.Doc = markdown.Paragraphs(declared.Doc, found.Doc)
		return describe.Symbol(both, use.Value.Backend)
	}
	return markdown.Paragraphs(describe.Symbol(declared.Symbol, nil), describe.Symbol(found.Symbol, use.Value.Backend))
}

func (h *hovering) conditionName() string {
	word := h.word()
	for _, name := range expr.SkipIfNames {
		if name.Name == word {
			return markdown.Code(word) + ": " + name.Doc
		}
	}
	return ""
}

// contentOf returns a scalar's span without its quotes.
func contentOf(node *grammar.Node) source.Span {
	span := node.Span
	if (node.Style == grammar.SingleQuotedStyle || node.Style == grammar.DoubleQuotedStyle) && span.End-span.Start >= 2 {
		return source.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return span
}
