package rewrite

import (
	"errors"
	"slices"
	"sort"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// spans is a sorted list of spans that do not overlap.
type spans []source.Span

func union(all ...spans) (merged spans) {
	sorted := slices.Concat(all...)
	slices.SortFunc(sorted, func(a, b source.Span) int { return a.Start - b.Start })
	for _, span := range sorted {
		last := len(merged) - 1
		if last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

func spansOf(edits []source.Edit) spans {
	all := make(spans, len(edits))
	for i, edit := range edits {
		all[i] = edit.Span
	}
	return union(all)
}

// holds reports whether an offset is in one of the spans, or at the end of one.
func (s spans) holds(offset int) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].End >= offset })
	return i < len(s) && s[i].Start <= offset
}

// touches reports whether any of the spans overlaps other. Being adjacent counts only if other is empty.
func (s spans) touches(other source.Span) bool {
	if other.Start == other.End {
		return s.holds(other.Start)
	}
	i := sort.Search(len(s), func(i int) bool { return s[i].End > other.Start })
	return i < len(s) && s[i].Start < other.End
}

// move is an edit's span, and the total distance that the text after it moves because of this edit and the earlier
// ones.
type move struct {
	source.Span
	shift int
}

// moves maps offsets in the old text to offsets in the new.
type moves []move

func movesOf(edits []source.Edit) (moves, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	var all moves
	var last move
	for _, edit := range edits {
		if edit.Span.Start < last.End {
			return nil, errors.New("two changes overlap")
		}
		last = move{edit.Span, last.shift + len(edit.Text) - (edit.Span.End - edit.Span.Start)}
		all = append(all, last)
	}
	return all, nil
}

// spans maps old spans to the new text. Text inserted at either end of a span is included in it.
func (m moves) spans(old spans) spans {
	now := make(spans, len(old))
	for i, span := range old {
		now[i].Start = span.Start + m.shiftBefore(func(next move) bool { return next.Start >= span.Start })
		now[i].End = span.End + m.shiftBefore(func(next move) bool { return next.End > span.End })
	}
	return union(now)
}

// shiftBefore returns the shift that the edits before the first match cause.
func (m moves) shiftBefore(matches func(move) bool) int {
	i := sort.Search(len(m), func(i int) bool { return matches(m[i]) })
	if i > 0 {
		return m[i-1].shift
	}
	return 0
}
