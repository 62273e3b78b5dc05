package checker

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// callFields are the fields that `call:` stands for.
var callFields = []string{"function", "args", "kwargs", "method", "method_args", "method_chain", "method_chain_args"}

// expandCall replaces the shorthand `call` and its `eq` or `raises` with a kind and that kind's fields. It returns
// false if they are too broken to expand.
func (c *checker) expandCall(d *draft) bool {
	call := d.fields.given("call")
	if c.tree == nil || call == nil {
		if d.table != nil && d.fields.find("call") != nil {
			// A table may mix rows that use the shorthand with rows that do not.
			d.fields = slices.DeleteFunc(d.fields, func(e entry) bool { return e.value == nil && kinds.Shorthand.Field(e.name) != nil })
		}
		return true
	}
	derive := func(name string, v value.Value) entry {
		return entry{name: name, value: v, file: call.file, key: call.key, node: call.node, shared: call.shared, derived: true}
	}
	path, parsed := c.callPath(*call, d)
	outcome, kind, decided := c.callOutcome(d)
	if d.lacksEq {
		// Expand it anyway, so that `--update` can run it and fill in the value.
		outcome, kind, decided = derive("expected", nil), "python_call_eq", true
	}
	if !parsed || !decided {
		return false
	}
	if d.table != nil {
		c.notPortable(call.keyPlace(), "`call` in a table")
	}

	var expanded entries
	if path == nil {
		steps, ok := c.callAsSteps(*call, outcome, d)
		if !ok {
			return false
		}
		kind, expanded = kinds.StepsKind, entries{derive("kind", kinds.StepsKind), derive("steps", steps)}
	} else {
		expanded = entries{derive("kind", kind)}
		for name, v := range splitCall(path).All() {
			expanded = append(expanded, derive(name, v))
		}
		if c.options.Compat {
			c.accessPath(*expanded.find("function"))
		}
	}
	if path != nil || outcome.name == "expected" {
		expanded = append(expanded, outcome)
	}
	for _, e := range d.fields {
		clash := expanded.find(e.name) != nil || path != nil && slices.Contains(callFields, e.name)
		switch {
		case kinds.Shorthand.Field(e.name) != nil, clash && e.value == nil, e.name == "kind" && e.value == kind:
		case e.name == "kind":
			c.reportf(codes.ConflictingFields, e.place(), "`call` with `%s` is the kind `%s`, not `%s`; remove `kind`",
				outcome.key.Text, kind, e.written())
		case clash:
			c.reportf(codes.ConflictingFields, e.keyPlace(), "`%s` cannot be given beside `call` and `%s`, which stand for it",
				e.name, outcome.key.Text)
		default:
			expanded = append(expanded, e)
		}
	}
	d.fields = expanded
	return true
}

// callPath parses `call` as an access path, and reports whether it is valid. The path is nil if the call must run as
// steps instead.
func (c *checker) callPath(call entry, d *draft) (expr.Path, bool) {
	text, isText := call.value.(string)
	if !isText {
		c.reportf(codes.WrongType, call.place(), "`call` must be a Python call such as `floor(1.5)`, not %s; if it holds `: ` or "+
			"starts with a bracket, put it in single quotes", value.TypeName(call.value))
		return nil, false
	}
	path, problem := expr.ParsePath(text)
	if !c.runsOn(kinds.Python|kinds.NodeCleanroom) && c.spec.Library.Backend != nil || c.needsSteps(text, problem, d) {
		return nil, true
	}
	if problem != nil {
		c.reportInExpression(codes.BadCall, call, problem)
	}
	return path, problem == nil
}

// needsSteps reports whether a call is a valid expression that the Python call kinds cannot run. A bare lower-case word
// among the arguments does not count: it is more likely a string without its quotes, and is reported as one.
func (c *checker) needsSteps(text string, problem *syntax.Error, d *draft) bool {
	if problem == nil {
		isGiven := func(name string) bool { return d.fields.given(name) != nil }
		return slices.ContainsFunc([]string{"before", "after", "for_all", "setup", "env"}, isGiven)
	}
	word := text[problem.Span.Start:problem.Span.End]
	lacksQuotes := problem.Replacement == `"`+word+`"` && word == strings.ToLower(word) && d.fields.find(word) == nil &&
		d.fields.given("before") == nil && d.fields.given("for_all") == nil
	return c.parseSteps(text).problem == nil && !lacksQuotes
}

