package bridge

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// typeScriptOperators maps an operator of steps to TypeScript's spelling of it, or else to an operator with the same types.
var typeScriptOperators = map[string]string{"and": "&&", "or": "||", "not": "!", "//": "/", "@": "*"}

func operator(text string) string {
	if other, differs := typeScriptOperators[text]; differs {
		return other
	}
	return text
}

func (ts typeScript) expr(e *syntax.Expr) string {
	operand := func(i int) string { return ts.expr(e.Operands[i]) }
	all := func() string { return strings.Join(ts.each(e.Operands), ", ") }
	switch e.Kind {
	case syntax.Name:
		return ts.name(e)
	case syntax.Literal:
		return ts.literal(e)
	case syntax.Regex:
		return "/./"
	case syntax.List, syntax.Tuple:
		return "[" + all() + "]"
	case syntax.Set:
		if len(e.Operands) == 1 && e.Operands[0].Kind == syntax.Name && ts.isTyped(e.Operands[0].Text) {
			return "({" + ts.word(e.Operands[0].Text, e.Span) + "})" // The first key of an object has no colon yet.
		}
		return "(new Set([" + all() + "]))"
	case syntax.Dict:
		return ts.object(e.Operands)
	case syntax.Member:
		return operand(0) + "." + ts.word(e.Text, e.Mark)
	case syntax.Call:
		return ts.call(e, operand(0)+"("+ts.arguments(e.Operands[1:])+")")
	case syntax.New:
		return ts.call(e, "(new ("+operand(0)+")("+ts.arguments(e.Operands[1:])+"))")
	case syntax.Spread:
		return "..." + operand(0)
	case syntax.Subscript:
		if e.Operands[1].Kind == syntax.Slice {
			return operand(0) + ".slice(" + operand(1) + ")"
		}
		return operand(0) + "[" + operand(1) + "]"
	case syntax.Unary:
		return "(" + operator(e.Text) + operand(0) + ")"
	case syntax.Await:
		return "(await " + operand(0) + ")"
	case syntax.Yield:
		return "(" + strings.Replace(e.Text, " from", "*", 1) + " " + operand(0) + ")"
	case syntax.Binary, syntax.Logic:
		return "(" + operand(0) + " " + operator(e.Text) + " " + operand(1) + ")"
	case syntax.Comparison:
		return prefix + "test(" + all() + ")"
	case syntax.Conditional:
		return "(" + operand(1) + " ? " + operand(0) + " : " + operand(2) + ")"
	case syntax.Lambda:
		return "(" + asyncIf(e.IsAsync) + "(" + ts.params(e.Params) + ") => " + operand(0) + ")"
	case syntax.Comprehension:
		return ts.comprehension(e)
	case syntax.FString:
		return prefix + "text(" + all() + ")"
	}
	return anything + "(" + all() + ")"
}

func (ts typeScript) literal(e *syntax.Expr) string {
	switch v := e.Value.(type) {
	case string:
		return ts.text(v)
	case value.Bytes:
		return `globalThis.Buffer.from("")`
	case bool:
		return value.JSON(v)
	case float64:
		return "(0.5)"
	case nil:
		if e.Text == "undefined" {
			return e.Text
		}
		return anything // Null would become the type of a variable that a callback later sets.
	}
	if e.IsBigInt() {
		return "(1n)"
	}
	return "(" + value.Repr(e.Value) + ")"
}

// object takes keys and values in turn.
func (ts typeScript) object(operands []*syntax.Expr) string {
	var entries []string
	for pair := range slices.Chunk(operands, 2) {
		key := pair[0]
		name, isText := key.Value.(string)
		switch {
		case key.Kind == syntax.Spread:
			entries = append(entries, ts.expr(key))
		case ts.isTyped(name) || key.Kind == syntax.Name && ts.isTyped(key.Text):
			entries = append(entries, ts.mark(mark{kind: memberCursor}, ""))
		case isText:
			entries = append(entries, ts.text(name)+": "+ts.expr(pair[1]))
		default:
			entries = append(entries, "["+ts.expr(key)+"]: "+ts.expr(pair[1]))
		}
	}
	return "({" + strings.Join(entries, ", ") + "})"
}

// arguments gathers the keywords into a last object, as the worker does.
func (ts typeScript) arguments(args []*syntax.Expr) string {
	var written, options []string
	beforeOptions := ""
	for _, arg := range args {
		switch {
		case ts.isOpenKeyword(arg):
			options = append(options, ts.mark(mark{kind: keywordCursor}, ""))
		case arg.Kind == syntax.Keyword:
			beforeOptions += ts.argument(arg)
			options = append(options, ts.word(arg.Text, arg.Mark)+": "+ts.expr(arg.Operands[0]))
		case arg.Kind == syntax.Spread && arg.Text == "**":
			options = append(options, ts.expr(arg))
		default:
			written = append(written, ts.argument(arg)+ts.expr(arg))
		}
	}
	if options != nil {
		written = append(written, beforeOptions+"{"+strings.Join(options, ", ")+"}")
	}
	return strings.Join(written, ", ")
}

// comprehension writes a comprehension as nested expressions, with the first clause outermost.
func (ts typeScript) comprehension(e *syntax.Expr) string {
	item, clauses := e.Clauses()
	text := "[" + strings.Join(ts.each(item), ", ") + "]"
	for _, clause := range slices.Backward(clauses) {
		if clause.Kind == syntax.IfClause {
			text = "(" + ts.expr(clause.Operands[0]) + " ? " + text + " : [])"
		} else {
			text = prefix + "list(" + ts.expr(clause.Operands[1]) + ").flatMap((" + ts.expr(clause.Operands[0]) + ") => " + text + ")"
		}
	}
	if e.Text == "[" {
		return text
	}
	return anything + "(" + text + ")"
}
