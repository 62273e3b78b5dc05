package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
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
	// Args are rich values, in which a Dict may stand. An Index has one: the key.
	Args []value.Value
	// Kwargs is nil if the call has no keywords.
	Kwargs *value.Map
	Span   source.Span
}

// Dict is a dict with a key that is not text, which a *value.Map cannot hold.
// Each entry is a key and its value.
type Dict [][2]value.Value

// Path is a chain of attributes, calls and subscripts. It starts with an Attribute.
type Path []Step

// ParsePath reads an access path or the text of a `call:`.
func ParsePath(text string) (Path, *Error) {
	if path := dottedPath(text); path != nil {
		return path, nil
	}
	root, err := parse(text, true)
	if err != nil {
		return nil, err
	}
	return pathOf(root)
}

// dottedPath spares the commonest paths the grammar. It returns nil for others.
func dottedPath(text string) Path {
	path := make(Path, 0, min(strings.Count(text, "."), maxOperations)+1)
	start := 0
	for name := range strings.SplitSeq(text, ".") {
		if leadingWord(name) != name || !isAttributeName(name) || len(path) > maxOperations {
			return nil
		}
		path = append(path, Step{Kind: Attribute, Name: name, Span: source.Span{Start: start, End: start + len(name)}})
		start += len(name) + 1
	}
	return path
}

func pathOf(n *node) (Path, *Error) {
	switch n.kind {
	case nameNode:
		return Path{{Kind: Attribute, Name: n.text, Span: n.mark}}, nil
	case attributeNode, callNode, indexNode:
	case literalNode, listNode, tupleNode, dictNode:
		span, what := n.describe()
		return nil, errorAt(span, "a path starts with a name from the module, not with %s", what)
	default:
		span, what := n.describe()
		return nil, errorAt(span, "%s cannot stand in a path, which has only names, calls and subscripts", what)
	}
	path, err := pathOf(n.children[0])
	if err != nil {
		return nil, err
	}
	step := Step{Kind: map[nodeKind]StepKind{attributeNode: Attribute, callNode: Call, indexNode: Index}[n.kind], Name: n.text, Span: n.mark}
	for _, argument := range n.children[1:] {
		if err := step.add(argument); err != nil {
			return nil, err
		}
	}
	return append(path, step), nil
}

func (s *Step) add(argument *node) *Error {
	if argument.kind != keywordNode {
		v, err := constant(argument)
		s.Args = append(s.Args, v)
		return err
	}
	if s.Kwargs == nil {
		s.Kwargs = value.NewMap()
	}
	v, err := constant(argument.children[0])
	s.Kwargs.Set(argument.text, v)
	return err
}

// constant returns the value of a literal, as ast.literal_eval would.
func constant(n *node) (value.Value, *Error) {
	switch n.kind {
	case literalNode:
		return n.value, nil
	case unaryNode:
		if _, isNumber := value.Float(n.children[0].value); isNumber && (n.text == "-" || n.text == "+") {
			v, _ := unary(n.text, n.children[0].value) // Every number has a sign.
			return v, nil
		}
	case nameNode:
		if meant, ok := constantSpellings[n.text]; ok {
			return nil, errorAt(n.span, "arguments are written as in Python: `%s`, not `%s`", meant, n.text).replacing(meant)
		}
		return nil, errorAt(n.span, "an argument must be a literal, and `%s` is a name; if it is text, write `\"%[1]s\"`",
			n.text).replacing(`"` + n.text + `"`)
	case listNode, tupleNode, dictNode:
		return collection(n)
	}
	_, what := n.describe()
	return nil, errorAt(n.span, "an argument must be a literal, so it cannot have %s; write the value out", what)
}

func collection(n *node) (value.Value, *Error) {
	items := make([]value.Value, len(n.children))
	for i, child := range n.children {
		var err *Error
		if items[i], err = constant(child); err != nil {
			return nil, err
		}
	}
	switch n.kind {
	case listNode:
		return value.List(items), nil
	case tupleNode:
		return value.Tuple(items), nil
	}
	dict, byText, seen := Dict{}, value.NewMap(), map[string]bool{}
	for i := 0; i < len(items); i += 2 {
		key, written := n.children[i], Write(items[i])
		if key.find(func(n *node) bool { return n.kind == listNode || n.kind == dictNode }) != nil {
			return nil, errorAt(key.span, "a list or a dict cannot be a key; write a tuple")
		}
		if seen[written] {
			return nil, errorAt(key.span, "the key %s is given twice", written)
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

// HasDict reports whether a Dict stands anywhere in the step's arguments. Such
// a step has no JSON form, and stays part of a path.
func (s Step) HasDict() bool { return hasDict(value.List(s.Args)) || hasDict(s.Kwargs) }

func hasDict(v value.Value) bool {
	switch v := v.(type) {
	case Dict:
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
			arguments = append(arguments, name+"="+Write(v))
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

// Write is value.Repr, but knows Dict and writes an infinity as a literal.
func Write(v value.Value) string {
	switch v := v.(type) {
	case float64:
		if math.IsInf(v, 0) {
			return strings.Replace(value.Repr(v), "inf", "1e999", 1)
		}
	case value.List:
		return "[" + strings.Join(writeEach(v), ", ") + "]"
	case value.Tuple:
		if len(v) == 1 {
			return "(" + Write(v[0]) + ",)"
		}
		return "(" + strings.Join(writeEach(v), ", ") + ")"
	case *value.Map:
		dict := Dict{}
		for key, item := range v.All() {
			dict = append(dict, [2]value.Value{key, item})
		}
		return Write(dict)
	case Dict:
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
		shown[i] = Write(item)
	}
	return shown
}
