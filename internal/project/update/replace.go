package update

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

var errLostComment = errors.New("the value holds a comment, which would be lost")

// differences edits only the parts of a value that differ, which preserves the layout, comments and quoting of the
// rest.
func (e editor) differences(node *grammar.Node, actual value.Value) ([]source.Edit, error) {
	children, parts, alike := sameShape(node, actual)
	if !alike && value.Within(value.FromNode(node).JSON, actual, e.change.tolerance) {
		return nil, nil
	}
	var edits []source.Edit
	if !alike {
		start, rest := splitGrowth(node, actual)
		children, parts, alike = sameShape(node, start)
		if !alike {
			return single(e.whole(node, e.keepingClose(value.FromNode(node).JSON, actual)))
		}
		edits = append(edits, e.extension(node, rest))
	}
	for i, child := range children {
		more, err := e.differences(child, parts[i])
		if err != nil {
			return nil, err
		}
		edits = append(edits, more...)
	}
	if len(edits) > 0 {
		return edits, e.refuseAliased(node)
	}
	return nil, nil
}

// splitGrowth divides a collection into as much as node holds, and the source of each item or pair that it adds. It returns
// nothing if the value adds none, or if node cannot be extended.
func splitGrowth(node *grammar.Node, v value.Value) (start value.Value, rest []string) {
	_, _, isTyped := value.AsTyped(v)
	if isTyped || lastChild(node) == nil || node.Tag() != "" {
		return nil, nil
	}
	switch v := v.(type) {
	case value.List:
		start = v[:min(len(v), len(node.Items))]
		for _, item := range v[min(len(v), len(node.Items)):] {
			rest = append(rest, value.Source(item))
		}
	case *value.Map:
		known := value.NewMap()
		for key, item := range v.All() {
			if slices.ContainsFunc(node.Pairs, func(pair grammar.Pair) bool { return value.Key(pair.Key) == key }) {
				known.Set(key, item)
			} else {
				rest = append(rest, pairSource(key, item))
			}
		}
		start = known
	}
	if rest == nil {
		return nil, nil
	}
	return start, rest
}

func pairSource(key string, item value.Value) string {
	braced := value.Source(value.NewMap(value.Entry{Key: key, Value: item}))
	return braced[1 : len(braced)-1]
}

// extension adds items or pairs at the end of a collection.
func (e editor) extension(node *grammar.Node, added []string) source.Edit {
	if node.Style != grammar.BlockStyle {
		return insertion(lastChild(node).Extent().End, ", "+strings.Join(added, ", "))
	}
	lead := e.newline(e.column(node))
	if node.Kind == grammar.SequenceNode {
		lead += "- "
	}
	return insertion(e.endOfLastLine(node), lead+strings.Join(added, lead))
}

// keepingClose returns actual, but with the written parts that are within the tolerance.
func (e editor) keepingClose(written, actual value.Value) value.Value {
	if value.Within(written, actual, e.change.tolerance) {
		return written
	}
	switch actual := actual.(type) {
	case value.List:
		old, _ := written.(value.List)
		kept := slices.Clone(actual)
		for i := range min(len(old), len(kept)) {
			kept[i] = e.keepingClose(old[i], kept[i])
		}
		return kept
	case *value.Map:
		old, _ := written.(*value.Map)
		kept := value.NewMap()
		for key, item := range actual.All() {
			if part, isThere := old.Lookup(key); isThere {
				item = e.keepingClose(part, item)
			}
			kept.Set(key, item)
		}
		return kept
	}
	return actual
}

// sameShape pairs the children of a collection with the parts of a value that
// has the same length or the same keys.
func sameShape(node *grammar.Node, v value.Value) (children []*grammar.Node, parts []value.Value, ok bool) {
	name, content, typed := value.AsTyped(v)
	if typed && name == "tuple" && node.Kind == grammar.SequenceNode {
		// A list that stays a list would still not equal a tuple.
		if node.Tag() != "!tuple" {
			return nil, nil, false
		}
		v = content
	} else if node.Tag() != "" {
		return nil, nil, false
	}
	switch v := v.(type) {
	case value.List:
		return node.Items, v, node.Kind == grammar.SequenceNode && len(v) == len(node.Items)
	case *value.Map:
		for _, pair := range node.Pairs {
			part, ok := v.Lookup(value.Key(pair.Key))
			if !ok {
				return nil, nil, false
			}
			children, parts = append(children, pair.Value), append(parts, part)
		}
		return children, parts, node.Kind == grammar.MappingNode && len(parts) == v.Len()
	}
	return nil, nil, false
}

