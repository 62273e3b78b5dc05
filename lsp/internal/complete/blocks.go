package complete

import (
	"math/bits"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// kinds proposes the backend's kinds, each with the fields that it needs. `steps` needs no `kind`.
func (c *cursor) kinds() []Item {
	var items []Item
	ownFirst := slices.Clone(kinds.All)
	if backend := c.Scope.Backend; backend != nil {
		rank := func(kind *kinds.Kind) int { return bits.OnesCount(uint(backend.Driver &^ kind.On)) }
		slices.SortStableFunc(ownFirst, func(a, b *kinds.Kind) int { return rank(a) - rank(b) })
	}
	for _, kind := range ownFirst {
		if !c.Scope.Runs(kind.On) || kind.Name == kinds.StepsKind {
			continue
		}
		item := Item{Label: kind.Name, Kind: protocol.CompletionItemKindClass, Doc: manual.Kind(kind)}
		if c.endsEntry() && c.Parent.Role == site.Block {
			item.Insert, item.Then = text(kind.Name).then(c.body(kind)), Suggest
		}
		items = append(items, item)
	}
	return items
}

// body returns the lines that a block still needs for a kind. In a new table, the fields that say what is called are shared,
// and the rest are columns.
func (c *cursor) body(kind *kinds.Kind) Snippet {
	newTable := c.Scope.IsTable && !c.Scope.Has("columns") && !c.Scope.Has("rows") && !c.Scope.Has("rows_from")
	var lines Snippet
	columns := []string{"id"}
	for _, field := range lacking(&kind.Record, c.Scope.Has) {
		group := groupOf(&kind.Record, field.Name)
		needed := field.Required || group != nil && group[0] == field.Name || isUsual(kind, field.Name)
		switch {
		case newTable && slices.Contains([]string{"function", "entry", "class", "factory"}, field.Name) && needed, needed && !c.Scope.IsTable:
			lines = lines.text("\n").then(entry(field, true))
		case needed:
			columns = append(columns, field.Name)
		}
	}
	if !newTable {
		return lines
	}
	return lines.text("\ncolumns: [" + strings.Join(columns, ", ") + "]\nrows:\n  - [").then(cells(columns, kind.Field)).text("]")
}

// isUsual reports whether nearly every invariant of a kind gives a field that is optional.
func isUsual(kind *kinds.Kind, name string) bool {
	if kind.Field("entry") != nil {
		return name == "entry" || name == "entry_args" || name == "chain"
	}
	return slices.Contains([]string{"function", "class", "factory", "args", "arg_types", "ctor_args", "factory_args"}, name)
}

// row proposes the cells of a new row, by the table's columns.
func (c *cursor) row(row *site.Site) []Item {
	columns := slices.Clone(c.Scope.Columns)
	if len(columns) == 0 {
		return nil
	}
	for i, column := range columns {
		columns[i] = phrase.Visible(column)
	}
	return []Item{{Label: strings.Join(columns, ", "), Kind: protocol.CompletionItemKindSnippet,
		Detail: "a new row", Insert: cells(columns, row.Declared)}}
}

func cells(columns []string, declared func(name string) *kinds.Field) Snippet {
	var row Snippet
	for i, column := range columns {
		if i > 0 {
			row = append(row, piece{text: ", "})
		}
		row = append(row, shape(declared(column), column)...)
	}
	return row
}

// columns proposes the fields that a table could still have as columns.
func (c *cursor) columns() []Item {
	var items []Item
	if !c.Scope.Has("id") && !c.Scope.Has("id_from") {
		items = append(items, Item{Label: "id", Kind: protocol.CompletionItemKindField, Detail: "the row's id"})
	}
	isColumn := func(name string) bool { return slices.Contains(c.Scope.Columns, name) }
	for _, record := range c.Scope.Fields() {
		for _, field := range lacking(record, isColumn) {
			if c.Scope.Lookup(field.Name) == nil {
				items = append(items,
					Item{Label: field.Name, Kind: protocol.CompletionItemKindField, Detail: field.Type.String(), Doc: manual.Field(field)})
			}
		}
	}
	return items
}

func (c *cursor) backends() []Item {
	var items []Item
	for _, backend := range kinds.Backends {
		item := Item{Label: backend.Name, Kind: protocol.CompletionItemKindModule,
			Detail: backend.Name + "(" + backend.Argument + ")", Doc: manual.Backend(backend)}
		if !strings.Contains(c.after, "(") {
			item.Insert, item.Then = text(backend.Name+"(").stop("").text(")"), Suggest
		}
		items = append(items, item)
	}
	return items
}
