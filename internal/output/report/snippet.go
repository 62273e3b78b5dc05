package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

const (
	// longestLine is how many bytes of a source line are shown, and
	// leadingContext how many of those come before the mark if it must be cut.
	longestLine    = 160
	leadingContext = 48
	// mostLines is how many lines of one span or one fix are shown.
	mostLines = 6
)

// snippet draws source lines behind a gutter of line numbers.
type snippet struct {
	out    *strings.Builder
	style  Style
	gutter int
}

func (s snippet) row(number int, bar, text string) {
	label := ""
	if number > 0 {
		label = strconv.Itoa(number)
	}
	line := s.style.Paint(Blue.bold(), fmt.Sprintf("%*s %s", s.gutter, label, bar))
	if text != "" {
		line += " " + text
	}
	s.out.WriteString(line + "\n")
}

func (s snippet) gap() { s.out.WriteString(s.style.Paint(Blue.bold(), "...") + "\n") }

// mark names a place, and shows its lines with the span underlined.
func (s snippet) mark(file *source.File, span source.Span, underline string, color Color) {
	fmt.Fprintf(s.out, "%*s%s %s\n", s.gutter, "", s.style.Paint(Blue.bold(), "-->"), place(file, span))
	if file.Text == "" {
		return
	}
	s.row(0, "|", "")
	first, last := linesOf(file, span)
	for number := first; number <= last; number++ {
		if number == first+mostLines/2 && last-first >= mostLines {
			s.gap()
			number = last
		}
		line := file.Line(number)
		text := file.Slice(line)
		from, to := min(span.Start, line.End)-line.Start, min(span.End, line.End)-line.Start
		if number > first {
			from = len(text) - len(strings.TrimLeft(text, " \t"))
		}
		before, marked, after := window(text, from, max(from, to))
		s.row(number, "|", strings.TrimRight(before+marked+after, " "))
		width := uniseg.StringWidth(marked)
		if width > 0 || number == first {
			s.row(0, "|", strings.Repeat(" ", uniseg.StringWidth(before))+s.style.Paint(color, strings.Repeat(underline, max(width, 1))))
		}
	}
}

// change shows the lines that edits touch, before and after.
func (s snippet) change(file *source.File, edits []source.Edit) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	s.row(0, "|", "")
	for shown := 0; len(edits) > 0; shown++ {
		if shown == mostLines/2 {
			s.gap()
			return
		}
		together := 1
		for together < len(edits) && file.LineAt(edits[together].Span.Start) <= file.LineAt(edits[together-1].Span.End) {
			together++
		}
		s.hunk(file, edits[:together])
		edits = edits[together:]
	}
}

func (s snippet) hunk(file *source.File, edits []source.Edit) {
	number := file.LineAt(edits[0].Span.Start)
	start, end := file.Line(number).Start, edits[len(edits)-1].Span.End
	end = max(end, file.Line(file.LineAt(end)).End)
	part := &source.File{Text: file.Text[start:end]}
	for i := range edits {
		edits[i].Span.Start -= start
		edits[i].Span.End -= start
	}
	before, after := strings.Split(part.Text, "\n"), strings.Split(part.Apply(edits), "\n")
	head, tail := commonEnds(before, after, func(a, b string) bool { return strings.TrimSuffix(a, "\r") == strings.TrimSuffix(b, "\r") })
	for _, side := range []struct {
		bar   string
		lines []string
	}{{"-", before}, {"+", after}} {
		for i, line := range side.lines[head : len(side.lines)-tail] {
			if i == mostLines {
				s.gap()
				break
			}
			line, at := strings.TrimSuffix(line, "\r"), 0
			if head+i == 0 {
				at = min(edits[0].Span.Start, len(line))
			}
			left, _, right := window(line, at, at)
			s.row(number+head+i, side.bar, s.style.Paint(markColor(side.bar[0]), left+right))
		}
	}
}

// window returns the visible text before, in and after a part of a line, with
// a line that is too long cut down around that part.
func window(line string, from, to int) (before, marked, after string) {
	from, to = phrase.CharacterStart(line, from), phrase.CharacterStart(line, to)
	start := 0
	if to > longestLine {
		start = phrase.CharacterStart(line, max(from-leadingContext, 0))
	}
	end := phrase.CharacterStart(line, min(start+longestLine, len(line)))
	to = min(to, end)
	before, marked, after = line[start:from], line[from:to], line[to:end]
	if start > 0 {
		before = "…" + before
	}
	if end < len(line) {
		after += "…"
	}
	return phrase.Visible(expandTabs(before)), phrase.Visible(expandTabs(marked)), phrase.Visible(expandTabs(after))
}

// linesOf returns the first and last lines that a span has characters on.
func linesOf(file *source.File, span source.Span) (first, last int) {
	return file.LineAt(span.Start), file.LineAt(max(span.Start, span.End-1))
}

// place returns "file:line:column", which terminals and editors link.
func place(file *source.File, span source.Span) string {
	at := file.Position(span.Start)
	return fmt.Sprintf("%s:%d:%d", phrase.Visible(file.Name), at.Line, at.Column)
}
