package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/bridge"
	"github.com/zsdl-lang/zsdl/lsp/internal/complete"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

var triggerCharacters = []string{".", " ", "!", "*", "/", `"`, "{", "("}

func (r *request) completion(params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	open := r.documents[nameOf(params.TextDocument.URI)]
	if open == nil {
		return nil, nil
	}
	file, list := open.file, &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	mapper := r.places().in(file)
	offset := mapper.Offset(params.Position)
	typed := file.Text[file.Line(file.LineAt(offset)).Start:offset]
	trigger := params.Context.TriggerCharacter
	if trigger != nil && *trigger == " " && !invites(typed) {
		return list, nil
	}

	proposals := r.propose(open, offset, &list.IsIncomplete)
	list.IsIncomplete = list.IsIncomplete || proposals.Narrowed
	replace := mapper.Range(proposals.Replace)
	if replace.Start.Character > params.Position.Character {
		return list, nil // The cursor is before a byte order mark.
	}
	indent := len(typed) - len(strings.TrimLeft(typed, " "))
	for i, item := range proposals.Items {
		converted := r.completionItem(item, replace, file, indent, proposals.Column)
		if item.AtMargin && indent > 0 {
			converted = r.completionItem(item, replace, file, 0, 0)
			margin := protocol.Position{Line: replace.Start.Line}
			converted.AdditionalTextEdits = []protocol.TextEdit{{Range: protocol.Range{Start: margin, End: replace.Start}}}
		}
		converted.SortText = protocol.NewOptional(fmt.Sprintf("%05d", i))
		list.Items = append(list.Items, converted)
	}
	return list, nil
}

// propose completes a spec, or a line of a file of rows.
func (r *request) propose(open *document, offset int, late *bool) complete.Result {
	request := complete.Request{File: open.file, Offset: offset}
	if open.isSpec() {
		// Most proposals need no library, and so no checked spec.
		request.Outline = func(ref introspect.Ref) *outline.Outline { return r.outliner(open.analysis(), late)(ref) }
		request.Types = func(inv introspect.Invariant, use *introspect.Use) bridge.Proposals {
			return r.typedProposals(open.analysis(), inv, use, late)
		}
		return complete.At(request)
	}
	for _, a := range r.readersOf(open) {
		for _, b := range a.blocks() {
			rows := site.Text(site.Lookup(b.Value, "rows_from"))
			if rows != "" && a.resolve(rows) == open.file.Name {
				request.Outline = r.outliner(a, late)
				return complete.InCase(request, a.file, b.Value)
			}
		}
	}
	return complete.Result{Replace: source.Span{Start: offset, End: offset}}
}

// invites reports whether the space just typed comes before a value, and so should open the completion list. Spaces in
// indentation, alignment or prose should not.
func invites(typed string) bool {
	return strings.HasSuffix(typed, ": ") || slices.Contains([]string{"- ", "raises "}, strings.TrimLeft(typed, " "))
}

// completionItem converts an item for the client. indent is the indentation of the cursor's line, and column is where the
// keys around it start. By default, clients indent the later lines of a snippet themselves, but insert plain text as it is.
func (r *request) completionItem(item complete.Item, replace protocol.Range,
	file *source.File, indent, column int) protocol.CompletionItem {
	can := r.client.TextDocument.Completion.CompletionItem
	converted := protocol.CompletionItem{Label: item.Label, Kind: item.Kind}
	// Neovim 0.11 takes an item with no filter text to match whatever is typed.
	converted.FilterText = protocol.NewOptional(strings.TrimLeft(item.Label, `{["'`))
	if item.IsTyped {
		converted.Data = protocol.LSPAny("true") // It marks the item for resolveCompletion.
	}
	if item.Detail != "" {
		converted.Detail = protocol.NewOptional(item.Detail)
	}
	if item.Doc != "" {
		converted.Documentation = markup(item.Doc, can.DocumentationFormat)
	}
	edit, snippet := &protocol.TextEdit{Range: replace}, item.Snippet()
	expands, mode := can.SnippetSupport && snippet.NeedsExpanding(), protocol.InsertTextModeAsIs
	if expands {
		mode = protocol.InsertTextModeAdjustIndentation
	}
	if slices.Contains(can.InsertTextModeSupport.ValueSet, mode) {
		converted.InsertTextMode = mode
	} else {
		mode = cmp.Or(r.client.TextDocument.Completion.InsertTextMode, mode)
	}
	if mode == protocol.InsertTextModeAdjustIndentation {
		column = max(column-indent, 0)
	}
	if expands {
		converted.InsertTextFormat, edit.NewText = protocol.InsertTextFormatSnippet, snippet.Expandable("\n"+strings.Repeat(" ", column))
	} else {
		converted.InsertTextFormat, edit.NewText = protocol.InsertTextFormatPlainText, snippet.Plain(file.Newline()+strings.Repeat(" ", column))
	}
	name := r.settings.ClientCommands[item.Then]
	if name != "" && can.SnippetSupport {
		converted.Command = protocol.Command{Title: string(item.Then), Command: name}
	}
	converted.TextEdit = edit
	return converted
}

// markup gives Markdown to a client that prefers it, and plain text to any other.
func markup(text string, formats []protocol.MarkupKind) *protocol.MarkupContent {
	if len(formats) == 0 || formats[0] != protocol.MarkupKindMarkdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: markdown.Plain(text)}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}
