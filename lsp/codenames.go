package lsp

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

// codeMentions collects the mentions of variables and of the library's names.
type codeMentions struct {
	*analysis
	// checkedRoot is the root of the tree that the invariants point into. In a spec with
	// syntax errors, the analysis's own root is a different tree.
	checkedRoot      *site.Site
	parser           usage.Parser
	written          func(*spec.Invariant) introspect.Invariant
	library          introspect.Library
	variables, names []mention
}

// mentionsInCode returns the mentions of variables before those of the library's names, since `from m import f` mentions
// both kinds in one place.
func (a *analysis) mentionsInCode() []mention {
	header := introspect.HeaderOf(a.Loaded)
	c := &codeMentions{analysis: a, checkedRoot: site.Root(a.Syntax),
		written: introspect.AsWritten(a.Loaded), library: introspect.LibraryOf(header)}
	if c.library.Backend != nil && c.library.Backend.Driver == kinds.Node {
		c.parser.Mode = syntax.BareKeys
	}
	c.libraryNames(introspect.HeaderUses(header), nil)
	for _, b := range a.blocks() {
		from := len(c.variables)
		inputs, hasReadShared := c.inputs(b), false
		given := len(c.variables)
		var codes []*inCode
		for _, inv := range b.invariants {
			isShared := !namesItsOwn(inv)
			if inv.Kind == nil || isShared && hasReadShared {
				continue
			}
			hasReadShared = hasReadShared || isShared
			if code := c.invariant(inv, inputs); code != nil {
				codes = append(codes, code)
			}
		}
		for i := from; i < given; i++ {
			c.variables[i].givenTo = codes
		}
	}
	return append(c.variables, c.names...)
}

// namesItsOwn reports whether a row may use names other than those in its table's shared fields.
func namesItsOwn(inv *spec.Invariant) bool {
	return slices.ContainsFunc(inv.Fields, func(field spec.Field) bool {
		switch {
		case field.Shared:
			return false
		case inv.Script != nil:
			return slices.Contains(kinds.StepsFields, field.Name) && !slices.Contains(inv.Script.Variables, field.Name)
		case inv.KindName == "outcome":
			return field.Name == "function"
		}
		return field.Name != "expected" && (!strings.HasSuffix(field.Name, "args") || field.Name == "kwargs")
	})
}

// invariant records the mentions in one invariant. It returns the invariant's steps, or nil if it has none.
func (c *codeMentions) invariant(inv *spec.Invariant, inputs map[string]bool) *inCode {
	written := c.written(inv)
	if inv.Script == nil {
		// An outcome's function is already recorded, as a mention of the spec's `functions`.
		if inv.KindName != "outcome" || !c.Spec.Document.Map("functions").Has(inv.Text("function")) {
			c.libraryNames(written.Uses(), nil)
		}
		return nil
	}
	texts := []introspect.Written{written.Field("call")}
	for _, field := range kinds.StepsFields {
		if !slices.Contains(inv.Script.Variables, field) {
			texts = append(texts, written.Field(field))
		}
	}
	code := &inCode{Code: c.parser.Code(texts...), invariant: inv, inputs: inputs}
	for _, name := range code.Names {
		m := mention{kind: variableName, name: name.Text, file: name.File, span: name.Span, defines: name.Binds, code: code, written: name}
		switch {
		case name.Scope != nil:
			m.scope = name.Scope
		case inputs[name.Text], code.Binds(name.Text) && !namesItsOwn(inv):
			m.scope = inv.Origin.Block
		case code.Binds(name.Text):
			m.scope = inv
		default:
			continue
		}
		c.variables = append(c.variables, m)
	}
	c.libraryNames(written.Uses(), code)
	return code
}

