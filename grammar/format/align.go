package format

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
)

// maxSlack is how much wider than the median a cell may be and still widen its
// column. A wider one sticks out, and costs only its own row its alignment.
const maxSlack = 32

// stop is a place in the output before which spaces may be put. A long table has millions, so they are kept small.
type stop struct {
	offset                int
	line, column, padding int32
}

func (p *printer) stop() stop {
	return stop{offset: len(p.out), line: int32(p.line), column: int32(p.column)}
}

// table collects the cells of the rows that are being written.
type table struct {
	// cells holds, for every table so far, where cells after a row's first start.
	cells []stop
	// rowStarts indexes cells, for the rows of the current table.
	rowStarts []int
	row       *grammar.Node
	// rowLine is the row's first line, and lastLine the last of the row before.
	rowLine  int32
	lastLine int
	// fixed is set once padding the row would move something else.
	fixed bool
}

// entry writes an item of a sequence, and takes note of it if it is a row or a cell.
func (l *layout) entry(sequence, item *grammar.Node, where place) {
	unfolded, _ := l.file.Unfold(grammar.Row{Node: item})
	item = unfolded.Node
	switch {
	case sequence == l.row:
		l.cell(item, where)
	case l.tables[sequence]:
		l.tableRow(item, where)
	default:
		l.node(item, where)
	}
}

func (l *layout) tableRow(row *grammar.Node, where place) {
	// Rows that share a line form no columns.
	sharesLine := len(l.rowStarts) > 0 && l.line == l.lastLine && l.text[l.at-1] == ',' && !l.nextStartsLine()
	if sharesLine {
		l.cells = l.cells[:l.rowStarts[len(l.rowStarts)-1]]
	}
	start := len(l.cells)
	l.rowStarts, l.fixed = append(l.rowStarts, start), sharesLine
	if row.Style == grammar.FlowStyle {
		l.row = row
	}
	l.node(row, where)
	l.row, l.lastLine = nil, l.line
	if l.fixed {
		l.cells = l.cells[:start]
	}
}

// cell notes the cells on a row's first line. If one of them runs on to the
// next, that is lined up with its bracket, which must then stay where it is.
func (l *layout) cell(cell *grammar.Node, where place) {
	l.gap(where, where.indent)
	start := l.stop()
	if cell == l.row.Items[0] {
		l.rowLine = start.line
	} else if start.line == l.rowLine {
		l.cells = append(l.cells, start)
	}
	l.node(cell, place{indent: where.indent})
	l.fixed = l.fixed || start.line == l.rowLine && l.line > int(start.line)
}

// endEntries aligns a table's rows once they are all written.
func (l *layout) endEntries(sequence *grammar.Node) {
	if len(l.rowStarts) == 0 || !l.tables[sequence] {
		return
	}
	rows, end := make([][]stop, len(l.rowStarts)), len(l.cells)
	for i, start := range slices.Backward(l.rowStarts) {
		rows[i], end = l.cells[start:end], start
	}
	align(rows)
	l.rowStarts = l.rowStarts[:0]
}

// align pads the stops of each row so that the nth of all stand in one column.
func align(rows [][]stop) {
	type cursor struct {
		rest []stop
		// shift is the padding so far; sticksOut is set while the row is past its column.
		shift     int32
		sticksOut bool
	}
	cursors := make([]cursor, len(rows))
	for i, row := range rows {
		cursors[i].rest = row
	}
	var wanted []int32
	for {
		cursors = slices.DeleteFunc(cursors, func(c cursor) bool { return len(c.rest) == 0 })
		if len(cursors) == 0 {
			return
		}
		wanted = wanted[:0]
		for _, c := range cursors {
			if !c.sticksOut {
				wanted = append(wanted, c.rest[0].column+c.shift)
			}
		}
		column := sharedColumn(wanted)
		for i := range cursors {
			c := &cursors[i]
			short := column - c.rest[0].column - c.shift
			c.rest[0].padding = max(short, 0)
			c.rest, c.shift, c.sticksOut = c.rest[1:], c.shift+max(short, 0), short < 0
		}
	}
}

// sharedColumn returns the last of the wanted columns that is not far out.
func sharedColumn(wanted []int32) int32 {
	if len(wanted) == 0 {
		return 0
	}
	slices.Sort(wanted)
	tooFar, _ := slices.BinarySearch(wanted, wanted[(len(wanted)-1)/2]+maxSlack+1)
	return wanted[tooFar-1]
}

// alignComments lines up the comments of neighbouring lines, as the rows'
// padding leaves them.
func (l *layout) alignComments() {
	var run [][]stop
	cells := l.cells
	for i := range l.comments {
		comment := &l.comments[i]
		for ; len(cells) > 0 && cells[0].line <= comment.line; cells = cells[1:] {
			if cells[0].line == comment.line {
				comment.column += cells[0].padding
			}
		}
		if i > 0 && comment.line > l.comments[i-1].line+1 {
			align(run)
			run = run[:0]
		}
		run = append(run, l.comments[i:i+1])
	}
	align(run)
}

// aligned returns the output with all padding put in.
func (l *layout) aligned() string {
	l.alignComments()
	stops := slices.DeleteFunc(append(l.cells, l.comments...), func(s stop) bool { return s.padding == 0 })
	slices.SortFunc(stops, func(a, b stop) int { return a.offset - b.offset })
	var text strings.Builder
	size := len(l.out)
	for _, s := range stops {
		size += int(s.padding)
	}
	text.Grow(size)
	done := 0
	for _, s := range stops {
		text.Write(l.out[done:s.offset])
		text.WriteString(strings.Repeat(" ", int(s.padding)))
		done = s.offset
	}
	text.Write(l.out[done:])
	return text.String()
}
