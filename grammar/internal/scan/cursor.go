package scan

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// IsDocumentMarker reports whether text, at the start of a line, begins with
// `---` or `...`.
func IsDocumentMarker(text string) bool {
	return (strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...")) && (len(text) == 3 || isBlank(text[3]))
}

// LineEnd returns the offset of the line break at or after offset, or the end of text.
func LineEnd(text string, offset int) int {
	for offset < len(text) && !isBreak(text[offset]) {
		offset++
	}
	return offset
}

// LineStart returns the offset at which the line that holds offset starts.
func LineStart(text string, offset int) int {
	for offset > 0 && !isBreak(text[offset-1]) {
		offset--
	}
	return offset
}

// StartsItem reports whether text begins with the `- ` of a list's item.
func StartsItem(text string) bool {
	return strings.HasPrefix(text, "-") && (len(text) == 1 || isBlank(text[1]))
}

// isCheckHead reports whether line starts with `invariant ID:` or `table ID:`.
func isCheckHead(line string) bool {
	keyword, rest, _ := strings.Cut(line, " ")
	id, _, _ := strings.Cut(rest, " ")
	return isCheckKeyword(keyword) && strings.HasSuffix(id, ":")
}

func isCheckKeyword(word string) bool { return word == "invariant" || word == "table" }

func isBreak(c byte) bool { return c == '\n' || c == '\r' }
func isSpace(c byte) bool { return c == ' ' || c == '\t' }
func isBlank(c byte) bool { return isSpace(c) || isBreak(c) }

func isFlowIndicator(c byte) bool {
	return c == ',' || c == '[' || c == ']' || c == '{' || c == '}'
}

// peek returns the byte that far ahead; the end of the text reads as a line break.
func (s *Scanner) peek(ahead int) byte {
	if s.at+ahead < len(s.text) {
		return s.text[s.at+ahead]
	}
	return '\n'
}

func (s *Scanner) blankAt(ahead int) bool { return isBlank(s.peek(ahead)) }

func (s *Scanner) atIndicator(c byte) bool { return s.peek(0) == c && s.blankAt(1) }

func (s *Scanner) atBreak() bool { return s.at < len(s.text) && isBreak(s.text[s.at]) }

// column counts bytes: only ASCII can stand before a token whose column matters.
func (s *Scanner) column() int { return s.at - s.lineStart }

func (s *Scanner) span(size int) source.Span {
	return source.Span{Start: s.at, End: min(s.at+size, len(s.text))}
}

func (s *Scanner) skipSpaces() {
	for isSpace(s.peek(0)) {
		s.at++
	}
}

func (s *Scanner) skipBreak() {
	if strings.HasPrefix(s.text[s.at:], "\r\n") {
		s.at++
	}
	s.at++
	s.lineStart = s.at
}

func (s *Scanner) skipComment() {
	start := s.at
	s.at = LineEnd(s.text, start)
	s.Comments = append(s.Comments, source.Span{Start: start, End: s.at})
}

func (s *Scanner) skipToToken() {
	for s.tab = -1; s.at < len(s.text); {
		switch s.text[s.at] {
		case ' ':
			s.at++
		case '\t':
			if s.tab < 0 {
				s.tab = s.at
			}
			s.at++
		case '#':
			s.skipComment()
		case '\n', '\r':
			s.skipBreak()
			s.tab = -1
		default:
			return
		}
	}
}
