package complete

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// InCase returns the proposals for a place in a file of rows that a spec's table reads. A line
// of JSON is also a flow mapping, so it is completed as a further invariant of that spec.
func InCase(request Request, spec *source.File, table *grammar.Node) Result {
	line := request.File.Line(request.File.LineAt(request.Offset))
	if !strings.HasPrefix(strings.TrimSpace(request.File.Text[line.Start:request.Offset]), "{") {
		return Result{}
	}
	head := spec.Text + "\ntable case:\n"
	for _, pair := range table.Fields() {
		name := pair.Key.Text
		if kinds.Table.Field(name) == nil {
			head += "  " + value.JSON(name) + ": " + value.JSON(site.Text(pair.Value)) + "\n"
		}
	}
	head += "  rows:\n    - ["
	shift := len(head) - line.Start
	inSpec := request
	inSpec.File, inSpec.Offset = &source.File{Name: spec.Name, Text: head + request.File.Slice(line) + "]\n"}, request.Offset+shift
	c := locate(inSpec)
	if c == nil {
		return Result{}
	}
	result := c.result()
	result.Replace = source.Span{Start: result.Replace.Start - shift, End: min(result.Replace.End-shift, line.End)}
	if c.IsKey() && c.Parent.Role == site.Overrides {
		result.Items = c.caseKeys(result.Items, table)
	}
	// Proposals that are more than a name are written in YAML, so they do not suit a line of JSON.
	result.Items = slices.DeleteFunc(result.Items, func(item Item) bool { return strings.ContainsAny(item.Label, `{["'!*`) })
	for i, item := range result.Items {
		result.Items[i].Insert, result.Items[i].Then = nil, ""
		switch {
		case !c.isPlain(), item.Label == "true", item.Label == "false":
		case c.IsKey():
			result.Items[i].Insert = text(value.JSON(item.Label) + ": ")
		default:
			result.Items[i].Insert = text(value.JSON(item.Label))
		}
	}
	return result
}

// caseKeys adds what only a line can give: its id, its notes, and its function's parameters by name.
func (c *cursor) caseKeys(fields []Item, table *grammar.Node) []Item {
	names := append([]string{"id"},
		keysOf(site.Lookup(site.Lookup(c.Scope.Section("functions"), site.Text(c.Scope.Lookup("function"))), "params"))...)
	items := slices.Concat(c.literals(protocol.CompletionItemKindField, names), fields,
		named(protocol.CompletionItemKindField, kinds.CaseNotes.Names()...))
	given := givenIn(c.Parent)
	return slices.DeleteFunc(withoutRepeats(items), func(item Item) bool { return given(item.Label) || site.Lookup(table, item.Label) != nil })
}
