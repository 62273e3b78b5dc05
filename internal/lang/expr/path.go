package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// StepKind says what a Step does to the value before it.
type StepKind uint8

// The kinds of step: `.name`, `(…)` and `[…]`.
const (
	Attribute StepKind = iota
	Call
	Index
)

// Step is one link of an access path.
type Step struct {
	Kind StepKind
	Name string
	// Args holds decoded values, which may contain a plan.Dict. For an Index it holds the key.
	Args []value.Value
	// Kwargs is nil if the call has no keywords.
	Kwargs *value.Map
	Span   source.Span
}

// Path is a chain of attributes, calls and subscripts. It starts with an Attribute.
type Path []Step

// ParsePath reads an access path or the text of a `call:`.
func ParsePath(text string) (Path, *syntax.Error) {
	if path := dottedPath(text); path != nil {
		return path, nil
	}
	root, err := syntax.ParsePath(text)
	if err != nil {
		return nil, err
	}
	return pathOf(root)
}

// dottedPath is a fast path for plain dotted names, which need no parser. It returns nil for anything else.
func dottedPath(text string) Path {
	const longest = 100
	path := make(Path, 0, min(strings.Count(text, "."), longest)+1)
	start := 0
	for name := range strings.SplitSeq(text, ".") {
		if !syntax.IsAttribute(name) || len(path) > longest {
			return nil
		}
		path = append(path, Step{Kind: Attribute, Name: name, Span: source.Span{Start: start, End: start + len(name)}})
		start += len(name) + 1
	}
	return path
}

func pathOf(n *syntax.Expr) (Path, *syntax.Error) {
	switch n.Kind {
	case syntax.Name:
		return Path{{Kind: Attribute, Name: n.Text, Span: n.Mark}}, nil
	case syntax.Member, syntax.Call:
	case syntax.Subscript:
		if n.Operands[1].Kind == syntax.Slice {
			return nil, syntax.Errorf(n.Mark, "a slice cannot stand in a path, which has only names, calls and subscripts")
		}
	case syntax.Literal, syntax.List, syntax.Tuple, syntax.Dict:
		span, what := describe(n)
		return nil, syntax.Errorf(span, "a path starts with a name from the module, not with %s", what)
	default:
		span, what := describe(n)
		return nil, syntax.Errorf(span, "%s cannot stand in a path, which has only names, calls and subscripts", what)
	}
	path, err := pathOf(n.Operands[0])
	if err != nil {
		return nil, err
	}
	kind := map[syntax.Kind]StepKind{syntax.Member: Attribute, syntax.Call: Call, syntax.Subscript: Index}[n.Kind]
	step := Step{Kind: kind, Name: n.Text, Span: n.Mark}
	for _, argument := range n.Operands[1:] {
		if err := step.add(argument); err != nil {
			return nil, err
		}
	}
	return append(path, step), nil
}

func (s *Step) add(argument *syntax.Expr) *syntax.Error {
	if argument.Kind != syntax.Keyword {
		v, err := constant(argument)
		s.Args = append(s.Args, v)
		return err
	}
	if s.Kwargs == nil {
		s.Kwargs = value.NewMap()
	}
	v, err := constant(argument.Operands[0])
	s.Kwargs.Set(argument.Text, v)
	return err
}

// constant returns the value of a literal, as ast.literal_eval would.
func constant(n *syntax.Expr) (value.Value, *syntax.Error) {
	switch n.Kind {
	case syntax.Literal:
		return n.Value, nil
	case syntax.Unary:
		v, isNumber := n.Data(nil)
		if isNumber && n.Operands[0].Kind == syntax.Literal {
			return v, nil
		}
	case syntax.Name:
		if meant, ok := constantSpellings[n.Text]; ok {
			return nil, syntax.Errorf(n.Span, "arguments are written as in Python: `%s`, not `%s`", meant, n.Text).Replacing(meant)
		}
		return nil, syntax.Errorf(n.Span, "an argument must be a literal, and `%s` is a name; if it is text, write `\"%[1]s\"`",
			n.Text).Replacing(`"` + n.Text + `"`)
	case syntax.List, syntax.Tuple, syntax.Dict:
		return collection(n)
	}
	_, what := describe(n)
	return nil, syntax.Errorf(n.Span, "an argument must be a literal, so it cannot have %s; write the value out", what)
}

