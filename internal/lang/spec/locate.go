package spec

import (
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Locate maps a span of a field's text to its position in the file. If the text is not written there as such, it
// returns the whole field.
func Locate(s *Spec, inv *Invariant, name string, span source.Span) (*source.File, source.Span) {
	field, file := inv.Field(name), inv.Origin.File
	if field.Shared {
		file = s.File
	}
	node := field.Node.Resolved()
	if node.Text == field.Plain.JSON {
		return file, InText(file, node, span.Start, span.End)
	}
	return file, field.Node.Span
}

// InText maps a range of bytes in a scalar's value to its position in the file. The result is empty only if the value
// is.
func InText(file *source.File, node *grammar.Node, start, end int) source.Span {
	if node.Text == "" {
		return node.Span
	}
	if start >= len(node.Text) { // Something is missing at the end: mark the last character.
		_, size := utf8.DecodeLastRuneInString(node.Text)
		start = len(node.Text) - size
	}
	end = min(max(end, start+1), len(node.Text))
	return placesUpTo(file, node, end).Of(source.Span{Start: start, End: end})
}

// Places maps each byte of a scalar's value to its position in the file, allowing for quotes, escapes and folded lines.
type Places []source.Span

// PlacesOf returns the Places of a scalar, which must not be empty.
func PlacesOf(file *source.File, node *grammar.Node) Places {
	return placesUpTo(file, node, len(node.Text))
}

func placesUpTo(file *source.File, node *grammar.Node, end int) Places {
	written := file.Slice(node.Span)
	at := 0
	switch node.Style {
	case grammar.SingleQuotedStyle, grammar.DoubleQuotedStyle:
		at = 1
	case grammar.LiteralStyle, grammar.FoldedStyle:
		at = strings.IndexAny(written, "\r\n") + 1
	}
	places := make(Places, 0, end+utf8.UTFMax)
	for len(places) < end {
		r, length := utf8.DecodeRuneInString(node.Text[len(places):])
		size := writtenSize(written[at:], r, node.Style)
		for size < 0 {
			at -= size
			size = writtenSize(written[at:], r, node.Style)
		}
		for range length {
			places = append(places, source.Span{Start: node.Span.Start + at, End: node.Span.Start + at + size})
		}
		at += size
	}
	return places
}

// Of returns where a span of the text is written.
func (p Places) Of(span source.Span) source.Span {
	start := p[len(p)-1].End
	if span.Start < len(p) {
		start = p[span.Start].Start
	}
	if span.End <= span.Start {
		return source.Span{Start: start, End: start}
	}
	return source.Span{Start: start, End: p[min(span.End, len(p))-1].End}
}

// writtenSize returns how many bytes at the start of written spell r. A negative result -n means that n bytes of layout
// must be skipped first.
func writtenSize(written string, r rune, style grammar.Style) int {
	first, size := utf8.DecodeRuneInString(written)
	switch {
	case style == grammar.DoubleQuotedStyle && first == '\\' && len(written) > 1:
		if written[1] == '\n' || written[1] == '\r' {
			return -2
		}
		size = max(map[byte]int{'x': 4, 'u': 6, 'U': 10}[written[1]], 2)
		if size == 6 && r > 0xffff {
			size *= 2 // A surrogate pair.
		}
		return min(size, len(written))
	case style == grammar.SingleQuotedStyle && strings.HasPrefix(written, "''"):
		return 2
	case strings.ContainsRune(" \t\r\n", first) && !strings.ContainsRune(" \t\n", r):
		return -size
	}
	return size
}
