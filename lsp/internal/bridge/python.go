package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
)

// python leaves the layout to syntax.Printer, since steps are nearly Python. It hands the printer
// a tree in which each expression is already written out, as the text of a name.
type python struct{ *translator }

const builtins = prefix + "builtins"

var pythonKeywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except
	finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

func (python) isReserved(name string) bool { return slices.Contains(pythonKeywords, name) }

// prelude imports all of the library's names where needed, so that they take precedence over Python's built-in ones.
func (p python) prelude(_ typeengine.Program, own introspect.Library, body string) (text string) {
	if strings.Contains(body, builtins) {
		text += "import builtins as " + builtins + "\n"
	}
	if strings.Contains(body, anything) {
		text += "import typing as " + prefix + "typing\n" + anything + ": " + prefix + "typing.Any\n"
	}
	if p.hasHostNames && syntax.IsDotted(own.Name) {
		text += "from " + own.Name + " import *\n"
	}
	return text
}

func (python) function(number int, module, body string) string {
	first := library + " = " + anything
	if syntax.IsDotted(module) {
		first = "import " + module + " as " + library
	}
	return fmt.Sprintf("async def %s%d():\n %s\n", prefix, number, strings.ReplaceAll(first+"\n"+body, "\n", "\n "))
}

func (p python) declare(name, typeName string) string {
	if slices.Contains([]string{"str", "bytes", "int", "float", "bool", "list"}, typeName) {
		return p.variable(name) + " = " + builtins + "." + typeName + "()\n"
	}
	return p.variable(name) + " = " + anything + "\n"
}

func (p python) helper(name string) string {
	switch {
	case name == "builtins":
		return builtins
	case name == "type":
		return builtins + ".repr" // Both give text.
	case slices.Contains([]string{"len", "list", "sorted", "str", "repr"}, name):
		return builtins + "." + name
	case kinds.LookupHelper(name, kinds.Python).GivesWay:
		return p.host(name)
	}
	return anything
}

func (p python) host(name string) string {
	p.hasHostNames = true
	return p.variable(name)
}

func (python) follow(owner, step string) string {
	if step == outline.Result {
		return owner + "(*" + anything + ")"
	}
	return owner + "." + step
}

func (p python) statements(body []syntax.Stmt) string { return syntax.Printer{}.Steps(p.block(body)) }

func verbatim(text string) *syntax.Expr { return &syntax.Expr{Kind: syntax.Name, Text: text} }

func (p python) block(body []syntax.Stmt) (written []syntax.Stmt) {
	for _, s := range body {
		written = append(written, p.statement(s))
	}
	return written
}

// statement modifies the tree in place. That is safe, since the translator parsed this tree for itself.
func (p python) statement(s syntax.Stmt) syntax.Stmt {
	switch s := s.(type) {
	case *syntax.Expect:
		// As a branch, a call that never returns does not make the later steps unreachable.
		branch := &syntax.If{Test: verbatim(anything), Body: p.block(s.Body)}
		if s.As != nil && !s.IsWarning {
			branch.Else = []syntax.Stmt{&syntax.Do{Value: verbatim(p.target(s.As) + " = " + p.class(s.Class) + "(*" + anything + ")")}}
		} else if s.As != nil {
			branch.Else = []syntax.Stmt{&syntax.Do{Value: verbatim(p.target(s.As) + " = " + anything)}}
		}
		return branch
	case *syntax.Assume:
		return &syntax.Assert{Test: verbatim(p.expr(s.Test))}
	case *syntax.Import:
		return &syntax.Do{Value: verbatim(p.importing(s))}
	case *syntax.Bad:
		parts := &syntax.Do{Value: verbatim("[" + strings.Join(p.each(s.Exprs), ", ") + "]")}
		return &syntax.If{Test: verbatim(anything), Body: append([]syntax.Stmt{parts}, p.block(s.Body)...)}
	case *syntax.Declare:
		s.IsGlobal = false // The top level of steps is a function here.
	}
	exprs, blocks := syntax.Parts(s)
	for _, e := range exprs {
		if e != nil {
			*e = *verbatim(p.expr(e))
		}
	}
	for _, block := range blocks {
		copy(block, p.block(block))
	}
	return s
}

