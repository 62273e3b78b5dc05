package grammar

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// rowReader reads a table's rows one at a time, so that a broken one costs no
// other and those that an edit left alone can be taken over.
type rowReader struct {
	*parser
	scan.RowList
	// tolerant makes a BadNode of a broken row, where otherwise the table fails.
	tolerant bool
	rows     []*Node
}

// readRows is the scanner's Rows. It leaves the rows in spilled.
func (p *parser) readRows(list scan.RowList, tolerant bool) (end int, problem *source.Diagnostic) {
	r := rowReader{parser: p, RowList: list, tolerant: tolerant}
	r.rowScanner.Reset(p.text[:list.Limit])
	r.rowScanner.Spill = p.spill
	for r.rowScanner.Seek(list.Start); ; {
		at, _ := r.rowScanner.Next()
		if !r.startsRow(at) {
			break
		}
		if r.reuseRows(at) {
			continue
		}
		if problem := r.row(at); problem != nil {
			return 0, problem
		}
	}
	end = r.rows[len(r.rows)-1].Span.End
	r.rowScanner.Seek(end)
	p.scanner.Comments = append(p.scanner.Comments, r.rowScanner.Comments...)
	r.rowScanner.Reset("")
	p.builder.spilled[list.Start] = r.rows
	return end, nil
}

// startsRow reports whether what starts a line there is meant as a row.
func (r *rowReader) startsRow(at int) bool {
	indent, rest := r.text[scan.LineStart(r.text, at):at], r.text[at:r.Limit]
	isInside := len(indent) > r.KeyColumn || strings.Contains(indent, "\t")
	return scan.StartsItem(rest) && (isInside || len(indent) == r.Column) || strings.HasPrefix(rest, "[") && isInside
}

func (r *rowReader) isAligned(at int) bool {
	indent := r.text[scan.LineStart(r.text, at):at]
	return len(indent) == r.Column && !strings.Contains(indent, "\t")
}

func (r *rowReader) row(at int) *source.Diagnostic {
	problem := r.tryRow(at, r.Limit)
	if problem == nil || !r.tolerant || len(r.problems) >= maxErrors {
		return problem
	}
	// Its brackets or quotes may have run on into the next row, or that may be the broken one.
	end, next := r.rowEnd(at)
	r.rowScanner.Seek(at)
	if problem = r.tryRow(at, next); problem != nil {
		r.problems = append(r.problems, *problem)
		end = max(end, scan.LineEnd(r.text[:next], problem.Span.Start)) // It may be in a comment below.
		start := end - len(strings.TrimLeft(strings.TrimPrefix(r.text[at:end], "-"), " "))
		r.rows = append(r.rows, &Node{Kind: BadNode, Span: source.Span{Start: min(start, problem.Span.Start), End: end}})
		r.rowScanner.Seek(at)
		r.rowScanner.Seek(end)
	}
	return nil
}

func (r *rowReader) tryRow(at, limit int) *source.Diagnostic {
	tokens, problem := r.rowScanner.Row(r.RowList, limit)
	if problem == nil {
		var row []*Node
		row, problem = parse(r.parser, rowItemsParser(), tokens, 1, (*rowItems).nodes)
		if problem == nil {
			r.rows = append(r.rows, row...)
			return nil
		}
	}
	r.forgetSpilled(at)
	return problem
}

// rowEnd goes by indentation to find where a row's text ends, and where the
// line after it starts. Rows that are out of line together count as one.
func (r *rowReader) rowEnd(start int) (end, next int) {
	text := r.text[:r.Limit]
	inBrackets := strings.HasPrefix(strings.TrimLeft(text[start:], "- "), "[")
	end = scan.LineEnd(text, start)
	for line := end + 1; line < len(text); line = scan.LineEnd(text, line) + 1 {
		whole := text[line:scan.LineEnd(text, line)]
		content := strings.TrimLeft(whole, " \t")
		at := line + len(whole) - len(content)
		switch {
		case content == "" || content[0] == '#':
			continue
		case r.startsRow(at) && !r.isAligned(start) && !r.isAligned(at), content[0] == ']' || content[0] == '}':
		case len(whole)-len(strings.TrimLeft(whole, " ")) <= r.Column, inBrackets && scan.StartsItem(content):
			return end, line
		}
		end = line + len(whole)
	}
	return end, len(text)
}
