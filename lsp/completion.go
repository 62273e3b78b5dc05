package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/lsp/internal/complete"
)

var triggerCharacters = []string{".", " ", "!", "*", "/", `"`}

func (r *request) completion(params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	open := r.documents[nameOf(params.TextDocument.URI)]
	if open == nil || !open.isSpec() {
		return nil, nil
	}
	file, list := open.file, &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	mapper := r.places().in(file)
	offset := mapper.Offset(params.Position)
	typed := file.Text[file.Line(file.LineAt(offset)).Start:offset]
	if trigger := params.Context.TriggerCharacter; trigger != nil && *trigger == " " && !invites(typed) {
		return list, nil
	}

	proposals := complete.At(complete.Request{
		File: file, Offset: offset,
		Library: func(module, path string) []complete.Item {
			symbols, settled := r.symbols(open, module, path)
			list.IsIncomplete = !settled
			return symbolItems(symbols)
		},
	})
	replace := mapper.Range(proposals.Replace)
	if replace.Start.Character > params.Position.Character {
		return list, nil // The cursor is before a byte order mark.
	}
	indent := len(typed) - len(strings.TrimLeft(typed, " "))
	for i, item := range proposals.Items {
		converted := r.completionItem(item, replace, file, indent, proposals.Column)
		converted.SortText = protocol.NewOptional(fmt.Sprintf("%05d", i))
		list.Items = append(list.Items, converted)
	}
	return list, nil
}

// invites reports whether the space just typed is one that a value follows, and
// not indentation, alignment or prose.
func invites(typed string) bool {
	return strings.HasSuffix(typed, ": ") || strings.TrimLeft(typed, " ") == "- "
}

// completionItem converts an item for a line with that indent, among keys that
// start in that column. Clients indent a snippet's further lines themselves,
// and leave plain text as it is.
func (r *request) completionItem(item complete.Item, replace protocol.Range,
	file *source.File, indent, column int) protocol.CompletionItem {
	can := r.client.TextDocument.Completion.CompletionItem
	converted := protocol.CompletionItem{Label: item.Label, Kind: item.Kind}
	// Neovim 0.11 takes an item with no filter text to match whatever is typed.
	converted.FilterText = protocol.NewOptional(strings.TrimLeft(item.Label, `{["'`))
	if item.Detail != "" {
		converted.Detail = protocol.NewOptional(item.Detail)
	}
	if item.Doc != "" {
		converted.Documentation = markup(item.Doc, can.DocumentationFormat)
	}
	edit, snippet := &protocol.TextEdit{Range: replace}, item.Snippet()
	if can.SnippetSupport && snippet.NeedsExpanding() {
		converted.InsertTextFormat, converted.InsertTextMode = protocol.InsertTextFormatSnippet, protocol.InsertTextModeAdjustIndentation
		edit.NewText = snippet.Expandable("\n" + strings.Repeat(" ", max(column-indent, 0)))
	} else {
		converted.InsertTextFormat, converted.InsertTextMode = protocol.InsertTextFormatPlainText, protocol.InsertTextModeAsIs
		edit.NewText = snippet.Plain(file.Newline() + strings.Repeat(" ", column))
	}
	converted.TextEdit = edit
	return converted
}

// markup labels Markdown, which reads well enough for a client that takes plain
// text only.
func markup(text string, formats []protocol.MarkupKind) *protocol.MarkupContent {
	if len(formats) > 0 && !slices.Contains(formats, protocol.MarkupKindMarkdown) {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: text}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}
