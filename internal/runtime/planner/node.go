package planner

import (
	"cmp"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

var nodeKinds = map[string]func(builder){
	"python_call_eq":      builder.pythonOnNode,
	"python_call_raises":  builder.pythonOnNode,
	"node_module_call_eq": func(b builder) { b.nodeCheck(b.hop("function", plan.OpCall, "args")) },
	"node_constructor_call_eq": func(b builder) {
		hops := []hop{b.construct("ctor_args"), b.hop("method", plan.OpCall, "args")}
		b.needs("then_args", b.inv.Bool("then_call"), "`then_call: true`")
		if b.inv.Bool("then_call") {
			hops = append(hops, hop{op: plan.OpCall, args: b.inv.List("then_args")})
		}
		b.nodeCheck(hops...)
	},
	"node_factory_call_eq": func(b builder) {
		b.nodeCheck(b.hop("factory", plan.OpCall, "factory_args"), b.hop("method", plan.OpCall, "method_args"))
	},
	"node_property_eq":      func(b builder) { b.nodeCheck(append(b.entry(), b.hop("property", plan.OpGet, ""))...) },
	"node_chain_eq":         builder.nodeChain,
	"node_sandbox_chain_eq": func(b builder) { b.sandbox(); b.nodeChain() },
}

// hop is one link of a Node chain: it reads path from the current value, and applies op to what it finds.
type hop struct {
	path []string
	op   plan.Op
	args value.List
	// tap discards the result, so that the chain continues with the receiver.
	tap bool
	// number identifies an OpMaybe. expected holds the value that the hop must give, if the spec states one.
	number   value.Value
	expected []value.Value
}

func splitPath(path string) []string {
	if path == "" {
		return nil
	}
	return strings.Split(path, ".")
}

func (b builder) hop(pathField string, op plan.Op, argsField string) hop {
	return hop{path: splitPath(b.inv.Text(pathField)), op: op, args: b.inv.List(argsField)}
}

func (b builder) construct(argsField string) hop {
	return hop{path: splitPath(kinds.NodeClass(b.inv)), op: plan.OpNew, args: b.inv.List(argsField)}
}

func (b builder) entry() []hop {
	switch b.inv.Text("entry") {
	case "bare":
		b.needs("entry_args", false, "another `entry`")
		return nil
	case "named":
		return []hop{b.hop("function", plan.OpCall, "entry_args")}
	case "constructor":
		return []hop{b.construct("entry_args")}
	case "factory":
		return []hop{b.hop("factory", plan.OpCall, "entry_args")}
	}
	return []hop{{op: plan.OpCall, args: b.inv.List("entry_args")}}
}

func (b builder) nodeChain() {
	hops := b.entry()
	for _, item := range b.inv.List("chain") {
		step, _ := item.(*value.Map)
		if step.Get("method") == nil && len(step.List("args")) > 0 {
			b.Doubt("nothing takes a step's `args`; add `method`, or remove them")
		}
		switch {
		case step.Get("method") != nil:
			hops = append(hops, hop{path: splitPath(step.Text("method")), op: plan.OpCall, args: step.List("args"), tap: step.Bool("tap")})
		case step.Get("get") != nil:
			hops = append(hops, hop{path: splitPath(value.Str(step.Get("get"))), op: plan.OpGet})
		default:
			hops = append(hops, hop{op: plan.OpCall, args: step.List("call")})
		}
		if step.Has("expected") {
			hops[len(hops)-1].expected = []value.Value{step.Get("expected")}
		}
	}
	b.nodeCheck(hops...)
}

// pythonOnNode plans a Python call kind for a Node clean room.
func (b builder) pythonOnNode() {
	var hops []hop
	var path []string
	for i, l := range b.hops() {
		switch {
		case l.Kind == expr.Attribute:
			path = append(path, l.Name)
		case l.HasDict():
			b.Refuse("JavaScript has only text for keys")
		case l.Kind == expr.Index:
			path = append(path, value.Str(l.Args[0]))
		case l.Kwargs.Len() > 0:
			b.Refuse("JavaScript has no keyword arguments")
		case l.ifCallable:
			hops, path = append(hops, hop{path: path, op: plan.OpMaybe, args: l.Args, tap: l.tap, number: int64(i)}), nil
		default:
			hops, path = append(hops, hop{path: path, op: plan.OpCall, args: l.Args}), nil
		}
	}
	b.nodeCheck(hops...)
}

// nodeCheck follows the hops, and expects a value or an exception.
func (b builder) nodeCheck(hops ...hop) {
	b.Module, b.Confirm, b.View = b.inv.Text("module"), true, plan.JSON
	result, early := b.nodeHops(hops, b.inv.Bool("await"))
	if b.inv.Given("expected_exception") {
		b.CatchAnywhere(result, b.raises(value.JSON), early)
		return
	}
	equal := b.equal("expected")
	b.Compare(equal.Judge, result, plan.Const(b.expectedOnNode(equal.Want)))
}

// expectedOnNode prepares an expected value, and switches the plan to TaggedJSON if plain JSON cannot hold it. An
// integer that JavaScript would round is sent as a BigInt, so that a neighbouring integer does not compare equal.
func (b builder) expectedOnNode(v value.Value) value.Value {
	switch v.(type) {
	case value.Bytes:
		b.View = plan.TaggedJSON
	case int64, *big.Int, float64:
		f, _ := value.Float(v)
		if _, isFloat := v.(float64); !isFloat && !value.Equal(v, f) && strconv.FormatFloat(f, 'f', -1, 64) != value.Str(v) {
			b.View = plan.TaggedJSON
			return BigInt(v)
		}
		if math.IsNaN(f) || math.IsInf(f, 0) {
			b.View = plan.TaggedJSON
		}
	}
	return value.MapChildren(v, b.expectedOnNode)
}

func (b builder) nodeCall(call Call) plan.Expr {
	result, _ := b.nodeHops([]hop{{path: splitPath(call.Function), op: plan.OpCall, args: call.Args}}, true)
	return plan.Helper("settle").Call(result).Apply(plan.OpAwait, nil)
}

// nodeHops returns the last hop's expression, and how many steps come before the last call.
func (b builder) nodeHops(hops []hop, awaits bool) (e plan.Expr, early int) {
	b.Check.Call = func(*plan.Observation) string {
		return showHops(Loading(cmp.Or(b.Module, b.Target.Library.Name), b.Target.Library.ESM), hops, awaits && b.inv != nil)
	}
	e = plan.Library
	for i, h := range hops {
		if i > 0 {
			e = b.Do(e)
		}
		next := e.Get(h.path...)
		if h.op != plan.OpGet {
			next, early = next.Apply(h.op, h.number, plan.Consts(h.args...)...), len(b.Steps)
		}
		if awaits {
			next = next.Apply(plan.OpAwait, nil)
		}
		for _, want := range h.expected {
			next = b.Do(next)
			equal := judge.Equal{Want: want, Tolerance: b.inv.Number("tolerance"), About: "a step"}
			b.Compare(equal.Judge, next, plan.Const(b.expectedOnNode(want)))
		}
		if h.tap {
			b.Do(next)
		} else {
			e = next
		}
	}
	return e, early
}

// Loading writes how JavaScript loads a module.
func Loading(module string, isESM bool) string {
	if isESM {
		return "(await import(" + value.JSON(module) + "))"
	}
	return "require(" + value.JSON(module) + ")"
}

// showHops writes a chain as JavaScript.
func showHops(code string, hops []hop, awaits bool) string {
	for _, h := range hops {
		receiver := code
		if h.tap {
			code = "x"
		}
		for _, key := range h.path {
			code += showKey(key)
		}
		if h.op == plan.OpNew {
			code = "new (" + code + ")"
		}
		if h.op != plan.OpGet {
			code += "(" + strings.Join(value.Strings(value.ListOf(h.args, showOnNode)), ", ") + ")"
		}
		if h.tap {
			code = "(x => (" + code + ", x))(" + receiver + ")"
		}
	}
	if awaits {
		return "await " + code
	}
	return code
}

func showKey(key string) string {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' }
	if key == "" || unicode.IsDigit(rune(key[0])) || strings.ContainsFunc(key, isOdd) {
		return "[" + value.JSON(key) + "]"
	}
	return "." + key
}

func showOnNode(v value.Value) string {
	switch v := v.(type) {
	case value.Bytes:
		return `Buffer.from("` + hex.EncodeToString(v) + `", "hex")`
	case float64:
		return strings.NewReplacer("nan", "NaN", "inf", "Infinity").Replace(value.FormatFloat(v))
	}
	return value.JSON(v)
}

// BigInt encodes an integer so that the Node worker reads it as a BigInt.
func BigInt(n value.Value) value.Value { return value.MapOf("\x00", value.List{"int", value.Str(n)}) }
