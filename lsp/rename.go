package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/rewrite"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

func (r *request) prepareRename(params *protocol.PrepareRenameParams) (*protocol.Range, error) {
	n, _ := r.namedAt(params.TextDocumentPositionParams)
	if n == nil {
		return nil, nil
	}
	if err := n.checkRenamable(); err != nil {
		return nil, err
	}
	return new(r.places().in(n.file).Range(n.span)), nil
}

func (r *request) rename(params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	n, a := r.namedAt(params.TextDocumentPositionParams)
	if n == nil {
		return nil, errors.New("only an id, a variable, a column, one of the spec's functions, a capture, a constant or an anchor can be renamed")
	}
	if err := n.checkRenamable(); err != nil {
		return nil, err
	}
	if err := n.checkNewName(params.NewName, a); err != nil {
		return nil, err
	}
	if err := n.checkNewNameInCode(params.NewName, a); err != nil {
		return nil, err
	}
	edits, isUsed := map[*source.File][]source.Edit{}, false
	for _, m := range n.mentions {
		if !m.isSymbol {
			edits[m.file] = append(edits[m.file], source.Edit{Span: m.span, Text: m.written.Renamed(params.NewName)})
			isUsed = isUsed || !m.defines
		}
	}
	if n.kind == functionName && params.NewName != n.name && isUsed {
		bindings, err := a.bindingsFor(n.name, params.NewName)
		if err != nil {
			return nil, err
		}
		edits[a.file] = append(edits[a.file], bindings...)
	}
	return r.places().edits(edits), nil
}

// checkNewName refuses a rename that could change what the spec means.
func (n *named) checkNewName(name string, a *analysis) error {
	allowed, advice := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", "letters, digits, `_` and `-`"
	if n.kind == idName || n.kind == functionName {
		allowed, advice = allowed+".", "letters, digits, `.`, `_` and `-`"
	}
	taken := func(m mention) bool {
		return m.kind == n.kind && m.name == name && (m.kind == anchorName || n.scopes[m.scope])
	}
	switch {
	case a.HasSyntaxErrors():
		return errors.New("mend the spec's syntax errors first, so that every use can be found")
	case slices.ContainsFunc(n.mentions, func(m mention) bool { return m.code != nil && m.code.IsBroken }):
		return errors.New("mend the errors in these steps first, so that every use can be found")
	case n.kind == variableName:
	case name == "" || name[0] == '-' || strings.Trim(name, allowed) != "":
		return fmt.Errorf("%q cannot be a name; use %s", name, advice)
	case n.kind != anchorName && !scalar.IsText(name):
		return fmt.Errorf("YAML would not read `%s` as text", name)
	case name != n.name && (slices.ContainsFunc(a.mentions(), taken) || n.kind == idName && a.hasIDLike(n, name)):
		return fmt.Errorf("the %s `%s` is in use already", n.kind, name)
	}
	return nil
}

// checkRenamable refuses a name that has uses which cannot be found or changed.
func (n *named) checkRenamable() error {
	for _, m := range n.mentions {
		switch {
		case m.kind == libraryName || n.isSymbol:
			return errors.New("this name is the library's, so a spec cannot rename it")
		case m.written.Scope != nil && m.written.Scope.IsClass:
			return fmt.Errorf("`%s` is a member of a class, and its uses after a dot cannot be told from those of another class", n.name)
		case strings.Contains(m.written.Import, "."):
			return fmt.Errorf("write `import %s as NAME` first", m.written.Import)
		case m.kind == variableName && m.code == nil && !introspect.IsVariable(n.name):
			return fmt.Errorf("`%s` is also a field of the invariant, so it cannot be renamed", n.name)
		}
	}
	return nil
}

const hasOtherMeaning = "the steps on line %d already give `%s` another meaning"

