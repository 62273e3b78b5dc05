package phrase

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// Visible returns text as one line that a terminal, XML and HTML all show as it
// is: control characters, bidirectional controls and bytes that are not UTF-8
// become escapes.
func Visible(text string) string { return VisibleExcept(text, "") }

// VisibleExcept is Visible, but leaves the characters of keep as they are.
func VisibleExcept(text, keep string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		isBroken := size == 1 && r == utf8.RuneError
		short := strings.IndexRune("\n\r\t", r)
		switch {
		case !isBroken && (!IsHidden(r) || strings.ContainsRune(keep, r)):
			out.WriteString(text[:size])
		case short >= 0:
			out.WriteString(`\` + "nrt"[short:short+1])
		case size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
		text = text[size:]
	}
	return out.String()
}

// IsHidden reports whether a character is a control, or would look like a space or like nothing. Joiners do not count,
// since scripts and emoji need them.
func IsHidden(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) ||
		strings.ContainsRune("\u00a0\u200b\u2028\u2029\u2060\ufeff\ufffe\uffff", r)
}

// ShellWord returns text that a shell reads as that one word. No shell can
// pass a zero byte, so one is shown as an escape.
func ShellWord(word string) string {
	quoted, _ := syntax.Quote(strings.ReplaceAll(word, "\x00", `\0`), syntax.LangBash)
	return quoted
}

// ShellCommand returns one line that a shell splits into those words.
func ShellCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}
