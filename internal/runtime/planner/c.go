package planner

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// The helpers that these plans call are in internal/runtime/native.

var cKinds = map[string]func(builder){
	"call_eq":                 builder.callEquals,
	"call_ge":                 builder.callAtLeast,
	"call_returns":            builder.callReturns,
	"version_prefix":          builder.versionPrefix,
	"incremental_eq_oneshot":  builder.incremental,
	"ctypes_chain_eq":         builder.cChain,
	"ctypes_sandbox_chain_eq": func(b builder) { b.sandbox(); b.cChain() },
	"roundtrip":               builder.zlibRoundTrip,
	"wire_bytes":              builder.wireBytes,
	"error_on_bad_input":      builder.badInput,
	"lz4_roundtrip":           builder.lz4RoundTrip,
	"pcre2_match":             builder.pcre2Match,
	"hash_known_vector":       builder.evpDigest,
}

func number[T int | int64](n T) plan.Expr { return plan.Const(int64(n)) }

// resultType returns the type that `restype` names, or the function's default.
func resultType(function, restype string) string {
	if restype == "" && slices.Contains([]string{"crc32", "adler32", "compressBound"}, function) {
		return "c_ulong"
	}
	return cmp.Or(restype, "c_int")
}

// symbol refers to a C function. If no argument types are given, each is inferred from the argument's value.
func symbol(function, restype string, argTypes ...string) plan.Expr {
	return plan.Helper("symbol").Call(plan.Consts(function, value.Texts(append([]string{resultType(function, restype)}, argTypes...)))...)
}

// prototype fills in what a call leaves out from the function's declaration.
func (b builder) prototype(function string, given spec.Prototype) spec.Prototype {
	declared := spec.FunctionOf(b.Target.Spec, function).Prototype
	if given.ArgTypes == nil {
		given.ArgTypes = declared.ArgTypes
	}
	given.ResultType = resultType(function, cmp.Or(given.ResultType, declared.ResultType))
	return given
}

// symbol refers to a C function whose prototype may use the types that the spec declares.
func (b builder) symbol(function string, prototype spec.Prototype) plan.Expr {
	signature, err := spec.CSignature(b.Target.Spec, prototype)
	if err != nil {
		b.Refuse("%v", err)
	}
	return plan.Helper("symbol").Call(plan.Consts(function, signature)...)
}

// buffer allocates memory that is checked for overruns. label names it in messages.
func buffer(size int, content value.Value, label string) plan.Expr {
	return plan.Helper("buffer").CallWith([]plan.Expr{number(size), plan.Const(content)}, value.MapOf("label", label))
}

func input(data plan.Expr) plan.Expr {
	return plan.Helper("buffer").CallWith([]plan.Expr{data}, value.MapOf("label", "its input"))
}

// cell allocates an out-parameter, which holds zero unless an initial value is given.
func cell(cType, label string, initial ...plan.Expr) plan.Expr {
	return plan.Helper("out").CallWith(append(plan.Consts(cType), initial...), value.MapOf("label", label))
}

func (b builder) cCall(call Call) plan.Expr {
	b.Check.Call = func(*plan.Observation) string { return showCCall(call.Function, call.Args, call.ArgTypes) }
	return b.symbol(call.Function, b.prototype(call.Function, call.Prototype)).Call(plan.Consts(call.Args...)...)
}

// callAsWritten makes the call that `function`, `args` and `arg_types` give.
func (b builder) callAsWritten() plan.Expr {
	prototype := spec.ReadPrototype(b.inv.List("arg_types"), b.inv.Text("restype"))
	return b.cCall(Call{Function: b.inv.Text("function"), Args: b.inv.List("args"), Prototype: prototype})
}

// cEqual expects a C call to give a value. subject starts the message, as in "pow returned".
func cEqual(equal judge.Equal, subject, restype string) judge.Expectation {
	equal.Subject, equal.NullIsZero = subject, true
	if truth, ok := equal.Want.(bool); ok {
		equal.Want, _ = value.Coerce("int", truth)
	}
	if equal.Tolerance > 0 {
		equal.Hint = " within " + value.FormatFloat(equal.Tolerance)
	}
	t := kinds.LookupCType(restype)
	if t != nil && t.Class <= kinds.CUnsigned && !returnable(t, equal.Want) {
		equal.Field = "" // The result was read as the wrong type, so do not offer it for `--update`.
		if restype == "c_int" {
			equal.Hint += "; with no restype, the result is read as a C int"
		}
	}
	if _, wantsBytes := equal.Want.(value.Bytes); wantsBytes {
		return equal.Judge
	}
	return judge.Expectation(equal.Judge).Reading(value.AsText)
}

