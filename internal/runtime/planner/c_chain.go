package planner

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// chain is a series of C calls that pass results on by name.
type chain struct {
	builder
	names map[string]named
}

// named is a result, an out-parameter or a buffer.
type named struct {
	plan.Expr
	isCell, isBuffer bool
	// cType is that of a result or a cell.
	cType string
}

// content returns the value to pass to a later step or to compare. For a cell, that is the value inside it.
func (n named) content() plan.Expr {
	if n.isCell {
		return n.Get("value")
	}
	return n.Expr
}

func (b builder) cChain() {
	c := chain{b, map[string]named{}}
	var compared named
	var subject string
	var shown []string
	isMarked := false
	for _, item := range b.inv.List("chain") {
		step, _ := item.(*value.Map)
		function := step.Text("function")
		prototype := b.prototype(function, spec.ReadPrototype(step.List("arg_types"), step.Text("restype")))
		var args []plan.Expr
		for _, arg := range step.List("args") {
			args = append(args, c.argument(arg))
		}
		result := named{Expr: b.Do(b.symbol(function, prototype).Call(args...)),
			cType: prototype.ResultType}
		if step.Has("expected") {
			equal := judge.Equal{Want: step.Get("expected"), Tolerance: b.inv.Number("tolerance")}
			b.Observe(cEqual(equal, function+" returned", result.cType), result.Expr)
		}
		shown = append(shown, showCCall(function, step.List("args"), prototype.ArgTypes))
		name := step.Text("capture")
		if name != "" {
			c.names[name], shown[len(shown)-1] = result, name+" = "+shown[len(shown)-1]
		}
		if !isMarked {
			compared, subject, isMarked = result, function+" returned", step.Bool("compare")
		}
	}
	b.Check.Call = func(*plan.Observation) string { return strings.Join(shown, "; ") }
	name := b.inv.Text("compare_capture")
	if name != "" {
		compared, subject = c.names[name], name+" is"
	}
	if compared.Op == "" || compared.cType == "void" {
		b.Refuse("the chain has no result to compare")
	}
	c.compare(subject, compared)
}

// argument plans one argument, which is a literal or a reference such as {capture: name}; see kinds.CReference.
func (c chain) argument(arg value.Value) plan.Expr {
	reference, isMapping := arg.(*value.Map)
	if !isMapping {
		return plan.Const(arg)
	}
	label := showReference(reference)
	var made named
	earlier, isKnown := c.names[cmp.Or(reference.Text("capture"), reference.Text("address_of"))]
	switch {
	case isKnown && reference.Get("capture") != nil:
		return plan.Helper("capture").Call(earlier.content(), plan.Const(label))
	case isKnown && earlier.isCell:
		return earlier.Expr
	case reference.Get("sandbox_path") != nil && c.Setup != nil:
		return plan.Helper("sandbox_path").Call(plan.Const(reference.Text("sandbox_path")))
	case reference.Get("out") != nil && reference.Get("value") != nil:
		made = named{Expr: cell(reference.Text("out"), label, c.argument(reference.Get("value"))), isCell: true, cType: reference.Text("out")}
	case reference.Get("out") != nil:
		made = named{Expr: cell(reference.Text("out"), label), isCell: true, cType: reference.Text("out")}
	case reference.Get("buffer") != nil:
		made = named{Expr: buffer(int(reference.Int("buffer", 0)), reference.Get("value"), label), isBuffer: true}
	case reference.Get("errbuf") != nil:
		// The Theseus tools do not detect an overrun of an errbuf, so here it is only a warning.
		args := plan.Consts(reference.Get("errbuf"), reference.Get("value"))
		made = named{Expr: plan.Helper("buffer").CallWith(args, value.MapOf("label", label, "lenient", true)), isBuffer: true}
	default:
		c.Refuse("%s refers to nothing", value.Source(reference))
	}
	made.Expr = c.Do(made.Expr)
	name := reference.Text("as")
	if name != "" {
		c.names[name] = made
	}
	return made.Expr
}

// compare checks the chain's result. A buffer is first cut to `compare_length`. If that is not given, expected text is
// compared with the C string in the buffer, and expected bytes with the whole buffer.
func (c chain) compare(subject string, compared named) {
	expect := cEqual(c.equal("expected"), subject, compared.cType)
	switch {
	case c.inv.Given("expected_b64"):
		equal := c.equal("expected_b64")
		equal.Want, equal.Subject, equal.Spell = c.data("expected_b64"), subject, spellBase64
		expect = equal.Judge
	case c.inv.Given("expected_prefix_b64"):
		expect = judge.StartsWith(subject, c.data("expected_prefix_b64"))
	}
	length := plan.Const(c.inv.Get("compare_length"))
	if earlier, isName := c.names[c.inv.Text("compare_length")]; isName {
		length = earlier.content()
	}
	_, wantsText := c.inv.Get("expected").(string)
	switch {
	case !c.inv.Given("compare_length") && compared.isBuffer && wantsText:
		c.Observe(expect.Reading(upToZero), compared.content())
	case !c.inv.Given("compare_length"):
		c.Observe(expect, compared.content())
	case !compared.isBuffer:
		c.Refuse("compare_length applies to a buffer, which compare_capture must name")
	default:
		c.Observe(expect, written(compared.Expr, length, "compare_length is %s, but the buffer has %d bytes"))
	}
}

// written returns the first length bytes of a buffer. complaint is the format of the error if the buffer is shorter.
func written(buffer, length plan.Expr, complaint string) plan.Expr {
	return plan.Helper("written").Call(buffer, length, plan.Const(complaint))
}

func length(data plan.Expr) plan.Expr { return plan.Helper("len").Call(data) }

func spellBase64(actual value.Value) (value.Value, bool) {
	if data, isBytes := actual.(value.Bytes); isBytes {
		return base64.StdEncoding.EncodeToString(data), true
	}
	return actual, false
}

func upToZero(v value.Value) value.Value {
	data, _ := value.Data(v)
	before, _, _ := bytes.Cut(data, []byte{0})
	return value.Bytes(before)
}

func showCCall(function string, args []value.Value, types []string) string {
	shown := make([]string, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok && i < len(types) && types[i] == "bytes_b64" {
			arg, _ = value.Coerce("bytes_b64", text)
		}
		if reference, ok := arg.(*value.Map); ok {
			shown[i] = showReference(reference)
		} else {
			shown[i] = judge.Quote(arg)
		}
	}
	return function + "(" + strings.Join(shown, ", ") + ")"
}

func showReference(reference *value.Map) string {
	name := reference.Text("as")
	switch {
	case reference.Get("capture") != nil:
		return reference.Text("capture")
	case reference.Get("address_of") != nil:
		return "&" + reference.Text("address_of")
	case reference.Get("sandbox_path") != nil:
		return judge.Quote("SANDBOX/" + reference.Text("sandbox_path"))
	case reference.Get("out") != nil:
		return "&" + cmp.Or(name, "("+reference.Text("out")+")")
	}
	return cmp.Or(name, fmt.Sprintf("char[%d]", reference.Int("buffer", reference.Int("errbuf", 0))))
}
