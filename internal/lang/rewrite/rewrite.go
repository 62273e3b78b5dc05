// Package rewrite is the only way in which a tool may change what an author wrote. It parses the edited file, and
// rejects it if anything outside the edits has changed.
package rewrite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Format parses a file. It may skip the parts that edits within spans cannot affect.
type Format func(file *source.File, spans []source.Span) *grammar.Tree

// Spec is the Format of ZSDL.
func Spec(file *source.File, _ []source.Span) *grammar.Tree { return grammar.Parse(file) }

// Corpus is the Format of one JSON value a line.
func Corpus(file *source.File, spans []source.Span) *grammar.Tree {
	tree, next := &grammar.Tree{File: file}, 1
	for _, span := range spans {
		for next = max(next, file.LineAt(span.Start)); next <= file.LineAt(span.End); next++ {
			line := file.Line(next)
			if strings.TrimSpace(file.Slice(line)) == "" {
				continue
			}
			node, problem := grammar.ParseJSON(file, line)
			if problem != nil {
				tree.Errors, node = append(tree.Errors, *problem), &grammar.Node{Span: line}
			}
			tree.Blocks = append(tree.Blocks, &grammar.Block{Span: line, Value: node})
		}
	}
	return tree
}

// Apply returns the file with the edits made. A key or a value may change only
// if an edit covers some of it, and no comment may be lost. The error says what
// else would change, and on which line.
func Apply(format Format, file *source.File, edits []source.Edit) (*source.File, error) {
	return apply(format, file, edits, edits)
}

// apply is like Apply, but only the edits in meant may change a key or a value. The others must change only layout.
func apply(format Format, file *source.File, edits, meant []source.Edit) (*source.File, error) {
	if problem := file.Problem(); problem != nil {
		return nil, *problem
	}
	moves, err := movesOf(edits)
	if err != nil {
		return nil, err
	}
	result, err := readBack(file, edits)
	if err != nil {
		return nil, err
	}
	before, after := format(file, spansOf(edits)), format(result, moves.spans(spansOf(edits)))

	// A block with a syntax error has no known content to preserve.
	broken := brokenBlocks(before)
	excused := moves.spans(broken)
	for _, problem := range after.Errors {
		if !excused.holds(problem.Span.Start) {
			return nil, errors.New("the result would have a syntax error: " + problem.Message)
		}
	}
	open := union(broken, spansOf(meant))
	open = union(open, leavesWithin(before, open))
	keepsShape := len(broken) == 0 && !slices.ContainsFunc(meant, func(edit source.Edit) bool { return isIndentation(file, edit) })
	old, now := leavesOutside(before, open, keepsShape), leavesOutside(after, moves.spans(open), keepsShape)
	for i, leaf := range old {
		if i == len(now) || leaf.content != now[i].content {
			return nil, fmt.Errorf("a value on line %d would change too", file.LineAt(leaf.span.Start))
		}
	}
	if len(now) > len(old) {
		return nil, fmt.Errorf("line %d of the result would become a value", result.LineAt(now[len(old)].span.Start))
	}
	if comment, isLost := lostComment(before, after); isLost {
		return nil, fmt.Errorf("the comment on line %d would be lost", file.LineAt(comment.Start))
	}
	return result, nil
}

// readBack returns the file as it would be read once the edits are saved.
func readBack(file *source.File, edits []source.Edit) (*source.File, error) {
	result := source.New(file.Name, file.Encode(file.Apply(edits)))
	if problem := result.Problem(); problem != nil {
		return nil, errors.New("the result could not be read: " + problem.Message)
	}
	return result, nil
}

// isIndentation reports whether an edit only changes a line's indentation. Such an edit is meant to change the nesting.
func isIndentation(file *source.File, edit source.Edit) bool {
	lead := file.Text[file.Line(file.LineAt(edit.Span.Start)).Start:edit.Span.End]
	return strings.Trim(lead+edit.Text, " \t") == ""
}

// brokenBlocks returns the text from the start of each block with an error to the start of the next.
func brokenBlocks(tree *grammar.Tree) spans {
	var broken spans
	for _, problem := range tree.Errors {
		span := source.Span{End: len(tree.File.Text)}
		next, _ := slices.BinarySearchFunc(tree.Blocks, problem.Span.Start+1, func(b *grammar.Block, at int) int { return b.Span.Start - at })
		if next > 0 {
			span.Start = tree.Blocks[next-1].Span.Start
		}
		if next < len(tree.Blocks) {
			span.End = tree.Blocks[next].Span.Start
		}
		broken = append(broken, span)
	}
	return union(broken)
}

func lostComment(before, after *grammar.Tree) (_ source.Span, isLost bool) {
	rest := after.Comments
	for _, comment := range before.Comments {
		at := slices.IndexFunc(rest, func(other source.Span) bool { return after.File.Slice(other) == before.File.Slice(comment) })
		if at < 0 {
			return comment, true
		}
		rest = rest[at+1:]
	}
	return source.Span{}, false
}
