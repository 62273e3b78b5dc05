package checker

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// cChain tracks the names that the steps of a C chain have defined so far.
type cChain struct {
	captures map[string]captured
	// names lists the captures in order, for suggestions.
	names     []string
	sandboxed bool
}

func (chain *cChain) define(name string, what captured) {
	if name != "" {
		chain.captures[name], chain.names = what, append(chain.names, name)
	}
}

// captured is what a name in a chain stands for.
type captured string

const (
	capturedResult captured = "a result"
	capturedVoid   captured = "a void result"
	capturedCell   captured = "an out-parameter"
	capturedBuffer captured = "a buffer"
)

func (c *checker) cRules(kind *kinds.Kind, d draft) {
	if kind.Field("arg_types") != nil {
		c.cArguments(d.fields, nil)
	}
	steps := d.fields.given("chain")
	if steps != nil && kind.Field("chain") != nil {
		c.cChain(*steps, d.fields, &cChain{captures: map[string]captured{}, sandboxed: kind.Field("setup") != nil})
	}
	c.repeatedSize(d.fields, "src_b64", "src_repeat")
	if args := d.fields.given("produce_args"); args != nil {
		c.repeatedSize(args.members(), "data_b64", "repeat")
	}
	if inputs := d.fields.given("inputs"); inputs != nil {
		for _, input := range inputs.items() {
			c.repeatedSize(input.members(), "data_b64", "repeat")
		}
	}
}

func (c *checker) repeatedSize(fields entries, dataName, repeatName string) {
	times, _ := fields.getOr(repeatName, nil).(int64)
	data, _ := value.DecodeBase64(fields.text(dataName))
	if times <= kinds.MaxBuffer && times*int64(len(data)) > kinds.MaxBuffer {
		c.reportf(codes.Limit, fields.find(repeatName).place(),
			"repeated %d times, the data is more than the limit of %d MiB", times, kinds.MaxBuffer>>20)
	}
}

func (c *checker) cChain(steps entry, fields entries, chain *cChain) {
	if list, isList := steps.value.(value.List); isList && len(list) == 0 {
		c.reportf(codes.MissingField, steps.place(), "`chain` needs at least one call")
	}
	compared := fields.given("compare_capture")
	for _, step := range steps.items() {
		members := step.members()
		c.cArguments(members, chain)
		if members.text("restype") == "void" {
			chain.define(members.text("capture"), capturedVoid)
		} else {
			chain.define(members.text("capture"), capturedResult)
		}
		if compare := members.truthy("compare"); compare != nil {
			c.exclusive(compared, compare, "each choose the result to compare; a chain compares one")
			compared = compare
		}
	}
	c.capture(fields.given("compare_capture"), chain, capturedResult, capturedCell, capturedBuffer)
	c.capture(fields.given("compare_length"), chain, capturedResult, capturedCell)
	what, defined := chain.captures[fields.text("compare_capture")]
	length := fields.given("compare_length")
	if length != nil && what != capturedBuffer &&
		(defined || fields.given("compare_capture") == nil) {
		c.reportf(codes.ConflictingFields, length.keyPlace(), "`compare_length` applies to a buffer, which `compare_capture` must name")
	}
}

// capture checks that the name in e was defined by an earlier step, as one of the allowed things. e may be nil.
func (c *checker) capture(e *entry, chain *cChain, allowed ...captured) {
	if e == nil || e.text() == "" {
		return
	}
	what, defined := chain.captures[e.text()]
	switch {
	case defined && !slices.Contains(allowed, what):
		c.reportf(codes.WrongType, e.place(), "`%s` cannot name `%s`, which is %s", e.name, e.text(), what)
	case !defined:
		d := diagnostic(codes.UndefinedCapture, e.place(), "no earlier step captures `%s`", e.text())
		c.reportUndeclared(d, e.text(), chain.names, "add `capture: "+e.text()+"` to the step that makes it")
	}
}

// cArguments checks `args` against `arg_types`; chain is nil outside a chain.
func (c *checker) cArguments(fields entries, chain *cChain) {
	args, argsOK := listField(fields, "args")
	types, typesOK := listField(fields, "arg_types")
	if !argsOK || !typesOK {
		return
	}
	declared := spec.FunctionOf(c.spec, fields.text("function")).Prototype.ArgTypes
	if len(args) != len(types) && (len(types) > 0 || len(declared) != len(args)) {
		c.reportArgumentCount(fields.given("args"), fields.given("arg_types"), len(args), len(types))
	}
	if len(args) > kinds.MaxCArguments {
		c.reportf(codes.Limit, fields.find("args").keyPlace(), "a C call can have at most %d arguments", kinds.MaxCArguments)
	}
	for i, arg := range args {
		if isReference(arg) && chain != nil {
			c.cReference(arg, chain)
		} else if len(args) == len(types) {
			c.cArgument(arg, types[i])
		}
	}
}

