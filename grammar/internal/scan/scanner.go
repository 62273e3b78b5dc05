package scan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// spillAbove is how many tokens of a block sequence are held at once.
const spillAbove = 2048

// Scanner reads one file. Its zero value is ready after Reset.
type Scanner struct {
	// Comments collects every comment passed.
	Comments []source.Span
	// Spill, if set, is handed runs of whole entries of a long block sequence,
	// which are then left out of the block's tokens. That keeps the tokens of a
	// huge table out of memory. unsharedRows is set for a table's rows that no alias can stand for.
	Spill func(sequenceStart int, entries []Token, unsharedRows bool) *source.Diagnostic
	// Rows, if set, reads a table's rows in the scanner's place, and says where they end.
	Rows func(RowList) (end int, problem *source.Diagnostic)

	text      string
	at        int
	lineStart int
	tokens    []Token
	indents   []indent
	// base counts the indents that are open around the entry being read.
	base int
	// unchecked is where the text starts that may still hold a control character.
	unchecked int
	flows     []flow
	// key is the innermost level's token that a later colon would make a key.
	key        pendingKey
	keyAllowed bool
	// tab is the offset of a tab just before the next token, or -1.
	tab int
}

// indent is an open block collection.
type indent struct {
	column int
	opener Kind
	// flush marks a sequence whose dashes stand in its parent mapping's column.
	flush bool
	// first is the index of the token after its start token.
	first int
}

// flow is an open bracket, with the pending key of the level outside it.
type flow struct {
	at    int
	outer pendingKey
}

type pendingKey struct {
	possible, required bool
	token              int
	at, lineStart, tab int
}

// Reset starts on a new text, keeping the scanner's buffers.
func (s *Scanner) Reset(text string) {
	*s = Scanner{text: text, tokens: s.tokens[:0], indents: s.indents[:0], flows: s.flows[:0]}
}

// Seek moves to offset, forgetting the comments from there on.
func (s *Scanner) Seek(offset int) {
	s.at = offset
	s.lineStart = LineStart(s.text, offset)
	for len(s.Comments) > 0 && s.Comments[len(s.Comments)-1].Start >= offset {
		s.Comments = s.Comments[:len(s.Comments)-1]
	}
}

// Next skips white space and comments and returns where the next block starts.
func (s *Scanner) Next() (offset, column int) {
	s.skipToToken()
	return s.at, s.column()
}

// Block returns the tokens of the top-level entry that starts here, reading no
// further than limit. They are valid until the next call. After a problem,
// whose File is left unset, they are the ones read so far.
func (s *Scanner) Block(limit int) ([]Token, *source.Diagnostic) {
	return s.entry(limit, []indent{{column: s.column(), opener: MappingStart}}, func() {
		if s.peek(0) == '{' {
			s.keyAllowed = false // The whole spec is one flow mapping.
		}
	})
}

// Tokens returns what Block last did.
func (s *Scanner) Tokens() []Token { return s.tokens }

// entry reads one entry of the innermost of some levels, after prepare.
func (s *Scanner) entry(limit int, levels []indent, prepare func()) ([]Token, *source.Diagnostic) {
	whole := s.text
	s.begin(limit, levels...)
	problem := catch(func() {
		tab := strings.IndexByte(s.text[s.lineStart:s.at], '\t')
		if tab >= 0 {
			s.failTab(s.lineStart + tab)
		}
		prepare()
		for s.token(); s.advance(); {
			s.token()
		}
		s.refuseControls()
	})
	s.text = whole
	return s.tokens, problem
}

func (s *Scanner) begin(limit int, levels ...indent) {
	s.text, s.tokens, s.flows = s.text[:limit], s.tokens[:0], s.flows[:0]
	s.indents, s.base = append(s.indents[:0], levels...), len(levels)
	s.key, s.keyAllowed, s.tab, s.unchecked = pendingKey{}, true, -1, s.at
}

// advance moves to the next token, closes the collections that end before it,
// and reports whether it belongs to this block.
func (s *Scanner) advance() bool {
	s.skipToToken()
	ended := s.at == len(s.text) || s.column() == 0 && IsDocumentMarker(s.text[s.at:])
	firstOnLine := s.lineStart >= s.last().Span.End
	if s.tab >= 0 && firstOnLine && !ended && s.tab-s.lineStart <= s.indentColumn() {
		s.failTab(s.tab)
	}
	if len(s.flows) > 0 {
		if ended {
			s.failUnclosed()
		}
		return true
	}
	if !ended && !firstOnLine {
		return true
	}
	if s.key.possible && s.key.required {
		s.failMissingColon(s.key.at)
	}
	s.key.possible, s.keyAllowed = false, true

	// A list's items, and a block of text, may start in their key's column.
	column, continues := s.column(), s.atIndicator('-') || s.peek(0) == '|' || s.peek(0) == '>'
	for len(s.indents) > s.base {
		top := s.indents[len(s.indents)-1]
		if !ended && (top.column < column || top.column == column && (continues || !top.flush)) {
			return true
		}
		s.indents = s.indents[:len(s.indents)-1]
		s.emit(BlockEnd, 0)
	}
	outer := s.indents[s.base-1]
	if outer.opener == SequenceStart {
		continues = continues && s.peek(0) != '-'
	} else {
		continues = continues || s.atIndicator(':')
	}
	return !ended && (column > outer.column || column == outer.column && continues)
}

