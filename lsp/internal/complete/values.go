package complete

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

// hashAlgorithms are those that hashlib has on every platform, and whose digests have a fixed length.
var hashAlgorithms = []string{
	"md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha3_224", "sha3_256", "sha3_384", "sha3_512", "blake2b", "blake2s",
}

// values proposes what may stand after a key, in a cell or as an item.
func (c *cursor) values() []Item {
	switch {
	case c.Accepts(kinds.SkipIf) != nil:
		return c.conditions()
	case c.Role == site.RowsFile:
		return c.files(c.before, ".jsonl")
	case c.Role == site.Template && strings.HasSuffix(c.lead(), "{"):
		return named(protocol.CompletionItemKindField, c.Scope.Columns...)
	case c.Field != nil && c.Field.Name == "requires" && c.Scope.Block == nil:
		return c.requirements()
	case c.lead() != "":
		return nil
	case c.Parent.Role == site.Row && len(c.Parent.Node.Items) == 1 && c.before+c.after == "":
		return c.row(c.Parent)
	}
	return slices.Concat(c.byRole(), c.byType())
}

func (c *cursor) byRole() []Item {
	switch c.Role {
	case site.BackendName:
		return c.backends()
	case site.KindName:
		return c.kinds()
	case site.Row:
		return wrapped("[", c.row(c.Site), "]")
	case site.Column:
		return c.columns()
	case site.IDColumn:
		return c.literals(protocol.CompletionItemKindField, c.Scope.Columns)
	case site.Category:
		return c.literals(protocol.CompletionItemKindValue, c.categories())
	case site.CaptureUse:
		return c.captures()
	case site.ConstantUse:
		return c.constants()
	}
	switch {
	case c.Field == nil:
	case c.Field == kinds.Sections.Field("error_model"):
		return named(protocol.CompletionItemKindValue, "python_exceptions")
	case c.Field.Name == "algorithm":
		return named(protocol.CompletionItemKindValue, hashAlgorithms...)
	}
	return nil
}

func (c *cursor) byType() []Item {
	switch {
	case c.Accepts(kinds.Choice) == usage.TypeName:
		return append(choices(usage.TypeName), c.literals(protocol.CompletionItemKindStruct, keysOf(c.Scope.Section("types")))...)
	case site.IsCType(c.Accepts(kinds.Choice)) && c.Scope.Block == nil:
		return append(choices(c.Accepts(kinds.Choice)), c.literals(protocol.CompletionItemKindStruct, c.layouts("struct", "callback"))...)
	case c.Accepts(kinds.Choice) != nil:
		return choices(c.Accepts(kinds.Choice))
	case c.Accepts(kinds.Bool) != nil:
		return named(protocol.CompletionItemKindValue, "true", "false")
	case c.Field != nil && c.Field == kinds.CReference.Field("sandbox_path"):
		return c.literals(protocol.CompletionItemKindFile, c.sandboxPaths())
	case c.Role == site.Row, c.Role == site.Block, !c.isOneWord():
		return nil
	case c.Accepts(kinds.CArgument) != nil && c.Records != nil:
		return wrapped("{capture: ", c.captures(), "}")
	case c.Key == nil && !c.inFlow():
		return c.keys(c.Site)
	}
	return wrapped("{", c.keys(c.Site), "}")
}

// layouts returns the names under `types` that have one of some keys.
func (c *cursor) layouts(keys ...string) []string {
	types := c.Scope.Section("types")
	return slices.DeleteFunc(keysOf(types), func(name string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return site.Lookup(site.Lookup(types, name), key) != nil })
	})
}

// typeArguments proposes the types that the helper `out` or `struct` takes, which are text.
func (c *cursor) typeArguments(helper string) []Item {
	items := choices(kinds.CellType)
	if helper == "struct" {
		items = named(protocol.CompletionItemKindStruct, c.layouts("struct")...)
	}
	quote := `"`
	if c.Node.Style == grammar.DoubleQuotedStyle {
		quote = "'"
	}
	for i, item := range items {
		items[i].Label = phrase.Visible(item.Label)
		if !strings.HasSuffix(c.lead(), `"`) && !strings.HasSuffix(c.lead(), "'") {
			items[i].Insert = text(quote + items[i].Label + quote)
		}
	}
	return items
}