// unansweredField returns the name of the field that should state the result, if that is all that the invariant lacks.
// Otherwise it returns "".
func unansweredField(inv *spec.Invariant, d draft) string {
	switch {
	case len(inv.Problems) != 1 || inv.Problems[0].Code != codes.MissingField.Name || inv.Problems[0].Fix != nil || inv.Kind == nil:
		return ""
	case d.lacksEq:
		return "eq"
	case inv.Kind.States("expected") && strings.Contains(inv.Problems[0].Message, "needs `expected`") && !inv.Has("expected_exception"):
		return "expected"
	}
	return ""
}

// callOutcome returns `eq` or `raises` under its long name, and the kind it implies.
func (c *checker) callOutcome(d *draft) (outcome entry, kind string, ok bool) {
	eq, raises := d.fields.find("eq"), d.fields.given("raises")
	switch {
	case raises != nil && eq != nil && (eq.value != nil || d.table == nil):
		c.reportf(codes.ConflictingFields, preferUnshared(*raises, *eq).keyPlace(),
			"a call either gives a value or raises: keep one of `eq` and `raises`")
	case raises != nil:
		outcome, kind = *raises, "python_call_raises"
		outcome.name = "expected_exception"
	case eq != nil:
		outcome, kind = *eq, "python_call_eq"
		outcome.name = "expected"
	default:
		c.reportMissingOutcome(d)
	}
	return outcome, kind, kind != ""
}

func (c *checker) reportMissingOutcome(d *draft) {
	const message = "`call` needs `eq` for the value it gives, or `raises` for the exception"
	problem := diagnostic(codes.MissingField, d.fields.find("call").keyPlace(), message)
	for _, e := range d.fields {
		meant, isSynonym := map[string]string{"expected": "eq", "equals": "eq", "expected_exception": "raises"}[e.name]
		known := isSynonym
		if !known {
			meant, known = c.closest(e.name, []string{"eq", "raises"})
		}
		if known {
			problem = diagnostic(codes.MissingField, e.keyPlace(), "%s; write `%s` in place of `%s`", message, meant, e.name)
			problem.Fix = replaceFix("Change to `"+meant+"`", e.key.Span, meant, isSynonym || phrase.IsSureTypo(e.name, meant))
		}
	}
	c.report(problem)
	d.lacksEq = problem.Fix == nil
}

// splitCall spreads an access path over the fields `function`, `method` and `method_chain`. If it does not fit them,
// everything up to the last call goes into `function`.
func splitCall(path expr.Path) *value.Map {
	end := slices.IndexFunc(path, func(step expr.Step) bool { return step.Kind != expr.Attribute })
	if end > 0 && isPlainCall(path[end]) {
		fields := functionFields(path[:end], path[end])
		rest := takeMethod(fields, "method_chain", takeMethod(fields, "method", path[end+1:]))
		if len(rest) == 0 {
			return fields
		}
	}
	last := len(path) - 1
	if isPlainCall(path[last]) {
		return functionFields(path[:last], path[last])
	}
	return functionFields(path, expr.Step{})
}

func functionFields(function expr.Path, call expr.Step) *value.Map {
	fields := value.NewMap()
	fields.Set("function", function.String())
	fields.Set("args", value.Encode(value.List(call.Args)).JSON)
	if call.Kwargs.Len() > 0 {
		kwargs := value.NewMap()
		for name, v := range call.Kwargs.All() {
			kwargs.Set(name, value.Encode(v).JSON)
		}
		fields.Set("kwargs", kwargs)
	}
	return fields
}

// takeMethod moves the leading attribute of path into the named field, along with a call of it that has no keyword
// arguments. It returns the rest of the path.
func takeMethod(fields *value.Map, name string, path expr.Path) (rest expr.Path) {
	if len(path) == 0 || path[0].Kind != expr.Attribute {
		return path
	}
	fields.Set(name, path[0].Name)
	if len(path) == 1 || !isPlainCall(path[1]) || path[1].Kwargs.Len() > 0 {
		return path[1:]
	}
	if len(path[1].Args) > 0 {
		fields.Set(name+"_args", value.Encode(value.List(path[1].Args)).JSON)
	}
	return path[2:]
}

// isPlainCall reports whether a step is a call whose arguments JSON can hold.
func isPlainCall(step expr.Step) bool {
	return step.Kind == expr.Call && !step.HasDict()
}