func collection(n *syntax.Expr) (value.Value, *syntax.Error) {
	items := make([]value.Value, len(n.Operands))
	for i, child := range n.Operands {
		var err *syntax.Error
		if items[i], err = constant(child); err != nil {
			return nil, err
		}
	}
	switch n.Kind {
	case syntax.List:
		return value.List(items), nil
	case syntax.Tuple:
		return value.Tuple(items), nil
	}
	dict, byText, seen := plan.Dict{}, value.NewMap(), map[string]bool{}
	for i := 0; i < len(items); i += 2 {
		key, written := n.Operands[i], write(items[i])
		if key.Find(func(n *syntax.Expr) bool { return n.Kind == syntax.List || n.Kind == syntax.Dict }) != nil {
			return nil, syntax.Errorf(key.Span, "a list or a dict cannot be a key; write a tuple")
		}
		if seen[written] {
			return nil, syntax.Errorf(key.Span, "the key %s is given twice", written)
		}
		seen[written] = true
		dict = append(dict, [2]value.Value{items[i], items[i+1]})
		if text, ok := items[i].(string); ok {
			byText.Set(text, items[i+1])
		}
	}
	if byText.Len() == len(dict) {
		return byText, nil
	}
	return dict, nil
}

// HasDict reports whether the step's arguments contain a plan.Dict. Such arguments have no JSON form, so the step must
// stay in the path's text.
func (s Step) HasDict() bool { return hasDict(value.List(s.Args)) || hasDict(s.Kwargs) }

func hasDict(v value.Value) bool {
	switch v := v.(type) {
	case plan.Dict:
		return true
	case *value.Map:
		for _, item := range v.All() {
			if hasDict(item) {
				return true
			}
		}
	}
	items, _ := value.Items(v)
	return slices.ContainsFunc(items, hasDict)
}

// String returns text that ParsePath reads back as the same path.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		arguments := writeEach(step.Args)
		for name, v := range step.Kwargs.All() {
			arguments = append(arguments, name+"="+write(v))
		}
		switch {
		case step.Kind == Call:
			text.WriteString("(" + strings.Join(arguments, ", ") + ")")
		case step.Kind == Index:
			text.WriteString("[" + strings.Join(arguments, ", ") + "]")
		case i > 0:
			text.WriteString("." + step.Name)
		default:
			text.WriteString(step.Name)
		}
	}
	return text.String()
}

// write is like value.Repr, but also handles plan.Dict, and writes an infinity as 1e999.
func write(v value.Value) string {
	switch v := v.(type) {
	case float64:
		if math.IsInf(v, 0) {
			return strings.Replace(value.Repr(v), "inf", "1e999", 1)
		}
	case value.List:
		return "[" + strings.Join(writeEach(v), ", ") + "]"
	case value.Tuple:
		if len(v) == 1 {
			return "(" + write(v[0]) + ",)"
		}
		return "(" + strings.Join(writeEach(v), ", ") + ")"
	case *value.Map:
		dict := plan.Dict{}
		for key, item := range v.All() {
			dict = append(dict, [2]value.Value{key, item})
		}
		return write(dict)
	case plan.Dict:
		entries := make([]string, len(v))
		for i, entry := range v {
			entries[i] = strings.Join(writeEach(entry[:]), ": ")
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return value.Repr(v)
}

func writeEach(items []value.Value) []string {
	shown := make([]string, len(items))
	for i, item := range items {
		shown[i] = write(item)
	}
	return shown
}
