package scan

import (
	"slices"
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
	return len(s.indents) == 2 && strings.TrimLeft(s.text[s.lineStart:s.at], " ") == "" && s.followsRowsKey(len(s.tokens))
}

func (s *Scanner) inUnsharedRows() bool {
	start := s.indents[len(s.indents)-1].first - 1
	return len(s.indents) == 3 && s.followsRowsKey(start) &&
		!slices.ContainsFunc(s.tokens[:start], func(t Token) bool { return t.Kind == Anchor })
}

// followsRowsKey reports whether the tokens before an index end with a table's `rows:`.
func (s *Scanner) followsRowsKey(index int) bool {
	head, _, _ := strings.Cut(s.tokens[0].Text, " ")
	if head != "table" || s.base != 1 || s.indents[1].opener != MappingStart {
		return false
	}
	key := index - 1
	for key > 0 && (s.tokens[key].Kind.IsProperty() || s.tokens[key].Kind == Colon) {
		key--
	}
	return s.tokens[key].Text == "rows"
}

// Bracketed returns the tokens of a value in brackets that has been read before.
func (s *Scanner) Bracketed(text string, value source.Span) []Token {
	s.Reset(text)
	s.at, s.lineStart = value.Start, value.Start
	s.begin(value.End, indent{column: -1})
	for s.token(); len(s.flows) > 0; s.token() {
		s.skipToToken()
	}
	return s.tokens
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
