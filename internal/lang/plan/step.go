package plan

import "slices"

// Step is one thing to do. The comment on each Mode says what the other fields are. A step whose own test holds is not reported.
type Step struct {
	Mode Mode
	// ID is the number by which a sighting or a fault names the step.
	ID    int
	Exprs []Expr
	Name  string
	// Class and Text are tested against an exception, if Class is given.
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
	// Compare tests an actual and an expected value with the target's own ==. Under
	// the view Data it is Observe, but for saying nothing of two that are the very same data.
	Compare Mode = "compare"
	// Require ends the plan unless the first is true, and then reports the rest.
	Require Mode = "require"
	// Test is Require, but the plan goes on.
	Test Mode = "test"
	// Catch ends the plan unless Body, or else the first expression, raises Class with Text. In steps, the second expression
	// is a target for the exception and the third a variable that holds the class; either may be None. Name is the class as it is written.
	Catch Mode = "catch"
	// Look is for a search. It evaluates the first expression, awaits and drains the result, and assigns it to the second. It reports
	// the facts of the result and of the variables that follow, or the exception, and the plan goes on. Text is Last or "".
	Look Mode = "look"
)

// The modes that stand for the statements of steps. A target is a variable, an OpGet, an OpIndex, or a "tuple" of targets.
const (
	// Assert has the two sides of the comparison in Text, or else one condition. The variables for a failure to show follow.
	Assert Mode = "assert"
	// Assume ends the plan unless its condition is true.
	Assume Mode = "assume"
	// Warns is Catch for a warning. Its first expression is None.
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
	// With has a manager, a target or None, and Body. Text is Async or "".
	With Mode = "with"
	// Define has a variable, an OpFunction, and decorators.
	Define Mode = "define"
	// Class has a variable, an OpCall of None with the bases, and decorators. Text is its docstring.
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
	// Last is the Text of the Look that ends a plan. Only that one is traced, and only it looks inside objects.
	Last = "last"
	// Blank is the Text of an Assert that fails whatever its left side is.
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
	// Locals are its own variables, parameters first. Globals and Nonlocals are those of outer scopes that it assigns.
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

// Holds reports whether an expression of the steps matches, at any depth of their blocks. It does not look into a `def`.
func Holds(steps []Step, matches func(Expr) bool) bool {
	return slices.ContainsFunc(steps, func(s Step) bool {
		isHere := slices.ContainsFunc(s.Exprs, func(e Expr) bool { return e.Holds(matches) })
		return isHere || Holds(s.Body, matches) || Holds(s.Else, matches)
	})
}
