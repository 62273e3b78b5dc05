package rewrite

import (
	"cmp"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// editsAtOnce bounds the lines whose trees are held together.
const editsAtOnce = 1000

// ApplyToLines is Apply for a Corpus with any number of edits, which are in order and each within one line.
// No line bears on another, so they are read back a few at a time.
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
			// The same edits on the whole file give the error its true line.
			_, inWhole := Apply(Corpus, file, rest[:count])
			return nil, cmp.Or(inWhole, err)
		}
		rest = rest[count:]
	}
	return readBack(file, edits)
}