// checkNewNameInCode refuses a name that steps could not use, or that would make them mean something else.
func (n *named) checkNewNameInCode(name string, a *analysis) error {
	if name == n.name {
		return nil
	}
	parsed := syntax.ParseValue(name, 0)
	isReserved := slices.Contains(syntax.StatementWords, name) || slices.Contains(syntax.OperatorWords, name)
	isIdentifier := parsed != nil && parsed.IsName(name) && !isReserved
	prototype, checked := spec.FunctionOf(a.Spec, n.name).Prototype, map[any]bool{}
	hasPrototype := prototype.ArgTypes != nil || prototype.ResultType != ""
	for _, m := range a.mentions() {
		if m.kind != n.kind || !n.scopes[m.scope] || m.name != n.name && m.name != name {
			continue
		}
		isInput := m.kind == variableName && m.code == nil
		switch {
		case m.name == name:
			return fmt.Errorf("the %s `%s` is in use already", n.kind, name)
		case m.isSymbol && hasPrototype:
			return fmt.Errorf("line %d calls the library's `%s` with this function's prototype, and would lose it",
				m.file.LineAt(m.span.Start), n.name)
		case m.code == nil && !isInput:
		case !isIdentifier:
			return fmt.Errorf("%q cannot be a name in steps", name)
		case isInput && (!introspect.IsVariable(name) || m.file != a.file && casefile.IsReserved(name)):
			return fmt.Errorf("`%s` is the name of a field", name)
		case isInput && !scalar.IsText(name):
			return fmt.Errorf("YAML would not read `%s` as text", name)
		case !isInput && m.clashes(name, a):
			return fmt.Errorf(hasOtherMeaning, m.file.LineAt(m.span.Start), name)
		}
		if !isInput || checked[m.scope] {
			continue
		}
		checked[m.scope] = true
		for _, code := range m.givenTo {
			if code.Clashes(n.name, nil, name) {
				other := code.Names[slices.IndexFunc(code.Names, func(other usage.Name) bool { return other.Text == name })]
				return fmt.Errorf(hasOtherMeaning, other.File.LineAt(other.Span.Start), name)
			}
		}
	}
	return nil
}

// clashes reports whether the steps around a mention have another use for a name.
func (m mention) clashes(name string, a *analysis) bool {
	isGiven := m.code.inputs[name] || slices.Contains(m.code.invariant.Script.Variables, name)
	if m.kind == functionName {
		_, isConstant := a.Spec.Constant(name)
		isGiven = isGiven || isConstant || kinds.LookupHelper(name, cmp.Or(a.Spec.Library.Backend, kinds.PythonModule).Driver) != nil
	}
	return m.written.Scope == nil && isGiven || m.code.Clashes(m.name, m.written.Scope, name)
}

// hasIDLike reports whether the new name would give an invariant the same full id as another.
func (a *analysis) hasIDLike(n *named, name string) bool {
	whole := name
	if row := a.rowAt(n.file, n.span.Start); row != nil {
		whole = strings.TrimSuffix(row.ID, n.name) + name
	}
	return slices.ContainsFunc(a.Spec.Invariants, func(inv *spec.Invariant) bool { return inv.ID == whole })
}

// bindingsFor keeps each library's symbol as it is when the spec's name for a function changes.
func (a *analysis) bindingsFor(old, name string) (edits []source.Edit, err error) {
	add := func(mapping *grammar.Node, entry string) {
		edit, ok := rewrite.AddEntry(a.file, mapping, entry)
		edits = append(edits, edit)
		if !ok {
			err = fmt.Errorf("the libraries would keep the name `%s`, and there is no mapping to write `%s` in", old, entry)
		}
	}
	// keep is given the mapping that holds the function's binding, and the key that the binding has or would have.
	keep := func(holder *grammar.Node, key, newKey string) {
		binding := site.Lookup(holder, key)
		switch {
		case binding == nil:
			add(holder, newKey+": "+site.Spelling(old))
		case binding.Kind == grammar.MappingNode && site.Lookup(binding, "symbol") == nil:
			add(binding, "symbol: "+site.Spelling(old))
		}
	}
	// For a command, the symbol is an extra argument. It exists only if a binding gives it, so none is added.
	hasSymbols := func(holder *grammar.Node) bool { return site.Backend(site.Lookup(holder, "backend")) != kinds.CLI }
	header := a.root().Node
	if hasSymbols(header) {
		keep(site.Lookup(site.Lookup(header, "functions"), old), "binding", "binding")
	}
	if implementations := site.Lookup(header, "implementations"); implementations != nil {
		for _, pair := range implementations.Fields() {
			functions := site.Lookup(pair.Value, "functions")
			switch {
			case !hasSymbols(pair.Value):
			case functions == nil:
				add(pair.Value, "functions: {"+name+": "+site.Spelling(old)+"}")
			default:
				keep(functions, old, name)
			}
		}
	}
	return edits, err
}
