// Package report writes diagnostics and runs for people and for programs. One
// value feeds every format, and in each of them what came from a spec or a
// target stays text.
package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible returns text as one line that a terminal, XML and HTML all show as it
// is: control characters, bidirectional controls and bytes that are not UTF-8
// become escapes.
func Visible(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch short := strings.IndexRune("\n\r\t", r); {
		case short >= 0:
			out.WriteString(`\` + "nrt"[short:short+1])
		case size == 1 && (r == utf8.RuneError || isHidden(r)):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case isHidden(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// isHidden reports whether a character would act, or pass for a space or for
// nothing. Joiners are not among them, since scripts and emoji need those.
func isHidden(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) ||
		strings.ContainsRune("\u00a0\u200b\u2028\u2029\u2060\ufeff\ufffe\uffff", r)
}

// visibleLines splits text that is meant to have lines, such as a traceback.
func visibleLines(text string) []string {
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Visible(expandTabs(strings.TrimSuffix(line, "\r")))
	}
	return lines
}

func expandTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

// shorten cuts text to about limit bytes, at a character.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:characterStart(text, limit)] + "…"
}

// characterStart moves an offset back to the start of its character.
func characterStart(text string, offset int) int {
	for back := 1; back < utf8.UTFMax && 0 < offset && offset < len(text) && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}

// ShellCommand returns words as one line that a shell splits into those words.
func ShellCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellWord(word)
	}
	return strings.Join(quoted, " ")
}

func shellWord(word string) string {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:,+@=", r)
	}
	switch {
	case word != "" && word[0] != '=' && !strings.ContainsFunc(word, isSpecial):
		return word
	case Visible(word) == word:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var out strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return "$'" + out.String() + "'"
}

// Count returns "1 spec" or "2 specs".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
