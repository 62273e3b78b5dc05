package scan

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

func (s *Scanner) emitScalar(mark byte, start, end int, text string) {
	s.tokens = append(s.tokens, Token{Kind: Scalar, Mark: mark, Span: source.Span{Start: start, End: end}, Text: text})
}

// plain reads an unquoted scalar. One that fits a line is a slice of the source.
func (s *Scanner) plain() {
	start := s.at
	s.plainLine()
	var folded []byte
	for {
		end, lineStart := s.at, s.lineStart
		breaks := s.continuePlain()
		from := s.at
		if breaks > 0 {
			s.plainLine()
		}
		if s.at == from {
			s.at, s.lineStart = end, lineStart
			break
		}
		if folded == nil {
			folded = append(folded, s.text[start:end]...)
		}
		folded = append(appendFold(folded, breaks), s.text[from:s.at]...)
	}
	if folded == nil {
		s.emitScalar(0, start, s.at, s.text[start:s.at])
	} else {
		s.emitScalar(0, start, s.at, string(folded))
	}
}

// plainLine moves past the part of a plain scalar that is on this line.
func (s *Scanner) plainLine() {
	inFlow, text := len(s.flows) > 0, s.text
	for i := s.at; i < len(text); i++ {
		c := text[i]
		switch c {
		case ' ', '\t':
			continue
		case '\n', '\r':
			return
		case '#':
			if isBlank(text[i-1]) {
				return
			}
		case ':':
			if i+1 == len(text) || isBlank(text[i+1]) || inFlow && isFlowIndicator(text[i+1]) {
				return
			}
		case ',', '?', '[', ']', '{', '}':
			if inFlow {
				return
			}
		}
		s.at = i + 1
	}
}

// continuePlain moves to where a plain scalar may go on, and returns how many
// line breaks lie between. It returns 0 if the scalar has ended.
func (s *Scanner) continuePlain() (breaks int) {
	for s.skipSpaces(); s.atBreak(); breaks++ {
		s.skipBreak()
		for s.peek(0) == ' ' {
			s.at++
		}
		indented := s.column() > s.indentColumn() || len(s.flows) > 0 && s.peek(0) != '\t'
		s.skipSpaces()
		if !s.atBreak() && !indented || s.column() == 0 && IsDocumentMarker(s.text[s.at:]) {
			return 0
		}
	}
	return breaks
}

// appendFold appends what a run of line breaks inside a scalar stands for.
func appendFold(out []byte, breaks int) []byte {
	if breaks == 1 {
		return append(out, ' ')
	}
	return appendBreaks(out, breaks-1)
}

func appendBreaks(out []byte, count int) []byte {
	for range count {
		out = append(out, '\n')
	}
	return out
}

// quoted reads a scalar in single or double quotes. One with no escape or line
// break is a slice of the source.
func (s *Scanner) quoted() {
	start, mark := s.at, s.peek(0)
	s.at++
	var decoded []byte
	from := s.at
	for {
		c := s.peek(0)
		switch {
		case c == '\'' && mark == c && s.peek(1) == c:
			decoded = append(decoded, s.text[from:s.at+1]...)
			s.at += 2
		case c == mark:
			text := s.text[from:s.at]
			if len(decoded) > 0 {
				text = string(append(decoded, text...))
			}
			s.at++
			if start < s.lineStart && !s.blankAt(0) && strings.IndexByte(",]}:#", s.peek(0)) < 0 {
				s.failUnclosedQuote(start) // This quote opens another text.
			}
			s.emitScalar(mark, start, s.at, text)
			return
		case c == '\\' && mark == '"':
			decoded = s.escape(append(decoded, s.text[from:s.at]...), start)
		case isBreak(c):
			decoded = appendFold(append(decoded, strings.TrimRight(s.text[from:s.at], " \t")...), s.quotedBreaks(start))
		default:
			s.at++
			continue
		}
		from = s.at
	}
}

func (s *Scanner) escape(decoded []byte, quote int) []byte {
	if isBreak(s.peek(1)) {
		s.at++
		return appendBreaks(decoded, s.quotedBreaks(quote)-1)
	}
	decoded, size := Unescape(decoded, s.text[s.at:])
	if size == 0 {
		s.failEscape(quote)
	}
	s.at += size
	return decoded
}

func (s *Scanner) quotedBreaks(quote int) (breaks int) {
	for ; s.atBreak(); breaks++ {
		s.skipBreak()
		// YAML would let a quote swallow whole checks, but no one means that.
		if IsDocumentMarker(s.text[s.at:]) || isCheckHead(s.text[s.at:LineEnd(s.text, s.at)]) {
			s.failUnclosedQuote(quote)
		}
		s.skipSpaces()
	}
	if s.at == len(s.text) {
		s.failUnclosedQuote(quote)
	}
	return breaks
}

