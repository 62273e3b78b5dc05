package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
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
	root *node
	// ranges holds the second argument of each call of semver_satisfies.
	ranges map[*node]*versions.Range
}

// ParseSkipIf reads a skip_if, and refuses one that could not be evaluated.
func ParseSkipIf(text string) (*SkipIf, *Error) {
	root, err := parse(text, false)
	if err != nil {
		return nil, err
	}
	s := &SkipIf{text, root, map[*node]*versions.Range{}}
	if _, err := s.sample(root); err != nil {
		return nil, err
	}
	return s, nil
}

// sample admits n, and returns a value of the type that n has.
func (s *SkipIf) sample(n *node) (value.Value, *Error) {
	switch {
	case n.kind == literalNode:
		return n.value, nil
	case n.isName(platformName) || n.isName(versionName):
		return "", nil
	case n.isName(satisfiesName):
		return nil, errorAt(n.span, "`%s` must be called, as in `%[1]s(lib_version, \">=1.2\")`", satisfiesName)
	case n.kind == nameNode:
		return nil, unknownSkipIfName(n)
	case n.kind == callNode:
		return false, s.admitCall(n)
	case n.kind == unaryNode && n.text != "not":
		if v, err := constant(n); err == nil {
			return v, nil
		}
	case n.kind == attributeNode && n.text == platformName && n.children[0].isName("sys"):
		return nil, errorAt(n.span, "write `platform`, not `sys.platform`").replacing(platformName)
	case n.kind == listNode || n.kind == tupleNode || n.kind == unaryNode || n.kind == logicNode || n.kind == compareNode:
		return s.sampleOperation(n)
	}
	span, what := n.describe()
	return nil, errorAt(span, "%s cannot be used here; %s", what, skipIfHas)
}

func unknownSkipIfName(n *node) *Error {
	if slices.Contains(Platforms, n.text) {
		return errorAt(n.span, "the name of a platform is text, so it needs quotes: `platform == \"%s\"`", n.text).replacing(`"` + n.text + `"`)
	}
	if n.text == "version" {
		return errorAt(n.span, "unknown name `version`; did you mean `%s`?", versionName).replacing(versionName)
	}
	return unknownName(n.span, n.text, []string{platformName, versionName, satisfiesName, "True", "False", "None"}, skipIfHas)
}

func (s *SkipIf) sampleEach(nodes []*node) (samples []value.Value, err *Error) {
	samples = make([]value.Value, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		samples[i], err = s.sample(nodes[i])
	}
	return samples, err
}

func (s *SkipIf) sampleOperation(n *node) (value.Value, *Error) {
	operands, err := s.sampleEach(n.children)
	switch {
	case err != nil:
		return nil, err
	case n.kind == listNode:
		return value.List(operands), nil
	case n.kind == tupleNode:
		return value.Tuple(operands), nil
	case n.kind == logicNode:
		return operands[1], nil
	}
	for i, operator := range n.operators {
		if err := admitComparison(operator.text, operands[i], operands[i+1]); err != nil {
			span := through(n.children[i].span, n.children[i+1].span)
			if n.children[i].isName(versionName) || n.children[i+1].isName(versionName) {
				return nil, errorAt(span, "%v; compare versions with `%s(lib_version, \">=1.2\")`", err, satisfiesName)
			}
			return nil, errorAt(span, "%v", err)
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
	_, err := compare(operator, left, right)
	return err
}

func (s *SkipIf) admitCall(n *node) *Error {
	function, args := n.children[0], n.children[1:]
	if function.isName(satisfiesName) {
		return s.admitSatisfies(n)
	}
	if function.kind != attributeNode {
		if _, err := s.sample(function); err != nil {
			return err
		}
		return errorAt(function.span, "this cannot be called; %s", skipIfHas)
	}
	samples, err := s.sampleEach(slices.Concat(function.children, args))
	if err != nil {
		return err
	}
	if methods := []string{"startswith", "endswith"}; !slices.Contains(methods, function.text) {
		return unknownName(function.mark, function.text, methods, skipIfHas)
	}
	if _, err := hasAffix(function.text, samples[0], samples[1:]); err != nil {
		return errorAt(n.span, "%v", err)
	}
	return nil
}

func (s *SkipIf) admitSatisfies(n *node) *Error {
	args := n.children[1:]
	if len(args) != 2 {
		return errorAt(n.mark, "`%s` takes a version and a range, as in `%[1]s(lib_version, \">=1.2\")`", satisfiesName)
	}
	samples, problem := s.sampleEach(args)
	if problem != nil {
		return problem
	}
	if _, ok := samples[0].(string); !ok {
		return errorAt(args[0].span, "a version is text, such as `lib_version`, not %s", value.TypeName(samples[0]))
	}
	text, ok := args[1].value.(string)
	if !ok {
		return errorAt(args[1].span, "the second argument is a range in quotes, such as `\">=1.2\"`")
	}
	var err error
	s.ranges[n], err = versions.ParseRange(text)
	bad, ok := errors.AsType[*versions.Error](err)
	if !ok {
		return nil
	}
	// The clause has a place of its own unless escapes hide it.
	if at := strings.Index(s.text[args[1].span.Start:args[1].span.End], text); at >= 0 {
		at += args[1].span.Start
		return &Error{Span: source.Span{Start: at + bad.Span.Start, End: at + bad.Span.End}, Message: bad.Message, Replacement: bad.Replacement}
	}
	return &Error{Span: args[1].span, Message: bad.Message}
}

// hasAffix is str.startswith or str.endswith.
func hasAffix(method string, owner value.Value, args []value.Value) (bool, error) {
	text, ok := owner.(string)
	if !ok || len(args) != 1 {
		return false, fmt.Errorf("`.%s` works on text, and takes one argument", method)
	}
	if tuple, ok := args[0].(value.Tuple); ok {
		args = tuple
	}
	found := false
	for _, arg := range args {
		affix, ok := arg.(string)
		if !ok {
			return false, fmt.Errorf("`.%s` takes text or a tuple of texts, not %s", method, value.TypeName(arg))
		}
		found = found || method == "startswith" && strings.HasPrefix(text, affix) || method == "endswith" && strings.HasSuffix(text, affix)
	}
	return found, nil
}

// Eval reports whether to skip. An unknown version is "". The note is set if
// the answer rests on a version that is unknown or malformed.
func (s *SkipIf) Eval(platform, libVersion string) (skip bool, note string, err error) {
	return s.eval(s.root, platform, libVersion)
}

func (s *SkipIf) eval(n *node, platform, libVersion string) (holds bool, note string, err error) {
	in := &scope{names: map[string]value.Value{platformName: platform, versionName: libVersion}}
	in.call = func(call *node, args []value.Value) (value.Value, error) {
		if method := call.children[0]; method.kind == attributeNode {
			owner, err := in.eval(method.children[0])
			if err != nil {
				return nil, err
			}
			return hasAffix(method.text, owner, args)
		}
		version := value.Str(args[0])
		satisfied, wellFormed := s.ranges[call].Contains(version)
		if version == "" {
			note = "the library's version is unknown"
		} else if !wellFormed {
			note = value.Repr(version) + " is not a well-formed version"
		}
		return satisfied, nil
	}
	result, err := in.eval(n)
	return err == nil && value.Truthy(result), note, err
}
