package plan

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Expr is an expression whose names are resolved. The comment on each Op says what Detail and Operands are.
type Expr struct {
	Op       Op
	Detail   value.Value
	Operands []Expr
}

// Op is a kind of expression.
type Op string

// The kinds of expression.
const (
	None      Op = ""       // a part that is left out
	OpConst   Op = "const"  // the value
	OpVar     Op = "var"    // its name
	OpField   Op = "field"  // the name of a variable of a class body
	OpLibrary Op = "lib"    //
	OpHelper  Op = "helper" // the name of a function of the worker's
	OpName    Op = "name"   // a name of the library's; perhaps what stands for it if the library lacks it
	OpHost    Op = "host"   // a name that is the library's, or else the host language's, such as that of an exception
	OpGet     Op = "get"    // the names to follow; the owner
	OpIndex   Op = "index"  // the owner and the key
	// OpCall has the keywords of its last arguments, with "**" for a mapping of them; the function and its arguments.
	OpCall  Op = "call"
	OpNew   Op = "new"   // as a call
	OpCheck Op = "check" // as a call, of a function that asserts
	OpMaybe Op = "maybe" // a number to report if the function is a plain value; the function and its arguments
	// OpOperator has Python's spelling of an operator, "unary -" and the like, "list", "tuple", "dict", "set", "slice",
	// "if" with the condition in the middle, "join" for an f-string, or "format" with a value, a conversion and a format.
	OpOperator      Op = "op"
	OpCompare       Op = "compare"       // the operators of a chain; its operands
	OpSpread        Op = "spread"        // one operand, whose items stand in a call or a display
	OpAwait         Op = "await"         // one operand
	OpYield         Op = "yield"         // true for `yield from`; one operand
	OpFunction      Op = "function"      // a *Function
	OpComprehension Op = "comprehension" // a *Function; its clauses, then an item, or a key and a value
	OpFor           Op = "for"           // true if it is async; the items and a target
	OpIf            Op = "if"            // a condition
)

// Library is the library under test.
var Library = Expr{Op: OpLibrary}

// Const returns a literal.
func Const(v value.Value) Expr { return Expr{Op: OpConst, Detail: v} }

// Consts returns a literal for each value.
func Consts(values ...value.Value) []Expr {
	exprs := make([]Expr, len(values))
	for i, v := range values {
		exprs[i] = Const(v)
	}
	return exprs
}

// Var reads a variable.
func Var(name string) Expr { return Expr{Op: OpVar, Detail: name} }

// Helper names a function of the worker's.
func Helper(name string) Expr { return Expr{Op: OpHelper, Detail: name} }

// Name returns Detail if that is text.
func (e Expr) Name() string {
	name, _ := e.Detail.(string)
	return name
}

// Names returns Detail if that is a list of texts.
func (e Expr) Names() []string {
	names, _ := e.Detail.(value.List)
	return value.Strings(names)
}

// Is reports whether the expression applies that operator.
func (e Expr) Is(operator string) bool { return e.Op == OpOperator && e.Detail == operator }

// IsCall reports whether the first operand is called with the others.
func (e Expr) IsCall() bool {
	return e.Op == OpCall || e.Op == OpNew || e.Op == OpCheck || e.Op == OpMaybe
}

// Arguments splits those of a call.
func (e Expr) Arguments() (positional []Expr, keywords []string, named []Expr) {
	keywords = e.Names()
	first := len(e.Operands) - len(keywords)
	return e.Operands[1:first], keywords, e.Operands[first:]
}

// Clauses splits the operands of a comprehension.
func (e Expr) Clauses() (clauses, item []Expr) {
	end := slices.IndexFunc(e.Operands, func(operand Expr) bool { return operand.Op != OpFor && operand.Op != OpIf })
	return e.Operands[:end], e.Operands[end:]
}

// Holds reports whether the expression or one inside it matches. It looks into lambdas too.
func (e Expr) Holds(matches func(Expr) bool) bool {
	if matches(e) {
		return true
	}
	f, _ := e.Detail.(*Function)
	if e.Op == OpFunction && f.Name == "" {
		return f.Body[0].Exprs[0].Holds(matches)
	}
	return slices.ContainsFunc(e.Operands, func(operand Expr) bool { return operand.Holds(matches) })
}

// Get follows attributes.
func (e Expr) Get(names ...string) Expr {
	if len(names) == 0 {
		return e
	}
	return Expr{OpGet, value.Texts(names), []Expr{e}}
}

// Apply makes an expression of any kind whose first operand is e.
func (e Expr) Apply(op Op, detail value.Value, operands ...Expr) Expr {
	return Expr{op, detail, append(append(make([]Expr, 0, 1+len(operands)), e), operands...)}
}

// Call calls e.
func (e Expr) Call(args ...Expr) Expr { return e.Apply(OpCall, nil, args...) }

// CallWith calls e with literal keyword arguments too.
func (e Expr) CallWith(args []Expr, kwargs *value.Map) Expr {
	call := e.Call(args...)
	var keywords value.List
	for name, v := range kwargs.All() {
		keywords, call.Operands = append(keywords, name), append(call.Operands, Const(v))
	}
	if keywords != nil {
		call.Detail = keywords
	}
	return call
}

// Binary applies an operator, as Python spells it.
func (e Expr) Binary(operator string, right Expr) Expr {
	if syntax.IsComparison(operator) {
		return e.Apply(OpCompare, value.List{operator}, right)
	}
	return Operate(operator, e, right)
}

// Operate applies any operator but a comparison.
func Operate(operator string, operands ...Expr) Expr { return Expr{OpOperator, operator, operands} }

// Dict is a literal dict with a key that is not text, which a *value.Map cannot hold. Each entry is a key and its value.
type Dict [][2]value.Value

// Path returns the names by which an expression leads from the library, if that is all that it does. Otherwise it is nil.
func (e Expr) Path() value.Value {
	switch e.Op {
	case OpLibrary:
		return value.List{}
	case OpName:
		return value.List{e.Detail}
	case OpGet:
		if start, leads := e.Operands[0].Path().(value.List); leads {
			return append(start, e.Detail.(value.List)...)
		}
	}
	return nil
}
