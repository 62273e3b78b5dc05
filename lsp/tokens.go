package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

// tokenType is an index into tokenLegend.
type tokenType uint32

const (
	keywordToken tokenType = iota
	functionToken
	propertyToken
	typeToken
	namespaceToken
	parameterToken
	variableToken
	enumMemberToken
	stringToken
	numberToken
	commentToken
	noToken
)

var tokenLegend = protocol.SemanticTokensLegend{
	TokenTypes: []string{"keyword", "function", "property", "type", "namespace", "parameter",
		"variable", "enumMember", "string", "number", "comment"},
	TokenModifiers: []string{"declaration"},
}

type token struct {
	span     source.Span
	kind     tokenType
	declares bool
}

func (r *request) semanticTokens(params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	return v.tokens(source.Span{End: len(v.file.Text)}), nil
}

func (r *request) semanticTokensInRange(params *protocol.SemanticTokensRangeParams) (*protocol.SemanticTokens, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	return v.tokens(v.Span(params.Range)), nil
}

func (v *view) tokens(within source.Span) *protocol.SemanticTokens {
	var tokens []token
	for s := range v.root().Within(within) {
		if s.Accepts(kinds.Steps) != nil && s.Alias == nil {
			tokens = append(tokens, stepTokens(s, v.file)...)
		} else {
			tokens = appendTokens(tokens, s, v.file)
		}
	}
	for _, comment := range v.Tree.Comments {
		if overlap(comment, within) {
			tokens = append(tokens, token{span: comment, kind: commentToken})
		}
	}
	slices.SortStableFunc(tokens, func(a, b token) int { return a.span.Start - b.span.Start })

	data := make([]uint32, 0, 5*len(tokens))
	var previous protocol.Position
	done := 0
	for _, t := range tokens {
		// Not every client can show a token that spans lines or overlaps another.
		at := v.Range(t.span)
		if t.kind == noToken || at.Start.Line != at.End.Line || at.Start == at.End || t.span.Start < done {
			continue
		}
		if at.Start.Line != previous.Line {
			previous.Character = 0
		}
		var modifiers uint32
		if t.declares {
			modifiers = 1
		}
		data = append(data, at.Start.Line-previous.Line, at.Start.Character-previous.Character,
			at.End.Character-at.Start.Character, uint32(t.kind), modifiers)
		previous, done = at.Start, t.span.End
	}
	return &protocol.SemanticTokens{Data: data}
}

func appendTokens(tokens []token, s *site.Site, file *source.File) []token {
	node := s.Written()
	if p := node.Properties; p != nil {
		tokens = append(tokens, token{span: p.TagSpan, kind: typeToken}, token{span: p.AnchorSpan, kind: variableToken, declares: true})
	}
	span := node.Span
	switch {
	case s.Alias != nil:
		return append(tokens, token{span: span, kind: variableToken})
	case node.Kind != grammar.ScalarNode:
		return tokens
	case s.Role == site.BlockKey && node.Style == grammar.PlainStyle:
		keyword := site.Keyword(node)
		id := strings.TrimLeft(node.Text[len(keyword):], " \t")
		return append(tokens,
			token{span: source.Span{Start: span.Start, End: span.Start + len(keyword)}, kind: keywordToken},
			token{span: source.Span{Start: span.End - len(id), End: span.End}, kind: functionToken, declares: true})
	case s.Role == site.BackendName && node.Style == grammar.PlainStyle:
		backend, library, _ := strings.Cut(file.Slice(span), "(")
		start := min(span.Start+len(backend+"("), span.End)
		return append(tokens,
			token{span: source.Span{Start: span.Start, End: span.Start + len(backend)}, kind: typeToken},
			token{span: source.Span{Start: start, End: start + len(strings.TrimSuffix(library, ")"))}, kind: namespaceToken})
	}
	declares := s.Role == site.RowID || s.Role == site.ConstantDefinition || s.Role == site.CaptureDefinition
	return append(tokens, token{span: node.Span, kind: scalarToken(s), declares: declares})
}

var roleTokens = map[introspect.Role]tokenType{
	introspect.Member: propertyToken, introspect.Keyword: parameterToken, introspect.Exception: typeToken,
	introspect.Module: namespaceToken, introspect.Variable: variableToken, introspect.Helper: functionToken,
	introspect.Syntax: keywordToken, introspect.Text: stringToken, introspect.Number: numberToken, introspect.Comment: commentToken,
}

func stepTokens(s *site.Site, file *source.File) (tokens []token) {
	for _, use := range usage.Around(s, file).Names {
		t := token{span: use.Span, kind: roleTokens[use.Role], declares: use.Binding == use.Span}
		if use.Role == introspect.Member && strings.HasPrefix(file.Text[use.Span.End:], "(") {
			t.kind = functionToken
		}
		if use.Node == s.Node {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// scalarToken classifies what a syntax highlighter cannot: what a name is for, and how YAML reads unquoted text. It leaves
// quoted text and expressions to the editor.
func scalarToken(s *site.Site) tokenType {
	switch {
	case s.Role == site.RowID:
		return functionToken
	case s.Node.Style != grammar.PlainStyle, s.Accepts(kinds.Call, kinds.SkipIf, kinds.PythonCheck) != nil, s.Role == site.Template:
		return noToken
	case s.Node.Tag() != "":
		return stringToken
	case s.Role == site.ConstantDefinition:
		return enumMemberToken
	case s.IsKey():
		return propertyToken
	}
	switch scalar.Resolve(s.Node.Text).(type) {
	case string:
		return nameToken(s)
	case nil, bool:
		return keywordToken
	}
	return numberToken
}

func nameToken(s *site.Site) tokenType {
	switch s.Role {
	case site.KindName, site.Exception:
		return typeToken
	case site.Column, site.IDColumn:
		return parameterToken
	case site.LibraryName, site.SpecFunction:
		return functionToken
	case site.ConstantUse:
		return enumMemberToken
	case site.CaptureDefinition, site.CaptureUse:
		return variableToken
	}
	if site.IsCType(s.Type) {
		return typeToken
	}
	return stringToken
}
