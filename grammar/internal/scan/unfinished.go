package scan

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Cursor may be put in unfinished text, so that a scalar stands there even when nothing is typed yet.
const Cursor = "\x01"

// Unfinished is Block for text that is still being typed, up to limit. It goes
// by indentation, and supplies the tokens that are missing: a bracket or quote
// closes where its entry ends, and a word with no colon yet is a key. Scalars
// are left as they are written.
func (s *Scanner) Unfinished(limit int) []Token {
	whole := s.text
	s.begin(limit, indent{column: s.column(), opener: MappingStart})
	for s.skipToToken(); s.at < len(s.text); s.skipToToken() {
		firstOnLine := len(s.tokens) == 0 || s.lineStart >= s.last().Span.End
		c := s.peek(0)
		switch {
		case len(s.flows) > 0 && firstOnLine && s.column() <= s.indentColumn() && c != ']' && c != '}':
			s.supplyCloser()
		case len(s.flows) > 0:
			s.looseFlowToken()
		case firstOnLine:
			s.looseLine()
		case s.awaitsValue():
			s.looseValue(false)
		default:
			s.skipLine()
		}
	}
	for len(s.flows) > 0 {
		s.supplyCloser()
	}
	for range s.indents[1:] {
		s.emit(BlockEnd, 0)
	}
	s.text = whole
	return s.tokens
}

func (s *Scanner) skipLine() { s.at = LineEnd(s.text, s.at) }

func (s *Scanner) awaitsValue() bool {
	if len(s.tokens) == 0 {
		return false
	}
	last := s.last().Kind
	return last == Colon || last == Dash || last.IsProperty()
}

// looseLine starts a line, which belongs to the innermost collection whose parent is indented less.
func (s *Scanner) looseLine() {
	column, dash := s.column(), s.atIndicator('-')
	isUnder := func(parent indent, inList bool) bool {
		return column > parent.column || column == parent.column && dash && inList && parent.opener == MappingStart
	}
	for n := len(s.indents); n > 1 && !isUnder(s.indents[n-2], s.indents[n-1].opener == SequenceStart); n-- {
		s.indents = s.indents[:n-1]
		s.emit(BlockEnd, 0)
	}
	top := &s.indents[len(s.indents)-1]
	switch {
	case s.awaitsValue() && isUnder(*top, true):
		s.looseValue(true)
	case top.opener == SequenceStart && dash:
		top.column = column
		s.emit(Dash, 1)
	case top.opener == SequenceStart:
		top.column = column
		s.emit(Dash, 0)
		if !s.looseOpener() {
			s.looseScalar("", false)
		}
	case dash:
		s.skipLine()
	default:
		top.column = column
		s.looseKey()
	}
}

// looseValue starts what follows a colon or a dash.
func (s *Scanner) looseValue(ownLine bool) {
	c, mayNest := s.peek(0), (ownLine || s.last().Kind == Dash) && len(s.indents) < MaxDepth
	switch {
	case s.looseProperty(), s.looseOpener():
	case mayNest && s.atIndicator('-'):
		s.open(indent{column: s.column(), opener: SequenceStart}, len(s.tokens), s.at)
		s.emit(Dash, 1)
	case (c == '|' || c == '>') && s.attempt(s.blockScalar), s.looseAlias():
	case mayNest && (ownLine && c != '"' && c != '\'' || s.keyAhead()):
		s.open(indent{column: s.column(), opener: MappingStart}, len(s.tokens), s.at)
		s.looseKey()
	default:
		s.looseScalar("", true)
	}
}

func (s *Scanner) looseKey() {
	s.emit(Question, 0)
	s.looseScalar(":", false)
	if !s.takeColon() {
		s.emit(Colon, 0)
		s.skipLine()
	}
}

func (s *Scanner) keyAhead() bool {
	at, count := s.at, len(s.tokens)
	s.looseScalar(":", false)
	found := s.takeColon()
	s.at, s.tokens = at, s.tokens[:count]
	return found
}

func (s *Scanner) takeColon() bool {
	at := s.at
	s.skipSpaces()
	if s.peek(0) != ':' {
		s.at = at
		return false
	}
	s.emit(Colon, 1)
	return true
}

func (s *Scanner) looseFlowToken() {
	c, last := s.peek(0), s.last().Kind
	startsMember := last == Comma || last == OpenBracket || last == OpenBrace
	opener := s.text[s.flows[len(s.flows)-1].at]
	switch {
	case c == ']' && opener == '[', c == '}' && opener == '{':
		s.supplyCloser()
		s.tokens[len(s.tokens)-1].Span = s.span(1)
		s.at++
	case c == ']' || c == '}':
		s.supplyCloser()
	case c == ':' || c == ',' && startsMember:
		s.at++
	case c == ',':
		s.emit(Comma, 1)
	case !startsMember && !s.awaitsValue():
		s.emit(Comma, 0)
	case s.looseProperty(), s.looseOpener(), s.looseAlias():
	case c == '[' || c == '{': // They nest too deep.
		s.skipLine()
	default:
		at, first := s.at, len(s.tokens)
		s.looseScalar(":,[]{}", c == '"' || c == '\'')
		if startsMember && s.takeColon() {
			s.tokens = slices.Insert(s.tokens, first, Token{Kind: Question, Span: source.Span{Start: at, End: at}})
		}
	}
}

