package checker

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// table is a table block with its own keys read.
type table struct {
	*block
	// own holds the table's own keys (see kinds.Table), except the rows.
	own entries
	// fields are shared by all rows.
	fields  entries
	columns entries
	rows    []grammar.Row
	// idColumn names the field that gives a row's id.
	idColumn string
	// prefix goes before each row's id, and includes its dot.
	prefix   string
	describe template
	// extras holds the keys that some row gives outside the columns.
	extras map[string]bool
	// problems are the table's own errors, which keep every row from running.
	problems []source.Diagnostic
	// scratch and drafted are buffers that each row reuses.
	scratch, drafted entries
	// earlier is the table in the file's earlier version, if only its rows have changed.
	earlier *cachedBlock
}

func (c *checker) table(b *block, written *grammar.Table) {
	t := c.readTable(b, written)
	firstInvariant, firstDiagnostic := c.expanded(), len(c.diagnostics)
	usable := c.tableShape(t, written.Rows)
	t.problems = slices.Concat(c.takeProblems(), t.faultsOutsideRows())
	if !usable {
		c.problems = t.problems
		return
	}

	if c.isPreview() && len(t.rows) > previewRows {
		c.rowsLeftOut += len(t.rows) - previewRows
		t.rows = t.rows[:previewRows]
	}
	c.spec.Invariants = slices.Grow(c.spec.Invariants, len(t.rows))
	t.earlier = c.recallTable(t)
	reusable := c.remember(b, t.rows)
	for i, row := range t.rows {
		c.recordIfReusable(reusable, i, func() { c.row(t, row, i) })
	}
	from := t.own.given("rows_from")
	if from != nil && from.text() != "" {
		c.rowsFrom(t, *from)
	}
	c.blameSharedFields(t, c.expanded()-firstInvariant, firstDiagnostic)
	if c.expanded() == firstInvariant {
		c.problems = append(c.problems, t.problems...)
	}
}

// readTable separates a table's own keys from the fields that its rows share. It leaves the rows as nodes, because
// converting them all to values at once would double their memory.
func (c *checker) readTable(b *block, written *grammar.Table) *table {
	t, fields := &table{block: b, idColumn: "id"}, written.Fields
	if written.Columns != nil {
		fields = append(slices.Clip(fields), written.Columns.Field)
	}
	if written.Rows != nil {
		t.rows = written.Rows.List
	}
	for _, pair := range fields {
		e := pairEntry(c.file, pair)
		if field := kinds.Table.Field(e.name); field == nil {
			e.shared = true
			t.fields.set(e)
		} else {
			if e.name == "id_prefix" && e.value != nil && pair.Value.Kind == grammar.ScalarNode {
				e.value = e.written()
			}
			c.field(field, e)
			t.own.set(e)
		}
	}

	prefix := t.own.text("id_prefix")
	if prefix != "" {
		t.prefix = prefix + "."
	}
	from := t.own.text("id_from")
	if from != "" {
		t.idColumn = from
	}
	if columns := t.own.given("columns"); columns != nil {
		t.columns = columns.items()
		for i := range t.columns {
			t.columns[i].name = t.columns[i].written()
		}
	}
	for _, row := range t.rows {
		if row.Trailing != nil {
			for _, pair := range row.Trailing.Fields() {
				t.noteExtra(pair.Key.Text)
			}
		}
	}
	return t
}

// tableShape checks the table's own keys together, and reports whether its rows
// can be read.
func (c *checker) tableShape(t *table, rows *grammar.Rows) (usable bool) {
	if len(t.columns) > 0 && c.tooMany(len(t.columns), "column", t.own.find("columns").keyPlace()) {
		return false
	}
	c.describeTemplate(t)
	c.misspeltRows(t)
	switch {
	case rows == nil && t.own.given("rows_from") != nil:
		return true
	case rows == nil:
		c.reportMissingTableKey(t, "rows")
		return false
	case rows.Value.Resolved().Kind != grammar.SequenceNode:
		c.reportWrongType(kinds.Table.Field("rows").Type, pairEntry(c.file, rows.Field))
		return false
	case len(t.rows) == 0 && t.own.given("rows_from") == nil:
		c.reportf(codes.NoInvariants, place{c.file, rows.Key.Span}, "this table has no rows, so it checks nothing")
		return false
	case len(t.rows) > 0 && len(t.columns) == 0:
		if len(c.problems) == 0 {
			c.reportMissingTableKey(t, "columns")
		}
		return false
	}
	i := slices.IndexFunc(t.columns, lacksComma)
	if i >= 0 {
		column := t.columns[i]
		d := diagnostic(codes.RowLength, column.place(), "`%s` is one column; a comma is missing", column.name)
		d.Fix = replaceFix("Add the comma", column.node.Span, strings.Join(strings.Fields(column.name), ", "),
			column.node.Style == grammar.PlainStyle)
		c.report(d)
		return false
	}
	c.columns(t)
	return true
}