func choices(t *kinds.Type) []Item {
	items := named(protocol.CompletionItemKindEnumMember, t.Choices...)
	for i, item := range items {
		cType := kinds.LookupCType(item.Label)
		if cType != nil && site.IsCType(t) {
			items[i].Doc = cType.Doc
		}
		if item.Label == "null" {
			items[i].Insert = text(`"null"`)
		}
	}
	return items
}

// literals proposes names from the spec, quoted where they need it.
func (c *cursor) literals(kind protocol.CompletionItemKind, names []string) []Item {
	var items []Item
	seen := map[string]bool{"": true}
	for _, name := range names {
		if seen[name] || strings.Contains(name, grammar.Cursor) {
			continue
		}
		seen[name] = true
		item := Item{Label: phrase.Visible(name), Kind: kind}
		if c.isPlain() {
			item.Insert = text(site.Spelling(name))
		}
		items = append(items, item)
	}
	return items
}

func (c *cursor) categories() []string {
	var names []string
	for s := range c.root.All() {
		if s.Role == site.Category {
			names = append(names, s.Node.Text)
		}
	}
	return names
}

// captures proposes the invariant's captures. In a chain, it proposes only those of earlier calls.
func (c *cursor) captures() []Item {
	block, inChain := c.Site, false
	for block.Parent.Parent != nil {
		inChain = inChain || block.Field != nil && block.Field.Name == "chain"
		block = block.Parent
	}
	var names []string
	for s := range block.Expanded() {
		inReach := s.Scope.Row == nil || c.Scope.Row == nil || s.Scope.Row == c.Scope.Row
		if s.Role == site.CaptureDefinition && inReach && (!inChain || s.Node.Span.Start < c.Offset) {
			names = append(names, s.Node.Text)
		}
	}
	return c.literals(protocol.CompletionItemKindVariable, names)
}

func (c *cursor) constants() []Item {
	var items []Item
	for s := range c.root.All() {
		if s.Role != site.ConstantDefinition {
			continue
		}
		for _, item := range c.literals(protocol.CompletionItemKindConstant, []string{s.Node.Text}) {
			constant, description := s.Constant()
			item.Detail, item.Doc = site.Text(constant), markdown.Quote(description)
			items = append(items, item)
		}
	}
	return items
}

func (c *cursor) sandboxPaths() []string {
	setup := c.Scope.Lookup("setup")
	if setup == nil {
		return nil
	}
	var paths []string
	for _, file := range setup.Items {
		paths = append(paths, site.Text(site.Lookup(file, "path")))
	}
	return paths
}

func (c *cursor) anchors() []Item {
	var names []string
	for s := range c.root.All() {
		p := s.Written().Properties
		if p != nil && p.Anchor != "" && s.Node.Span.End < c.Offset && !slices.Contains(names, p.Anchor) {
			names = append(names, p.Anchor)
		}
	}
	return named(protocol.CompletionItemKindReference, names...)
}

func tags() []Item {
	var items []Item
	for _, tag := range site.Tags {
		items = append(items, Item{Label: tag.Name[1:], Kind: protocol.CompletionItemKindKeyword, Doc: tag.Doc, Insert: text(tag.Name[1:] + " ")})
	}
	return items
}

// files proposes the folders, and the files with some extensions, beside a path
// that is relative to the spec.
func (c *cursor) files(typed string, extensions ...string) []Item {
	if !filepath.IsAbs(c.File.Name) {
		return nil
	}
	c.inWord = func(r rune) bool { return inName(r) || r == '.' }
	entries, _ := os.ReadDir(filepath.Join(filepath.Dir(c.File.Name), typed[:strings.LastIndex(typed, "/")+1]))
	var items []Item
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case entry.IsDir() && !strings.HasPrefix(name, ".") && name != "node_modules":
			items = append(items, Item{Label: name + "/", Kind: protocol.CompletionItemKindFolder})
		case slices.Contains(extensions, filepath.Ext(name)):
			items = append(items, Item{Label: name, Kind: protocol.CompletionItemKindFile})
		}
	}
	return items
}

func keysOf(mapping *grammar.Node) []string {
	if mapping == nil {
		return nil
	}
	var keys []string
	for _, pair := range mapping.Fields() {
		keys = append(keys, pair.Key.Text)
	}
	return keys
}
