package rewrite

import (
	"cmp"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// editsAtOnce limits how many lines are parsed at a time.
const editsAtOnce = 1000

// ApplyToLines is like Apply on a Corpus, but uses little memory however many edits there are. The edits must be in
// order, and each within one line. Lines are independent, so they are verified in batches.
func ApplyToLines(file *source.File, edits []source.Edit) (*source.File, error) {
	if len(edits) <= editsAtOnce {
		return Apply(Corpus, file, edits)
	}
	for rest := edits; len(rest) > 0; {
		count := min(editsAtOnce, len(rest))
		last := file.Line(file.LineAt(rest[count-1].Span.End))
		for count < len(rest) && rest[count].Span.Start <= last.End {
			count++
		}
		lines := source.Span{Start: file.Line(file.LineAt(rest[0].Span.Start)).Start, End: last.End}
		moved := slices.Clone(rest[:count])
		for i := range moved {
			moved[i].Span.Start -= lines.Start
			moved[i].Span.End -= lines.Start
		}
		if _, err := Apply(Corpus, &source.File{Name: file.Name, Text: file.Slice(lines)}, moved); err != nil {
			// Apply the same edits to the whole file, so that the error has the right line number.
			_, inWhole := Apply(Corpus, file, rest[:count])
			return nil, cmp.Or(inWhole, err)
		}
		rest = rest[count:]
	}
	return readBack(file, edits)
}
