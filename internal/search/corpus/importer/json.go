package importer

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// document collects the tests of a JSON file.
type document struct {
	file     *source.File
	rows     []row
	comments int
}

func (s *Suite) jsonRows(file *source.File, at string) ([]row, error) {
	root, problem := grammar.ParseJSON(file, source.Span{End: len(file.Text)})
	if problem != nil {
		return nil, *problem
	}
	d := document{file: file}
	err := d.descend(root, strings.FieldsFunc(at, func(r rune) bool { return r == '.' }), nil)
	if d.comments > 0 {
		s.note("left out %s between the tests", phrase.Count(d.comments, "comment"))
	}
	return d.rows, err
}

// descend follows path to the tests.
func (d *document) descend(node *grammar.Node, path []string, groups []row) error {
	if len(path) > 0 && path[0] != "*" {
		i := slices.IndexFunc(node.Pairs, func(pair grammar.Pair) bool { return pair.Key.Text == path[0] })
		if i < 0 {
			return row{file: d.file, span: source.Span{Start: node.Span.Start, End: node.Span.Start + 1}}.errorf("there is no %q here", path[0])
		}
		return d.descend(node.Pairs[i].Value, path[1:], groups)
	}
	for _, member := range d.members(node) {
		r := row{file: d.file, span: member.Value.Span, name: member.Key.Text, groups: groups}
		if len(path) == 0 {
			if err := r.take(value.DataOf(member.Value)); err != nil {
				return r.errorf("%v", err)
			}
			d.rows = append(d.rows, r)
			continue
		}
		r.fields = value.NewMap()
		for _, field := range member.Value.Pairs {
			if len(path) > 1 && path[1] != "*" && path[1] != field.Key.Text {
				r.fields.Set(field.Key.Text, value.DataOf(field.Value))
			}
		}
		if err := d.descend(member.Value, path[1:], append(slices.Clip(groups), r)); err != nil {
			return err
		}
	}
	return nil
}

// members returns those of an object, or the items of a list less the strings that stand between its tests.
func (d *document) members(node *grammar.Node) []grammar.Pair {
	members := slices.Clone(node.Pairs)
	hasTests := slices.ContainsFunc(node.Items, func(item *grammar.Node) bool { return item.Kind != grammar.ScalarNode })
	for _, item := range node.Items {
		if hasTests && item.Style == grammar.DoubleQuotedStyle {
			d.comments++
		} else {
			members = append(members, grammar.Pair{Key: &grammar.Node{}, Value: item})
		}
	}
	return members
}
