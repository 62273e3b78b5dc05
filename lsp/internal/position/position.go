// Package position converts between the protocol's positions and the byte
// offsets that everything else uses.
package position

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// ByteOrderMark is left out of a source.File's text, but a client that sends
// one counts it as a character.
const ByteOrderMark = "\ufeff"

// Encoding is the unit in which a client counts the characters of a line.
type Encoding uint8

// The encodings.
const (
	UTF16 Encoding = iota
	UTF8
)

func (e Encoding) width(text string) int {
	if e == UTF8 {
		return len(text)
	}
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// offset returns how many bytes of line that many units cover. It stops at the
// line's end, and never inside a character.
func (e Encoding) offset(line string, units int) int {
	at := 0
	for at < len(line) {
		_, size := utf8.DecodeRuneInString(line[at:])
		units -= e.width(line[at : at+size])
		if units < 0 {
			break
		}
		at += size
	}
	return at
}

// Mapper converts the places of one file. It is not safe for concurrent use.
type Mapper struct {
	file     *source.File
	encoding Encoding
	// markWidth is what a byte order mark adds to the columns of the first line.
	markWidth int
	// These hold the last position converted. The next conversion counts on from there if it can, so that many positions on
	// one long line take linear time.
	lastOffset, lastColumn int
}

// NewMapper returns a mapper for a client whose copy of file starts with a byte
// order mark if marked is set.
func NewMapper(file *source.File, encoding Encoding, marked bool) *Mapper {
	m := &Mapper{file: file, encoding: encoding, lastOffset: -1}
	if marked {
		m.markWidth = encoding.width(ByteOrderMark)
	}
	return m
}

// Position returns the position of an offset.
func (m *Mapper) Position(offset int) protocol.Position {
	number := m.file.LineAt(offset)
	line := m.file.Line(number)
	offset = min(max(offset, line.Start), line.End)
	if m.lastOffset < line.Start || m.lastOffset > line.End {
		m.lastOffset, m.lastColumn = line.Start, 0
		if number == 1 {
			m.lastColumn = m.markWidth
		}
	}
	if offset >= m.lastOffset {
		m.lastColumn += m.encoding.width(m.file.Text[m.lastOffset:offset])
	} else {
		m.lastColumn -= m.encoding.width(m.file.Text[offset:m.lastOffset])
	}
	m.lastOffset = offset
	return protocol.Position{Line: uint32(number - 1), Character: uint32(m.lastColumn)}
}

// Range returns the range of a span.
func (m *Mapper) Range(span source.Span) protocol.Range {
	return protocol.Range{Start: m.Position(span.Start), End: m.Position(span.End)}
}

// Edits returns edits as the protocol writes them.
func (m *Mapper) Edits(edits []source.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: m.Range(edit.Span), NewText: edit.Text}
	}
	return converted
}

// Offset returns the offset of a position. A position past the end of its line or of the file is moved back to that end.
func (m *Mapper) Offset(at protocol.Position) int {
	if int(at.Line) >= m.file.LineCount() {
		return len(m.file.Text)
	}
	line, units := m.file.Line(int(at.Line)+1), int(at.Character)
	if at.Line == 0 {
		units -= m.markWidth
	}
	return line.Start + m.encoding.offset(m.file.Slice(line), units)
}

// Span returns the span of a range, whichever end comes first.
func (m *Mapper) Span(r protocol.Range) source.Span {
	start, end := m.Offset(r.Start), m.Offset(r.End)
	return source.Span{Start: min(start, end), End: max(start, end)}
}

// Apply returns a client's text after its changes, each of which refers to the
// text that the one before it left.
func Apply(text string, changes []protocol.TextDocumentContentChangeEvent, encoding Encoding) string {
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = Valid(change.Text)
		case *protocol.TextDocumentContentChangePartial:
			span := NewMapper(&source.File{Text: text}, encoding, false).Span(change.Range)
			text = text[:span.Start] + Valid(change.Text) + text[span.End:]
		}
	}
	return text
}

// Valid replaces what is not UTF-8, so that characters can be counted.
func Valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}
