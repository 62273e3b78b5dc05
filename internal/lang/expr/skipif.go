package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/versions"
)

const (
	platformName  = "platform"
	versionName   = "lib_version"
	satisfiesName = "semver_satisfies"
)

// SkipIfNames are the names that a skip_if can use.
var SkipIfNames = []struct{ Name, Doc string }{
	{platformName, "The operating system, as text with no version digits: `linux`, `darwin`, `win32`, `freebsd` and so on."},
	{versionName, "The version of the library under test, as text. It is empty if the version is unknown."},
	{satisfiesName, "`semver_satisfies(lib_version, \">=1.2\")` is true if the version is in the range, and false if it is outside " +
		"it, unknown or malformed."},
}

const skipIfHas = "a skip_if has `platform`, `lib_version`, `semver_satisfies(…)`, literals, comparisons, `and`, `or`, `not`, " +
	"`.startswith(…)` and `.endswith(…)`"

// SkipIf is the condition under which an invariant is not run.
type SkipIf struct {
	text string
	root *syntax.Expr
	// ranges holds the second argument of each call of semver_satisfies, by its text.
	ranges map[string]*versions.Range
}

// ParseSkipIf reads a skip_if, and refuses one that could not be evaluated.
func ParseSkipIf(text string) (*SkipIf, *syntax.Error) {
	root, err := syntax.ParseCondition(text)
	if err != nil {
		return nil, err
	}
	s := &SkipIf{text, root, map[string]*versions.Range{}}
	if _, err := s.sample(root); err != nil {
		return nil, err
	}
	return s, nil
}

// sample checks that n is allowed in a skip_if, and returns an example value of its type.
func (s *SkipIf) sample(n *syntax.Expr) (value.Value, *syntax.Error) {
	switch {
	case n.Kind == syntax.Literal:
		return n.Value, nil
	case n.IsName(platformName) || n.IsName(versionName):
		return "", nil
	case n.IsName(satisfiesName):
		return nil, syntax.Errorf(n.Span, "`%s` must be called, as in `%[1]s(lib_version, \">=1.2\")`", satisfiesName)
	case n.Kind == syntax.Name:
		return nil, unknownSkipIfName(n)
	case n.Kind == syntax.Call:
		return false, s.admitCall(n)
	case n.Kind == syntax.Unary && n.Text != "not":
		if v, err := constant(n); err == nil {
			return v, nil
		}
	case n.Kind == syntax.Member && n.Text == platformName && n.Operands[0].IsName("sys"):
		return nil, syntax.Errorf(n.Span, "write `platform`, not `sys.platform`").Replacing(platformName)
	case n.Kind == syntax.List || n.Kind == syntax.Tuple || n.Kind == syntax.Unary || n.Kind == syntax.Logic || n.Kind == syntax.Comparison:
		return s.sampleOperation(n)
	}
	span, what := describe(n)
	return nil, syntax.Errorf(span, "%s cannot be used here; %s", what, skipIfHas)
}

func unknownSkipIfName(n *syntax.Expr) *syntax.Error {
	if slices.Contains(Platforms, n.Text) {
		return syntax.Errorf(n.Span, "the name of a platform is text, so it needs quotes: `platform == \"%s\"`", n.Text).
			Replacing(`"` + n.Text + `"`)
	}
	if n.Text == "version" {
		return syntax.Errorf(n.Span, "unknown name `version`; did you mean `%s`?", versionName).Replacing(versionName)
	}
	return unknownName(n.Span, n.Text, []string{platformName, versionName, satisfiesName, "True", "False", "None"}, skipIfHas)
}

func (s *SkipIf) sampleEach(nodes []*syntax.Expr) (samples []value.Value, err *syntax.Error) {
	samples = make([]value.Value, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		samples[i], err = s.sample(nodes[i])
	}
	return samples, err
}

func (s *SkipIf) sampleOperation(n *syntax.Expr) (value.Value, *syntax.Error) {
	operands, err := s.sampleEach(n.Operands)
	switch {
	case err != nil:
		return nil, err
	case n.Kind == syntax.List:
		return value.List(operands), nil
	case n.Kind == syntax.Tuple:
		return value.Tuple(operands), nil
	case n.Kind == syntax.Logic:
		return operands[1], nil
	}
	for i, operator := range n.Operators {
		if err := admitComparison(operator, operands[i], operands[i+1]); err != nil {
			span := syntax.Through(n.Operands[i].Span, n.Operands[i+1].Span)
			if n.Operands[i].IsName(versionName) || n.Operands[i+1].IsName(versionName) {
				return nil, syntax.Errorf(span, "%v; compare versions with `%s(lib_version, \">=1.2\")`", err, satisfiesName)
			}
			return nil, syntax.Errorf(span, "%v", err)
		}
	}
	return false, nil
}