// blockScalar reads a `|` or `>` scalar. Its span ends with its last line of text.
func (s *Scanner) blockScalar() {
	start, mark := s.at, s.peek(0)
	chomping, column := s.blockHeader()
	end := s.at
	s.blockHeaderEnd(start)
	breaks := 0
	if column == 0 {
		column, breaks = s.detectBlockIndent()
	} else {
		breaks = s.blockBreaks(column)
	}

	var out []byte
	lineEnded, wasFoldable := false, false
	for s.column() == column && s.at < len(s.text) {
		foldable := mark == '>' && !isSpace(s.peek(0))
		switch {
		case wasFoldable && foldable:
			out = appendFold(out, breaks+1)
		case lineEnded:
			out = appendBreaks(out, breaks+1)
		default:
			out = appendBreaks(out, breaks)
		}
		end = LineEnd(s.text, s.at)
		out = append(out, s.text[s.at:end]...)
		s.at = end
		lineEnded, wasFoldable = s.atBreak(), foldable
		if lineEnded {
			s.skipBreak()
		}
		breaks = s.blockBreaks(column)
	}
	if s.peek(0) == '\t' {
		s.failTab(s.at)
	}
	if lineEnded && chomping != '-' {
		out = append(out, '\n')
	}
	if chomping == '+' {
		out = appendBreaks(out, breaks)
	}
	s.emitScalar(mark, start, end, string(out))
}

// blockHeader reads the indicators; column is 0 unless they give the indentation.
func (s *Scanner) blockHeader() (chomping byte, column int) {
	for s.at++; ; s.at++ {
		c := s.peek(0)
		switch {
		case (c == '+' || c == '-') && chomping == 0:
			chomping = c
		case '1' <= c && c <= '9' && column == 0:
			column = s.indentColumn() + int(c-'0')
		default:
			return chomping, column
		}
	}
}

func (s *Scanner) blockHeaderEnd(start int) {
	separated := s.blankAt(0)
	s.skipSpaces()
	if s.peek(0) == '#' && separated {
		s.skipComment()
	}
	if s.atBreak() {
		s.skipBreak()
	} else if s.at < len(s.text) {
		s.failNeedsQuotes(start, "a value that starts with `"+s.text[start:start+1]+"` is a block of text, which begins on the next line")
	}
}

func (s *Scanner) detectBlockIndent() (column, breaks int) {
	column = s.indentColumn() + 1
	for {
		switch {
		case s.peek(0) == ' ':
			s.at++
			column = max(column, s.column())
		case s.atBreak():
			s.skipBreak()
			breaks++
		default:
			return column, breaks
		}
	}
}

// blockBreaks skips empty lines and then the indentation, up to column.
func (s *Scanner) blockBreaks(column int) (breaks int) {
	for ; ; breaks++ {
		for s.column() < column && s.peek(0) == ' ' {
			s.at++
		}
		if !s.atBreak() {
			return breaks
		}
		s.skipBreak()
	}
}

// name reads an anchor or an alias.
func (s *Scanner) name(kind Kind) {
	size := 1
	for isNameByte(s.peek(size)) {
		size++
	}
	if size == 1 || !s.blankAt(size) && strings.IndexByte("?:,]}%@`", s.peek(size)) < 0 {
		s.failNeedsQuotes(s.at, "unquoted text cannot start with `"+s.text[s.at:s.at+1]+"`, which marks an anchor or an alias")
	}
	s.tokens = append(s.tokens, Token{Kind: kind, Span: s.span(size), Text: s.text[s.at+1 : s.at+size]})
	s.at += size
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '_'
}

// tag reads up to white space; the tree's linker refuses any that is not known.
func (s *Scanner) tag() {
	size := 1
	for !s.blankAt(size) && (len(s.flows) == 0 || s.peek(1) == '<' || !isFlowIndicator(s.peek(size))) {
		size++
	}
	text := s.text[s.at : s.at+size]
	if !s.blankAt(size) {
		s.fail(s.span(size), "syntax",
			"a tag needs a space and then its value, as in `!b64 \"\"` or `!tuple [1, 2]`; put text that starts with `!` in quotes")
	}
	name, ok := strings.CutPrefix(text, "!<tag:yaml.org,2002:")
	if ok && strings.HasSuffix(name, ">") {
		text = "!!" + strings.TrimSuffix(name, ">")
	}
	s.tokens = append(s.tokens, Token{Kind: Tag, Span: s.span(size), Text: text})
	s.at += size
}
