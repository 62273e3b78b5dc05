package lsp

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project/cheader"
	"github.com/zsdl-lang/zsdl/lsp/internal/rewrite"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// declarations offers to write into the spec what its C header declares for the word at the cursor.
func (a actions) declarations(header *cheader.Header) (found []protocol.CodeAction) {
	if header == nil || a.spec.HasSyntaxErrors() {
		return nil
	}
	offer := func(title string, sections *value.Map) {
		if edits := rewrite.Merge(a.file, a.spec.Tree, sections); edits != nil {
			found = append(found,
				protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Edit: a.edit(a.file, edits...)})
		}
	}
	word := a.word()
	var structs []*cheader.Struct
	var constants []*cheader.Constant
	function := header.Functions[cmp.Or(a.spec.Spec.Library.Bindings[word].Symbol, word)]
	switch {
	case function != nil:
		types := value.NewMap()
		if entry := function.Entry(types); entry != nil {
			offer("Write the prototype of `"+word+"`", value.MapOf("types", a.undeclared(types), "functions", value.MapOf(word, entry)))
		}
		structs, constants = function.Structs(), header.ConstantsOf(function)
	case header.Structs[word] != nil:
		structs = append(structs, header.Structs[word])
	case header.Constants[word] != nil:
		constants = append(constants, header.Constants[word])
	case isHeaderName(a.spec.root().At(a.span.Start)):
		word, constants = filepath.Base(header.Path), header.OwnConstants()
	}
	for _, layout := range structs {
		types := value.NewMap()
		layout.AddTo(types)
		offer("Write the struct `"+layout.Name+"`", value.MapOf("types", a.undeclared(types)))
	}
	constants = slices.DeleteFunc(constants, func(c *cheader.Constant) bool { return slices.Contains(a.spec.Spec.ConstantNames(), c.Name) })
	title := "Write " + phrase.Count(len(constants), "constant") + " of `" + word + "`"
	if len(constants) == 1 {
		title = "Write the constant `" + constants[0].Name + "`"
	}
	group := value.NewMap()
	for _, constant := range constants {
		group.Set(constant.Name, value.MapOf("value", constant.Value))
	}
	offer(title, value.MapOf("constants", value.MapOf(strings.TrimSuffix(filepath.Base(header.Path), ".h"), group)))
	return found
}

// undeclared drops the types that the spec already declares, so that the author's versions are kept.
func (a actions) undeclared(types *value.Map) *value.Map {
	lacking := value.NewMap()
	for name, entry := range types.All() {
		if site.Lookup(a.spec.root().Scope.Section("types"), name) == nil {
			lacking.Set(name, entry)
		}
	}
	return lacking
}

// word returns the identifier at the start of the place that was asked about.
func (a actions) word() string {
	before, after := a.file.Text[:a.span.Start], a.file.Text[a.span.Start:]
	lead, rest := strings.TrimRightFunc(before, site.InIdentifier), strings.TrimLeftFunc(after, site.InIdentifier)
	return a.file.Text[len(lead) : len(a.file.Text)-len(rest)]
}

func isHeaderName(at *site.Site) bool {
	return at.Parent != nil && at.Parent.Parent == nil && !at.IsKey() && site.Text(at.Key) == "api_header"
}
