package syntax

import (
	"math/big"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Data returns the value of an expression that holds only literals, and the variables in known. A dict must have text for keys.
func (e *Expr) Data(known map[string]value.Value) (value.Value, bool) {
	switch {
	case e == nil:
		return nil, false
	case e.Kind == Literal:
		return e.Value, !e.IsBlank() && !e.IsImaginary() && e.Text != "..."
	case e.Kind == Name:
		v, isKnown := known[e.Text]
		return v, isKnown && e.Scope == nil
	case !slices.Contains([]Kind{Keyword, List, Tuple, Dict, Unary}, e.Kind):
		return nil, false
	}
	items := make(value.List, len(e.Operands))
	for i, operand := range e.Operands {
		v, isData := operand.Data(known)
		if !isData {
			return nil, false
		}
		items[i] = v
	}
	switch e.Kind {
	case Keyword:
		return items[0], true
	case List:
		return items, true
	case Tuple:
		return value.Tuple(items), true
	case Dict:
		return mapOf(items)
	}
	return signed(e.Text, items[0])
}

func mapOf(items value.List) (value.Value, bool) {
	m := value.NewMap()
	for pair := range slices.Chunk(items, 2) {
		key, isText := pair[0].(string)
		if !isText {
			return nil, false
		}
		m.Set(key, pair[1])
	}
	return m, true
}

func signed(sign string, number value.Value) (value.Value, bool) {
	f, isNumber := value.Float(number)
	n, isInteger := value.BigInt(number)
	switch {
	case sign != "-":
		return number, isNumber && sign == "+"
	case isInteger:
		return value.Integer(new(big.Int).Neg(n)), true
	}
	return -f, isNumber
}

// Learn updates known, the variables whose values are known constants, with the effect of a statement.
func Learn(known map[string]value.Value, s Stmt) {
	var v value.Value
	isData := false
	if assignment, ok := s.(*Assign); ok {
		v, isData = assignment.Value.Data(known)
	}
	for _, target := range Targets(s) {
		eachName(target, func(name *Expr) { delete(known, name.Text) })
		if isData && target.Kind == Name {
			known[target.Text] = v
		}
	}
}
