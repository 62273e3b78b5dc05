package scan

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// RowList is the place of a table's rows, where those are `- ` items.
type RowList struct {
	// Start is the offset of the first dash, and Limit the end of what may be read.
	Start, Limit int
	// Column is that of the dashes, and KeyColumn that of `rows:`.
	Column, KeyColumn int
}

// Row is Block for the one row that starts here.
func (s *Scanner) Row(list RowList, limit int) ([]Token, *source.Diagnostic) {
	levels := []indent{{}, {column: list.KeyColumn, opener: MappingStart}, {column: list.Column, opener: SequenceStart}}
	return s.entry(limit, levels, func() {
		switch {
		case s.peek(0) != '-':
			s.failMissingDash(source.Span{Start: s.at, End: s.at + len(strings.TrimRight(s.text[s.at:LineEnd(s.text, s.at)], " \t"))})
		case s.column() != list.Column:
			s.fail(s.span(1), "syntax", "this row's indentation differs from that of the first; line it up with the other rows")
		}
	})
}

// atRows reports whether a sequence that opens here is a table's rows.
func (s *Scanner) atRows() bool {
	if s.Rows == nil || s.base != 1 || len(s.indents) != 2 || s.indents[1].opener != MappingStart ||
		strings.TrimLeft(s.text[s.lineStart:s.at], " ") != "" {
		return false
	}
	key := len(s.tokens) - 1
	for s.tokens[key].Kind.IsProperty() {
		key--
	}
	if s.tokens[key].Kind == Colon {
		key--
	}
	head, _, _ := strings.Cut(s.tokens[0].Text, " ")
	return head == "table" && s.tokens[key].Text == "rows"
}

// rows hands the rows that start here to Rows, and leaves one token for them.
func (s *Scanner) rows() {
	s.refuseControls()
	start := s.at
	end, problem := s.Rows(RowList{Start: start, Limit: len(s.text), Column: s.column(), KeyColumn: s.indentColumn()})
	if problem != nil {
		panic(problem)
	}
	s.tokens = append(s.tokens, Token{Kind: Rows, Span: source.Span{Start: start, End: end}})
	s.Seek(end)
	s.unchecked, s.key.possible, s.keyAllowed = end, false, false
}
