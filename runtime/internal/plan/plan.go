// Package plan is the one language between the runtime and its targets. A Plan
// says what to do, and an Observation what was seen. Neither says what is right.
package plan

import (
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Plan is what a target does for one invariant or one call. Its variables end with it.
type Plan struct {
	Steps   []Step
	Timeout time.Duration
	View    View
	// Setup, unless nil, describes a sandbox for the plan to run in.
	Setup value.List
	// Env holds variables to set, and nil for those to unset.
	Env *value.Map
	// Module stands in for the session's library.
	Module string
	// Confirm says that a failure is tried again in a new process, and that no later plan may run before that.
	Confirm bool
	// Wrong, unless nil, has the plan's calls counted, or answered by a wrong library.
	Wrong *wrong.Library
	// Cover asks Python and Node which code the plan reaches.
	Cover Cover
}

// Cover says what a plan does about coverage.
type Cover string

// The ways to cover.
const (
	// Pause counts nothing.
	Pause Cover = "pause"
	// Gather counts what runs, for a later Report.
	Gather Cover = "gather"
	// Report counts what runs, and gives the counts since the last Report.
	Report Cover = "report"
	// List gives all the library's code, with no counts.
	List Cover = "list"
)

// View says how results are turned into data.
type View string

// The views.
const (
	// Raw is the target's own: a C string is bytes, and a pointer its address.
	Raw View = ""
	// Data keeps all that a result holds, or else calls it opaque.
	Data View = "data"
	// Steps is Raw, with how the target prints each value.
	Steps View = "steps"
	// JSON is what JSON.stringify makes of a result. TaggedJSON also keeps bytes, NaN and big integers.
	JSON       View = "json"
	TaggedJSON View = "tagged"
)

// Step is one thing to do. A step whose own test holds is not reported.
type Step struct {
	Mode  Mode
	Exprs []Expr
	// Name is the variable that Do binds, or "".
	Name string
	// Class and Text are tested against an exception, if Class is given.
	Class, Text string
}

// Mode says what a step does with its expressions.
type Mode string

// The modes.
const (
	// Do evaluates one expression.
	Do Mode = "do"
	// Observe reports the value of each.
	Observe Mode = "observe"
	// Compare tests an actual and an expected value with the target's own ==. Under
	// the view Data it is Observe, but for saying nothing of two that are the very same data.
	Compare Mode = "compare"
	// Require ends the plan unless the first is true, and then reports the rest.
	Require Mode = "require"
	// Test is Require, but the plan goes on.
	Test Mode = "test"
	// Catch ends the plan unless its expression raises Class with Text.
	Catch Mode = "catch"
)

// Expr is an expression. The comment on each Op says what Detail and Operands are.
type Expr struct {
	Op       Op
	Detail   value.Value
	Operands []Expr
}

// Op is a kind of expression.
type Op string

// The kinds of expression.
const (
	OpConst   Op = "const"  // the value
	OpVar     Op = "var"    // its name
	OpLibrary Op = "lib"    //
	OpHelper  Op = "helper" // the name of a function of the worker's
	OpGet     Op = "get"    // the names to follow; the owner
	OpIndex   Op = "index"  // the owner and the key
	OpCall    Op = "call"   // the keywords of the last arguments; the function and its arguments
	OpMaybe   Op = "maybe"  // a number to report if the function is a plain value; as a call
	OpNew     Op = "new"    // as a call
	OpAwait   Op = "await"  // one operand
	OpName    Op = "name"   // a name that the library must have
	OpLambda  Op = "lambda" // the parameters; the body
	// OpOperator has Python's spelling of an operator, "unary -" and the like, "list", "tuple", "dict", "set",
	// "slice", or ".=" or "[]=" with an owner, a key and a value.
	OpOperator Op = "op"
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
func (e Expr) Binary(operator string, right Expr) Expr { return Operate(operator, e, right) }

// Operate applies any operator.
func Operate(operator string, operands ...Expr) Expr { return Expr{OpOperator, operator, operands} }
