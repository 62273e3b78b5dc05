package lsp

import (
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/format"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/lsp/internal/rewrite"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

const whiteSpace = " \t\r\n"

// formatting does nothing to a spec with a syntax error, and reports no error: the spec already has a diagnostic, and
// editors format on every save.
func (r *request) formatting(params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	open := r.documents[nameOf(params.TextDocument.URI)]
	if open == nil || !open.isSpec() {
		return nil, nil
	}
	formatted, err := format.Source(open.file)
	if err != nil {
		r.server.log(protocol.MessageTypeInfo, "not formatted: "+err.Error())
		return nil, nil
	}
	return r.places().in(open.file).Edits(editsBetween(open.file.Text, formatted)), nil
}

// rangeFormatting formats the whole top-level blocks that a range touches, since formatting part of a block could misalign
// it.
func (r *request) rangeFormatting(params *protocol.DocumentRangeFormattingParams) ([]protocol.TextEdit, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	text, err := format.Source(v.file)
	formatted := grammar.Parse(source.New(v.file.Name, []byte(text)))
	if err != nil || len(formatted.Blocks) != len(v.Tree.Blocks) {
		return nil, nil
	}
	var edits []source.Edit
	chosen := v.Span(params.Range)
	for i, b := range v.Tree.Blocks {
		lines := wholeLines(v.file, b.Span)
		if !overlap(lines, source.Span{Start: chosen.Start, End: max(chosen.Start, chosen.End-1)}) {
			continue
		}
		for _, edit := range editsBetween(v.file.Slice(lines), formatted.File.Slice(wholeLines(formatted.File, formatted.Blocks[i].Span))) {
			edits = append(edits,
				source.Edit{Span: source.Span{Start: lines.Start + edit.Span.Start, End: lines.Start + edit.Span.End}, Text: edit.Text})
		}
	}
	return v.Edits(edits), nil
}

// onTypeFormatting moves a new `invariant ID:` or `table ID:` out from under the block above.
func (r *request) onTypeFormatting(params *protocol.DocumentOnTypeFormattingParams) ([]protocol.TextEdit, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	offset := v.Offset(params.Position)
	line := v.file.Line(v.file.LineAt(offset))
	at := v.root().At(max(offset-2, 0))
	isHead := at.IsKey() && site.Keyword(at.Node) != "" || endsSteps(v.file, v.file.LineAt(offset))
	if offset != line.End || !isHead || len(strings.Fields(v.file.Slice(line))) != 2 {
		return nil, nil
	}
	return v.Edits(rewrite.Outdent(v.file, v.file.LineAt(offset))), nil
}

// endsSteps reports whether a line inside steps starts a new invariant or table. Such a line is never a valid step.
func endsSteps(file *source.File, number int) bool {
	text := file.Slice(file.Line(number))
	head := strings.TrimLeft(text, " ")
	if !strings.HasPrefix(head, "invariant ") && !strings.HasPrefix(head, "table ") {
		return false
	}
	for indent := text[:len(text)-len(head)]; number > 1; number-- {
		above := file.Slice(file.Line(number - 1))
		if !strings.HasPrefix(above, indent) && strings.TrimSpace(above) != "" {
			key, _, _ := strings.Cut(strings.TrimSpace(above), ":")
			return key == "steps" || key == "before"
		}
	}
	return false
}

// editsBetween returns small edits that turn one text into another, so that the cursor and marks stay where they are. As
// long as the texts differ only in white space, each difference gets its own edit; one last edit covers the rest. No edit
// splits a CRLF.
func editsBetween(before, after string) []source.Edit {
	const maxEdits = 1000
	var edits []source.Edit
	at := 0
	for before[at:] != after && len(edits) < maxEdits {
		oldSpace, oldWord := nextWord(before[at:])
		newSpace, newWord := nextWord(after)
		if oldWord != newWord {
			break
		}
		if oldSpace != newSpace {
			edits = append(edits, source.Edit{Span: source.Span{Start: at, End: at + len(oldSpace)}, Text: newSpace})
		}
		at, after = at+len(oldSpace)+len(oldWord), after[len(newSpace)+len(newWord):]
	}
	if before[at:] == after {
		return edits
	}
	kept := commonLastLines(before[at:], after)
	return append(edits, source.Edit{Span: source.Span{Start: at, End: len(before) - kept}, Text: after[:len(after)-kept]})
}

func nextWord(text string) (space, word string) {
	word = strings.TrimLeft(text, whiteSpace)
	space = text[:len(text)-len(word)]
	end := strings.IndexAny(word, whiteSpace)
	if end >= 0 {
		word = word[:end]
	}
	return space, word
}

// commonLastLines returns the length of the whole lines that both texts end with.
func commonLastLines(a, b string) int {
	kept := 0
	for n := 1; n <= min(len(a), len(b)) && a[len(a)-n] == b[len(b)-n]; n++ {
		if a[len(a)-n] == '\n' {
			kept = n - 1
		}
	}
	return kept
}
