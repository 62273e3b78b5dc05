// Package update rewrites the expected values of a spec, and nothing else in it.
package update

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// editsOf returns the edits that make a change, in the file where the invariant is written: the spec or a corpus. A
// missing field is added, replacing an alternative such as `rejects` if there is one. The error explains to the author
// why the change cannot be made.
func editsOf(s *spec.Spec, change *Change) ([]source.Edit, error) {
	inv, field := change.Invariant, change.Field
	switch {
	case inv.Origin.Block == nil:
		return nil, errors.New("this is a compiled spec; update its source")
	case change.Refused != nil:
		return nil, change.Refused
	case change.Edits != nil:
		return change.Edits, nil
	case field == "" || inv.Kind == nil:
		return nil, errors.New("no expected value could state what happened")
	case inv.Script != nil && slices.Contains(inv.Script.Variables, field) && inv.Unanswered == "" && isInput(inv.Script, field):
		return nil, fmt.Errorf("`%s` is an input too; if the answer is right, give it a column of its own", field)
	}
	if field == "expected" && inv.Unanswered == "eq" {
		field = "eq"
	}
	e := editor{spec: s, file: inv.Origin.File, inv: inv, change: change}
	if e.file == s.File {
		return e.edit(field)
	}
	if change.literal.Actual != "" {
		_, text, err := e.newSteps(grammar.DoubleQuotedStyle, 0)
		if err != nil {
			return nil, err
		}
		change.Actual = value.PlainOf(text)
	}
	return single(e.editLine(field, change.Actual.JSON))
}

type editor struct {
	spec   *spec.Spec
	file   *source.File
	inv    *spec.Invariant
	change *Change
}

func single(edit source.Edit, err error) ([]source.Edit, error) { return []source.Edit{edit}, err }

func (e editor) edit(name string) ([]source.Edit, error) {
	actual := e.change.Actual.JSON
	if e.change.literal.Actual == "" && !readsBack(actual) {
		return nil, errors.New("the actual value cannot be written in a spec")
	}
	written := e.written(name)
	if written == nil {
		return single(e.add(name, actual))
	}
	path, err := e.pathTo(written)
	if err != nil {
		return nil, err
	}
	if e.change.literal.Actual != "" {
		edits, text, err := e.editSteps(written.Node, path[len(path)-2])
		e.change.Actual = value.PlainOf(text)
		return edits, err
	}
	if written == e.inv.Field(name) {
		return e.differences(written.Node, actual)
	}
	for _, pair := range path[len(path)-2].Pairs {
		if pair.Value == written.Node && pair.Key.Text == written.Name {
			whole := source.Span{Start: pair.Key.Span.Start, End: pair.Value.Span.End}
			return []source.Edit{{Span: whole, Text: name + ": " + value.Source(actual)}}, nil
		}
	}
	return nil, fmt.Errorf("it needs `%s`, and is written with `%s`", name, written.Name)
}

// written returns the field of that name, or else the alternative that it would replace.
func (e editor) written(name string) *spec.Field {
	if field := e.inv.Field(name); field != nil {
		return field
	}
	for _, group := range e.inv.Kind.OneOf {
		for _, other := range group {
			field := e.inv.Field(other)
			if field != nil && slices.Contains(group, name) {
				return field
			}
		}
	}
	return nil
}

func (e editor) editLine(name string, actual value.Value) (source.Edit, error) {
	text := value.JSON(actual)
	declared := e.inv.Kind.Field(name)
	if declared != nil && declared.Type.Form == kinds.PythonValue {
		if rich, err := value.PlainOf(actual).Decode(); err == nil {
			text = casefile.JSON(rich)
		}
	}
	line, problem := grammar.ParseJSON(e.file, e.inv.Origin.Span)
	if problem != nil {
		return source.Edit{}, problem
	}
	written := e.written(name)
	if written == nil {
		return insertion(line.Pairs[len(line.Pairs)-1].Value.Span.End, ", "+value.JSON(name)+": "+text), nil
	}
	for _, pair := range line.Pairs {
		switch {
		case written.Shared || !pair.Value.Span.Contains(written.Node.Span.Start):
		case written == e.inv.Field(name):
			return source.Edit{Span: pair.Value.Span, Text: text}, nil
		default:
			return source.Edit{Span: source.Span{Start: pair.Key.Span.Start, End: pair.Value.Span.End}, Text: value.JSON(name) + ": " + text}, nil
		}
	}
	return source.Edit{}, sharedError(written)
}

func sharedError(field *spec.Field) error {
	return fmt.Errorf("`%s` is shared by all rows of the table; give this row its own", field.Name)
}

