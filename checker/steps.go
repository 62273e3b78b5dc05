package checker

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/pyregex"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// parsedSteps is kept for the rows that share a text.
type parsedSteps struct {
	steps   *expr.Steps
	problem *expr.Error
}

// implySteps gives `steps` its kind.
func implySteps(d *draft) {
	if steps := d.fields.given("steps"); steps != nil && d.fields.given("kind") == nil {
		kind := *steps
		kind.name, kind.value = "kind", kinds.StepsKind
		d.fields.set(kind)
	}
}

func (c *checker) parseSteps(text string) parsedSteps {
	parsed, known := c.steps[text]
	if !known {
		if parsed.steps, parsed.problem = expr.ParseSteps(text); c.driver() == kinds.Node {
			parsed.steps.QuoteBareKeys()
		}
		if c.steps == nil {
			c.steps = map[string]parsedSteps{}
		}
		c.steps[text] = parsed
	}
	return parsed
}

func (c *checker) driver() kinds.Family {
	if backend := c.spec.Library.Backend; backend != nil {
		return backend.Driver
	}
	return ^kinds.Family(0)
}

// stepsCheck is the check of one invariant's steps.
type stepsCheck struct {
	*checker
	kind *kinds.Kind
	d    draft
	// bound has the variables so far, and read the fields that the steps take as variables.
	bound, read        map[string]bool
	all                []*expr.Steps
	reaches, isChecked bool
}

// bindSteps checks an invariant of the kind `steps`.
func (c *checker) bindSteps(inv *spec.Invariant, d draft) {
	s := &stepsCheck{checker: c, kind: inv.Kind, d: d, bound: map[string]bool{}, read: map[string]bool{}}
	steps, isWhole := &spec.Steps{}, true
	if forAll := d.fields.given("for_all"); forAll != nil {
		steps.ForAll = s.forAll(*forAll)
	}
	c.needs(d.fields, "cases", "for_all")
	targets := []**expr.Steps{&steps.Before, &steps.Main}
	for i, name := range []string{"before", "steps"} {
		parsed := c.parseSteps(d.fields.text(name))
		if *targets[i], s.all = parsed.steps, append(s.all, parsed.steps); parsed.problem != nil {
			c.reportInExpression(codes.BadSteps, *d.fields.find(name), parsed.problem)
			isWhole = false
		}
	}
	for i, name := range []string{"before", "steps"} {
		for _, statement := range s.all[i].Statements {
			s.statement(*d.fields.find(name), statement)
		}
	}
	if e := d.fields.given("steps"); e != nil && isWhole {
		s.whole(*e)
	}
	// After a syntax error, it is not known which fields are read.
	declared := slices.DeleteFunc(slices.Clone(d.fields), func(e entry) bool {
		return s.read[e.name] || !isWhole && inv.Kind.Field(e.name) == nil
	})
	c.record(&inv.Kind.Record, declared, holder{name: inv.Kind.Name, at: d.owner, draft: &d})
	for _, e := range d.fields {
		if s.read[e.name] {
			steps.Variables = append(steps.Variables, e.name)
			c.once(e, nil, func() { c.value(kinds.VariableType(c.driver()), e) })
		}
	}
	inv.Script = steps
}

func (s *stepsCheck) forAll(e entry) *types.Space {
	space, problems := types.ReadSpace(e.value, nil, s.spec.Document.Map("types"))
	for _, problem := range problems {
		at := e
		for _, key := range problem.Path[min(1, len(problem.Path)):] {
			if inner := at.members().find(key); inner != nil && problem.Path[0] != "types" {
				at = *inner
			}
		}
		s.reportf(codes.BadSteps, at.place(), "%s", problem.Message)
	}
	if len(problems) == 0 && !space.IsDeclared() {
		s.reportf(codes.BadSteps, e.place(), "each variable of `for_all` needs a whole type, such as `{type: list, items: int}`")
	}
	for _, variable := range space.Params {
		s.bound[variable.Name] = true
		if variable.Optional {
			s.reportf(codes.BadSteps, e.place(), "`%s` cannot be `optional`: a variable of `for_all` always has a value; "+
				"to try null too, write {one_of: [TYPE, {enum: [null]}]}", variable.Name)
		}
	}
	return &space
}