// returnable reports whether a result of an integer type could equal v.
func returnable(t *kinds.CType, v value.Value) bool {
	n, isNumber := value.Float(v)
	least, beyond := 0.0, math.Ldexp(1, t.Width())
	if t.Class == kinds.CSigned {
		least, beyond = -beyond/2, beyond/2
	}
	return v == nil || isNumber && n == math.Trunc(n) && least <= n && (n < beyond || t.Width() == 64 && n == beyond)
}

// code expects the return code that a field states, either as a number or as the name of a constant.
func (b builder) code(function, field string) judge.Expectation {
	equal := judge.Equal{Want: b.inv.Get(field), Field: field, Subject: function + " returned", NullIsZero: true}
	if name, isNamed := equal.Want.(string); isNamed {
		equal.Hint = " (" + name + ")"
		equal.Want, _ = b.Target.Spec.Constant(name)
		if equal.Want == nil {
			b.Refuse("the constant %s has no value", name)
		}
	}
	return equal.Judge
}

func (b builder) callEquals() { b.expectResult(b.callAsWritten()) }

func (b builder) expectResult(result plan.Expr) {
	function := b.inv.Text("function")
	restype := b.prototype(function, spec.Prototype{ResultType: b.inv.Text("restype")}).ResultType
	if restype == "void" {
		b.Refuse("a void function has no result to compare; use call_returns")
	}
	b.Observe(cEqual(b.equal("expected"), function+" returned", restype), result)
}

func (b builder) callAtLeast() {
	function := b.inv.Text("function")
	if !b.inv.Given("src_b64") {
		b.Observe(judge.AtLeast(function), b.callAsWritten(), plan.Const(b.inv.Get("expected_min")))
		return
	}
	source := b.repeated(b.data("src_b64"), b.inv.Int("src_repeat", 1))
	output := b.compressed("", "compress2", source, b.inv.Int("compare_level", defaultLevel))
	b.Observe(judge.AtLeast(function), symbol(function, b.inv.Text("restype")).Call(number(len(source))), length(output))
}

func (b builder) callReturns() {
	function := b.inv.Text("function")
	var result plan.Expr
	switch {
	case b.inv.Given("src_b64"):
		source := b.data("src_b64")
		capacity := b.inv.Int("dst_capacity", int64(roomFor(len(source))))
		result, _ = b.transform(function, plan.Const(source), int(capacity), number(b.inv.Int("level", defaultLevel)))
	case slices.ContainsFunc([]string{"args", "arg_types", "expected_return", "expected"}, b.inv.Given):
		result = b.callAsWritten()
	default:
		b.Do(symbol(function, ""))
		b.Passed = fmt.Sprintf("the symbol %s exists; it was not called", function)
		return
	}
	result = b.Do(result)
	if b.inv.Given("expected") {
		b.expectResult(result)
	}
	switch {
	case !b.inv.Given("expected_return"):
		b.Passed = function + " returned"
	case b.inv.Text("restype") == "void":
		b.Refuse("a void function has no return code to compare")
	default:
		b.Observe(b.code(function, "expected_return"), result)
	}
}

// Version calls a C function that returns a version. It passes a zero, which a
// function with no parameter ignores and OpenSSL_version needs.
func Version(function plan.Expr) plan.Expr {
	return plan.Helper("symbol").Call(function, plan.Const(value.List{"c_char_p"})).Call(number(0))
}

func (b builder) versionPrefix() {
	function := plan.Const(b.inv.Text("function"))
	if !b.inv.Given("function") {
		names := spec.VersionFunctions(b.Target.Spec, b.Target.Library)
		function = b.Do(plan.Helper("exported").Call(plan.Consts(value.Texts(names)...)...))
		b.Require(function.Binary("!=", plan.Const(nil)), func([]plan.Seen) string {
			return fmt.Sprintf("the library has none of %s; name its version function with `function`", strings.Join(names, ", "))
		})
	}
	prefix := append(value.Bytes(b.inv.Text("expected_prefix")), b.data("expected_prefix_b64")...)
	b.Observe(func(s plan.Sighting) judge.Verdict {
		return judge.StartsWith(value.Str(s.Values[1].Value)+" returned", prefix)(s)
	}, Version(function), function)
}

func (b builder) incremental() {
	function, initial := b.inv.Text("function"), plan.Const(b.inv.Get("init_value"))
	update := func(state plan.Expr, data value.Bytes) plan.Expr {
		return b.Do(symbol(function, "", "int", "c_void_p", "int").Call(state, input(plan.Const(data)), number(len(data))))
	}
	state := initial
	for _, chunk := range b.dataList("chunks") {
		state = update(state, chunk)
	}
	b.Observe(judge.BothWays(function), state, update(initial, b.data("full_data_b64")))
}