// class writes an exception's class. Its first name may be a variable, one of the library's names or a Python built-in.
func (p python) class(e *syntax.Expr) string {
	path := e.Path()
	if path == nil {
		return anything
	}
	p.hasHostNames = true
	return withoutCursor(strings.Join(path, "."))
}

func (p python) importing(s *syntax.Import) string {
	module := withoutCursor(s.Module)
	switch {
	case !syntax.IsDotted(module):
		return "pass"
	case s.IsTop:
		return "import " + module
	case s.Target != nil:
		return "import " + module + " as " + p.target(s.Target)
	}
	lines := make([]string, len(s.Names))
	for i, alias := range s.Names {
		lines[i] = "from " + module + " import " + p.word(alias.Name, alias.Span)
		if !p.isTyped(alias.Name) {
			lines[i] += " as " + p.target(alias.Target)
		}
	}
	return strings.Join(lines, "; ")
}

func (p python) expr(e *syntax.Expr) string {
	switch e.Kind {
	case syntax.Name:
		return p.name(e)
	case syntax.Hole, syntax.Regex:
		return anything
	case syntax.Literal:
		return p.literal(e)
	case syntax.Member:
		return p.expr(e.Operands[0]) + "." + p.word(e.Text, e.Mark)
	case syntax.Call, syntax.New:
		return p.call(e, p.expr(e.Operands[0])+"("+p.arguments(e.Operands[1:])+")")
	case syntax.Keyword:
		return p.word(e.Text, e.Mark) + "=" + p.expr(e.Operands[0])
	case syntax.FString:
		return builtins + `.str([` + strings.Join(p.each(e.Operands), ", ") + "])"
	case syntax.Field:
		return p.expr(e.Operands[0])
	}
	text := syntax.Printer{}.Expr(p.shallow(e))
	switch e.Kind {
	case syntax.Unary, syntax.Await, syntax.Binary, syntax.Logic, syntax.Comparison, syntax.Conditional, syntax.Lambda:
		return "(" + text + ")"
	}
	return text
}

// shallow returns a copy of an expression with each operand replaced by its translated text. An operand whose structure the
// printer needs, such as a slice, is copied in the same way instead.
func (p python) shallow(e *syntax.Expr) *syntax.Expr {
	copied := *e
	copied.Operands, copied.Params = nil, nil
	for _, operand := range e.Operands {
		switch operand.Kind {
		case syntax.Spread, syntax.Slice, syntax.Tuple, syntax.ForClause, syntax.IfClause:
			copied.Operands = append(copied.Operands, p.shallow(operand))
		default:
			copied.Operands = append(copied.Operands, verbatim(p.expr(operand)))
		}
	}
	for _, param := range e.Params {
		written := &syntax.Param{Mark: param.Mark}
		if param.Name != nil {
			written.Name = verbatim(p.target(param.Name))
		}
		if param.Default != nil {
			written.Default = verbatim(p.expr(param.Default))
		}
		copied.Params = append(copied.Params, written)
	}
	if e.Kind == syntax.Lambda {
		copied.Text = "lambda"
	}
	return &copied
}

func (p python) arguments(args []*syntax.Expr) string {
	written := make([]string, len(args))
	for i, arg := range args {
		written[i] = p.argument(arg)
		switch {
		case p.isOpenKeyword(arg):
			written[i] += p.mark(mark{kind: keywordCursor}, "")
		case arg.Kind != syntax.Name || withoutCursor(arg.Text) != "":
			written[i] += p.expr(arg)
		}
	}
	return strings.Join(written, ", ")
}

func (p python) literal(e *syntax.Expr) string {
	switch v := e.Value.(type) {
	case string:
		return p.text(v)
	case value.Bytes:
		return `b""`
	case float64:
		if e.IsImaginary() {
			return "(1j)"
		}
		return "(0.5)"
	case nil:
		return cmp.Or(map[string]string{syntax.Blank: anything, "...": "(...)"}[e.Text], "None")
	}
	return "(" + value.Repr(e.Value) + ")"
}
