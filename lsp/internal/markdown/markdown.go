// Package markdown quotes text from a spec or a library, so that an editor shows
// it as it is and never as a link, an image or HTML.
package markdown

import (
	"strconv"
	"strings"
	"unicode"
)

// Code returns text as a code span on one line.
func Code(text string) string {
	text = Visible(text, "")
	if text == "" || strings.ContainsAny(text[:1]+text[len(text)-1:], "` ") {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

// Block returns text as a fenced block in a language.
func Block(language, text string) string {
	text = Visible(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n\t")
	return fence(text, 3) + language + "\n" + text + "\n" + fence(text, 3)
}

// Quote returns prose as a block of plain text, or "" if there is none.
func Quote(prose string) string {
	if strings.TrimSpace(prose) == "" {
		return ""
	}
	return Block("text", prose)
}

// Unlinked returns a message for a pop-up, in which some editors make a link,
// even to a command, of anything like [text](target).
func Unlinked(message string) string {
	return strings.ReplaceAll(Visible(message, "\n"), "](", "] (")
}

// Paragraphs joins the parts that are not empty.
func Paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

// Visible writes control characters as escapes, except those in keep. So are
// the characters that reorder the text around them.
func Visible(text, keep string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// fence returns a run of backticks that is longer than any in text.
func fence(text string, least int) string {
	run := 0
	for _, r := range text {
		if r != '`' {
			run = 0
			continue
		}
		run++
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
