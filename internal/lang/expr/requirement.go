package expr

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Requirement is a function's `requires`: a condition on its parameters.
type Requirement struct {
	root   *node
	params []string
}

// builtins are the functions, and with a dot the methods of text and
// bytes. A method's first operand is its owner.
var builtins = map[string]struct {
	arguments int
	apply     func(operands []value.Value) (value.Value, error)
}{
	"len": {1, func(operands []value.Value) (value.Value, error) {
		if m, isMap := operands[0].(*value.Map); isMap {
			return int64(m.Len()), nil
		}
		items, _, err := elements(operands[0])
		return int64(len(items)), err
	}},
	"list":        {1, listed},
	"sorted":      {1, sorted},
	".split":      {1, onTexts(func(t []string) value.Value { return value.Texts(strings.Split(t[0], t[1])) })},
	".splitlines": {0, onTexts(splitLines)},
	".replace":    {2, onTexts(func(t []string) value.Value { return strings.ReplaceAll(t[0], t[1], t[2]) })},
	".encode":     {0, onTexts(func(t []string) value.Value { return value.Bytes(t[0]) })},
	".decode":     {0, func(o []value.Value) (value.Value, error) { return value.AsText(o[0]), nil }},
	"abs":         {1, func(o []value.Value) (value.Value, error) { return absolute(o[0]) }},
	"min":         {2, func(o []value.Value) (value.Value, error) { return either("<=", o[0], o[1]) }},
	"max":         {2, func(o []value.Value) (value.Value, error) { return either(">=", o[0], o[1]) }},
	".startswith": {1, onTexts(func(t []string) value.Value { return strings.HasPrefix(t[0], t[1]) })},
	".endswith":   {1, onTexts(func(t []string) value.Value { return strings.HasSuffix(t[0], t[1]) })},
	".count":      {1, onTexts(func(t []string) value.Value { return int64(strings.Count(t[0], t[1])) })},
	".strip":      {0, onTexts(func(t []string) value.Value { return strings.TrimSpace(t[0]) })},
	".lower":      {0, onTexts(func(t []string) value.Value { return strings.ToLower(t[0]) })},
	".upper":      {0, onTexts(func(t []string) value.Value { return strings.ToUpper(t[0]) })},
	".isdigit":    {0, onTexts(func(t []string) value.Value { return t[0] != "" && strings.TrimFunc(t[0], unicode.IsDigit) == "" })},
	".isalpha":    {0, onTexts(func(t []string) value.Value { return t[0] != "" && strings.TrimFunc(t[0], unicode.IsLetter) == "" })},
	".isascii": {0, onTexts(func(t []string) value.Value {
		return !strings.ContainsFunc(t[0], func(r rune) bool { return r > unicode.MaxASCII })
	})},
}

func either(operator string, a, b value.Value) (value.Value, error) {
	if holds, err := compare(operator, a, b); holds || err != nil {
		return a, err
	}
	return b, nil
}

func absolute(number value.Value) (value.Value, error) {
	negated, err := unary("-", number)
	if err != nil {
		return nil, err
	}
	return either(">=", number, negated)
}

func onTexts(apply func([]string) value.Value) func([]value.Value) (value.Value, error) {
	return func(operands []value.Value) (value.Value, error) {
		texts := make([]string, len(operands))
		for i, operand := range operands {
			data, isText := value.Data(operand)
			if !isText {
				return nil, errors.New("not text")
			}
			texts[i] = string(data)
		}
		result := apply(texts)
		if _, isBytes := operands[0].(value.Bytes); isBytes {
			if text, isText := result.(string); isText {
				return value.Bytes(text), nil
			}
		}
		return result, nil
	}
}

// ParseRequirement reads a `requires`.
func ParseRequirement(text string, params []string) (*Requirement, *Error) {
	root, err := parse(text, false)
	if err != nil {
		return nil, err
	}
	r := &Requirement{root, params}
	if err := r.admit(root); err != nil {
		return nil, err
	}
	return r, nil
}

// calleeOf returns the key in builtins of a call, and the owner if it calls a method.
func calleeOf(call *node) (name string, owner []*node) {
	if function := call.children[0]; function.kind == attributeNode {
		return "." + function.text, function.children
	}
	return call.children[0].text, nil
}

func (r *Requirement) admit(n *node) *Error {
	operands := n.children
	switch n.kind {
	case literalNode, listNode, tupleNode, indexNode, sliceNode, unaryNode, binaryNode, logicNode, compareNode:
	case nameNode:
		if !slices.Contains(r.params, n.text) {
			return unknownName(n.span, n.text, r.params, "`requires` can name only the function's `params`")
		}
	case callNode:
		name, owner := calleeOf(n)
		callee, isKnown := builtins[name]
		if !isKnown {
			return errorAt(n.children[0].span, "this cannot be called; `requires` has %s",
				strings.Join(slices.Sorted(maps.Keys(builtins)), ", "))
		}
		if len(operands)-1 != callee.arguments {
			return errorAt(n.mark, "`%s` takes %s here", name, []string{"no argument", "one argument", "two arguments"}[callee.arguments])
		}
		operands = slices.Concat(owner, operands[1:])
	default:
		span, what := n.describe()
		return errorAt(span, "%s cannot be used in `requires`; a record's field is `options[\"width\"]`", what)
	}
	for _, operand := range operands {
		if err := r.admit(operand); err != nil {
			return err
		}
	}
	return nil
}

// Holds reports whether the condition is true of the arguments. It is not where Python would raise.
func (r *Requirement) Holds(args []value.Value) bool {
	s := scope{names: make(map[string]value.Value, len(args))}
	for i, name := range r.params[:min(len(args), len(r.params))] {
		s.names[name] = args[i]
	}
	s.call = func(call *node, args []value.Value) (value.Value, error) {
		name, owner := calleeOf(call)
		operands, err := s.evalEach(owner)
		if err != nil {
			return nil, err
		}
		return builtins[name].apply(append(operands, args...))
	}
	result, err := s.eval(r.root)
	return err == nil && value.Truthy(result)
}

// Over returns the same condition for arguments that have these names, in this order.
func (r *Requirement) Over(params []string) *Requirement { return &Requirement{r.root, params} }