// pathTo returns the nodes from the block's value down to the field's. It returns an error if other invariants share
// the field.
func (e editor) pathTo(field *spec.Field) ([]*grammar.Node, error) {
	if field.Shared {
		return nil, sharedError(field)
	}
	path := descend(e.inv.Origin.Block.Value, field.Node.Span)
	at := slices.Index(path, field.Node)
	if at < 1 || field.Node.Kind == grammar.AliasNode || !e.inv.Origin.Span.Contains(field.Node.Span.Start) {
		return nil, fmt.Errorf("`%s` comes from an alias or a merge, so others may share it", field.Name)
	}
	return path[:at+1], e.refuseAliased(path[:at+1]...)
}

func (e editor) refuseAliased(nodes ...*grammar.Node) error {
	for _, node := range nodes {
		p := node.Properties
		if p != nil && p.Anchor != "" && strings.Contains(e.file.Text, "*"+p.Anchor) {
			return fmt.Errorf("the value is shared through the anchor &%s", p.Anchor)
		}
	}
	return nil
}

// descend returns the nodes that cover span, outermost first.
func descend(node *grammar.Node, span source.Span) []*grammar.Node {
	var path []*grammar.Node
	for node != nil && node.Span.Start <= span.Start && span.End <= node.Span.End {
		path = append(path, node)
		items, pairs := node.Items, node.Pairs
		node = nil
		i := sort.Search(len(items), func(i int) bool { return items[i].Span.End >= span.End })
		if i < len(items) {
			node = items[i]
		}
		i = slices.IndexFunc(pairs, func(pair grammar.Pair) bool { return pair.Value.Span.End >= span.End })
		if i >= 0 {
			node = pairs[i].Value
		}
	}
	return path
}

// add gives a block one more key, or a row one more key in its trailing mapping.
func (e editor) add(name string, actual value.Value) (source.Edit, error) {
	block, pair := e.inv.Origin.Block, name+": "+value.Source(actual)
	path := []*grammar.Node{block.Value}
	if block.Kind == grammar.TableBlock {
		path = descend(block.Value, e.inv.Origin.Span)
	}
	if len(path) == 0 || path[len(path)-1].Kind == grammar.AliasNode {
		return source.Edit{}, errors.New("it comes from an alias, so others may share it")
	}
	node := path[len(path)-1]
	if node.Kind == grammar.SequenceNode {
		if len(node.Items) > columnCount(block) {
			node = node.Items[len(node.Items)-1]
		} else if node.Style == grammar.BlockStyle {
			pair = "- {" + pair + "}"
		} else {
			pair = "{" + pair + "}"
		}
	}
	if err := e.refuseAliased(append(path, node)...); err != nil {
		return source.Edit{}, err
	}
	last := lastChild(node)
	switch {
	case node.Style == grammar.BlockStyle:
		return insertion(e.endOfLastLine(node), e.newline(e.column(node))+pair), nil
	case !strings.ContainsAny(e.file.Slice(node.Span)[:1], "[{"):
		return source.Edit{}, fmt.Errorf("the row ends in a mapping that is not in braces; add `%s` there by hand", name)
	case last == nil:
		return insertion(node.Span.Start+len("{"), pair), nil
	default:
		return insertion(last.Span.End, ", "+pair), nil
	}
}

// endOfLastLine returns where a block collection ends. The blank lines that a `|+` scalar keeps are part of it.
func (e editor) endOfLastLine(node *grammar.Node) int {
	last, number := node, e.file.LineAt(node.Span.End)
	for lastChild(last) != nil {
		last = lastChild(last)
	}
	keepsBlanks := (last.Style == grammar.LiteralStyle || last.Style == grammar.FoldedStyle) && strings.HasSuffix(last.Text, "\n\n")
	for keepsBlanks && number+1 < e.file.LineCount() && strings.TrimSpace(e.file.Slice(e.file.Line(number+1))) == "" {
		number++
	}
	return e.file.Line(number).End
}

func columnCount(table *grammar.Block) int {
	for _, pair := range table.Value.Fields() {
		if pair.Key.Text == "columns" {
			return len(pair.Value.Resolved().Items)
		}
	}
	return 0
}

func lastChild(node *grammar.Node) *grammar.Node {
	switch {
	case len(node.Items) > 0:
		return node.Items[len(node.Items)-1]
	case len(node.Pairs) > 0:
		return node.Pairs[len(node.Pairs)-1].Value
	}
	return nil
}

func insertion(at int, text string) source.Edit {
	return source.Edit{Span: source.Span{Start: at, End: at}, Text: text}
}

func (e editor) column(node *grammar.Node) int { return e.file.Position(node.Span.Start).Column - 1 }

func (e editor) newline(indent int) string { return e.file.Newline() + strings.Repeat(" ", indent) }

func readsBack(v value.Value) bool {
	tree := grammar.Parse(source.New("", []byte("v: "+value.Source(v))))
	return len(tree.Errors) == 0 && value.Equal(v, value.FromNode(tree.Blocks[0].Value).JSON)
}
