// Package markdown quotes text from a spec or a library, so that an editor shows
// it as it is and never as a link, an image or HTML.
package markdown

import (
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// Code returns text as a code span on one line.
func Code(text string) string {
	text = phrase.Visible(text)
	if text == "" || strings.ContainsAny(text[:1]+text[len(text)-1:], "` ") {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

// Block returns text as a fenced block in a language.
func Block(language, text string) string {
	text = phrase.VisibleExcept(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n\t")
	return fence(text, 3) + language + "\n" + text + "\n" + fence(text, 3)
}

// Unlinked returns a message for a pop-up, in which some editors make a link,
// even to a command, of anything like [text](target).
func Unlinked(message string) string {
	return strings.ReplaceAll(phrase.VisibleExcept(message, "\n"), "](", "] (")
}

// Paragraphs joins the parts that are not empty.
func Paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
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
