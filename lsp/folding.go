package lsp

import (
	"cmp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

func (r *request) foldingRanges(params *protocol.FoldingRangeParams) ([]protocol.FoldingRange, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	var folds []protocol.FoldingRange
	fold := func(span source.Span, kind protocol.FoldingRangeKind) {
		last := span.Start + len(strings.TrimRight(v.file.Slice(span), whiteSpace))
		start, end := v.file.LineAt(span.Start), v.file.LineAt(last)
		if start < end {
			folds = append(folds, protocol.FoldingRange{StartLine: uint32(start - 1), EndLine: uint32(end - 1), Kind: kind})
		}
	}
	v.root().Node.Walk(func(node *grammar.Node) bool {
		for _, item := range node.Items {
			fold(item.Span, "")
		}
		for _, pair := range node.Pairs {
			fold(source.Span{Start: pair.Key.Span.Start, End: max(pair.Key.Span.End, pair.Value.Span.End)}, "")
		}
		return true
	})
	for s := range v.root().Within(source.Span{End: len(v.file.Text)}) {
		for _, span := range stepSpans(s, v.file) {
			fold(span, "")
		}
	}
	for _, paragraph := range commentParagraphs(v.Tree) {
		fold(paragraph, protocol.FoldingRangeKindComment)
	}

	// A line can start only one fold, and that is the outermost.
	slices.SortStableFunc(folds, func(a, b protocol.FoldingRange) int { return cmp.Compare(a.StartLine, b.StartLine) })
	return slices.CompactFunc(folds, func(a, b protocol.FoldingRange) bool { return a.StartLine == b.StartLine }), nil
}

// stepSpans returns the span of each statement, including its block, if the site holds steps.
func stepSpans(s *site.Site, file *source.File) (spans []source.Span) {
	if s.Accepts(kinds.Steps) == nil || s.Alias != nil || s.Node.Style != grammar.LiteralStyle || s.Node.Text == "" {
		return nil
	}
	steps, _ := syntax.Parse(s.Node.Text, syntax.Recover|syntax.BareKeys)
	places := spec.PlacesOf(file, s.Node)
	syntax.Walk(steps.Body, func(statement syntax.Stmt) {
		extent := statement.Place()
		spans = append(spans, places.Of(source.Span{Start: extent.Span.Start, End: extent.End}))
	})
	return spans
}

// commentParagraphs joins the comments that fill consecutive lines.
func commentParagraphs(tree *grammar.Tree) []source.Span {
	var paragraphs []source.Span
	file := tree.File
	for _, comment := range tree.Comments {
		line, last := file.LineAt(comment.Start), len(paragraphs)-1
		switch {
		case strings.TrimSpace(file.Text[file.Line(line).Start:comment.Start]) != "":
		case last >= 0 && file.LineAt(paragraphs[last].End) == line-1:
			paragraphs[last].End = comment.End
		default:
			paragraphs = append(paragraphs, comment)
		}
	}
	return paragraphs
}
