package draft

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/format"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Category marks the invariants that a draft wrote.
const Category = "recorded"

const notice = `# Drafted by "zsdl draft". These answers record what the library does, which may not be what it should do.
# Review each one, and delete or correct those that are wrong or that no other implementation need give.
`

func idPrefix(name string) string { return spec.IDPrefix(Category, name) }

// writer gives rows ids that the spec has not used.
type writer struct {
	text strings.Builder
	used spec.IDs
	// rows are by the id that each was given.
	rows map[string]*row
}

// table is rows of one line each. With steps, they differ only in their cells.
type table struct {
	steps   string
	columns []string
	rows    []*row
	cells   []value.List
}

// write returns the blocks that go after a spec's own text: tables for each name, and an invariant for each longer script.
func (d *drafter) write(chosen []*row) (string, map[string]*row) {
	s := d.Job.Spec
	w := &writer{used: spec.IDsOf(s), rows: map[string]*row{}}
	for _, t := range d.engine.Targets {
		own := slices.DeleteFunc(slices.Clone(chosen), func(r *row) bool { return r.target != t })
		// What returns comes before what raises, and the short before the long.
		slices.SortStableFunc(own, func(a, b *row) int { return cmp.Or(strings.Compare(a.text[:1], b.text[:1]), len(a.text)-len(b.text)) })
		for _, each := range d.tables(own) {
			w.table(idPrefix(t.Name.Name), each)
		}
		for _, r := range own {
			if strings.Contains(r.text, "\n") {
				w.invariant(r)
			}
		}
	}
	text := strings.TrimPrefix(w.text.String(), "\n")
	formatted, err := format.Source(source.New(s.File.Name, []byte(text)))
	if err == nil {
		text = formatted
	}
	if !strings.Contains(s.File.Text, notice[:strings.Index(notice, "\n")]) {
		text = notice + "\n" + text
	}
	return text, w.rows
}

func (w *writer) invariant(r *row) {
	name := r.target.Name.Name
	if r.Source != nil && r.Source.Test != "" {
		name = r.Source.Test
	}
	id, _ := w.used.Next(idPrefix(name))
	w.rows[id] = r
	fmt.Fprintf(&w.text, "\ninvariant %s:\n  category: %s\n%s", id, Category, spec.StepsField(r.text))
}

// tables returns one with columns for each shape that several rows share, and last one for the other rows of one line.
func (d *drafter) tables(rows []*row) (tables []*table) {
	rest := &table{columns: []string{"steps"}}
	for _, r := range rows {
		if strings.Contains(r.text, "\n") {
			continue
		}
		own := d.shapeOf(r)
		i := slices.IndexFunc(tables, func(t *table) bool { return own.steps != "" && t.steps == own.steps })
		if i < 0 {
			tables = append(tables, own)
		} else {
			tables[i].rows, tables[i].cells = append(tables[i].rows, r), append(tables[i].cells, own.cells...)
		}
	}
	tables = slices.DeleteFunc(tables, func(t *table) bool {
		if len(t.rows) == 1 {
			rest.rows, rest.cells = append(rest.rows, t.rows[0]), append(rest.cells, value.List{t.rows[0].text})
		}
		return len(t.rows) == 1
	})
	return append(tables, rest)
}

// shapeOf returns a table of one row. It has no steps unless the row is one call whose arguments and answer cells can hold.
func (d *drafter) shapeOf(r *row) *table {
	t := &table{rows: []*row{r}}
	steps, err := syntax.Parse(r.text, syntax.BareKeys)
	if err != nil || len(r.Script) > 1 {
		return t
	}
	var cells value.List
	step := r.Script.Last()
	toColumn := func(e *syntax.Expr, name string) bool {
		v, isData := e.Data(nil)
		if !syntax.IsName(name) || name == "id" || kinds.Lookup(kinds.StepsKind).Field(name) != nil || slices.Contains(t.columns, name) ||
			strings.Contains(" "+r.text, " "+name+"(") || kinds.LookupHelper(name, d.Job.Spec.Library.Backend.Driver) != nil {
			name = "arg" + strconv.Itoa(len(t.columns)+1)
		}
		isData = isData && e.Find(func(part *syntax.Expr) bool { return part.Text == "undefined" || part.IsBigInt() }) == nil
		t.columns, cells, *e = append(t.columns, name), append(cells, v), syntax.Expr{Kind: syntax.Name, Text: name}
		return isData && fitsCell(v)
	}
	var made, expected *syntax.Expr
	syntax.WalkExprs(steps.Body, func(e *syntax.Expr) {
		if e.Kind == syntax.Comparison && made == nil {
			expected = e.Operands[1]
		}
		if (e.Kind == syntax.Call || e.Kind == syntax.New) && made == nil && !e.Operands[0].IsName("list") && !e.Operands[0].IsName("str") {
			made = e
		}
	})
	fits := made != nil && len(made.Operands) == len(step.Args)+1
	for i := 0; fits && i < len(step.Args); i++ {
		arg := made.Operands[i+1]
		if arg.Kind == syntax.Keyword {
			arg = arg.Operands[0]
		}
		fits = toColumn(arg, step.ParamName(i))
	}
	if fits && (expected == nil || toColumn(expected, "result")) && len(cells) > 0 {
		t.steps, t.cells = strings.TrimSuffix(d.engine.Printer().Steps(steps.Body), "\n"), []value.List{cells}
	}
	return t
}

// fitsCell reports whether a value reads back from its JSON as it is.
func fitsCell(v value.Value) bool {
	fits := true
	generate.Walk(generate.Args{v}, func(part value.Value) {
		switch part := part.(type) {
		case value.Bytes, value.Tuple:
			fits = false
		case float64:
			fits = fits && !math.IsNaN(part) && !math.IsInf(part, 0)
		case *value.Map:
			fits = fits && !part.Has("type") && !part.Has("<<")
		}
	})
	return fits
}

func quoted(steps string) string { return "'" + strings.ReplaceAll(steps, "'", "''") + "'" }

func (w *writer) table(prefix string, t *table) {
	for i, r := range t.rows {
		id, number := w.used.Next(prefix)
		w.rows[id] = r
		if i == 0 {
			name := prefix
			if number > 1 {
				name = fmt.Sprintf("%s_%d", prefix, number)
			}
			fmt.Fprintf(&w.text, "\ntable %s:\n  category: %s\n  id_prefix: %s\n", name, Category, prefix)
			if t.steps != "" {
				fmt.Fprintf(&w.text, "  steps: %s\n", value.Scalar(t.steps))
			}
			fmt.Fprintf(&w.text, "  columns: [id, %s]\n  rows:\n", strings.Join(t.columns, ", "))
		}
		cells := quoted(r.text)
		if t.steps != "" {
			cells = strings.Join(value.Strings(value.ListOf(t.cells[i], syntax.Printer{JavaScript: true}.Value)), ", ")
		}
		fmt.Fprintf(&w.text, "    - [%d, %s]\n", number, cells)
	}
}
