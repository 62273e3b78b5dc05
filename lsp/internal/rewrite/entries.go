// Package rewrite works out the edits of the editor's own fixes and refactorings.
package rewrite

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// AddEntry returns the edit that gives a mapping one more `key: value`. It fails for
// any other node, and for a mapping in a list that has no braces.
func AddEntry(file *source.File, mapping *grammar.Node, entry string) (source.Edit, bool) {
	at := func(offset int, text string) (source.Edit, bool) {
		return source.Edit{Span: source.Span{Start: offset, End: offset}, Text: text}, true
	}
	switch {
	case mapping == nil || mapping.Kind != grammar.MappingNode:
	case mapping.Style == grammar.BlockStyle && len(mapping.Pairs) > 0:
		indent := strings.Repeat(" ", file.Position(mapping.Pairs[0].Key.Span.Start).Column-1)
		end := mapping.Span.Start + len(strings.TrimRight(file.Slice(mapping.Span), " \r\n"))
		return at(file.Line(file.LineAt(end)).End, file.Newline()+indent+entry)
	case !strings.HasPrefix(file.Slice(mapping.Span), "{"):
	case len(mapping.Pairs) == 0:
		return at(mapping.Span.Start+len("{"), entry)
	default:
		return at(mapping.Pairs[len(mapping.Pairs)-1].Value.Span.End, ", "+entry)
	}
	return source.Edit{}, false
}

// Outdent moves a line to the margin, with the lines that are indented under it.
func Outdent(file *source.File, number int) (edits []source.Edit) {
	indentOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	by := indentOf(file.Slice(file.Line(number)))
	for at := number; at <= file.LineCount() && by > 0; at++ {
		line := file.Line(at)
		text := file.Slice(line)
		switch {
		case strings.TrimSpace(text) == "":
		case at > number && indentOf(text) <= by:
			return edits
		default:
			edits = append(edits, source.Edit{Span: source.Span{Start: line.Start, End: line.Start + by}})
		}
	}
	return edits
}
