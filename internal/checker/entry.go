package checker

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// entry is a named value with its position. Blocks, rows, `call:`, corpus lines and compiled JSON are all turned into
// entries, so that each check is written once.
type entry struct {
	name  string
	value value.Value
	file  *source.File
	// key is where the name is written: a mapping's key or a column's heading.
	key  *grammar.Node
	node *grammar.Node
	// shared is set on a field that a table gives to all its rows.
	shared bool
	// derived is set on a field expanded from `call:`. Such a field is valid by construction.
	derived bool
}

// place is a span in a file.
type place struct {
	file *source.File
	span source.Span
}

func (p place) note(message string) source.Note {
	return source.Note{File: p.file, Span: p.span, Message: message}
}

// place returns the position of the value, or of the key if the value is empty.
func (e entry) place() place {
	extent := e.node.Extent()
	if extent.Start < extent.End || e.key == nil {
		return place{e.file, extent}
	}
	return e.keyPlace()
}

func (e entry) keyPlace() place {
	if e.key == nil {
		return place{e.file, e.node.Extent()}
	}
	return place{e.file, e.key.Span}
}

func (e entry) text() string {
	text, _ := e.value.(string)
	return text
}

// written returns a scalar as its author typed it, so that `no` stays "no" and does not become false.
func (e entry) written() string {
	node := e.node.Resolved()
	if node.Kind == grammar.ScalarNode {
		return node.Text
	}
	return value.Str(e.value)
}

// items returns the entries of a list, each under the list's own name.
func (e entry) items() entries {
	list, _ := e.value.(value.List)
	nodes := e.node.Resolved().Items
	items := make(entries, len(list))
	for i, v := range list {
		items[i] = entry{name: e.name, value: v, file: e.file, node: e.node}
		if len(nodes) == len(list) {
			items[i].node = nodes[i]
		}
	}
	return items
}

// members returns the entries of a mapping.
func (e entry) members() entries {
	m, _ := e.value.(*value.Map)
	members := make(entries, 0, m.Len())
	for name, v := range m.All() {
		members = append(members, entry{name: name, value: v, file: e.file, node: e.node})
	}
	pairs := e.node.Fields()
	if len(pairs) == len(members) {
		for i, pair := range pairs {
			members[i].key, members[i].node = pair.Key, pair.Value
		}
		return members
	}
	last := make(map[string]grammar.Pair, len(pairs)) // The counts differ if a key is repeated or overrides a merged one.
	for _, pair := range pairs {
		last[value.Key(pair.Key)] = pair
	}
	for i := range members {
		if pair, ok := last[members[i].name]; ok {
			members[i].key, members[i].node = pair.Key, pair.Value
		}
	}
	return members
}

// entries is an ordered set of entries.
type entries []entry

// maxFields limits the fields of one mapping, because entries are searched linearly and a table copies its fields into
// each row.
const maxFields = 100

// tooMany reports an error and returns true if n exceeds maxFields. The error cannot be silenced, because the fields
// are then not read at all.
func (c *checker) tooMany(n int, noun string, at place) bool {
	if n > maxFields {
		c.reportUnreadable(diagnostic(codes.Limit, at, "this has %s, and the limit is %d", phrase.Count(n, noun), maxFields))
	}
	return n > maxFields
}

func pairEntry(file *source.File, pair grammar.Pair) entry {
	return entry{name: value.Key(pair.Key), value: value.FromNode(pair.Value).JSON, file: file, key: pair.Key, node: pair.Value}
}

func nodeEntry(file *source.File, name string, node *grammar.Node) entry {
	return entry{name: name, value: value.FromNode(node).JSON, file: file, node: node}
}

func (es entries) index(name string) int {
	for i := range es {
		if es[i].name == name {
			return i
		}
	}
	return -1
}

// find returns the entry of that name, or nil.
func (es entries) find(name string) *entry {
	i := es.index(name)
	if i >= 0 {
		return &es[i]
	}
	return nil
}

// given is like find, but treats a null value as absent.
func (es entries) given(name string) *entry {
	e := es.find(name)
	if e != nil && e.value != nil {
		return e
	}
	return nil
}

func (es entries) text(name string) string {
	if e := es.find(name); e != nil {
		return e.text()
	}
	return ""
}

// set adds e, replacing any entry of the same name.
func (es *entries) set(e entry) {
	if old := es.find(e.name); old != nil {
		*old = e
	} else {
		*es = append(*es, e)
	}
}

// take removes the entry of that name and reports whether there was one.
func (es *entries) take(name string) (entry, bool) {
	i := es.index(name)
	if i < 0 {
		return entry{}, false
	}
	e := (*es)[i]
	*es = slices.Delete(*es, i, i+1)
	return e, true
}

// inText maps a range of bytes in a scalar's value to its position in the file.
func (e entry) inText(start, end int) place {
	node := e.node.Resolved()
	if node.Kind != grammar.ScalarNode || node.Text != e.text() || node.Text == "" {
		return e.place()
	}
	return place{e.file, spec.InText(e.file, e.node.Resolved(), start, end)}
}