func (s *stepsCheck) fail(e entry, at *expr.Term, format string, args ...any) {
	s.reportf(codes.BadSteps, e.inText(at.Span.Start, at.Span.End), format, args...)
}

func (s *stepsCheck) statement(e entry, statement expr.Statement) {
	one := &expr.Steps{Statements: []expr.Statement{statement}}
	one.Walk(s.bound, func(name *expr.Term, isLocal bool) {
		s.isChecked = s.isChecked || statement.Kind == expr.Assert || statement.Kind == expr.Raises // `1 == 1` checks nothing.
		if !isLocal {
			s.name(e, name)
		}
	})
	whole, v := &expr.Term{Span: statement.Span}, statement.Value
	isEquation := statement.Kind == expr.Assert && v.Kind == expr.Comparison && slices.Equal(v.Names, []string{"=="})
	switch {
	case statement.Kind == expr.Assume && s.d.fields.given("for_all") == nil:
		s.fail(e, whole, "`assume` discards an input of `for_all`, and there is none; write `assert`")
	case statement.Kind == expr.Import && s.driver()&(kinds.Python|kinds.Node) == 0:
		s.fail(e, whole, "only Python and Node can import a module")
	case statement.Kind == expr.Do && statement.Target == nil && v.Kind == expr.Comparison:
		s.reportInExpression(codes.BadSteps, e, &expr.Error{
			Span: v.Span, Message: "this comparison is never checked; write `assert` before it",
			Replacement: "assert " + e.text()[v.Span.Start:v.Span.End],
		})
	case statement.Kind == expr.Assert && v.IsLiteral():
		s.fail(e, v, "this is a constant, so it checks nothing")
		s.isChecked = true
	}
	for _, root := range []*expr.Term{statement.Target, v} {
		root.Find(func(t *expr.Term) bool {
			if !t.IsBlank() || !isEquation || t != v.Operands[1] {
				s.term(e, t)
			}
			return false
		})
	}
}

func (s *stepsCheck) term(e entry, t *expr.Term) {
	switch {
	case t.IsBlank():
		s.fail(e, t, "a blank stands only as `assert EXPRESSION == ?`")
	case t.Kind == expr.Lambda && t.Find((*expr.Term).IsAwait) != nil:
		s.fail(e, t, "a lambda cannot `await`")
	case t.Kind == expr.SetOf && s.driver() == kinds.Node && t.Operands[0].Kind == expr.Name:
		s.fail(e, t, "this would be a Set; for an object, write `{%s: %[1]s}`", t.Operands[0].Text)
	case t.Kind == expr.Member && t.Operands[0].Kind == expr.Name && t.Operands[0].Text == "lib" && s.driver() == kinds.C:
		s.prototype(e, t)
	case t.Kind == expr.Invocation && t.Operands[0].Kind == expr.Name && !s.bound[t.Operands[0].Text]:
		if helper := kinds.LookupHelper(t.Operands[0].Text, s.driver()); helper != nil && helper.Signature != "" {
			s.helperCall(e, helper, t.Operands[1:])
		}
	}
}

func (s *stepsCheck) helperCall(e entry, helper *kinds.Helper, args []*expr.Term) {
	for i, arg := range args {
		text, isText := arg.Value.(string)
		switch {
		// Python's own functions refuse a keyword that they lack.
		case arg.Kind == expr.Keyword && s.driver() != kinds.Python && !slices.Contains(helper.Keywords, arg.Text):
			s.fail(e, arg, "`%s%s` has no keyword `%s`", helper.Name, helper.Signature, arg.Text)
		case helper.Name == "struct" && i == 0 && isText:
			if _, err := spec.CTypeOf(s.spec, text); err != nil {
				s.fail(e, arg, "%v", err)
			}
		case helper.Name == "matches" && i == 1 && isText:
			if pattern, err := pyregex.Compile(text, false); err == nil && pattern.MatchesAnything() {
				s.reportf(codes.CannotFail, e.inText(arg.Span.Start, arg.Span.End), "this pattern is found in any text; make it require some")
			}
		}
	}
}

