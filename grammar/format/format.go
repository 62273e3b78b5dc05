// Package format lays out ZSDL in its one style.
//
// Only white space changes. The author's line breaks stay where they are, and
// so do comments, key order, quoting, and flow or block style.
package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Source returns the file's text, formatted; File.Encode gives it the file's
// encoding again. For a file with a syntax error, err is a source.Diagnostic.
func Source(file *source.File) (text string, err error) {
	tree := grammar.Parse(file)
	if len(tree.Errors) > 0 {
		return "", tree.Errors[0]
	}
	text = layOut(tree)
	if text != file.Text {
		if err := confirm(tree, text); err != nil {
			return "", err
		}
	}
	return text, nil
}

// confirm reads the result back, so that a fault in the formatter cannot cost
// the author a value or a comment.
func confirm(before *grammar.Tree, text string) error {
	after := grammar.Parse(source.New(before.File.Name, []byte(text)))
	if problem := after.File.Problem(); problem != nil {
		return fmt.Errorf("%s: not formatted, since the result could not be read: %s", before.File.Name, problem.Message)
	}
	sameBlock := func(a, b *grammar.Block) bool { return same(a.Key, b.Key) && same(a.Value, b.Value) }
	sameComment := func(a, b source.Span) bool {
		return strings.TrimRight(before.File.Slice(a), blanks) == after.File.Slice(b)
	}
	if len(after.Errors) > 0 || !slices.EqualFunc(before.Blocks, after.Blocks, sameBlock) || !slices.EqualFunc(before.Comments, after.Comments, sameComment) {
		return fmt.Errorf("%s: not formatted, since that would change a value or a comment; this is a fault in zsdl, so please report it", before.File.Name)
	}
	return nil
}

func same(a, b *grammar.Node) bool {
	return a.Kind == b.Kind && a.Style == b.Style && a.Text == b.Text && a.Tag() == b.Tag() && anchor(a) == anchor(b) &&
		slices.EqualFunc(a.Items, b.Items, same) &&
		slices.EqualFunc(a.Pairs, b.Pairs, func(a, b grammar.Pair) bool { return same(a.Key, b.Key) && same(a.Value, b.Value) })
}

func anchor(n *grammar.Node) string {
	if n.Properties == nil {
		return ""
	}
	return n.Properties.Anchor
}
