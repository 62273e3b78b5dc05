package checker

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func (c *checker) row(t *table, row grammar.Row, index int) {
	row, wasFolded := c.syntax.Unfold(row)
	cells, extra := row.Cells(), row.Trailing
	origin := spec.Origin{File: c.file, Span: row.Span(), Head: row.Span(), Block: t.Block}
	c.problems = slices.Concat(t.problems, within(t.faults, origin.Span))
	if wasFolded {
		c.lint(c.file, row.Node)
	}
	if row.Node.Kind == grammar.BadNode {
		c.addPlaceholder("", origin)
		return
	}
	if c.reuseRow(t, index) {
		return
	}
	wellFormed := c.rowLength(t, row.Node, extra != nil)

	given := t.scratch[:0]
	for i, cell := range cells[:min(len(cells), len(t.columns))] {
		column := t.columns[i]
		given = append(given, entry{name: column.name, value: value.FromNode(cell).JSON, file: c.file, key: column.node, node: cell})
	}
	if extra != nil && c.tooMany(len(extra.Fields()), "field", place{c.file, extra.Span}) {
		wellFormed = false
	} else if extra != nil {
		for _, pair := range extra.Fields() {
			given.set(pairEntry(c.file, pair))
		}
	}
	t.scratch = given
	d := c.rowDraft(t, given, origin, strconv.Itoa(index+1))
	if wellFormed {
		c.invariant(d)
	} else {
		c.addPlaceholder(d.id, d.origin)
	}
}

func (c *checker) rowLength(t *table, row *grammar.Node, hasExtra bool) (wellFormed bool) {
	at, cells := place{c.file, row.Extent()}, row.Resolved().Items
	if row.Resolved().Kind != grammar.SequenceNode {
		c.reportf(codes.RowLength, at, "a row is a list with one cell for each column: `[%s]`", t.columnNames())
		return false
	}
	have, advice := len(cells), ""
	switch {
	case hasExtra, have == len(t.columns) && !isRowOptions(cells[have-1]):
		return true
	case have == len(t.columns):
		have, advice = have-1, "; the mapping at its end holds the row's options and is no cell"
	case have > len(t.columns) && slices.ContainsFunc(cells, hasOpenParenthesis):
		advice = "; a comma inside unquoted text ends the cell, so put that text in single quotes"
	}
	d := diagnostic(codes.RowLength, at, "this row has %s, but the table has %s (%s)%s", phrase.Count(have, "cell"),
		phrase.Count(len(t.columns), "column"), t.columnNames(), advice)
	d.Notes = []source.Note{t.own.find("columns").place().note("the columns are given here")}
	c.report(d)
	return false
}

func isRowOptions(cell *grammar.Node) bool {
	return len(cell.Pairs) == 1 && cell.Pairs[0].Key.Text == "skip_if"
}

func hasOpenParenthesis(cell *grammar.Node) bool {
	return cell.Style == grammar.PlainStyle && strings.Count(cell.Text, "(") > strings.Count(cell.Text, ")")
}

func (t *table) columnNames() string {
	names := make([]string, len(t.columns))
	for i, column := range t.columns {
		names[i] = column.name
	}
	return strings.Join(names, ", ")
}

// rowDraft makes a draft from the table's shared fields, overridden by the row's own.
func (c *checker) rowDraft(t *table, given entries, origin spec.Origin, fallbackID string) draft {
	d := draft{origin: origin, owner: place{c.file, t.IDSpan}, table: t}
	t.drafted = slices.Grow(t.drafted[:0], len(t.fields)+len(given)+1)
	d.fields = append(t.drafted, t.fields...)
	for _, e := range given {
		if e.name != "id" && (e.value != nil || !isCommonField(e.name) && e.name != "kwargs") {
			d.fields.set(e)
		}
	}
	if t.describe != nil && given.given("description") == nil {
		description := *t.own.find("describe")
		description.name, description.value = "description", c.describeRow(t, given, origin)
		d.fields.set(description)
	}

	rowID := fallbackID
	if id := given.find(t.idColumn); id != nil {
		rowID, d.origin.Head = id.written(), id.node.Span
		if rowID == "" {
			c.reportf(codes.WrongType, id.place(), "this row's id is empty")
		} else if id.node.Resolved().Kind != grammar.ScalarNode {
			c.reportf(codes.WrongType, id.place(), "a row's id must be a name, not %s", value.TypeName(id.value))
		} else if value.Str(id.value) != rowID {
			d.origin.TheseusID = t.prefix + value.Str(id.value)
		}
	}
	d.id = t.prefix + rowID
	if c.options.QualifiedIDs {
		d.id = c.spec.Name + "." + d.id
	}
	return d
}