func (s *Scanner) token() {
	inFlow := len(s.flows) > 0
	c := s.peek(0)
	switch {
	case c == '[':
		s.openFlow(OpenBracket)
	case c == '{':
		s.openFlow(OpenBrace)
	case c == ']':
		s.closeFlow(CloseBracket, '[')
	case c == '}':
		s.closeFlow(CloseBrace, '{')
	case c == ',':
		s.key.possible, s.keyAllowed = false, inFlow
		s.emit(Comma, 1)
	case c == '-' && s.blankAt(1):
		s.dash()
	case c == '?' && (inFlow || s.blankAt(1)):
		s.question()
	case c == ':' && (inFlow || s.blankAt(1)):
		s.colon()
	case (c == '|' || c == '>') && !inFlow:
		s.keyAllowed = false
		s.blockScalar()
	default:
		s.noteKey()
		s.keyAllowed = false
		s.nodeStart(c)
	}
}

func (s *Scanner) nodeStart(c byte) {
	switch c {
	case '&':
		s.name(Anchor)
		s.limitProperties()
	case '*':
		s.name(Alias)
	case '!':
		s.tag()
		s.limitProperties()
	case '"', '\'':
		s.quoted()
	case '`':
		s.failBacktick()
	case '|', '>', '%', '@':
		s.failNeedsQuotes(s.at, fmt.Sprintf("unquoted text cannot start with `%c`", c))
	default:
		s.plain()
	}
}

func (s *Scanner) openFlow(kind Kind) {
	s.noteKey()
	s.flows = append(s.flows, flow{at: s.at, outer: s.key})
	s.limitDepth()
	s.key, s.keyAllowed = pendingKey{}, true
	s.emit(kind, 1)
}

func (s *Scanner) closeFlow(kind Kind, opener byte) {
	if len(s.flows) == 0 {
		s.fail(s.span(1), "syntax", fmt.Sprintf("this `%c` has no `%c` to close", s.peek(0), opener))
	}
	top := s.flows[len(s.flows)-1]
	if s.text[top.at] != opener {
		s.failUnclosed()
	}
	// Dropping a trailing comma here spares the grammar a token of lookahead.
	n := len(s.tokens)
	if s.tokens[n-1].Kind == Comma {
		before := s.tokens[n-2].Kind
		if before != Comma && before != OpenBracket && before != OpenBrace {
			s.tokens = s.tokens[:n-1]
		}
	}
	s.flows = s.flows[:len(s.flows)-1]
	s.key, s.keyAllowed = top.outer, false
	s.emit(kind, 1)
}

func (s *Scanner) dash() {
	if len(s.flows) > 0 {
		s.failUnclosedBefore()
	}
	if !s.keyAllowed {
		s.fail(s.span(1), "syntax", "a `- ` list cannot start on this line; put each item on a line of its own, or write `[a, b]`")
	}
	s.refuseTab(s.tab)
	if s.Rows != nil && s.atRows() {
		s.rows()
		return
	}
	top := s.indents[len(s.indents)-1]
	column := s.column()
	if top.column < column || top.opener == MappingStart {
		s.open(indent{column: column, opener: SequenceStart, flush: top.column == column}, len(s.tokens), s.at)
	} else if len(s.tokens)-top.first > spillAbove && s.Spill != nil {
		if problem := s.Spill(s.tokens[top.first-1].Span.Start, s.tokens[top.first:], s.inUnsharedRows()); problem != nil {
			panic(problem)
		}
		s.tokens = s.tokens[:top.first]
	}
	s.emit(Dash, 1)
}

func (s *Scanner) question() {
	if len(s.flows) == 0 {
		if !s.keyAllowed {
			s.failNeedsQuotes(s.at, "unquoted text cannot start with `? `")
		}
		s.refuseTab(s.tab)
		s.openMapping(s.column(), len(s.tokens), s.at)
	}
	s.key.possible, s.keyAllowed = false, len(s.flows) == 0
	s.emit(Question, 1)
}

func (s *Scanner) colon() {
	inBlock := len(s.flows) == 0
	key := s.key
	s.key.possible = false
	if !key.possible || key.lineStart != s.lineStart {
		if inBlock && !s.keyAllowed {
			s.failStrayColon()
		}
		if inBlock {
			s.openMapping(s.column(), len(s.tokens), s.at)
		}
		s.keyAllowed = inBlock
		s.emit(Colon, 1)
		return
	}

	first := &s.tokens[key.token]
	if first.Kind == Scalar && first.Span.End == s.at {
		first.Kind = Key
		s.at++
	} else {
		s.tokens = slices.Insert(s.tokens, key.token, Token{Kind: Question, Span: source.Span{Start: key.at, End: key.at}})
		s.emit(Colon, 1)
	}
	if inBlock {
		s.refuseTab(key.tab)
		s.openMapping(key.at-key.lineStart, key.token, key.at)
	}
	s.keyAllowed = false
}

func (s *Scanner) noteKey() {
	if s.keyAllowed {
		required := len(s.flows) == 0 && s.indentColumn() == s.column()
		s.key = pendingKey{possible: true, required: required, token: len(s.tokens), at: s.at, lineStart: s.lineStart, tab: s.tab}
	}
}

func (s *Scanner) openMapping(column, index, at int) {
	if s.indentColumn() < column {
		s.open(indent{column: column, opener: MappingStart}, index, at)
	}
}

func (s *Scanner) open(level indent, index, at int) {
	level.first = index + 1
	s.indents = append(s.indents, level)
	s.limitDepth()
	s.tokens = slices.Insert(s.tokens, index, Token{Kind: level.opener, Span: source.Span{Start: at, End: at}})
}

// emit adds a token that is the next size bytes.
func (s *Scanner) emit(kind Kind, size int) {
	s.tokens = append(s.tokens, Token{Kind: kind, Span: s.span(size)})
	s.at += size
}

func (s *Scanner) last() Token { return s.tokens[len(s.tokens)-1] }

func (s *Scanner) indentColumn() int { return s.indents[len(s.indents)-1].column }
