// Package format lays out ZSDL in its one style.
//
// Only white space changes. The author's line breaks stay where they are, and
// so do comments, key order, quoting, and flow or block style.
package format

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Source returns the file's text, formatted; File.Encode gives it the file's
// encoding again. For a file with a syntax error, err is a source.Diagnostic.
func Source(file *source.File) (text string, err error) {
	parsed := grammar.ParseFolded(file)
	tree := parsed.Tree
	if len(tree.Errors) > 0 {
		return "", tree.Errors[0]
	}
	for _, block := range tree.Blocks {
		key := block.Key.Extent()
		if scan.IsDocumentMarker(file.Slice(key) + ":") {
			return "", source.Diagnostic{File: file, Span: key, Severity: source.Error, Code: "needs-quotes",
				Message: "at the start of a line this key would end the document; put it in quotes"}
		}
	}
	text = layOut(parsed)
	if text != file.Text {
		err = confirm(digest(parsed), source.New(file.Name, []byte(text)))
	}
	if err != nil {
		return "", err
	}
	return text, nil
}

// confirm reads the result back, so that a fault in the formatter cannot cost
// the author a value or a comment.
func confirm(before string, result *source.File) error {
	if problem := result.Problem(); problem != nil {
		return fmt.Errorf("%s: not formatted, since the result could not be read: %s", result.Name, problem.Message)
	}
	after := grammar.ParseFolded(result)
	if len(after.Tree.Errors) > 0 || digest(after) != before {
		return fmt.Errorf("%s: not formatted, since that would change a value or a comment; this is a fault in zsdl, so please report it",
			result.Name)
	}
	return nil
}

// digest sums up all of a tree but its positions. Comparing sums lets the first
// tree go before the second is built, which halves the memory of a huge file.
func digest(file *grammar.File) string {
	tree := file.Tree
	sum := sha256.New()
	out := bufio.NewWriter(sum)
	// A record starts with a node's kind, or with one of these.
	const propertiesRecord, commentRecord = -1, -2
	add := func(text string, numbers ...int) {
		record := out.AvailableBuffer()
		for _, number := range numbers {
			record = binary.AppendVarint(record, int64(number))
		}
		record = binary.AppendVarint(record, int64(len(text)))
		_, _ = out.Write(append(record, text...)) // A hash takes everything.
	}
	var addNode func(n *grammar.Node) bool
	addNode = func(n *grammar.Node) bool {
		if row, wasFolded := file.Unfold(grammar.Row{Node: n}); wasFolded {
			row.Node.Walk(addNode)
			return false
		}
		add(n.Text, int(n.Kind), int(n.Style), len(n.Items), len(n.Pairs))
		if n.Properties != nil {
			add(n.Properties.Tag+" "+n.Properties.Anchor, propertiesRecord)
		}
		return true
	}
	for _, block := range tree.Blocks {
		block.Key.Walk(addNode)
		block.Value.Walk(addNode)
	}
	for _, comment := range tree.Comments {
		add(strings.TrimRight(tree.File.Slice(comment), blanks), commentRecord)
	}
	_ = out.Flush()
	return string(sum.Sum(nil))
}