// inputs notes where a block names the variables that it gives its steps, and returns them. They are
// its columns, the variables of `for_all`, and the other keys of the block, of its rows and of its corpus.
func (c *codeMentions) inputs(b block) map[string]bool {
	inputs := map[string]bool{}
	i := slices.IndexFunc(b.invariants, func(inv *spec.Invariant) bool { return inv.Script != nil })
	if i < 0 {
		return inputs
	}
	add := func(name string, file *source.File, span source.Span, defines bool) {
		inputs[name] = true
		c.variables = append(c.variables, mention{kind: variableName, name: name, file: file, span: span, defines: defines, scope: b.Block})
	}
	isVariable := func(name string) bool {
		return introspect.IsVariable(name) || slices.Contains(b.invariants[i].Script.Variables, name)
	}
	var readers []*site.Site
	for s := range c.checkedRoot.Under(grammar.Pair{Key: b.Key, Value: b.Value}).Expanded() {
		isInput := s.IsKey() && s.Parent.Field != nil && s.Parent.Field.Name == "for_all"
		isKey := s.IsKey() && (s.Parent.Role == site.Block || s.Parent.Role == site.Overrides)
		switch {
		case s.Role == site.IDColumn || s.Role == site.Template:
			readers = append(readers, s)
		case isInput, (isKey || s.Role == site.Column) && s.Node.Text != "<<" && isVariable(s.Node.Text):
			add(s.Node.Text, c.file, contentOf(s.Node), true)
		}
	}
	for _, row := range b.invariants {
		for _, key := range c.keysOfCase(row) {
			if isVariable(key.Text) {
				add(key.Text, row.Origin.File, contentOf(key), true)
			}
		}
	}
	for _, s := range readers {
		for _, span := range columnsIn(s) {
			name := s.Node.Text[span.Start:span.End]
			if inputs[name] {
				add(name, c.file, spec.InText(c.file, s.Node, span.Start, span.End), false)
			}
		}
	}
	return inputs
}

// keysOfCase returns the keys of a row that is a line of a corpus.
func (c *codeMentions) keysOfCase(row *spec.Invariant) (keys []*grammar.Node) {
	if row.Origin.File == c.file {
		return nil
	}
	line, problem := grammar.ParseJSON(row.Origin.File, row.Origin.Span)
	if problem != nil {
		return nil
	}
	for _, pair := range line.Pairs {
		keys = append(keys, pair.Key)
	}
	return keys
}

// columnsIn returns the parts of the text of `id_from` or `describe` that may name a column.
func columnsIn(s *site.Site) (spans []source.Span) {
	text := s.Node.Text
	if s.Role == site.IDColumn {
		return []source.Span{{End: len(text)}}
	}
	for at, r := range text {
		if r != '{' {
			continue
		}
		rest := strings.TrimLeftFunc(text[at+1:], site.InIdentifier)
		if strings.HasPrefix(rest, "}") || strings.HasPrefix(rest, "[") {
			spans = append(spans, source.Span{Start: at + 1, End: len(text) - len(rest)})
		}
	}
	return spans
}

// libraryNames notes the uses of the library's names. code is nil unless they are in steps.
func (c *codeMentions) libraryNames(uses *introspect.Uses, code *inCode) {
	for _, use := range uses.Names {
		m := mention{kind: libraryName, name: use.Identity(), file: use.File, span: use.Span}
		isAtTop := use.Role == introspect.Member && use.Owner.Library == c.library && len(use.Owner.Route) == 0
		if isAtTop && c.Spec.Document.Map("functions").Has(use.Name) {
			m.kind, m.name = functionName, use.Name
			// Steps go through a function's binding, and the older kinds name the library's symbol itself.
			isBound := code != nil && (use.Scope != nil || strings.HasSuffix(use.File.Text[:use.Span.Start], "lib."))
			m.isSymbol = !isBound
			if isBound {
				m.code = code
			}
		}
		if m.name != "" {
			c.names = append(c.names, m)
		}
	}
}

// inCode describes the steps that a mention is in.
type inCode struct {
	*usage.Code
	invariant *spec.Invariant
	inputs    map[string]bool
}
