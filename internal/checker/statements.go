package checker

import (
	"cmp"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/pyregex"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// parsedSteps is what can be learnt from the text of steps alone. It is cached, because the rows of a table share one
// text.
type parsedSteps struct {
	steps                         *syntax.Steps
	problem                       *syntax.Error
	flaws                         []flaw
	hasCheck, imports, readsAfter bool
}

// flaw is a mistake in the statements.
type flaw struct {
	*syntax.Error
	code *codes.Code
	// Some flaws depend on the invariant. If helper is set, the flaw does not apply where that name is a variable. If
	// isAssume is set, it does not apply where there is a `for_all`.
	helper   *syntax.Expr
	isAssume bool
}

func flawAt(span source.Span, format string, args ...any) flaw {
	return flaw{Error: syntax.Errorf(span, format, args...), code: codes.BadSteps}
}

func (c *checker) parseSteps(text string) *parsedSteps {
	if known := c.steps[text]; known != nil {
		return known
	}
	var mode syntax.Mode
	if c.driver() == kinds.Node {
		mode = syntax.BareKeys
	}
	s := &statementCheck{checker: c, parsedSteps: &parsedSteps{}}
	s.parsedSteps.steps, s.problem = syntax.Parse(text, mode)
	s.readsAfter = slices.ContainsFunc(s.parsedSteps.steps.Reads, func(read syntax.Read) bool { return read.Name.Text == "after" })
	syntax.Walk(s.parsedSteps.steps.Body, s.statement)
	if c.steps == nil {
		c.steps = map[string]*parsedSteps{}
	}
	c.steps[text] = s.parsedSteps
	return s.parsedSteps
}

type statementCheck struct {
	*checker
	*parsedSteps
	// raising is the statement that the latest `raises` expects to raise.
	raising *syntax.Do
}

func (s *statementCheck) add(f flaw) { s.flaws = append(s.flaws, f) }

// needsHost refuses what only Python and Node can do.
func (s *statementCheck) needsHost(span source.Span, action string) {
	backend := s.spec.Library.Backend
	if backend != nil && !backend.HostsSteps {
		s.add(flawAt(span, "only Python and Node can %s", action))
	}
}

func (s *statementCheck) statement(statement syntax.Stmt) {
	span := statement.Place().Span
	var blank *syntax.Expr
	switch statement := statement.(type) {
	case *syntax.Assume:
		f := flawAt(span, "`assume` discards an input of `for_all`, and there is none; write `assert`")
		f.isAssume = true
		s.add(f)
	case *syntax.Import:
		s.imports = true
		s.needsHost(span, "import a module")
	case *syntax.Class:
		s.needsHost(span, "define a class")
	case *syntax.With:
		s.needsHost(span, "run `with`; to clean up, write `after:`")
	case *syntax.Expect:
		s.expectation(statement)
	case *syntax.Do:
		s.unchecked(statement)
	case *syntax.Assert:
		blank = s.assertion(statement.Test)
	}
	exprs, _ := syntax.Parts(statement)
	for _, root := range exprs {
		root.Walk(func(e *syntax.Expr) {
			if e != blank {
				s.expression(e)
			}
			// A call under `raises` may be wrong on purpose.
			if e.Kind == syntax.Call && s.driver() == kinds.C && statement != syntax.Stmt(s.raising) {
				s.argumentCount(e)
			}
		})
	}
}

func (s *statementCheck) expectation(statement *syntax.Expect) {
	if statement.IsWarning {
		s.needsHost(statement.Span, "expect a warning")
	}
	last, isExpression := statement.Body[len(statement.Body)-1].(*syntax.Do)
	s.hasCheck = true
	if isExpression && !statement.IsWarning {
		s.raising = last
	}
	if _, isAssertion := statement.Body[len(statement.Body)-1].(*syntax.Assert); isAssertion && !statement.IsWarning {
		s.add(flawAt(statement.Span, "the last statement under `raises` must raise, and no `assert` does; put it after the block"))
	}
}

// unchecked refuses a comparison that stands alone, unless it is meant to raise.
func (s *statementCheck) unchecked(statement *syntax.Do) {
	v := statement.Value
	if v.Kind == syntax.Comparison && statement != s.raising {
		f := flawAt(v.Span, "this comparison is never checked; write `assert` before it")
		f.Replacement = "assert " + s.parsedSteps.steps.Text[v.Span.Start:v.Span.End]
		s.add(f)
	}
}

// assertion checks an `assert`. If it has the form `assert x == ?`, it returns the blank.
func (s *statementCheck) assertion(test *syntax.Expr) (blank *syntax.Expr) {
	// `assert False` marks a place that must not be reached.
	if test.IsLiteral() && (test.Kind != syntax.Literal || test.Value != false) {
		s.add(flawAt(test.Span, "this is a constant, so it checks nothing"))
		s.hasCheck = true
	}
	// `1 == 1` checks nothing.
	s.hasCheck = s.hasCheck || test.Find(func(e *syntax.Expr) bool { return e.Kind == syntax.Name }) != nil
	if slices.Equal(test.Operators, []string{"=="}) && test.Operands[1].IsBlank() {
		return test.Operands[1]
	}
	return nil
}

func (s *statementCheck) expression(e *syntax.Expr) {
	s.hasCheck = s.hasCheck || e.IsAssertCall()
	switch {
	case e.IsBlank():
		s.add(flawAt(e.Span, "a blank stands only as `assert EXPRESSION == ?`"))
	case e.Kind == syntax.Lambda && e.IsAsync && s.driver() == kinds.Python:
		s.add(flawAt(e.Span, "Python has no async arrow; write `async def`"))
	case (e.IsImaginary() || e.Kind == syntax.Literal && e.Text == "...") && s.driver()&kinds.Python == 0:
		s.add(flawAt(e.Span, "only Python has `%s`", e.Text))
	case e.Kind == syntax.Set && s.driver() == kinds.Node && e.Operands[0].Kind == syntax.Name:
		s.add(flawAt(e.Span, "this would be a Set; for an object, write `{%s: %[1]s}`", e.Operands[0].Text))
	case e.Kind == syntax.Member && e.Operands[0].IsName("lib") && s.driver() == kinds.C:
		s.prototype(e, s.add)
	case e.Kind == syntax.Call && e.Operands[0].Kind == syntax.Name:
		helper := kinds.LookupHelper(e.Operands[0].Text, s.driver())
		if helper == nil || helper.Signature == "" || helper.GivesWay {
			return
		}
		for i, arg := range e.Operands[1:] {
			f := s.helperArgument(helper, i, arg)
			if f.Error != nil {
				f.helper = e.Operands[0]
				s.add(f)
			}
		}
	}
}

// helperArgument checks one argument of a helper. If it is valid, the flaw's Error is nil.
func (s *statementCheck) helperArgument(helper *kinds.Helper, index int, arg *syntax.Expr) (f flaw) {
	text, isText := arg.Value.(string)
	switch {
	// Python's own functions reject an unknown keyword at run time.
	case arg.Kind == syntax.Keyword && s.driver() != kinds.Python && !slices.Contains(helper.Keywords, arg.Text):
		f = flawAt(arg.Span, "`%s%s` has no keyword `%s`", helper.Name, helper.Signature, arg.Text)
	case helper.Name == "run" && (arg.Kind == syntax.List || arg.Kind == syntax.Tuple):
		f = flawAt(arg.Span, "`run` takes each argument by itself; write `*` before a list of them")
	case helper.Name == "struct" && index == 0 && isText:
		if _, err := spec.CTypeOf(s.spec, text); err != nil {
			f = flawAt(arg.Span, "%v", err)
		}
	case helper.Name == "matches" && index == 1 && isText:
		pattern, err := pyregex.Compile(text, false)
		if err == nil && pattern.MatchesAnything() {
			f = flawAt(arg.Span, "this pattern is found in any text; make it require some")
			f.code = codes.CannotFail
		}
	}
	return f
}

// argumentCount compares a call of a C function with its `arg_types`.
func (s *statementCheck) argumentCount(call *syntax.Expr) {
	callee, args := call.Operands[0], call.Operands[1:]
	helper := kinds.LookupHelper(callee.Text, kinds.C)
	isBare := callee.Kind == syntax.Name && (helper == nil || helper.GivesWay)
	isQualified := callee.Kind == syntax.Member && callee.Operands[0].IsName("lib")
	types := s.spec.Library.Bindings[callee.Text].ArgTypes
	if types == nil {
		types = spec.FunctionOf(s.spec, callee.Text).Prototype.ArgTypes
	}
	types = slices.DeleteFunc(slices.Clone(types), func(token string) bool { return token == kinds.Ellipsis })
	isSpread := slices.ContainsFunc(args, func(arg *syntax.Expr) bool { return arg.Kind == syntax.Spread })
	if !isBare && !isQualified || isSpread || len(types) == 0 || len(types) == len(args) {
		return
	}
	f := flawAt(call.Span, "`%s` is given %s, but its `arg_types` has %s", callee.Text,
		phrase.Count(len(args), "argument"), phrase.Count(len(types), "type"))
	f.code, f.helper = codes.ArgumentCount, callee.Root()
	s.add(f)
}

func (c *checker) prototype(function *syntax.Expr, report func(flaw)) {
	declared := spec.FunctionOf(c.spec, function.Text).Prototype
	declared.ResultType = cmp.Or(declared.ResultType, "c_int")
	if _, err := spec.CSignature(c.spec, declared); err != nil {
		report(flawAt(function.Span, "in the prototype of `%s`: %v", function.Text, err))
	}
}