func isReference(arg entry) bool {
	_, isMapping := arg.value.(*value.Map)
	_, _, isTyped := value.AsTyped(arg.value)
	return isMapping && !isTyped
}

// listField returns a list's items; ok is false if the field is something else.
func listField(fields entries, name string) (items entries, ok bool) {
	e := fields.given(name)
	if e == nil {
		return nil, true
	}
	_, ok = e.value.(value.List)
	return e.items(), ok
}

func (c *checker) reportArgumentCount(args, types *entry, argCount, typeCount int) {
	switch {
	case types == nil:
		c.reportf(codes.ArgumentCount, args.keyPlace(), "`args` has %s, so `arg_types` must give the C type of each",
			phrase.Count(argCount, "value"))
	case args == nil:
		c.reportf(codes.ArgumentCount, types.place(), "`arg_types` has %s, but there are no `args`", phrase.Count(typeCount, "type"))
	default:
		at, other := *types, *args
		if types.shared && !args.shared {
			at, other = other, at
		}
		d := diagnostic(codes.ArgumentCount, at.place(), "`args` has %s, but `arg_types` has %s",
			phrase.Count(argCount, "value"), phrase.Count(typeCount, "type"))
		d.Notes = []source.Note{other.place().note("`" + other.name + "` is given here")}
		c.report(d)
	}
}

func (c *checker) cReference(arg entry, chain *cChain) {
	members := arg.members()
	c.record(&kinds.CReference, members, holder{name: "args", at: arg.place()})
	c.capture(members.given("capture"), chain, capturedResult, capturedCell, capturedBuffer)
	c.capture(members.given("address_of"), chain, capturedCell)
	path := members.given("sandbox_path")
	if path != nil && !chain.sandboxed {
		c.reportf(codes.BadSandboxPath, path.keyPlace(), "`sandbox_path` needs a sandbox; use the kind `ctypes_sandbox_chain_eq`")
	}

	start, cellType, made := members.given("value"), members.given("out"), capturedBuffer
	switch {
	case cellType != nil:
		made = capturedCell
		if start != nil && isReference(*start) {
			c.cReference(*start, chain)
		} else if start != nil {
			c.cArgument(*start, *cellType)
		}
	case members.given("buffer") == nil && members.given("errbuf") == nil:
		c.needs(members, "value", "out")
		c.needs(members, "as", "out")
		return
	}
	chain.define(members.text("as"), made)
}

func (c *checker) cArgument(arg, token entry) {
	ctype := kinds.LookupCType(token.text())
	if ctype == nil {
		return
	}
	rich, _ := value.PlainOf(arg.value).Decode()
	n, isInteger := value.BigInt(rich)
	_, isNumber := value.Float(rich)
	_, isText := rich.(string)
	_, isBytes := rich.(value.Bytes)
	_, isBool := rich.(bool)

	ok, wanted := true, ""
	switch ctype.Class {
	case kinds.CSigned, kinds.CUnsigned:
		ok, wanted = isInteger || isBool, "an integer"
		// The width of `long` depends on the platform, so it is checked at run time.
		if isInteger && ctype.Bits != 0 && !ctype.Holds(n) {
			c.reportf(codes.WrongType, arg.place(), "%s does not fit in `%s`", n, ctype.Name)
		}
	case kinds.CFloat:
		ok, wanted = isNumber, "a number"
	case kinds.CString:
		ok, wanted = isText || isBytes || rich == nil, "text, bytes or null"
	case kinds.CPointer:
		ok, wanted = isInteger || isText || isBytes || rich == nil, "an address, bytes or null"
	case kinds.CBase64:
		if !isBytes && rich != nil {
			c.value(&kinds.Type{Form: kinds.Base64}, arg)
		}
	}
	if !ok {
		d := diagnostic(codes.WrongType, arg.place(), "an argument of type `%s` must be %s, not %s", ctype.Name, wanted, value.TypeName(rich))
		d.Notes = []source.Note{token.place().note("its type is given here")}
		c.report(d)
	}
}
