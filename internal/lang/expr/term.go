package expr

import (
	"maps"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Term is an expression of steps. The comment on each kind says what its Operands are.
type Term struct {
	Kind TermKind
	// Mark is the span of Text, or of the brackets of a call or a subscript.
	Span, Mark source.Span
	Text       string
	Value      value.Value
	// Names are a lambda's parameters, or the operators of a comparison.
	Names    []string
	Operands []*Term
}

// TermKind is a kind of expression.
type TermKind uint8

// The kinds of expression.
const (
	Literal     = TermKind(literalNode)   // Value; Text tells `undefined`, `?` and `1n` apart
	Name        = TermKind(nameNode)      // Text
	ListOf      = TermKind(listNode)      // the items
	TupleOf     = TermKind(tupleNode)     // the items
	DictOf      = TermKind(dictNode)      // keys and values in turn
	SetOf       = TermKind(setNode)       // the items
	Member      = TermKind(attributeNode) // the owner; Text
	Invocation  = TermKind(callNode)      // the function, then its arguments
	Creation    = TermKind(newNode)       // as an Invocation
	Keyword     = TermKind(keywordNode)   // an argument's value; Text
	Subscript   = TermKind(indexNode)     // the owner and the key
	Slice       = TermKind(sliceNode)     // the owner, start, stop and step
	Unary       = TermKind(unaryNode)     // the operand; Text, which may be `await`
	Binary      = TermKind(binaryNode)    // two operands; Text
	Logic       = TermKind(logicNode)     // two operands; Text
	Comparison  = TermKind(compareNode)   // the operands of a chain
	Lambda      = TermKind(lambdaNode)    // the body
	RegexSource = TermKind(regexNode)     // Value is its pattern and its flags
)

// Blank is the Text of the literal that `--update` fills.
const Blank = "?"

func export(n *node) *Term {
	t := &Term{Kind: TermKind(n.kind), Span: n.span, Mark: n.mark, Text: n.text, Value: n.value}
	if n.kind == lambdaNode {
		t.Names, t.Value = value.Strings(n.value.(value.List)), nil
	}
	for _, operator := range n.operators {
		t.Names = append(t.Names, operator.text)
	}
	for _, child := range n.children {
		t.Operands = append(t.Operands, export(child))
	}
	return t
}

// Find returns the first term, in source order, that matches. A nil term holds none.
func (t *Term) Find(matches func(*Term) bool) *Term {
	if t == nil || matches(t) {
		return t
	}
	for _, operand := range t.Operands {
		if found := operand.Find(matches); found != nil {
			return found
		}
	}
	return nil
}

// WalkNames visits each Name. isLocal says that it is in bound, or is a lambda's parameter.
func (t *Term) WalkNames(bound map[string]bool, visit func(name *Term, isLocal bool)) {
	switch {
	case t == nil:
		return
	case t.Kind == Name:
		visit(t, bound[t.Text])
	case t.Kind == Lambda:
		bound = maps.Clone(bound)
		for _, parameter := range t.Names {
			bound[parameter] = true
		}
	}
	for _, operand := range t.Operands {
		operand.WalkNames(bound, visit)
	}
}

// IsLiteral reports whether a term is written out in full, with nothing to look up or work out.
func (t *Term) IsLiteral() bool {
	return t.Find(func(t *Term) bool {
		isSigned := t.Kind == Unary && t.Text == "-" && t.Operands[0].Kind == Literal
		return t.Kind != Literal && t.Kind != ListOf && t.Kind != TupleOf && t.Kind != DictOf && t.Kind != SetOf && !isSigned
	}) == nil
}

// IsAwait reports whether a term is `await` and its operand.
func (t *Term) IsAwait() bool { return t.Kind == Unary && t.Text == "await" }

// IsBlank reports whether a term is the blank.
func (t *Term) IsBlank() bool { return t.Kind == Literal && t.Text == Blank }

// IsBigInt reports whether a term is an integer with JavaScript's `n`.
func (t *Term) IsBigInt() bool {
	_, isInteger := value.BigInt(t.Value)
	return isInteger && strings.HasSuffix(t.Text, "n")
}

// QuoteBareKeys makes text of each key that is a name, as JavaScript does.
func (steps *Steps) QuoteBareKeys() {
	for _, s := range steps.Statements {
		for _, root := range []*Term{s.Target, s.Value} {
			root.Find(func(t *Term) bool {
				for i := 0; t.Kind == DictOf && i < len(t.Operands); i += 2 {
					if key := t.Operands[i]; key.Kind == Name {
						key.Kind, key.Value, key.Text = Literal, key.Text, ""
					}
				}
				return false
			})
		}
	}
}

// IsLiteral reports whether text is one literal of steps, and no more.
func IsLiteral(text string) bool {
	steps, err := ParseSteps(text)
	if err != nil || len(steps.Statements) != 1 {
		return false
	}
	term := steps.Statements[0].Value
	return term != nil && term.IsLiteral() && term.Span == source.Span{End: len(text)}
}
