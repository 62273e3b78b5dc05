package plan

import "slices"

// Step is one instruction of a plan. What its fields hold depends on Mode. A step that tests something is reported only
// if the test fails.
type Step struct {
	Mode Mode
	// ID is the number by which a sighting or a fault names the step.
	ID    int
	Exprs []Expr
	Name  string
	// If Class is set, an exception from this step is checked for that class, and its message for Text.
	Class, Text string
	Body, Else  []Step
}

// Mode says what a step does.
type Mode string

// The modes that the kinds of invariant use.
const (
	// Do evaluates one expression, and binds it to Name if there is one.
	Do Mode = "do"
	// Observe reports the value of each expression.
	Observe Mode = "observe"
	// Compare tests an actual and an expected value with the target's own ==. Under the view Data it reports both
	// values unless they are identical data.
	Compare Mode = "compare"
	// Require tests its first expression. If that is false, it reports the others and ends the plan.
	Require Mode = "require"
	// Test is like Require, but does not end the plan.
	Test Mode = "test"
	// Catch ends the plan unless an exception of Class, with Text in its message, is raised by Body, or by the first
	// expression if there is no Body. For a `raises` statement, the second expression is the target that the exception
	// is assigned to, and the third is a variable that holds the class; either may be None. Name is the class as the
	// spec writes it.
	Catch Mode = "catch"
	// Look serves searches. It evaluates the first expression, awaits or iterates the result, and assigns it to the
	// second. It then reports facts about the result and about the variables in the remaining expressions. An exception
	// is reported too, and does not end the plan. Text is Last or "".
	Look Mode = "look"
)

// The modes that stand for statements. Each comment lists the step's Exprs in order, and any other field that it uses.
// A target is a variable, an OpGet, an OpIndex, or a "tuple" of targets.
const (
	// Assert has the two sides of a comparison, whose operator is in Text, or a single condition if Text is "". The
	// remaining expressions are variables to show on failure.
	Assert Mode = "assert"
	// Assume ends the plan unless its condition is true.
	Assume Mode = "assume"
	// Warns is like Catch, but expects a warning. Its first expression is None.
	Warns Mode = "warns"
	// Assign has a value and its targets.
	Assign Mode = "assign"
	// Annotate has a variable, its annotation, and perhaps its value.
	Annotate Mode = "annotate"
	// Update has a target and a value, and an operator in Text.
	Update Mode = "update"
	// Delete has targets.
	Delete Mode = "delete"
	// If has a condition, Body and Else.
	If Mode = "if"
	// For has the items, a target, Body and Else. Text is Async or "".
	For Mode = "for"
	// With has a context manager, a target or None, and Body. Text is Async or "".
	With Mode = "with"
	// Define has a variable, an OpFunction, and decorators.
	Define Mode = "define"
	// Class has a variable, an OpCall of None whose arguments are the bases, and decorators. Text is the docstring.
	Class Mode = "class"
	// Return has a value.
	Return Mode = "return"
	// Raise has an exception, and perhaps its cause.
	Raise Mode = "raise"
	// Break and Continue have nothing.
	Break    Mode = "break"
	Continue Mode = "continue"
)

const (
	// Async is the Text of `async for` and `async with`.
	Async = "async"
	// Last is the Text of a plan's final Look. Only that step is traced, and only it reports the attributes of objects.
	Last = "last"
	// Blank is the Text of an Assert whose expected value is still `?`. It always fails, which reveals the actual
	// value.
	Blank = "?"
)

// Sides returns what an Assert tests, and the variables that its failure shows.
func (s Step) Sides() (sides, shown []Expr) {
	if s.Text == "" {
		return s.Exprs[:1], s.Exprs[1:]
	}
	return s.Exprs[:2], s.Exprs[2:]
}

// Optional returns the expression at an index, or None.
func (s Step) Optional(index int) Expr {
	if index >= len(s.Exprs) {
		return Expr{}
	}
	return s.Exprs[index]
}

// Function is a `def`, a lambda, or the scope of a comprehension.
type Function struct {
	// Name is "" for a lambda, whose Body is one Return. For a comprehension it is the opening bracket.
	Name, Doc string
	Params    []Param
	// Returns is an annotation, or None.
	Returns Expr
	// Locals lists the function's own variables, parameters first. Globals and Nonlocals list the variables of outer
	// scopes that it assigns to.
	Locals, Globals, Nonlocals []string
	Body                       []Step
	IsAsync, IsGenerator       bool
}

// Param is a parameter of a Function.
type Param struct {
	// Name is "" for a bare `*` or `/`, and Mark is "", "*", "**" or "/".
	Name, Mark string
	// Default and Annotation may be None.
	Default, Annotation Expr
}

// Holds reports whether matches is true of any expression in the steps or their nested blocks. It skips the body of a
// `def`.
func Holds(steps []Step, matches func(Expr) bool) bool {
	return slices.ContainsFunc(steps, func(s Step) bool {
		isHere := slices.ContainsFunc(s.Exprs, func(e Expr) bool { return e.Holds(matches) })
		return isHere || Holds(s.Body, matches) || Holds(s.Else, matches)
	})
}
