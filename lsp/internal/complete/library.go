package complete

import (
	"cmp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/describe"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// The exception classes that specs name most, which need no introspection.
var (
	pythonExceptions = []string{
		"ValueError", "TypeError", "KeyError", "IndexError", "AttributeError", "OverflowError", "ZeroDivisionError",
		"UnicodeDecodeError", "UnicodeEncodeError", "LookupError", "OSError", "FileNotFoundError", "RuntimeError",
		"NotImplementedError", "StopIteration", "EOFError", "SyntaxError", "Exception",
	}
	nodeExceptions = []string{"Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "URIError"}
)

var itemKinds = map[string]protocol.CompletionItemKind{
	outline.Function: protocol.CompletionItemKindFunction, outline.Class: protocol.CompletionItemKindClass,
	outline.Exception: protocol.CompletionItemKindClass, outline.Module: protocol.CompletionItemKindModule,
	outline.Property: protocol.CompletionItemKindProperty, outline.Value: protocol.CompletionItemKindValue,
}

// libraryNames proposes what may stand where the spec uses a name.
func (c *cursor) libraryNames(use *introspect.Use) []Item {
	c.inWord = site.InIdentifier
	switch use.Role {
	case introspect.Exception:
		return c.exceptions(use)
	case introspect.Module:
		return c.modules(use)
	case introspect.Keyword:
		_, typed := c.typedNames(use)
		return withoutRepeats(c.keywords(use.Scope.Call, typed))
	case introspect.Variable:
		return nil
	}
	if use.Scope != nil && use.Scope.MayBeKey {
		keys := c.typedLiterals()
		if keys != nil {
			return keys
		}
	}
	var items []Item
	if c.Role == site.SpecFunction {
		items = c.specFunctions()
	}
	scope := cmp.Or(use.Scope, &introspect.Scope{})
	typedMembers, typedKeywords := c.typedNames(use)
	if scope.Call != nil {
		items = c.keywords(scope.Call, typedKeywords)
	}
	if scope.Statement {
		items = append(items, spaced(syntax.StatementWords)...)
	}
	members := append(c.members(use.Owner), typedMembers...)
	for i, item := range members {
		if scope.Inner && describe.Helper(c.Scope, item.Label) != nil {
			members[i] = wrapped("lib.", members[i:i+1], "")[0]
		}
	}
	items = slices.Concat(items, named(protocol.CompletionItemKindVariable, scope.Variables...), members)
	if scope.Inner {
		items = append(items, c.builtIn()...)
	}
	return withoutRepeats(items)
}

func (c *cursor) members(owner introspect.Ref) (items []Item) {
	found := c.Outline(owner)
	if found == nil {
		return nil
	}
	calls := c.addsBrackets()
	for _, symbol := range found.Members {
		item := symbolItem(symbol)
		if calls && symbol.Kind == outline.Function {
			item = item.called()
		}
		items = append(items, item)
	}
	if strings.HasPrefix(c.before[len(c.lead()):], "_") {
		private := slices.DeleteFunc(slices.Clone(found.Hidden), func(name string) bool { return !strings.HasPrefix(name, "_") })
		items = append(items, c.literals(protocol.CompletionItemKindProperty, private)...)
	}
	return items
}

func symbolItem(symbol outline.Symbol) Item {
	return Item{Label: phrase.Visible(symbol.Name), Kind: itemKinds[symbol.Kind],
		Detail: symbol.Kind + " " + describe.Signature(symbol), Doc: markdown.Quote(symbol.Doc)}
}

func (c *cursor) specFunctions() []Item {
	items := c.literals(protocol.CompletionItemKindFunction, keysOf(c.Scope.Section("functions")))
	for i, item := range items {
		if declared := describe.Function(c.Scope, item.Label); declared != nil {
			items[i].Detail, items[i].Doc = describe.Signature(declared.Symbol), markdown.Quote(declared.Doc)
		}
	}
	return items
}

// builtIn proposes the constants, helpers and operators of an expression.
func (c *cursor) builtIn() []Item {
	constants, operators := []string{"True", "False", "None"}, []string{"not", "and", "or", "in", "is", "await", "lambda"}
	if !c.Scope.Runs(kinds.Python) {
		constants, operators = []string{"true", "false", "null", "undefined"}, syntax.OperatorWords
	}
	items := named(protocol.CompletionItemKindConstant, constants...)
	for _, helper := range kinds.Helpers {
		if symbol := describe.Helper(c.Scope, helper.Name); symbol != nil {
			items = append(items, symbolItem(*symbol))
		}
	}
	return append(items, spaced(operators)...)
}

func spaced(keywords []string) []Item {
	items := named(protocol.CompletionItemKindKeyword, keywords...)
	for i, item := range items {
		items[i].Insert = text(item.Label + " ")
	}
	return items
}

// keywords proposes the keywords that a call has not given yet, from both the loaded library and the type engine.
func (c *cursor) keywords(call *introspect.Call, typed []string) (items []Item) {
	callee := cmp.Or(c.Outline(call.Callee), &outline.Outline{Symbol: outline.Symbol{Name: call.Name}})
	mark := "="
	if c.IsKey() {
		mark = ": "
	}
	for _, name := range slices.Concat(callee.Keywords, typed) {
		if slices.ContainsFunc(call.Arguments, func(given introspect.Argument) bool { return given.Keyword == name }) {
			continue
		}
		item := Item{Label: phrase.Visible(name), Kind: protocol.CompletionItemKindField, Detail: "keyword of " + phrase.Visible(callee.Name)}
		rest := strings.TrimLeftFunc(c.after, c.inWord) + c.lineAfter()
		if !strings.HasPrefix(rest, mark[:1]) {
			item.Insert = text(item.Label + mark)
		}
		items = append(items, item)
	}
	return items
}

// exceptions proposes only the classes that start with what is typed. An editor's looser
// match would turn `Error` into `KeyError` at the press of Enter.
func (c *cursor) exceptions(use *introspect.Use) (items []Item) {
	typed, _, _ := strings.Cut(use.Name, grammar.Cursor)
	module := typed[:strings.LastIndex(typed, ".")+1]
	add := func(symbols []outline.Symbol, prefix string) {
		for _, symbol := range symbols {
			name, inModule := strings.CutPrefix(symbol.Name, prefix)
			symbol.Name = name
			if inModule && !strings.Contains(name, ".") && symbol.Kind == outline.Exception {
				items = append(items, symbolItem(symbol))
			}
		}
	}
	if classes := c.Outline(use.Owner); classes != nil {
		add(classes.Members, module)
	}
	isPython := use.Owner.Backend == nil || use.Owner.Backend.Driver == kinds.Python
	switch {
	case module == "" && isPython:
		items = append(items, named(protocol.CompletionItemKindClass, pythonExceptions...)...)
	case module == "":
		items = append(items, named(protocol.CompletionItemKindClass, nodeExceptions...)...)
	case items == nil:
		path := strings.Split(strings.TrimSuffix(module, "."), ".")
		owner := c.Outline(introspect.Ref{Library: use.Owner.Library}.Then(path...))
		if owner == nil && isPython {
			owner = c.Outline(introspect.Ref{Library: introspect.Library{Backend: kinds.PythonModule, Name: strings.Join(path, ".")}})
		}
		if owner != nil {
			add(owner.Members, "")
		}
	}
	c.narrowed = true
	return slices.DeleteFunc(withoutRepeats(items), func(item Item) bool {
		return !strings.HasPrefix(strings.ToLower(item.Label), strings.ToLower(typed[len(module):]))
	})
}

func (c *cursor) modules(use *introspect.Use) (items []Item) {
	typed, _, _ := strings.Cut(use.Name, grammar.Cursor)
	backend := use.Value.Backend
	switch {
	case backend == kinds.StarlarkModel:
		return c.files(typed, ".star")
	case backend.Driver != kinds.Python && strings.HasPrefix(typed, "."):
		return c.files(typed, map[kinds.Family][]string{
			kinds.Node: {".js", ".cjs", ".mjs"}, kinds.C: {".so", ".dylib", ".dll"}, kinds.Command: {"", ".sh", ".py", ".exe"},
		}[backend.Driver]...)
	case backend.Driver != kinds.Python:
		c.inWord = func(r rune) bool { return inName(r) || strings.ContainsRune("@/.+", r) }
	}
	if found := c.Outline(use.Owner); found != nil {
		items = c.literals(protocol.CompletionItemKindModule, found.Names())
	}
	for i := range items {
		items[i].Insert = nil
	}
	return items
}

func withoutRepeats(items []Item) []Item {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item Item) bool {
		repeated := seen[item.Label]
		seen[item.Label] = true
		return repeated
	})
}
