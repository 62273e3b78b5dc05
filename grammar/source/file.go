// Package source holds what every stage shares: the text of a file, spans in
// it, and diagnostics about it.
package source

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Span is a half-open range of byte offsets into a File's Text.
type Span struct {
	Start, End int
}

// Contains reports whether offset lies in the span or at its end, where a
// cursor stands after the last character.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset <= s.End }

// Position is a place as people name it: both numbers count from 1, and
// Column counts characters.
type Position struct {
	Line, Column int
}

// File is immutable UTF-8 text with its line endings as written and no byte
// order mark. It is safe for concurrent use.
type File struct {
	Name string
	Text string

	encoding   encoding
	indexOnce  sync.Once
	lineStarts []int
}

// Slice returns the text of span.
func (f *File) Slice(span Span) string { return f.Text[span.Start:span.End] }

// LineCount returns the number of lines, counting the empty one after a final
// line break.
func (f *File) LineCount() int { return len(f.lines()) }

// Line returns the span of a line, less its line break.
func (f *File) Line(number int) Span {
	starts := f.lines()
	number = min(max(number, 1), len(starts))
	span := Span{starts[number-1], len(f.Text)}
	if number < len(starts) {
		span.End = span.Start + len(strings.TrimRight(f.Text[span.Start:starts[number]], "\r\n"))
	}
	return span
}

// LineAt returns the number of the line that holds offset.
func (f *File) LineAt(offset int) int {
	return sort.SearchInts(f.lines(), max(offset, 0)+1)
}

// Position returns the line and column of offset.
func (f *File) Position(offset int) Position {
	offset = min(max(offset, 0), len(f.Text))
	line := f.LineAt(offset)
	return Position{line, utf8.RuneCountInString(f.Text[f.lines()[line-1]:offset]) + 1}
}

// Newline returns the line ending that new lines in this file should have.
func (f *File) Newline() string {
	i := strings.IndexByte(f.Text, '\n')
	if i > 0 && f.Text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// lines is built on demand because a clean file never needs it.
func (f *File) lines() []int {
	f.indexOnce.Do(func() {
		f.lineStarts = append(make([]int, 0, strings.Count(f.Text, "\n")+1), 0)
		for i := 0; i < len(f.Text); i++ {
			c := f.Text[i]
			if c == '\n' || c == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return f.lineStarts
}
