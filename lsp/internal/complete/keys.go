package complete

import (
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

// headerFamilies holds the header keys that apply only to some backends.
var headerFamilies = map[string]kinds.Family{
	"esm": kinds.Node, "version_args": kinds.Command,
	"version_function": kinds.C, "min_version_prefix": kinds.C, "api_header": kinds.C,
}

// keys proposes the fields that a mapping still lacks, the required ones first.
func (c *cursor) keys(mapping *site.Site) []Item {
	given := givenIn(mapping)
	renaming := c.IsKey() && strings.HasPrefix(c.lineAfter(), ":")
	var needed []Item
	optional := slices.DeleteFunc(c.freeKeys(mapping, renaming), func(item Item) bool { return given(item.Label) })
	for _, record := range mapping.Records {
		for _, field := range lacking(record, given) {
			if mapping.Parent == nil && !heeds(mapping.Scope, field.Name) {
				continue
			}
			item := Item{Label: field.Name, Kind: protocol.CompletionItemKindField, Detail: field.Type.String(), Doc: manual.Field(field)}
			if !renaming {
				item.Insert, item.Then = entry(field, c.endsEntry() && c.IsKey()), Suggest
			}
			if field.Required || groupOf(record, field.Name) != nil || field.Name == "kind" {
				item.Detail += " (required)"
				needed = append(needed, item)
			} else {
				optional = append(optional, item)
			}
		}
	}
	switch {
	case !c.endsEntry():
	case mapping.Parent == nil && len(mapping.Node.Pairs) == 1:
		return slices.Concat([]Item{c.newSpec()}, needed, c.blocks(), optional)
	case mapping.Parent == nil:
		return slices.Concat(needed, c.blocks(), optional)
	case mapping.Role == site.Block && !given("kind"):
		return slices.Concat(needed, optional, wrapped("kind: ", c.kinds(), ""))
	case c.IsKey() && c.before != "" && (strings.HasPrefix("invariant", c.before) || strings.HasPrefix("table", c.before)):
		// An editor keeps the indentation of the block above.
		return slices.Concat(needed, optional, c.blocks())
	}
	return append(needed, optional...)
}

// freeKeys proposes keys for a mapping whose keys are not fixed fields, such as the names of functions.
func (c *cursor) freeKeys(mapping *site.Site, renaming bool) (items []Item) {
	path := usage.Path(mapping)
	switch {
	case mapping.Field != nil && c.Scope.Block != nil && (mapping.Field.Name == "differs" || mapping.Field.Name == "skip"):
		items = c.literals(protocol.CompletionItemKindModule, keysOf(c.Scope.Section("implementations")))
	case len(path) == 3 && path[0] == "implementations" && path[2] == "functions":
		items = c.specFunctions()
	case slices.Equal(path, []string{"error_model", "codes"}):
		items = c.constants()
	case len(path) == 3 && path[0] == "functions" && path[2] == "params":
		if function := c.Outline(introspect.Bound(introspect.Written{Node: c.Scope.Header}, path[1])); function != nil {
			items = c.literals(protocol.CompletionItemKindField, function.Keywords)
		}
	case slices.Equal(path, []string{"functions"}):
		header := introspect.Written{Node: c.Scope.Header}
		items = slices.DeleteFunc(c.members(introspect.Ref{Library: introspect.LibraryOf(header)}), func(item Item) bool {
			return item.Kind != protocol.CompletionItemKindFunction && item.Kind != protocol.CompletionItemKindClass
		})
	}
	for i, item := range items {
		if !renaming {
			items[i].Insert = item.Snippet().text(": ").stop("")
		}
	}
	return items
}

// givenIn returns a test for the keys that a mapping has.
func givenIn(mapping *site.Site) func(name string) bool {
	if mapping.Role == site.Block {
		scope := mapping.Scope
		return func(name string) bool {
			return scope.Has(name) || name == "kind" && (scope.Has("call") || scope.Kind != nil)
		}
	}
	pairs := mapping.Node.Fields()
	return func(name string) bool {
		return slices.ContainsFunc(pairs, func(pair grammar.Pair) bool { return pair.Key.Text == name })
	}
}

// lacking returns the fields that are not given under either spelling, and not
// ruled out by another that is.
func lacking(record *kinds.Record, given func(name string) bool) []*kinds.Field {
	has := func(name string) bool {
		alias := record.Field(name).Alias
		return given(name) || alias != "" && given(alias)
	}
	var fields []*kinds.Field
	for i, field := range record.Fields {
		if !has(field.Name) && !slices.ContainsFunc(groupOf(record, field.Name), has) {
			fields = append(fields, &record.Fields[i])
		}
	}
	return fields
}

// groupOf returns the group of exclusive fields that name is in, or nil.
func groupOf(record *kinds.Record, name string) []string {
	for _, group := range record.OneOf {
		if slices.Contains(group, name) {
			return group
		}
	}
	return nil
}

func heeds(scope *site.Scope, key string) bool {
	if key == "blocks" {
		return scope.Backend == nil || scope.Backend.Cleanroom != ""
	}
	family, limited := headerFamilies[key]
	return !limited || scope.Runs(family)
}

// entry returns a snippet with a field's key and the start of its value. The value may span more lines if there is room.
func entry(field *kinds.Field, room bool) Snippet {
	key := text(field.Name + ":")
	t := field.Type
	switch {
	case field.Name == "columns":
		return key.text(" [id, ").stop("").text("]")
	case room && t.Form == kinds.Steps:
		return key.text(" |\n  ").stop("")
	case room && field.Name == "provenance":
		return key.text("\n  derived_from:\n    - ").stop("").text("\n  not_derived_from:\n    - ").stop("")
	case room && t.Form == kinds.List && (t.Elem.Form == kinds.Struct || field.Name == "rows"):
		return key.text("\n  - ").stop("")
	case room && (t.Form == kinds.Struct || t.Form == kinds.Map && t.Elem.Form != kinds.PythonValue):
		return key.text("\n  ").stop("")
	}
	return key.text(" ").then(shape(field, ""))
}

// shape returns a stop for a field's value, in the brackets that its type needs.
func shape(field *kinds.Field, placeholder string) Snippet {
	switch {
	case field != nil && field.Type.Form == kinds.List:
		return text("[").stop(placeholder).text("]")
	case field != nil && (field.Type.Form == kinds.Map || field.Type.Form == kinds.Struct):
		return text("{").stop(placeholder).text("}")
	}
	return Snippet{}.stop(placeholder)
}

func (c *cursor) blocks() []Item {
	body := text(":\n  kind: ").stop("")
	items := []Item{
		{Label: "invariant", Detail: "one check", Insert: text("invariant ").stop("id").then(body)},
		{Label: "table", Detail: "one check a row", Insert: text("table ").stop("id").then(body)},
	}
	if c.Scope.Backend != nil {
		steps := text("invariant ").stop("id").text(":\n  steps: |\n    ").stop("")
		items = append(items, Item{Label: "invariant with steps", Detail: "statements and assertions", Insert: steps})
		call := text("invariant ").stop("id").text(":\n  call: ").stop("").text("\n  eq: ").stop("")
		items = append(items, Item{Label: "invariant with call", Detail: "a call and its result", Insert: call})
	}
	for i := range items {
		items[i].Kind, items[i].AtMargin = protocol.CompletionItemKindSnippet, true
	}
	return items
}

func (c *cursor) newSpec() Item {
	name := "name"
	if filepath.IsAbs(c.File.Name) {
		name, _, _ = strings.Cut(filepath.Base(c.File.Name), ".")
	}
	header := text("spec: ").stop(site.Spelling(name)).text("\nversion: \"").stop(">=0").text("\"\nbackend: ").stop("").text("\n")
	return Item{
		Label: "spec with its header", Kind: protocol.CompletionItemKindSnippet, Detail: "every required key",
		Insert: header.then(entry(kinds.Header.Field("provenance"), true)),
	}
}
