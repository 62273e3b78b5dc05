// Package phrase fits text for messages and reports: it shortens, counts,
// escapes and quotes, and finds the name that a misspelt one was meant to be.
package phrase

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Shorten cuts text to about limit bytes, between characters, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:CharacterStart(text, limit)] + "…"
}

// BriefLength is how much of one value fits in a message.
const BriefLength = 120

// Brief cuts text down to what fits in a message.
func Brief(text string) string { return Shorten(text, BriefLength) }

// Contrast is like Shorten, for two texts that are shown side by side. If shortening would hide their first difference,
// it cuts the middle of their common prefix instead.
func Contrast(a, b string, limit int) (string, string) {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if max(len(a), len(b)) > limit && shared > limit*3/4 && a != b {
		head, rest := a[:CharacterStart(a, limit/6)]+"…", CharacterStart(a, shared-limit/3)
		a, b = head+a[rest:], head+b[rest:]
	}
	return Shorten(a, limit), Shorten(b, limit)
}

// CharacterStart moves an offset back to the start of its character.
func CharacterStart(text string, offset int) int {
	for back := 1; back < utf8.UTFMax && 0 < offset && offset < len(text) && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}

// Count returns "1 spec" or "2 specs".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List joins a few names and counts the rest.
func List(names []string) string { return Some(names, 12) }

// Some is like List, with a limit of the caller's own.
func Some(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// DidYouMean returns the end of a message that offers the nearest known name, or otherwise.
func DidYouMean(name string, known []string, otherwise string) string {
	if meant, ok := Closest(name, known); ok {
		return "; did you mean `" + meant + "`?"
	}
	return otherwise
}

// Unknown is the error for a name that is none of the known ones.
func Unknown(what, name string, known []string) error {
	otherwise := ""
	if len(known) > 0 {
		otherwise = "; choose from " + List(known)
	}
	return fmt.Errorf("there is no %s `%s`%s", what, name, DidYouMean(name, known, otherwise))
}
