package engine

import (
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// StatementsOf returns the calls of an invariant as statements, without what it expects.
// It returns nil for a kind that makes no plain call or chain of calls.
func StatementsOf(inv *spec.Invariant) []syntax.Stmt {
	c := &chain{inv: inv, at: name("lib")}
	switch {
	case inv.Placeholder || len(inv.Problems) > 0 || inv.Given("module"):
		return nil
	case inv.Script != nil:
		for _, column := range inv.Script.Variables {
			c.statements = append(c.statements, assign(name(column), data(inv.Get(column))))
		}
		return append(c.statements, inv.Script.Body()...)
	}
	switch inv.KindName {
	case outcome.KindName:
		c.call(inv.Text("function"), outcome.Args(inv), inv.Map("kwargs"), false)
	case "python_call_eq", "python_call_raises", "node_module_call_eq":
		c.call(inv.Text("function"), inv.List("args"), inv.Map("kwargs"), false)
		for _, hop := range kinds.Hops {
			if inv.Text(hop) != "" && inv.Text(hop) != "__eq__" {
				c.call(inv.Text(hop), inv.List(hop+"_args"), nil, inv.Bool(hop+"_tap"))
			}
		}
	case "node_constructor_call_eq":
		c.construct("ctor_args")
		c.hop("method", "args")
	case "node_factory_call_eq":
		c.hop("factory", "factory_args")
		c.hop("method", "method_args")
	case "node_property_eq", "node_chain_eq":
		c.nodeChain()
	}
	return c.statements
}

// chain writes each call of a chain as a statement of its own. at is the value so far.
type chain struct {
	inv        *spec.Invariant
	at         *syntax.Expr
	statements []syntax.Stmt
}

func (c *chain) read(path string) *syntax.Expr {
	e := c.at
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		e = member(e, part)
	}
	return e
}

// call goes on from the result, or with isTap from the same object.
func (c *chain) call(path string, args value.List, kwargs *value.Map, isTap bool) {
	if path != "" && !syntax.IsDotted(path) {
		c.at = name("unknown")
		return
	}
	made := call(c.read(path))
	for _, arg := range args {
		made.Operands = append(made.Operands, data(arg))
	}
	for keyword, arg := range kwargs.All() {
		made.Operands = append(made.Operands, node(syntax.Keyword, keyword, data(arg)))
	}
	if isTap {
		c.statements = append(c.statements, &syntax.Do{Value: made})
		return
	}
	c.at = name("it")
	c.statements = append(c.statements, assign(c.at, made))
}

func (c *chain) hop(pathField, argsField string) {
	c.call(c.inv.Text(pathField), c.inv.List(argsField), nil, false)
}

// construct has the class be the library itself where the invariant names none.
func (c *chain) construct(argsField string) {
	c.hop("class", argsField)
	if len(c.statements) == 1 {
		c.statements[0].(*syntax.Assign).Value.Kind = syntax.New
	}
}

func (c *chain) nodeChain() {
	switch c.inv.Text("entry") {
	case "bare":
	case "constructor":
		c.construct("entry_args")
	case "factory":
		c.hop("factory", "entry_args")
	default:
		c.hop("function", "entry_args")
	}
	for _, item := range c.inv.List("chain") {
		step, _ := item.(*value.Map)
		switch {
		case step.Get("method") != nil:
			c.call(step.Text("method"), step.List("args"), nil, step.Bool("tap"))
		case step.Get("get") != nil:
			c.at = c.read(value.Str(step.Get("get")))
		default:
			c.call("", step.List("call"), nil, false)
		}
	}
}
