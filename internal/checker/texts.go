package checker

import (
	"errors"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/pyregex"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/versions"
)

// text checks a value whose text has a syntax of its own.
func (c *checker) text(t *kinds.Type, e entry) {
	switch t.Form {
	case kinds.Word:
		if e.text() == "" {
			c.surprises(e)
		}
	case kinds.Choice:
		c.choice(t, e)
	case kinds.Base64:
		c.bytes(e, value.DecodeBase64)
	case kinds.Hex:
		c.bytes(e, value.DecodeHex)
	case kinds.Regex:
		c.regex(e)
	case kinds.AccessPath:
		c.accessPath(e)
	case kinds.SkipIf:
		c.skipIf(e)
	case kinds.PythonCheck:
		c.pythonCheck(e)
	case kinds.VersionRange:
		c.versionRange(e)
	case kinds.SandboxPath:
		c.sandboxPath(e)
	case kinds.Constant:
		c.constant(e)
	}
}

func (c *checker) bytes(e entry, decode func(string) ([]byte, error)) {
	if _, err := decode(e.text()); err != nil {
		c.reportf(codes.BadBytes, e.place(), "`%s` is %v", e.name, err)
	}
}

func (c *checker) choice(t *kinds.Type, e entry) {
	name := e.text()
	if e.value == nil {
		c.notPortable(e.place(), "an unquoted `null` type")
		return
	}
	if !slices.Contains(t.Choices, name) {
		d := diagnostic(codes.UnknownChoice, e.place(), "`%s` cannot be `%s`", e.name, name)
		if e.key == nil {
			d.Message = "`" + e.name + "` cannot hold `" + name + "`"
		}
		meant := meantCType(name)
		if slices.Contains(t.Choices, meant) {
			c.report(withSuggestion(d, name, meant))
		} else {
			c.reportUnknown(d, name, t.Choices, "write "+listing(t.Choices, "or"))
		}
		return
	}
	ctype := kinds.LookupCType(name)
	if ctype != nil && ctype.Addition {
		c.notPortable(e.place(), "the C type `"+name+"`")
	}
}

// meantCType converts a type written as in C or Python's ctypes to ZSDL's spelling.
func meantCType(written string) string {
	name := strings.NewReplacer("ctypes.c_", "", "const ", "", "unsigned ", "u", " ", "", "*", "_p").Replace(written)
	if name != "size_t" && name != "ssize_t" {
		name = strings.TrimSuffix(name, "_t")
	}
	return "c_" + name
}

func (c *checker) versionRange(e entry) {
	if versions.Unchecked(e.text()) {
		return
	}
	_, err := versions.ParseRange(e.text())
	if problem, ok := errors.AsType[*versions.Error](err); ok {
		inRange := &syntax.Error{Span: problem.Span, Message: problem.Message, Replacement: problem.Replacement}
		c.reportInExpression(codes.BadVersionRange, e, inRange)
	}
}

func (c *checker) regex(e entry) {
	pattern, err := pyregex.Compile(e.text(), false)
	problem, located := errors.AsType[*pyregex.Error](err)
	switch {
	case located:
		c.reportInExpression(codes.BadRegex, e, &syntax.Error{Span: problem.Span, Message: "invalid regular expression: " + problem.Message})
	case err != nil:
		c.reportf(codes.BadRegex, e.place(), "invalid regular expression: %v", err)
	case e.text() == "":
	case pattern.MatchesAnything():
		c.reportf(codes.CannotFail, e.place(), "this pattern is found in any output, so it checks nothing; make it require some text")
	case strings.Contains(e.text(), "\b") && e.node.Style == grammar.DoubleQuotedStyle:
		c.reportf(codes.SurprisingScalar, e.place(), "in double quotes, YAML reads `\\b` as a backspace, not a word boundary; use single quotes")
	}
}

func (c *checker) accessPath(e entry) {
	text := e.text()
	if text == "" && strings.HasPrefix(e.name, "method") {
		return // The Theseus tools take an empty method for none.
	}
	if !strings.ContainsAny(text, "([") && e.derived {
		return
	}
	path, problem := expr.ParsePath(text)
	if problem != nil {
		c.reportInExpression(codes.BadAccessPath, e, problem)
	} else if slices.ContainsFunc(path, func(step expr.Step) bool { return step.Kind != expr.Attribute }) {
		c.notPortable(e.place(), "calls and subscripts inside `"+e.name+"`")
	}
}

