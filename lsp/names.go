package lsp

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

// nameKind is one of the things that a spec can name and refer to.
type nameKind string

const (
	anchorName   nameKind = "anchor"
	constantName nameKind = "constant"
	captureName  nameKind = "capture"
	functionName nameKind = "function"
	idName       nameKind = "id"
	// A variable is any name that steps bind or are given, including a function, a parameter or a column.
	variableName nameKind = "variable"
	// The name in a mention of this kind is the introspect.Use's Identity.
	libraryName nameKind = "library's name"
)

// mention is one place where a name is written.
type mention struct {
	kind nameKind
	name string
	file *source.File
	// span leaves out quotes, `&` and `*`.
	span    source.Span
	defines bool
	// scope is where the name is visible: an anchor's node, a capture's row or block, a variable's function, row or block,
	// or nil for the whole spec. A mention under an anchor, or in a table's shared fields, is listed once for each scope
	// that uses it.
	scope any
	// code is the steps around the mention, or nil. written is set for a variable in those steps.
	code    *inCode
	written usage.Name
	// givenTo is set for a column or another input. It lists all the steps that could read it.
	givenTo []*inCode
	// isSymbol marks a function's name that is the library's own, which a rename leaves alone.
	isSymbol bool
}

// findMentions returns every mention of a name in the spec and its files of rows.
func (a *analysis) findMentions() []mention {
	var all []mention
	for s := range a.root().All() {
		p := s.Written().Properties
		if s.Alias != nil {
			all = append(all, mention{kind: anchorName, name: s.Alias.Text, file: a.file, span: afterSigil(s.Alias.Span), scope: s.Node})
		} else if p != nil && p.Anchor != "" {
			all = append(all, mention{kind: anchorName, name: p.Anchor, file: a.file, span: afterSigil(p.AnchorSpan), defines: true, scope: s.Node})
		}
	}
	for _, b := range a.blocks() {
		all = append(all, mention{kind: idName, name: b.ID, file: a.file, span: b.IDSpan, defines: true, scope: b.Key})
	}
	functions := a.root().Scope.Section("functions")
	for s := range a.root().Expanded() {
		m := mention{name: s.Node.Text, file: a.file, span: contentOf(s.Node)}
		switch {
		case !isName(s.Node):
		case s.Role == site.RowID:
			m.kind, m.defines, m.scope = idName, true, s.Node
			all = append(all, m)
		case site.Lookup(functions, m.name) != nil && (s.Role == site.SpecFunction || s.IsKey() && site.Text(s.Parent.Key) == "functions"):
			m.kind, m.defines = functionName, s.Parent.Node == functions
			all = append(all, m)
		case s.Role == site.ConstantDefinition, s.Role == site.ConstantUse:
			m.kind, m.defines = constantName, s.Role == site.ConstantDefinition
			all = append(all, m)
		case s.Role == site.CaptureDefinition, s.Role == site.CaptureUse:
			m.kind, m.defines, m.scope = captureName, s.Role == site.CaptureDefinition, captureScope(s.Scope)
			all = append(all, m)
		}
	}
	return slices.Concat(all, a.mentionsInRowsFiles(), a.mentionsInCode())
}

// captureScope returns a row if its captures are all its own, and else the block.
func captureScope(scope *site.Scope) *grammar.Node {
	shared := func(field string) bool { return site.Lookup(scope.Block, field) != nil }
	if scope.Row == nil || shared("chain") || shared("compare_capture") || shared("compare_length") {
		return scope.Block
	}
	return scope.Row
}

func (a *analysis) mentionsInRowsFiles() []mention {
	var found []mention
	for _, row := range a.Spec.Invariants {
		if row.Origin.File == a.file || row.Kind == nil {
			continue
		}
		for _, field := range row.Fields {
			declared := row.Kind.Field(field.Name)
			if declared == nil || field.Shared || field.Node == nil || !isName(field.Node) {
				continue
			}
			m := mention{name: field.Node.Text, file: row.Origin.File, span: contentOf(field.Node)}
			switch {
			case (&site.Site{Type: declared.Type}).Accepts(kinds.Constant) != nil:
				m.kind = constantName
				found = append(found, m)
			case row.KindName == "outcome" && field.Name == "function" && a.Spec.Document.Map("functions").Has(m.name):
				m.kind = functionName
				found = append(found, m)
			}
		}
	}
	return found
}

func isName(node *grammar.Node) bool {
	quoted := node.Style == grammar.SingleQuotedStyle || node.Style == grammar.DoubleQuotedStyle
	return node.Kind == grammar.ScalarNode && node.Text != "" && (quoted || node.Style == grammar.PlainStyle && scalar.IsText(node.Text))
}

func afterSigil(span source.Span) source.Span {
	return source.Span{Start: min(span.Start+1, span.End), End: span.End}
}

// named is something that has a name, with all its mentions, as found from one of them.
type named struct {
	mention
	// mentions lists each place once. scopes holds every scope that those mentions are in.
	mentions []mention
	scopes   map[any]bool
}

// namedAt returns what is named at an offset, or nil.
func namedAt(all []mention, file *source.File, offset int) *named {
	i := slices.IndexFunc(all, func(m mention) bool {
		span := m.span
		if m.kind != variableName && m.kind != libraryName && m.code == nil {
			span.Start-- // The cursor may be on a quote, `&` or `*`.
		}
		return m.file == file && span.Contains(offset)
	})
	if i < 0 {
		return nil
	}
	return namedBy(all, all[i])
}

// namedBy returns what one of the mentions names.
func namedBy(all []mention, one mention) *named {
	n := &named{mention: one, scopes: map[any]bool{one.scope: true}}
	var alike []mention
	for _, m := range all {
		if m.kind == n.kind && m.name == n.name {
			alike = append(alike, m)
		}
	}

	// Scopes that share a mention through an alias are treated as one scope.
	type place struct {
		file *source.File
		span source.Span
	}
	reached := map[place]bool{}
	for size := 0; size != len(n.scopes)+len(reached); {
		size = len(n.scopes) + len(reached)
		for _, m := range alike {
			at := (place{m.file, m.span})
			if n.scopes[m.scope] && !reached[at] {
				reached[at], n.mentions = true, append(n.mentions, m)
			} else if reached[at] {
				n.scopes[m.scope] = true
			}
		}
	}
	return n
}
