package checker

import (
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// implySteps sets the kind of an invariant that has `steps` and no `kind`.
func implySteps(d *draft) {
	steps := d.fields.given("steps")
	if steps != nil && d.fields.given("kind") == nil {
		kind := *steps
		kind.name, kind.value = "kind", kinds.StepsKind
		d.fields.set(kind)
	}
}

func (c *checker) driver() kinds.Family {
	if backend := c.spec.Library.Backend; backend != nil {
		return backend.Driver
	}
	return ^kinds.Family(0)
}

// stepsCheck checks one invariant's steps. It runs for every row of a table, so it looks only at the names that the
// steps use, and leaves the rest to parseSteps.
type stepsCheck struct {
	*checker
	kind  *kinds.Kind
	d     draft
	steps *spec.Steps
	// read holds the fields that the steps use as variables.
	read     map[string]bool
	mayReach bool
}

// bindSteps checks an invariant of the kind `steps`.
func (c *checker) bindSteps(inv *spec.Invariant, d draft) {
	s := &stepsCheck{checker: c, kind: inv.Kind, d: d, steps: &spec.Steps{}, read: map[string]bool{}}
	if forAll := d.fields.given("for_all"); forAll != nil {
		s.steps.ForAll = s.forAll(*forAll)
	}
	c.needs(d.fields, "cases", "for_all")
	parts := s.parse()
	isWhole, hasCheck := true, false
	for i, part := range parts {
		if e := d.fields.given(kinds.StepsFields[i]); e != nil {
			s.part(*e, i, part)
		}
		isWhole, hasCheck, s.mayReach = isWhole && part.problem == nil, hasCheck || part.hasCheck, s.mayReach || part.imports
	}
	e := d.fields.given("steps")
	if e != nil && isWhole {
		s.whole(*e, hasCheck)
	}
	// After a syntax error, it is not known which fields are read.
	declared := slices.DeleteFunc(slices.Clone(d.fields), func(e entry) bool {
		return s.read[e.name] || !isWhole && inv.Kind.Field(e.name) == nil
	})
	c.record(&inv.Kind.Record, declared, holder{name: inv.Kind.Name, at: d.owner, draft: &d})
	for _, e := range d.fields {
		if (e.name == "skip" || e.name == "differs") && !s.read[e.name] {
			for _, reason := range e.members() {
				c.implementationName(reason)
			}
		}
		if s.read[e.name] {
			s.steps.Variables = append(s.steps.Variables, e.name)
			c.once(e, nil, func() { c.value(kinds.VariableType(c.driver()), e) })
		}
	}
	inv.Script = s.steps
}

// parse parses `before`, `steps` and `after`. If earlier steps read `after`, as in `assert step(start) == after`, that
// field is a variable and is not parsed.
func (s *stepsCheck) parse() (parts [3]*parsedSteps) {
	for i, name := range kinds.StepsFields {
		text := s.d.fields.text(name)
		if s.read[name] {
			text = ""
		}
		parts[i] = s.parseSteps(text)
		s.steps.Parts[i] = parts[i].steps
		if parts[i].readsAfter && s.d.fields.find("after") != nil {
			s.read["after"] = true
		}
	}
	return parts
}

func (s *stepsCheck) forAll(e entry) *types.Space {
	space, problems := types.ReadSpace(e.value, nil, s.spec.Document.Map("types"))
	for _, problem := range problems {
		at := e
		for _, key := range problem.Path[min(1, len(problem.Path)):] {
			inner := at.members().find(key)
			if inner != nil && problem.Path[0] != "types" {
				at = *inner
			}
		}
		s.reportf(codes.BadSteps, at.place(), "%s", problem.Message)
	}
	if len(problems) == 0 && !space.IsDeclared() {
		s.reportf(codes.BadSteps, e.place(), "each variable of `for_all` needs a whole type, such as `{type: list, items: int}`")
	}
	for _, variable := range space.Params {
		if variable.Optional {
			s.reportf(codes.BadSteps, e.place(), "`%s` cannot be `optional`: a variable of `for_all` always has a value; "+
				"to try null too, write {one_of: [TYPE, {enum: [null]}]}", variable.Name)
		}
	}
	return &space
}

func (s *stepsCheck) fail(e entry, at source.Span, format string, args ...any) {
	s.reportf(codes.BadSteps, e.inText(at.Start, at.End), format, args...)
}

// part checks the steps of the field kinds.StepsFields[index].
func (s *stepsCheck) part(e entry, index int, part *parsedSteps) {
	if part.problem != nil {
		s.reportInExpression(codes.BadSteps, e, part.problem)
	}
	for _, read := range part.steps.Reads {
		name := read.Name.Text
		isBound := slices.ContainsFunc(s.steps.Parts[:index], func(earlier *syntax.Steps) bool { return earlier.Binds[name] != nil })
		if !isBound && !s.steps.IsInput(name) {
			s.name(e, read)
		}
	}
	for _, f := range part.flaws {
		switch {
		case f.helper != nil && (s.steps.IsVariable(f.helper) || s.read[f.helper.Text]):
		case f.isAssume && s.steps.ForAll != nil:
		case f.Replacement != "":
			s.reportInExpression(f.code, e, f.Error)
		default:
			s.reportf(f.code, e.inText(f.Span.Start, f.Span.End), "%s", f.Message)
		}
	}
}

// name checks a name that no earlier statement is certain to have bound.
func (s *stepsCheck) name(e entry, read syntax.Read) {
	name := read.Name
	helper := kinds.LookupHelper(name.Text, s.driver())
	_, isConstant := s.spec.Constant(name.Text)
	switch {
	case s.read[name.Text]:
	case s.d.fields.find(name.Text) != nil && (s.kind.Field(name.Text) == nil || slices.Contains(kinds.Remarks, name.Text)):
		s.read[name.Text] = true
	case s.steps.Binds(name.Text):
		if read.IsEarly {
			s.fail(e, name.Span, "`%s` is used before it is bound; for the library's name, write `lib.%[1]s`", name.Text)
		}
	case helper != nil && !helper.GivesWay && !name.IsHost:
		s.mayReach = s.mayReach || name.Text == "lib" || name.Text == "run"
		if helper.NeedsSandbox && s.d.fields.given("setup") == nil {
			s.fail(e, name.Span, "`%s` works on the sandbox; add `setup: []`, or for the library's function write `lib.%[1]s`", name.Text)
		}
	case s.driver() != kinds.Command, s.spec.Library.Bindings[name.Text].Via != nil:
		s.mayReach = true
		if s.driver() == kinds.C {
			s.prototype(name, func(f flaw) { s.fail(e, f.Span, "%s", f.Message) })
		}
	case helper == nil && !isConstant && !name.IsHost:
		s.unknownOnCommand(e, name)
	}
}

func (s *stepsCheck) unknownOnCommand(e entry, name *syntax.Expr) {
	var known []string
	for _, part := range s.steps.Parts {
		known = append(known, slices.Sorted(maps.Keys(part.Binds))...)
	}
	for _, helper := range kinds.Helpers {
		known = append(known, helper.Name)
	}
	d := diagnostic(codes.BadSteps, e.inText(name.Span.Start, name.Span.End), "unknown name `%s`", name.Text)
	s.reportUnknown(d, name.Text, known, "a command has no names, so write `run(ARG…)`")
	s.mayReach = true
}

// whole reports steps that assert nothing or never reach the library. Steps that import a module are assumed to reach
// it, since only a run can tell.
func (s *stepsCheck) whole(e entry, hasCheck bool) {
	_, isText := e.value.(string)
	switch {
	case !isText:
	case !hasCheck:
		s.reportf(codes.BadSteps, e.keyPlace(), "these steps check nothing; add an `assert` or a `raises` about the library")
	case !s.mayReach:
		s.reportf(codes.BadSteps, e.keyPlace(), "these steps never reach the library; if a helper hides one of its names, write `lib.NAME`")
	}
}

// callAsSteps translates a `call:` into steps. It is for calls that are more than a Python access path with literal
// arguments.
func (c *checker) callAsSteps(call, outcome entry, d *draft) (string, bool) {
	parsed := c.parseSteps(call.text())
	problem := parsed.problem
	var written *syntax.Do
	if len(parsed.steps.Body) == 1 {
		written, _ = parsed.steps.Body[0].(*syntax.Do)
	}
	if problem == nil && written == nil {
		problem = &syntax.Error{Span: source.Span{End: len(call.text())}, Message: "`call` is one expression; write statements under `steps`"}
	}
	if problem != nil {
		c.reportInExpression(codes.BadCall, call, problem)
		return "", false
	}
	code := call.text()[written.Span.Start:written.Span.End]
	if outcome.name == "expected" {
		loose := []syntax.Kind{syntax.Comparison, syntax.Logic, syntax.Lambda, syntax.Conditional, syntax.Tuple}
		if slices.Contains(loose, written.Value.Kind) || written.Value.Text == "not" {
			code = "(" + code + ")"
		}
		return "assert " + code + " == expected", true
	}
	class := outcome.text()
	message, given := d.fields.take("expected_message")
	if given && message.value != nil {
		class += " " + value.Repr(value.Str(message.value))
	}
	return "raises " + class + ": " + code, true
}