// whole replaces a node, in its own style where the new value allows that.
func (e editor) whole(node *grammar.Node, v value.Value) (source.Edit, error) {
	if err := e.refuseLoss(node); err != nil {
		return source.Edit{}, err
	}
	edit := source.Edit{Span: node.Extent()}
	lines := e.blockForm(node, v)
	if lines != "" {
		edit.Text = lines
		return edit, nil
	}
	edit.Text = e.inlineForm(node, v)
	before := strings.TrimRight(e.file.Text[:edit.Span.Start], " \t\r\n")
	isFresh := node.Style == grammar.BlockStyle || edit.Span.Start == edit.Span.End
	keyLine := e.file.LineAt(len(before))
	switch {
	case !isFresh:
	case strings.HasSuffix(before, ":") && !strings.Contains(before[e.file.Line(keyLine).Start:], "#"):
		edit.Span.Start, edit.Text = len(before), " "+edit.Text
	case edit.Span.Start == len(before) || keyLine != e.file.LineAt(edit.Span.Start):
		// A block sequence may start in its key's column, but its replacement must be indented.
		edit.Text = " " + edit.Text
	}
	return edit, nil
}

// refuseLoss returns an error if replacing node would lose an anchor, an alias or a comment.
func (e editor) refuseLoss(node *grammar.Node) error {
	var err error
	extent := node.Extent()
	if node.Style == grammar.BlockStyle && len(node.Items)+len(node.Pairs) > 0 {
		// A comment after the last item is about that item.
		extent.End = max(extent.End, e.file.Line(e.file.LineAt(extent.End)).End)
	}
	comments := strings.Count(e.file.Slice(extent), "#")
	node.Walk(func(n *grammar.Node) bool {
		p := n.Properties
		switch {
		case n.Kind == grammar.AliasNode:
			err = errors.New("the value holds the alias *" + n.Text + ", which would be lost")
		case p != nil && p.Anchor != "":
			err = errors.New("the value is shared through the anchor &" + p.Anchor)
		case n.Style == grammar.LiteralStyle || n.Style == grammar.FoldedStyle:
			comments -= strings.Count(n.Text, "#")
		case n.Kind == grammar.ScalarNode:
			comments -= strings.Count(e.file.Slice(n.Span), "#")
		}
		return true
	})
	if err == nil && comments > 0 {
		err = errLostComment
	}
	return err
}

func (e editor) inlineForm(node *grammar.Node, v value.Value) string {
	text, isText := v.(string)
	name, _, _ := value.AsTyped(v)
	isPlainWord := isText && text != "" && unicode.IsLetter([]rune(text)[0]) && value.FromPlain(text) == text &&
		!strings.ContainsFunc(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
		})
	switch {
	case isPlainWord && node.Kind == grammar.ScalarNode && node.Style == grammar.PlainStyle && value.FromNode(node).JSON == node.Text:
		return text
	case isText && node.Style == grammar.SingleQuotedStyle && isPrintable(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case strings.HasPrefix(name, "bytes_"):
		rich, _ := value.PlainOf(v).Decode()
		if data, ok := rich.(value.Bytes); ok && (node.Tag() == "!hex" || node.Tag() == "!b64") {
			return node.Tag() + " " + value.Source(bytesAs(node.Tag(), data))
		}
	}
	return value.Source(v)
}

// blockForm formats v over several lines if node is written that way, and otherwise returns "".
func (e editor) blockForm(node *grammar.Node, v value.Value) string {
	_, _, typed := value.AsTyped(v)
	if typed || node.Properties != nil {
		return ""
	}
	var lines []string
	switch v := v.(type) {
	case string:
		return e.literalForm(node, v)
	case value.List:
		if node.Kind == grammar.SequenceNode {
			for _, item := range v {
				lines = append(lines, "- "+value.Source(item))
			}
		}
	case *value.Map:
		if node.Kind == grammar.MappingNode {
			for key, item := range v.All() {
				lines = append(lines, pairSource(key, item))
			}
		}
	}
	if node.Style != grammar.BlockStyle {
		return ""
	}
	return strings.Join(lines, e.newline(e.column(node)))
}

func (e editor) literalForm(node *grammar.Node, text string) string {
	if node.Style != grammar.LiteralStyle {
		return ""
	}
	body, endsLine := strings.CutSuffix(text, "\n")
	lines := strings.Split(body, "\n")
	_, old, _ := strings.Cut(e.file.Slice(node.Span), "\n")
	indent := len(old) - len(strings.TrimLeft(old, " "))
	// Without a line break after it, a block scalar cannot end in one.
	fits := indent > 0 && node.Span.End < len(e.file.Text) && strings.TrimSpace(body) == body && len(lines) > 1 &&
		!slices.ContainsFunc(lines, func(line string) bool { return !isPrintable(line) || strings.HasSuffix(line, " ") })
	if !fits {
		return ""
	}
	var out strings.Builder
	out.WriteString("|")
	if !endsLine {
		out.WriteString("-")
	}
	for _, line := range lines {
		out.WriteString(strings.TrimRight(e.newline(indent)+line, " "))
	}
	return out.String()
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar })
}

func bytesAs(tag string, data []byte) string {
	if tag == "!hex" {
		return hex.EncodeToString(data)
	}
	return base64.StdEncoding.EncodeToString(data)
}