// misspeltRows refuses a key such as `row:`, since the rows under it would not run.
func (c *checker) misspeltRows(t *table) {
	if len(t.rows) == 0 && t.own.given("rows_from") == nil {
		return // The misspelt key is then reported as a guess at the missing `rows`.
	}
	parameters := c.spec.Parameters(t.fields.text("function"))
	for _, e := range t.fields {
		isParameter := func(parameter *value.Map) bool { return parameter.Text("name") == e.name }
		if isInvariantField(e.name) || kinds.Common.Field(e.name) != nil || slices.ContainsFunc(parameters, isParameter) {
			continue
		}
		meant := meantForRows(e)
		if meant != "" {
			c.reportf(codes.DroppedCheck, e.keyPlace(), "a table has no key `%s`, so the rows in it would not run; give them under `%s`",
				e.name, meant)
		}
	}
}

// meantForRows returns the table's key that a shared field seems to stand for, or "".
func meantForRows(e entry) string {
	if near, ok := phrase.Closest(e.name, []string{"rows", "rows_from"}); ok {
		return near
	}
	if _, isList := e.value.(value.List); isList && slices.Contains(strings.Split(e.name, "_"), "rows") {
		return "rows"
	}
	return ""
}

func lacksComma(column entry) bool {
	first, second, spaced := strings.Cut(column.name, " ")
	return spaced && (first == "id" || isInvariantField(first)) && isInvariantField(strings.TrimSpace(second))
}

func (c *checker) reportMissingTableKey(t *table, name string) {
	c.reportMissing(&kinds.Table, t.fields, []string{name}, holder{name: "table " + t.ID, at: place{c.file, t.IDSpan}, draft: &draft{}})
}

func (c *checker) columns(t *table) {
	if len(t.columns) == 0 {
		return
	}
	names := make([]string, len(t.columns))
	for i, column := range t.columns {
		first := t.columns.index(column.name)
		if first < i {
			d := diagnostic(codes.DuplicateKey, column.place(), "the column `%s` is there twice", column.name)
			d.Notes = []source.Note{t.columns[first].place().note("first given here")}
			c.report(d)
		}
		names[i] = column.name
	}
	from := t.own.given("id_from")
	switch {
	case slices.Contains(names, t.idColumn):
	case from != nil:
		c.reportUndeclared(diagnostic(codes.UndefinedColumn, from.place(), "the table has no column `%s`", t.idColumn), t.idColumn, names, "")
	default:
		c.reportf(codes.MissingField, t.own.find("columns").place(), "the rows have no ids; add an `id` column, or name one with `id_from`")
	}
}

func (t *table) noteExtra(name string) {
	if t.extras == nil {
		t.extras = map[string]bool{}
	}
	t.extras[name] = true
}

// someRowGives reports whether any of the fields is a column or is given by some row. t may be nil.
func (t *table) someRowGives(names []string) bool {
	return t != nil && slices.ContainsFunc(names, func(name string) bool { return t.extras[name] || t.columns.find(name) != nil })
}

func (t *table) faultsOutsideRows() []source.Diagnostic {
	if len(t.faults) == 0 || len(t.rows) == 0 {
		return t.faults
	}
	rows := source.Span{Start: t.rows[0].Span().Start, End: t.rows[len(t.rows)-1].Span().End}
	return slices.DeleteFunc(slices.Clone(t.faults), func(d source.Diagnostic) bool { return rows.Contains(d.Span.Start) })
}

// blameSharedFields replaces a mistake that every row repeats with one diagnostic, at the shared field or the columns
// that they all disagree with.
func (c *checker) blameSharedFields(t *table, rows, firstDiagnostic int) {
	found := c.diagnostics[firstDiagnostic:]
	if rows < 2 || len(found) < rows {
		return
	}
	blamed := func(d source.Diagnostic) (key finding, shared bool) {
		if len(d.Notes) == 0 || d.Notes[0].File != c.file {
			return key, false
		}
		key = finding{place{c.file, d.Notes[0].Span}, d.Code, d.Message}
		isBlamed := func(e entry) bool { return e.node.Extent().Contains(key.span.Start) }
		return key, slices.ContainsFunc(t.fields, isBlamed) || slices.ContainsFunc(t.own, isBlamed)
	}
	tally := map[finding]int{}
	for _, d := range found {
		if key, shared := blamed(d); shared {
			tally[key]++
		}
	}
	kept := c.diagnostics[:firstDiagnostic]
	for _, d := range found {
		key, _ := blamed(d)
		switch tally[key] {
		case -1:
			continue
		case rows:
			tally[key] = -1
			d.Notes = []source.Note{place{d.File, d.Span}.note("the first row")}
			d.File, d.Span, d.Fix = key.file, key.span, nil
			d.Message = strings.Replace(d.Message, "this row", "each row", 1) + "; every row has this mistake"
		}
		kept = append(kept, d)
	}
	c.diagnostics = kept
}
