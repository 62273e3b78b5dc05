package project

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// place is the position of a key and its value. For a TOML table, both are the key.
type place struct {
	key, value source.Span
}

// locate finds a key, by its path, in a file that is valid TOML. The decoder
// keeps no positions, so the file is parsed again for each mistake.
func (r *reader) locate(path ...string) place {
	var parser unstable.Parser
	parser.Reset([]byte(r.file.Text))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind != unstable.KeyValue {
			table = nil
		}
		at, reached, ok := r.search(node, table, path)
		if ok {
			return at
		}
		if node.Kind != unstable.KeyValue {
			table = reached
		}
	}
	return place{}
}

// search looks for path in one table header or key-value pair that lies under
// prefix. It also returns the path of the node itself.
func (r *reader) search(node *unstable.Node, prefix, path []string) (at place, reached []string, ok bool) {
	reached = slices.Clone(prefix)
	for keys := node.Key(); keys.Next(); {
		reached = append(reached, string(keys.Node().Data))
		if slices.Equal(reached, path) {
			at.key = spanOf(keys.Node())
			at.value = at.key
			if node.Kind == unstable.KeyValue && keys.IsLast() {
				pair := spanOf(node)
				written := strings.TrimLeft(r.file.Text[at.key.End:pair.End], " \t=")
				at.value = source.Span{Start: pair.End - len(written), End: pair.End}
			}
			return at, reached, true
		}
	}
	if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
		for pairs := node.Value().Children(); pairs.Next(); {
			if at, _, ok := r.search(pairs.Node(), reached, path); ok {
				return at, reached, true
			}
		}
	}
	return place{}, reached, false
}

func spanOf(node *unstable.Node) source.Span {
	return source.Span{Start: int(node.Raw.Offset), End: int(node.Raw.Offset + node.Raw.Length)}
}
