package rewrite

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// AsSteps returns the edits that replace each call in an invariant or a table with its Assertion, and keep the ids and
// everything else. It returns nil unless every call has an Assertion.
func AsSteps(file *source.File, block *grammar.Block, invariants []*spec.Invariant, kindOf KindOf) (edits []source.Edit) {
	var assertions []string
	for _, inv := range invariants {
		assertions = append(assertions, Assertion(inv, kindOf))
		if assertions[len(assertions)-1] == "" {
			return nil
		}
	}
	if assertions == nil || block.Value.Style != grammar.BlockStyle || isShared(block.Value) {
		return nil
	}
	for _, pair := range block.Value.Pairs {
		lines := source.Span{Start: file.Line(file.LineAt(pair.Key.Span.Start)).Start, End: file.Line(file.LineAt(pair.Value.Span.End) + 1).Start}
		if lines.End <= pair.Value.Span.End && pair.Value.Span.End == len(file.Text) {
			lines.End = len(file.Text)
		}
		switch {
		case !isReplaced(pair.Key.Text):
		case edits == nil && block.Kind == grammar.InvariantBlock:
			entry := source.Span{Start: pair.Key.Span.Start, End: pair.Value.Span.End}
			edits = append(edits,
				source.Edit{Span: entry, Text: "steps: " + asScalar(assertions[0], file.Newline()+file.Text[lines.Start:entry.Start]+"  ")})
		default:
			edits = append(edits, source.Edit{Span: lines})
		}
	}
	if block.Kind == grammar.InvariantBlock {
		return edits
	}
	if rows := rowsAsSteps(file, block.Value, assertions); rows != nil {
		return append(edits, rows...)
	}
	return nil
}

// rowsAsSteps refuses a table whose ids or descriptions are made from its columns.
func rowsAsSteps(file *source.File, table *grammar.Node, assertions []string) (edits []source.Edit) {
	columns, rows := site.Lookup(table, "columns"), site.Lookup(table, "rows")
	if rows == nil || columns == nil || len(rows.Items) != len(assertions) ||
		site.Lookup(table, "describe") != nil || site.Lookup(table, "id_from") != nil {
		return nil
	}
	for i, row := range append([]*grammar.Node{columns}, rows.Items...) {
		if row.Style != grammar.FlowStyle || len(row.Items) != len(columns.Items) {
			return nil
		}
		var cells []string
		for column, cell := range row.Items {
			if !isReplaced(columns.Items[column].Text) {
				cells = append(cells, file.Slice(cell.Extent()))
			}
		}
		cells = append(cells, "steps")
		if i > 0 {
			cells[len(cells)-1] = singleQuoted(assertions[i-1])
		}
		edits = append(edits, source.Edit{Span: row.Span, Text: "[" + strings.Join(cells, ", ") + "]"})
	}
	return edits
}

func isReplaced(key string) bool {
	return key == "kind" || kinds.Shorthand.Field(key) != nil ||
		kinds.Lookup("python_call_eq").Field(key) != nil && !slices.Contains([]string{"timeout", "tolerance"}, key)
}

// isShared reports whether an anchor or an alias ties a node to others.
func isShared(node *grammar.Node) (shared bool) {
	node.Walk(func(n *grammar.Node) bool {
		shared = shared || n.Kind == grammar.AliasNode || n.Properties != nil && n.Properties.Anchor != ""
		return !shared
	})
	return shared
}

func asScalar(text, newline string) string {
	if strings.Contains(text, ": ") || strings.Contains(text, " #") || !scalar.IsText(text) {
		return "|" + newline + text
	}
	return text
}
