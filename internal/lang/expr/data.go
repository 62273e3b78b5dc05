package expr

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Data returns a value for a search to start from, with nothing run. It knows literals, the variables in known, and the splitting of text.
func (t *Term) Data(known map[string]value.Value) (value.Value, bool) {
	if t == nil {
		return nil, false
	}
	if t.Kind == Invocation && t.Operands[0].Kind == Member {
		owner, _ := t.Operands[0].Operands[0].Data(known)
		text, isText := owner.(string)
		if t.Operands[0].Text == "splitlines" {
			return value.Texts(slices.Collect(strings.Lines(text))), isText
		}
		return value.Texts(strings.Fields(text)), isText && t.Operands[0].Text == "split"
	}
	items := make(value.List, len(t.Operands))
	for i, operand := range t.Operands {
		var ok bool
		if items[i], ok = operand.Data(known); !ok {
			return nil, false
		}
	}
	switch t.Kind {
	case Literal:
		return t.Value, true
	case Name:
		v, ok := known[t.Text]
		return v, ok
	case Keyword:
		return items[0], true
	case ListOf:
		return items, true
	case TupleOf:
		return value.Tuple(items), true
	case DictOf:
		m := value.NewMap()
		for pair := range slices.Chunk(items, 2) {
			m.Set(value.Str(pair[0]), pair[1])
		}
		return m, true
	case Unary:
		if n, ok := items[0].(int64); ok {
			return -n, t.Text == "-"
		}
		f, ok := items[0].(float64)
		return -f, ok && t.Text == "-"
	}
	return nil, false
}
