package syntax

import (
	"cmp"
	"errors"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/runename"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// maxDigits bounds the time that reading a number takes.
const maxDigits = 100_000

func (s *scanner) scanNumber() *Error {
	text := leadingNumber(s.rest())
	span, lower := s.ahead(len(text)), strings.ToLower(text)
	if s.mode&stepsMode != 0 && strings.HasSuffix(text, "n") {
		lower = lower[:len(lower)-1] // JavaScript's BigInt.
	}
	hasBase := len(lower) > 1 && lower[0] == '0' && strings.Contains("box", lower[1:2])
	switch {
	case len(text) > maxDigits:
		return Errorf(span, "a number may have at most %d digits", maxDigits)
	case strings.HasSuffix(lower, "j") && s.mode&stepsMode == 0:
		return Errorf(span, "a spec cannot hold a complex number")
	case !hasBase && strings.ContainsAny(lower, ".ej"):
		f, err := strconv.ParseFloat(strings.TrimSuffix(lower, "j"), 64)
		if err == nil || errors.Is(err, strconv.ErrRange) {
			s.emit(constantToken, len(text), f)
			return nil
		}
	case !hasBase && text[0] == '0' && strings.Trim(lower, "0_") != "":
		return Errorf(span, "an integer cannot start with 0; write `%s`, or `0o%[1]s` for octal", strings.TrimLeft(text, "0_"))
	default:
		if n, ok := new(big.Int).SetString(lower, 0); ok {
			s.emit(constantToken, len(text), value.Integer(n))
			return nil
		}
	}
	return Errorf(span, "`%s` is not a number; if it is text, put it in quotes", text).Replacing(`"` + text + `"`)
}

// leadingNumber takes all that looks like one number, well formed or not.
func leadingNumber(text string) string {
	end := 0
	for end < len(text) {
		end += len(leadingWord(text[end:]))
		rest := text[end:]
		isExponent := end > 1 && text[end-1]|0x20 == 'e' && text[1]|0x20 != 'x' && startsWithAny(rest, "+-")
		if !isExponent && !strings.HasPrefix(rest, ".") {
			break
		}
		end++
	}
	return text[:end]
}

func isStringPrefix(word string) bool {
	switch strings.ToLower(word) {
	case "", "r", "u", "b", "br", "rb", "f", "fr", "rf":
		return true
	}
	return false
}

// quoting is how one string literal is written.
type quoting struct {
	start                     int
	quote                     string
	isRaw, isBytes, hasFields bool
}

func (s *scanner) scanString(prefix string) *Error {
	prefix = strings.ToLower(prefix)
	opening := s.at + len(prefix)
	quote := s.text[opening : opening+1]
	q := quoting{s.at, quote, strings.Contains(prefix, "r"), strings.Contains(prefix, "b"), strings.Contains(prefix, "f")}
	if strings.HasPrefix(s.text[opening:], q.quote+q.quote+q.quote) {
		q.quote += q.quote + q.quote
	}
	if q.hasFields {
		return s.scanFString(q, len(prefix))
	}
	content, end, err := s.readText(opening+len(q.quote), q, "")
	if err != nil && !s.recovers {
		return err
	}
	if strings.HasPrefix(s.text[end:], q.quote) {
		end += len(q.quote)
	}
	var v value.Value = string(content)
	if q.isBytes {
		v = value.Bytes(content)
	}
	s.emit(stringToken, end-s.at, v)
	return nil
}

// readText decodes a string's characters up to its closing quote, or to one of the stops that is not doubled.
func (s *scanner) readText(at int, q quoting, stops string) (content []byte, end int, first *Error) {
	content = []byte{}
	for !strings.HasPrefix(s.text[at:], q.quote) {
		r, size := utf8.DecodeRuneInString(s.text[at:])
		isStop := strings.ContainsRune(stops, r)
		switch {
		case size == 0 || r == '\n' && len(q.quote) == 1:
			return content, at, cmp.Or(first, Errorf(source.Span{Start: q.start, End: at}, "this string is never closed with `%s`", q.quote))
		case isStop && q.hasFields && strings.HasPrefix(s.text[at+1:], string(r)):
			at++
		case isStop:
			return content, at, first
		case q.isBytes && r >= utf8.RuneSelf && first == nil:
			first = Errorf(source.Span{Start: at, End: at + size}, "bytes hold only ASCII characters; write %q with `\\x` escapes", r)
		case r == '\\' && !q.isRaw:
			var err *Error
			content, size, err = appendEscape(content, s.text[at:], q.isBytes)
			if err != nil && first == nil {
				first, err.Span = err, source.Span{Start: at, End: at + size}
			}
			at += size
			continue
		case r == '\\' && at+1 < len(s.text) && s.text[at+1] < utf8.RuneSelf && !strings.Contains(stops, s.text[at+1:at+2]):
			size++ // Even in a raw string, a backslash keeps a quote from ending it.
		}
		content = append(content, s.text[at:at+size]...)
		at += size
	}
	return content, at, first
}

// appendEscape decodes the escape that text starts with, and returns its length.
func appendEscape(content []byte, text string, isBytes bool) ([]byte, int, *Error) {
	if len(text) < 2 {
		return content, 1, nil
	}
	if text[1] == '\n' {
		return content, 2, nil
	}
	r, size, err := decodeEscape(text, isBytes)
	switch {
	case isBytes:
		content = append(content, byte(r))
	case unicode.Is(unicode.Cs, r): // See value.Value.
		content = append(content, 0xed, 0x80|byte(r>>6&0x3f), 0x80|byte(r&0x3f))
	default:
		content = utf8.AppendRune(content, r)
	}
	return content, size, err
}

func decodeEscape(text string, isBytes bool) (r rune, size int, err *Error) {
	letter := text[1]
	i := strings.IndexByte(`abfnrtv\'"`, letter)
	if i >= 0 {
		return rune("\a\b\f\n\r\t\v\\'\""[i]), 2, nil
	}
	octal := leadingRun(text[1:], "01234567", 3)
	if octal != "" {
		code, _ := strconv.ParseUint(octal, 8, 32)
		return rune(code), 1 + len(octal), nil
	}
	i = strings.IndexByte("xuU", letter)
	if i == 0 || i > 0 && !isBytes {
		hex := leadingRun(text[2:], "0123456789abcdefABCDEF", 2<<i)
		code, _ := strconv.ParseUint(hex, 16, 32)
		if len(hex) < 2<<i || code > unicode.MaxRune {
			err = Errorf(source.Span{}, "`\\%c` needs %d hex digits that name a character; write `\\\\` for a backslash", letter, 2<<i)
		}
		return rune(code), 2 + len(hex), err
	}
	if letter == 'N' && !isBytes {
		name, _, closed := strings.Cut(text[2:], "}")
		name, opened := strings.CutPrefix(name, "{")
		if opened && closed {
			if r, ok := runename.Lookup(name); ok {
				return r, len(`\N{}`) + len(name), nil
			}
		}
		return 0, 2, Errorf(source.Span{}, "`\\N` needs the Unicode name of a character, as in `\\N{EM DASH}`")
	}
	return '\\', 1, nil // Python keeps the backslash of an unknown escape.
}

func leadingRun(text, set string, limit int) string {
	text = text[:min(len(text), limit)]
	return text[:len(text)-len(strings.TrimLeft(text, set))]
}