// name checks a name that no earlier statement has bound.
func (s *stepsCheck) name(e entry, name *expr.Term) {
	helper := kinds.LookupHelper(name.Text, s.driver())
	switch {
	case s.d.fields.find(name.Text) != nil && s.kind.Field(name.Text) == nil:
		s.read[name.Text] = true
	case s.bindsLater(name.Text):
		s.fail(e, name, "`%s` is used before it is bound; for the library's name, write `lib.%[1]s`", name.Text)
	case helper != nil:
		s.reaches = s.reaches || name.Text == "lib" || name.Text == "run"
		if helper.NeedsSandbox && s.d.fields.given("setup") == nil {
			s.fail(e, name, "`%s` works on the sandbox; add `setup: []`, or for the library's function write `lib.%[1]s`", name.Text)
		}
	case s.driver() == kinds.Command:
		known := slices.Sorted(maps.Keys(s.bound))
		for _, helper := range kinds.Helpers {
			known = append(known, helper.Name)
		}
		d := diagnostic(codes.BadSteps, e.inText(name.Span.Start, name.Span.End), "unknown name `%s`", name.Text)
		s.reportUnknown(d, name.Text, known, "a command has no names, so write `run(ARG…)`")
		s.reaches = true
	default:
		if s.reaches = true; s.driver() == kinds.C {
			s.prototype(e, name)
		}
	}
}

func (s *stepsCheck) bindsLater(name string) bool {
	return slices.ContainsFunc(s.all, func(steps *expr.Steps) bool {
		return slices.ContainsFunc(steps.Statements, func(statement expr.Statement) bool {
			return statement.Target != nil && statement.Target.Kind == expr.Name && statement.Target.Text == name
		})
	})
}

func (s *stepsCheck) prototype(e entry, function *expr.Term) {
	declared := spec.FunctionOf(s.spec, function.Text).Prototype
	declared.ResultType = cmp.Or(declared.ResultType, "c_int")
	if _, err := spec.CSignature(s.spec, function.Text, declared); err != nil {
		s.fail(e, function, "in the prototype of `%s`: %v", function.Text, err)
	}
}

// whole reports steps that could not tell a right library from a wrong one.
func (s *stepsCheck) whole(e entry) {
	imports := slices.ContainsFunc(slices.Concat(s.all[0].Statements, s.all[1].Statements), func(statement expr.Statement) bool {
		return statement.Kind == expr.Import && (statement.Text == s.spec.Library.Name || statement.Class == s.spec.Library.Name)
	})
	switch _, isText := e.value.(string); {
	case !isText:
	case !s.isChecked:
		s.reportf(codes.BadSteps, e.keyPlace(), "these steps check nothing; add an `assert` or a `raises` about the library")
	case !s.reaches && !imports:
		s.reportf(codes.BadSteps, e.keyPlace(), "these steps never reach the library; if a helper hides one of its names, write `lib.NAME`")
	}
}

// callAsSteps returns the steps that `call:` stands for where it is no Python path with literal arguments.
func (c *checker) callAsSteps(call, outcome entry, d *draft) (string, bool) {
	parsed := c.parseSteps(call.text())
	problem := parsed.problem
	if statements := parsed.steps.Statements; problem == nil &&
		(len(statements) != 1 || statements[0].Kind != expr.Do || statements[0].Target != nil) {
		problem = &expr.Error{Span: source.Span{End: len(call.text())}, Message: "`call` is one expression; write statements under `steps`"}
	}
	if problem != nil {
		c.reportInExpression(codes.BadCall, call, problem)
		return "", false
	}
	written := parsed.steps.Statements[0]
	code := call.text()[written.Span.Start:written.Span.End]
	if outcome.name == "expected" {
		if kind := written.Value.Kind; kind == expr.Comparison || kind == expr.Logic || kind == expr.Lambda || written.Value.Text == "not" {
			code = "(" + code + ")"
		}
		return "assert " + code + " == expected", true
	}
	class := outcome.text()
	if message, given := d.fields.take("expected_message"); given && message.value != nil {
		class += " " + value.Repr(value.Str(message.value))
	}
	return "raises " + class + ": " + code, true
}
