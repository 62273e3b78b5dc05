package scan

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

var shortEscapes = map[byte]rune{
	'0': 0, 'a': '\a', 'b': '\b', 't': '\t', '\t': '\t', 'n': '\n', 'v': '\v', 'f': '\f', 'r': '\r', 'e': 0x1b,
	' ': ' ', '"': '"', '/': '/', '\\': '\\', 'N': 0x85, '_': 0xa0, 'L': 0x2028, 'P': 0x2029,
}

// Unescape appends the character meant by the backslash escape that text starts
// with. It returns the escape's length, which is 0 for an invalid one.
func Unescape(out []byte, text string) ([]byte, int) {
	r, size := escapedRune(text)
	if size == 0 {
		return out, 0
	}
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(out, r), size
	}
	low, lowSize := escapedRune(text[size:])
	pair := utf16.DecodeRune(r, low)
	if pair != utf8.RuneError {
		return utf8.AppendRune(out, pair), size + lowSize
	}
	// Python and JavaScript strings can hold a lone surrogate, so specs can too.
	return append(out, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f), size
}

func escapedRune(text string) (r rune, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	if r, ok := shortEscapes[text[1]]; ok {
		return r, 2
	}
	width := strings.IndexByte("xuU", text[1])
	if width < 0 {
		return 0, 0
	}
	size = 2 + 2<<width
	if len(text) < size {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:size], 16, 32)
	if err != nil || code > utf8.MaxRune {
		return 0, 0
	}
	return rune(code), size
}