func admitComparison(operator string, left, right value.Value) error {
	_, leftIsText := left.(string)
	_, rightIsText := right.(string)
	if (operator == "==" || operator == "!=") && leftIsText != rightIsText && left != nil && right != nil {
		if _, isSequence := value.Items(right); isSequence {
			return fmt.Errorf("text never equals %s; write `in` to look among its items", value.TypeName(right))
		}
		return fmt.Errorf("%s never equals %s", value.TypeName(left), value.TypeName(right))
	}
	_, err := eval.Host{}.Value(plan.Const(left).Binary(operator, plan.Const(right)), nil)
	return err
}

func (s *SkipIf) admitCall(n *syntax.Expr) *syntax.Error {
	function, args := n.Operands[0], n.Operands[1:]
	if function.IsName(satisfiesName) {
		return s.admitSatisfies(n)
	}
	if function.Kind != syntax.Member {
		if _, err := s.sample(function); err != nil {
			return err
		}
		return syntax.Errorf(function.Span, "this cannot be called; %s", skipIfHas)
	}
	samples, err := s.sampleEach(slices.Concat(function.Operands, args))
	if err != nil {
		return err
	}
	methods := []string{"startswith", "endswith"}
	if !slices.Contains(methods, function.Text) {
		return unknownName(function.Mark, function.Text, methods, skipIfHas)
	}
	if err := admitAffix(function.Text, samples[0], samples[1:]); err != nil {
		return syntax.Errorf(n.Span, "%v", err)
	}
	return nil
}

func (s *SkipIf) admitSatisfies(n *syntax.Expr) *syntax.Error {
	args := n.Operands[1:]
	if len(args) != 2 {
		return syntax.Errorf(n.Mark, "`%s` takes a version and a range, as in `%[1]s(lib_version, \">=1.2\")`", satisfiesName)
	}
	samples, problem := s.sampleEach(args)
	if problem != nil {
		return problem
	}
	if _, ok := samples[0].(string); !ok {
		return syntax.Errorf(args[0].Span, "a version is text, such as `lib_version`, not %s", value.TypeName(samples[0]))
	}
	text, ok := args[1].Value.(string)
	if !ok {
		return syntax.Errorf(args[1].Span, "the second argument is a range in quotes, such as `\">=1.2\"`")
	}
	var err error
	s.ranges[text], err = versions.ParseRange(text)
	bad, ok := errors.AsType[*versions.Error](err)
	if !ok {
		return nil
	}
	// Point at the bad clause, unless escapes keep the text from being found as written.
	at := strings.Index(s.text[args[1].Span.Start:args[1].Span.End], text)
	if at >= 0 {
		at += args[1].Span.Start
		span := source.Span{Start: at + bad.Span.Start, End: at + bad.Span.End}
		return &syntax.Error{Span: span, Message: bad.Message, Replacement: bad.Replacement}
	}
	return &syntax.Error{Span: args[1].Span, Message: bad.Message}
}

// admitAffix checks the arguments of str.startswith or str.endswith.
func admitAffix(method string, owner value.Value, args []value.Value) error {
	_, isText := owner.(string)
	if !isText || len(args) != 1 {
		return fmt.Errorf("`.%s` works on text, and takes one argument", method)
	}
	if tuple, ok := args[0].(value.Tuple); ok {
		args = tuple
	}
	for _, arg := range args {
		if _, ok := arg.(string); !ok {
			return fmt.Errorf("`.%s` takes text or a tuple of texts, not %s", method, value.TypeName(arg))
		}
	}
	return nil
}

// Eval reports whether to skip. libVersion is "" if unknown. note is set if the answer depends on a version that is
// unknown or malformed.
func (s *SkipIf) Eval(platform, libVersion string) (skip bool, note string, err error) {
	return s.eval(s.root, platform, libVersion)
}

func (s *SkipIf) eval(n *syntax.Expr, platform, libVersion string) (holds bool, note string, err error) {
	satisfies := func(args []any, _ *value.Map) (any, error) {
		version := value.Str(args[0])
		satisfied, wellFormed := s.ranges[value.Str(args[1])].Contains(version)
		if version == "" {
			note = "the library's version is unknown"
		} else if !wellFormed {
			note = value.Repr(version) + " is not a well-formed version"
		}
		return satisfied, nil
	}
	host := eval.Host{Helpers: map[string]eval.Func{satisfiesName: satisfies}}
	holds, err = host.Holds(lower(n), value.MapOf(platformName, platform, versionName, libVersion))
	return holds, note, err
}