func (c *checker) skipIf(e entry) {
	condition, problem := expr.ParseSkipIf(e.text())
	if problem != nil {
		c.reportInExpression(codes.BadSkipIf, e, problem)
		return
	}
	unknown := condition.UnknownPlatforms()
	for i := range unknown {
		c.reportInExpression(codes.UnknownPlatform, e, &unknown[i])
	}
	for _, ordered := range condition.VersionsOrderedAsText() {
		c.reportInExpression(codes.VersionAsText, e, &ordered)
	}
	if len(unknown) == 0 && condition.AlwaysTrue() {
		c.reportf(codes.AlwaysSkipped, e.place(), "this `skip_if` is always true, so the check never runs")
	}
}

func (c *checker) pythonCheck(e entry) {
	check, problem := expr.ParseCheck(e.text())
	if problem != nil {
		c.reportInExpression(codes.BadPythonCheck, e, problem)
	} else if check.IsConstant() {
		c.reportf(codes.CannotFail, e.place(), "this `python_check` does not look at `data`, so it checks nothing")
	}
}

func (c *checker) sandboxPath(e entry) {
	path := strings.ReplaceAll(e.text(), `\`, "/")
	switch {
	case path == "" || strings.Contains(path, "\x00"):
		c.reportf(codes.BadSandboxPath, e.place(), "`%s` must name a file or folder in the sandbox", e.name)
	case path[0] == '/' || len(path) > 1 && path[1] == ':':
		c.reportf(codes.BadSandboxPath, e.place(), "a sandbox path must be relative, not absolute")
	case slices.Contains(strings.Split(path, "/"), ".."):
		c.reportf(codes.BadSandboxPath, e.place(), "a sandbox path cannot hold `..`, which leads out of the sandbox")
	}
}

func (c *checker) constant(e entry) {
	if c.constants == nil {
		c.constants = append([]string{}, c.spec.ConstantNames()...)
		slices.Sort(c.constants)
	}
	if _, defined := slices.BinarySearch(c.constants, e.text()); !defined {
		d := diagnostic(codes.UndefinedConstant, e.place(), "the spec has no constant `%s`", e.text())
		c.reportUndeclared(d, e.text(), c.constants, "add it to a group under `constants:`")
	}
}

func (c *checker) reportInExpression(code *codes.Code, e entry, problem *syntax.Error) {
	if hasSmartQuotes(e.node) {
		d := diagnostic(code, e.place(), smartQuotesAdvice)
		d.Fix = straightQuotesFix(e.node, true)
		c.report(d)
		return
	}
	comment := commentAfter(e.file, e.node)
	if comment != "" && strings.Contains(problem.Message, "never closed") &&
		strings.ContainsAny(comment, `'")]}`) {
		whole := source.Span{Start: e.node.Span.Start, End: e.node.Span.End + len(comment)}
		d := diagnostic(code, place{e.file, whole},
			"` #` starts a YAML comment, which cuts this value short; put the whole value in single quotes")
		d.Fix = replaceFix("Put it in quotes", whole, "'"+strings.ReplaceAll(e.file.Slice(whole), "'", "''")+"'", false)
		c.report(d)
		return
	}
	at := e.inText(problem.Span.Start, problem.Span.End)
	d := diagnostic(code, at, "%s", problem.Message)
	// A fix that changes quotes or backslashes might need the enclosing scalar's escapes, so none is offered.
	written := at.file.Slice(at.span)
	if problem.Replacement != "" && e.node.Kind == grammar.ScalarNode &&
		quoting(written) == quoting(problem.Replacement) {
		// In steps and calls, `=` may be meant to assign.
		isComparison := written == "=" && code != codes.BadSteps && code != codes.BadCall
		safe := problem.IsSure || isComparison || phrase.IsSureTypo(written, problem.Replacement)
		d.Fix = replaceFix("Change to `"+problem.Replacement+"`", at.span, problem.Replacement, safe)
	}
	c.report(d)
}

func quoting(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '"' || r == '\'' || r == '\\' {
			return r
		}
		return -1
	}, text)
}
