package rewrite

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Append adds blocks to the end of a spec. It returns the new file and the offset at which they start. Each line of
// blocks must end in "\n".
func Append(file *source.File, blocks string) (_ *source.File, start int, err error) {
	tree, newline := grammar.Parse(file), file.Newline()
	at, last := endOfDocument(tree), lastBlockScalar(tree)
	var edits []source.Edit
	var gap string
	if at > 0 && !strings.ContainsAny(file.Text[at-1:at], "\r\n") {
		gap = newline
		if last != nil && !strings.HasSuffix(last.Text, "\n") {
			edits = append(edits, stripFinalBreak(file, last))
		}
	}
	// After a `|+` scalar, a blank line would become part of its value.
	if last == nil || !strings.Contains(headerOf(file, last), "+") {
		gap += newline
	}
	blocks = strings.ReplaceAll(blocks, "\n", newline)
	added := source.Edit{Span: source.Span{Start: at, End: at}, Text: gap + blocks}
	result, err := apply(Spec, file, append(edits, added), []source.Edit{added})
	if err != nil {
		return nil, 0, fmt.Errorf("nothing can be added at the end of %s, since %w", file.Name, err)
	}
	return result, len(result.Text) - len(file.Text[at:]) - len(blocks), nil
}

// endOfDocument returns the offset of the `...` that follows the last block, or else the end of the file.
func endOfDocument(tree *grammar.Tree) int {
	file := tree.File
	if len(tree.Blocks) > 0 {
		for number := file.LineAt(tree.Blocks[len(tree.Blocks)-1].Span.End); number <= file.LineCount(); number++ {
			line := file.Line(number)
			word, _, _ := strings.Cut(strings.ReplaceAll(file.Slice(line), "\t", " "), " ")
			if word == "..." {
				return line.Start
			}
		}
	}
	return len(file.Text)
}

// lastBlockScalar returns the last value of a file if that is written with `|` or `>`.
func lastBlockScalar(tree *grammar.Tree) (last *grammar.Node) {
	if len(tree.Blocks) == 0 {
		return nil
	}
	tree.Blocks[len(tree.Blocks)-1].Value.Walk(func(node *grammar.Node) bool {
		last = node
		return true
	})
	if last.Style != grammar.LiteralStyle && last.Style != grammar.FoldedStyle {
		return nil
	}
	return last
}

// headerOf returns the indicators of a block scalar, such as "|+2".
func headerOf(file *source.File, scalar *grammar.Node) string {
	written := file.Slice(scalar.Span)
	return written[:len(written)-len(strings.TrimLeft(written, "|>+-123456789"))]
}

// stripFinalBreak adds the `-` indicator to a block scalar, so that a line break after it does not change its value.
func stripFinalBreak(file *source.File, scalar *grammar.Node) source.Edit {
	header := headerOf(file, scalar)
	return source.Edit{
		Span: source.Span{Start: scalar.Span.Start, End: scalar.Span.Start + len(header)},
		Text: strings.NewReplacer("+", "", "-", "").Replace(header) + "-",
	}
}
