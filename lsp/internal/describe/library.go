package describe

import (
	"cmp"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project/cheader"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// Signature writes a symbol's name with its parameters and result, as far as they are known.
func Signature(symbol outline.Symbol) string {
	text := symbol.Name
	if symbol.Parameters != nil {
		text += "(" + strings.Join(symbol.Parameters, ", ") + ")"
	}
	if symbol.Returns != "" {
		text += " -> " + symbol.Returns
	}
	return phrase.Visible(text)
}

// Symbol shows a name as a backend's language declares it, so that an editor can colour it.
// What the spec itself declares has no backend, and is written as Python, like its steps.
func Symbol(symbol outline.Symbol, backend *kinds.Backend) string {
	language, keywords := "python", map[string]string{outline.Function: "def ", outline.Class: "class ", outline.Exception: "class "}
	switch cmp.Or(backend, kinds.PythonModule).Driver {
	case kinds.Node:
		language, keywords[outline.Function] = "javascript", "function "
		if symbol.Parameters != nil {
			keywords[outline.Class], keywords[outline.Exception] = "new ", "new "
		}
	case kinds.C:
		language, keywords = "c", nil
	}
	declaration := cmp.Or(keywords[symbol.Kind], "("+symbol.Kind+") ") + Signature(symbol)
	if language == "c" && symbol.Parameters != nil {
		declaration = phrase.Visible(cheader.Prototype(symbol))
	}
	return markdown.Paragraphs(markdown.Block(language, declaration), markdown.Quote(symbol.Doc))
}

// Helper returns the helper of steps that has a name on the spec's backend, or nil.
func Helper(scope *site.Scope, name string) *outline.Symbol {
	helper := kinds.LookupHelper(name, cmp.Or(scope.Backend, kinds.PythonModule).Driver)
	switch {
	case helper == nil:
		return nil
	case helper.Signature == "":
		return &outline.Symbol{Name: name, Kind: outline.Module, Doc: helper.Doc}
	}
	parameters := strings.Split(strings.Trim(helper.Signature, "()"), ", ")
	return &outline.Symbol{Name: name, Kind: outline.Function, Parameters: parameters, Doc: helper.Doc}
}

// Declared is an entry of the spec's `functions`.
type Declared struct {
	outline.Symbol
	// Key is where it is named.
	Key *grammar.Node
	// Notes describes each parameter, or is "" for it.
	Notes []string
}

// Function returns the entry of `functions` that has a name, or nil.
func Function(scope *site.Scope, name string) *Declared {
	for _, pair := range pairsOf(scope.Section("functions")) {
		if pair.Key.Text == name {
			return declared(pair.Key, pair.Value.Resolved())
		}
	}
	return nil
}

func declared(key, entry *grammar.Node) *Declared {
	d := &Declared{Key: key, Symbol: outline.Symbol{Name: key.Text, Kind: outline.Function}}
	d.Returns = cmp.Or(site.Text(site.Lookup(entry, "returns")), site.Text(site.Lookup(entry, "restype")))
	add := func(name string, details *grammar.Node) {
		typeName := cmp.Or(site.Text(details), site.Text(site.Lookup(details, "type")))
		if typeName != "" {
			name = strings.TrimPrefix(name+": "+typeName, ": ")
		}
		d.Parameters, d.Notes = append(d.Parameters, name), append(d.Notes, site.Text(site.Lookup(details, "description")))
	}
	if params := cmp.Or(site.Lookup(entry, "params"), site.Lookup(entry, "arg_types")); params != nil {
		d.Parameters = []string{}
		for _, pair := range pairsOf(params) {
			add(pair.Key.Text, pair.Value.Resolved())
		}
		for _, item := range params.Items {
			add(site.Text(site.Lookup(item.Resolved(), "name")), item.Resolved())
		}
	}
	lines := []string{site.Text(site.Lookup(entry, "description"))}
	for _, condition := range [][2]string{{"requires", "Requires: "}, {"pre", "Before: "}, {"post", "After: "}} {
		if node := site.Lookup(entry, condition[0]); node != nil {
			for _, item := range append([]*grammar.Node{node}, node.Items...) {
				text := site.Text(item)
				if text != "" {
					lines = append(lines, condition[1]+text)
				}
			}
		}
	}
	d.Doc = markdown.Paragraphs(lines...)
	return d
}

func pairsOf(node *grammar.Node) []grammar.Pair {
	if node == nil {
		return nil
	}
	return node.Fields()
}