func (s *Scanner) looseOpener() bool {
	kind, isOpener := map[byte]Kind{'[': OpenBracket, '{': OpenBrace}[s.peek(0)]
	if !isOpener || len(s.indents)+len(s.flows) >= MaxDepth {
		return false
	}
	s.flows = append(s.flows, flow{at: s.at})
	s.emit(kind, 1)
	return true
}

// supplyCloser closes the innermost brackets after their last member.
func (s *Scanner) supplyCloser() {
	if s.last().Kind == Comma {
		s.tokens = s.tokens[:len(s.tokens)-1]
	}
	closer := Token{Kind: CloseBracket, Span: source.Span{Start: s.last().Span.End, End: s.last().Span.End}}
	if s.text[s.flows[len(s.flows)-1].at] == '{' {
		closer.Kind = CloseBrace
	}
	s.tokens, s.flows = append(s.tokens, closer), s.flows[:len(s.flows)-1]
}

// looseProperty reads a value's first tag or anchor, unless that is being typed.
func (s *Scanner) looseProperty() bool {
	kind, isProperty := map[byte]Kind{'!': Tag, '&': Anchor}[s.peek(0)]
	n := len(s.tokens)
	if !isProperty || s.last().Kind == kind || s.last().Kind.IsProperty() && s.tokens[n-2].Kind == kind {
		return false
	}
	word := s.text[s.at:]
	end := strings.IndexAny(word, " \t\r\n,]}")
	if end >= 0 {
		word = word[:end]
	}
	if strings.Contains(word, Cursor) || word == "&" {
		return false
	}
	s.emit(kind, len(word))
	s.tokens[len(s.tokens)-1].Text = strings.TrimPrefix(word, "&")
	return true
}

func (s *Scanner) looseAlias() bool {
	return s.peek(0) == '*' && !s.last().Kind.IsProperty() && s.attempt(func() { s.name(Alias) })
}

// attempt reports whether read succeeds, and undoes it if not.
func (s *Scanner) attempt(read func()) bool {
	at, lineStart, comments := s.at, s.lineStart, len(s.Comments)
	if catch(read) == nil {
		return true
	}
	s.at, s.lineStart, s.Comments = at, lineStart, s.Comments[:comments]
	return false
}

// looseScalar reads up to its closing quote, a comment or one of stops. If it
// may continue, it takes in the lines that are indented under it.
func (s *Scanner) looseScalar(stops string, mayContinue bool) {
	start := s.at
	mark := s.peek(0)
	if mark == '"' || mark == '\'' {
		text := s.looseQuoted(mark, mayContinue)
		s.emitScalar(mark, start, s.at, text)
		return
	}
	s.loosePlain(stops)
	text := s.text[start:s.at]
	for mayContinue && s.nextLineIsDeeper() {
		s.loosePlain(stops)
	}
	s.emitScalar(0, start, s.at, text)
}

func (s *Scanner) loosePlain(stops string) {
	for i := s.at; i < len(s.text) && !isBreak(s.text[i]); i++ {
		c := s.text[i]
		if c == '#' && isBlank(s.text[i-1]) || strings.IndexByte(stops, c) >= 0 && (c != ':' || i+1 == len(s.text) || isBlank(s.text[i+1])) {
			return
		}
		if !isSpace(c) {
			s.at = i + 1
		}
	}
}

func (s *Scanner) looseQuoted(mark byte, mayContinue bool) string {
	s.at++
	for from := s.at; ; {
		c, next := s.peek(0), s.peek(1)
		switch {
		case mark == '\'' && c == mark && next == mark, mark == '"' && c == '\\' && (next == mark || next == c):
			s.at += 2
		case c == mark:
			s.at++
			return s.text[from : s.at-1]
		case !isBreak(c):
			s.at++
		case !mayContinue || !s.nextLineIsDeeper():
			return s.text[from:s.at]
		}
	}
}

// nextLineIsDeeper moves to the next line's text if that is indented under the innermost collection.
func (s *Scanner) nextLineIsDeeper() bool {
	at, lineStart, comments := s.at, s.lineStart, len(s.Comments)
	s.skipToToken()
	if s.at < len(s.text) && s.lineStart > at && s.column() > s.indentColumn() {
		return true
	}
	s.at, s.lineStart, s.Comments = at, lineStart, s.Comments[:comments]
	return false
}
