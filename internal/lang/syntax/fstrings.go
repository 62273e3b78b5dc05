package syntax

import "strings"

// scanFString emits the expressions inside an f-string as ordinary tokens, so that the grammar parses them.
func (s *scanner) scanFString(q quoting, prefixLength int) *Error {
	if s.mode&stepsMode == 0 {
		return Errorf(s.ahead(prefixLength+1), "an f-string is code, not a literal; write the text out")
	}
	s.emit(formatStartToken, prefixLength+len(q.quote), nil)
	err := s.scanTemplate(q)
	if err == nil && !strings.HasPrefix(s.rest(), q.quote) {
		err = Errorf(s.ahead(1), "write `}}` for a brace in an f-string")
	}
	if err != nil {
		s.emit(formatEndToken, 0, nil)
		return err
	}
	s.emit(formatEndToken, len(q.quote), nil)
	return nil
}

// scanTemplate takes text and fields, up to the closing quote or to a `}`.
func (s *scanner) scanTemplate(q quoting) *Error {
	for {
		content, end, err := s.readText(s.at, q, "{}")
		if end > s.at {
			s.emit(formatTextToken, end-s.at, string(content))
		}
		if err != nil || !strings.HasPrefix(s.rest(), "{") {
			return err
		}
		if err := s.scanField(q); err != nil {
			return err
		}
	}
}

func (s *scanner) scanField(q quoting) *Error {
	outer, unclosed := len(s.open), Errorf(s.ahead(1), "this `{` of an f-string is never closed; write `{{` for a brace")
	if err := s.scanOpen(); err != nil {
		return err
	}
	defer s.closeDownTo(outer)
	for s.skipSpace(); len(s.open) > outer+1 || !endsFieldValue(s.rest()); s.skipSpace() {
		isClosingQuote := strings.HasPrefix(s.rest(), q.quote) && s.afterOperand()
		if s.rest() == "" || s.rest()[0] == '\n' || isClosingQuote || s.operations > maxOperations || len(s.open) <= outer {
			return unclosed
		}
		if err := s.scan(); err != nil {
			return err
		}
	}
	if s.rest()[0] == '=' {
		s.emit(symbolToken, 1, nil)
		s.skipSpace()
	}
	if strings.HasPrefix(s.rest(), "!") {
		if !startsWithAny(s.rest()[1:], "rsa") {
			return Errorf(s.ahead(1), "a conversion is `!r`, `!s` or `!a`")
		}
		s.emit(conversionToken, 2, nil)
	}
	if strings.HasPrefix(s.rest(), ":") {
		s.emit(symbolToken, 1, nil)
		q.hasFields = false // In a format, `}}` closes two fields.
		if err := s.scanTemplate(q); err != nil {
			return err
		}
	}
	if !strings.HasPrefix(s.rest(), "}") {
		return unclosed
	}
	return s.scanClose("}")
}

func endsFieldValue(rest string) bool {
	return startsWithAny(rest, "}:!=") && !strings.HasPrefix(rest, "!=") && !strings.HasPrefix(rest, "==")
}
