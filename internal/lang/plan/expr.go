package plan

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Expr is an expression whose names have been resolved. What Detail and Operands hold depends on Op.
type Expr struct {
	Op       Op
	Detail   value.Value
	Operands []Expr
}

// Op is a kind of expression.
type Op string

// The kinds of expression. Each comment gives Detail, then after a semicolon the Operands.
const (
	None      Op = ""       // an optional part that is absent
	OpConst   Op = "const"  // the value
	OpVar     Op = "var"    // the variable's name
	OpField   Op = "field"  // the name of a variable in a class body
	OpLibrary Op = "lib"    //
	OpHelper  Op = "helper" // the name of a function that the worker provides
	OpName    Op = "name"   // a name in the library; optionally a fallback for when the library lacks it
	OpHost    Op = "host"   // a name looked up in the library and then in Python or JavaScript, such as an exception class
	OpGet     Op = "get"    // the attribute names to follow; the object
	OpIndex   Op = "index"  // nothing; the object and the key
	// OpCall's Detail lists the keywords of its last arguments, where "**" stands for an unpacked mapping. Its Operands
	// are the function and then the arguments.
	OpCall  Op = "call"
	OpNew   Op = "new"   // JavaScript's `new`, laid out like OpCall
	OpCheck Op = "check" // a call of an assertion function, laid out like OpCall
	OpMaybe Op = "maybe" // a number to report if the callee is not callable; the callee and its arguments
	// OpOperator's Detail is an operator as Python spells it, with a prefix for the unary ones ("unary -"), or one of
	// "list", "tuple", "dict", "set" and "slice". Three more are special: "if" has its condition as the middle operand,
	// "join" concatenates the parts of an f-string, and "format" takes a value, a conversion and a format.
	OpOperator      Op = "op"
	OpCompare       Op = "compare"       // the operators of a comparison chain; its operands
	OpSpread        Op = "spread"        // nothing; an iterable to unpack into a call or a collection
	OpAwait         Op = "await"         // nothing; the awaitable
	OpYield         Op = "yield"         // true for `yield from`; the value
	OpFunction      Op = "function"      // a *Function
	OpComprehension Op = "comprehension" // a *Function; the clauses, then an item or a key and a value
	OpFor           Op = "for"           // true if async; the iterable and the target
	OpIf            Op = "if"            // nothing; the condition of a comprehension's `if` clause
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

// Helper refers to a function that the worker provides.
func Helper(name string) Expr { return Expr{Op: OpHelper, Detail: name} }

// Name returns Detail if it is a string, and otherwise "".
func (e Expr) Name() string {
	name, _ := e.Detail.(string)
	return name
}

// Names returns Detail if it is a list of strings.
func (e Expr) Names() []string {
	names, _ := e.Detail.(value.List)
	return value.Strings(names)
}

// Is reports whether the expression applies that operator.
func (e Expr) Is(operator string) bool { return e.Op == OpOperator && e.Detail == operator }

// IsHelper reports whether the expression refers to the named helper.
func (e Expr) IsHelper(name string) bool { return e.Op == OpHelper && e.Detail == name }

// CallsHelper reports whether the expression is a plain call of the named helper.
func (e Expr) CallsHelper(name string) bool { return e.Op == OpCall && e.Operands[0].IsHelper(name) }

// IsCall reports whether the expression is a call of any kind.
func (e Expr) IsCall() bool {
	return e.Op == OpCall || e.Op == OpNew || e.Op == OpCheck || e.Op == OpMaybe
}

// Arguments splits a call's arguments into the positional ones, the keywords, and the values of those keywords.
func (e Expr) Arguments() (positional []Expr, keywords []string, named []Expr) {
	keywords = e.Names()
	first := len(e.Operands) - len(keywords)
	return e.Operands[1:first], keywords, e.Operands[first:]
}

// Clauses splits a comprehension's operands into its `for` and `if` clauses and the item that it builds.
func (e Expr) Clauses() (clauses, item []Expr) {
	end := slices.IndexFunc(e.Operands, func(operand Expr) bool { return operand.Op != OpFor && operand.Op != OpIf })
	return e.Operands[:end], e.Operands[end:]
}

// Holds reports whether matches is true of the expression or of any subexpression, including the bodies of lambdas.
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

// Get returns the attribute access e.name1.name2….
func (e Expr) Get(names ...string) Expr {
	if len(names) == 0 {
		return e
	}
	return Expr{OpGet, value.Texts(names), []Expr{e}}
}

// Apply returns an expression with e as its first operand.
func (e Expr) Apply(op Op, detail value.Value, operands ...Expr) Expr {
	return Expr{op, detail, append(append(make([]Expr, 0, 1+len(operands)), e), operands...)}
}

// Call returns a call of e.
func (e Expr) Call(args ...Expr) Expr { return e.Apply(OpCall, nil, args...) }

// CallWith returns a call of e that also has constant keyword arguments.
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

// Binary returns `e operator right`, where operator is spelled as in Python.
func (e Expr) Binary(operator string, right Expr) Expr {
	if syntax.IsComparison(operator) {
		return e.Apply(OpCompare, value.List{operator}, right)
	}
	return Operate(operator, e, right)
}

// Operate returns an OpOperator expression. Use Binary for a comparison.
func Operate(operator string, operands ...Expr) Expr { return Expr{OpOperator, operator, operands} }

// Dict is a literal dict with keys that are not all strings, which a *value.Map cannot hold. Each entry is a key and
// its value.
type Dict [][2]value.Value

// Path returns the list of names in an expression of the form lib.a.b, and nil for any other expression.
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
