package planner

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

var pythonKinds = map[string]func(builder){
	"python_call_eq":                 builder.pythonEq,
	"python_call_raises":             builder.pythonRaises,
	"python_encode_decode_roundtrip": builder.encodeDecode,
	"python_struct_roundtrip":        builder.structRoundTrip,
	"python_sqlite_roundtrip":        builder.sqlite,
	"python_set_contains":            builder.setContains,
	"hash_known_vector":              builder.hashVector,
	"hash_incremental":               builder.hashIncremental,
	"hash_object_attr":               builder.hashAttribute,
	"hash_digest_consistency":        builder.hashConsistency,
	"hash_copy_independence":         builder.hashCopy,
	"hash_api_equivalence":           builder.hashConstructor,
}

// link is one step of an access path.
type link struct {
	expr.Step
	// ifCallable marks a call that is left out where the value is not callable.
	ifCallable bool
	// tap marks the last link of a hop whose result is discarded in favour of its receiver. first marks the first link
	// of each hop.
	tap, first bool
}

// path parses an access path. The result is cached, so the caller must not change it.
func (b builder) path(text string) []link {
	const remembered = 64
	if links, known := b.paths[text]; known {
		return links
	}
	path, problem := expr.ParsePath(text)
	if problem != nil {
		b.Refuse("%q is not an access path: %s", text, problem.Message)
		return nil
	}
	links := make([]link, len(path))
	for i, step := range path {
		links[i].Step = step
	}
	if b.paths == nil || len(b.paths) == remembered {
		b.paths = map[string][]link{}
	}
	b.paths[text] = links
	return links
}

// hops returns the whole chain: `function` and its call, then each of kinds.Hops that is given, with its call.
func (b builder) hops() []link {
	args, kwargs := b.arguments("args"), b.inv.Map("kwargs")
	call := link{Step: expr.Step{Kind: expr.Call, Args: args, Kwargs: kwargs}, ifCallable: len(args) == 0 && kwargs.Len() == 0}
	links := append(slices.Clip(b.path(b.inv.Text("function"))), call)
	for _, name := range kinds.Hops {
		text := b.inv.Text(name)
		b.needs(name+"_args", text != "", "`"+name+"`")
		if text == "" {
			continue
		}
		// A class is not called on the way to its attributes.
		last := len(links) - 1
		if last > 0 && links[last-1].Name == "__class__" && links[last].ifCallable &&
			len(links[last].Args) == 0 && !links[last].tap {
			links = links[:last]
		}
		call = link{Step: expr.Step{Kind: expr.Call, Args: b.arguments(name + "_args")}, ifCallable: true, tap: b.inv.Bool(name + "_tap")}
		start := len(links)
		links = append(append(links, b.path(text)...), call)
		links[start].first = true
		if len(call.Args) > 0 {
			if b.Unused == nil {
				b.Unused = map[int64]string{}
			}
			b.Unused[int64(len(links)-1)] = fmt.Sprintf("`%s` is no function, so nothing took its arguments; remove them", text)
		}
	}
	return links
}

// pythonEq plans `python_call_eq`. If the chain ends in `__eq__`, a failure shows the two sides instead of just False.
func (b builder) pythonEq() {
	links := b.hops()
	last := len(links) - 1
	if last > 0 && links[last].ifCallable && len(links[last].Args) == 0 && links[last-1].Kind == expr.Call {
		last--
	}
	if last < 2 || links[last-1].Name != "__eq__" || len(links[last].Args) != 1 || links[last].tap || b.inv.Get("expected") != true {
		b.compareField(b.pythonChain(links), "expected")
		return
	}
	b.showChain(links)
	owner := b.Do(b.follow(plan.Library, links[:last-1], 0))
	answer := b.Do(b.follow(owner, links[last-1:], last-1))
	b.CompareThroughEq(answer, owner, links[last].Args[0])
}

// pythonRaises plans `python_call_raises`. The links before the last call get a step of their own, so that the judge
// can tell when the exception came too early.
func (b builder) pythonRaises() {
	links := b.hops()
	last := len(links) - 1
	if last > 0 && links[last].ifCallable && len(links[last].Args) == 0 && links[last-1].Kind == expr.Call {
		last-- // The path already ends in a call, so that is the last one.
	}
	for last > 0 && links[last-1].Kind != expr.Call {
		last--
	}
	b.showChain(links)
	owner := plan.Library
	if last > 0 {
		owner = b.Do(b.follow(owner, links[:last], 0))
	}
	early := len(b.Steps)
	b.CatchAnywhere(b.follow(owner, links[last:], last), b.raises(value.Repr), early)
}

// pythonValue plans a literal argument. The mapping {type: bytes_io, value: TEXT} becomes an io.BytesIO.
func pythonValue(v value.Value) plan.Expr {
	if m, _ := v.(*value.Map); m.Len() == 2 && m.Text("type") == "bytes_io" {
		if data, ok := value.Data(m.Get("value")); ok {
			return plan.Helper("bytes_io").Call(plan.Const(value.Bytes(data)))
		}
	}
	return plan.Const(v)
}

// arguments returns the arguments in a field. An argument written as {type: "null"}, with no `value`, becomes None.
func (b builder) arguments(field string) value.List {
	args := b.inv.List(field)
	written, _ := b.inv.Plain(field).JSON.(value.List)
	for i, arg := range written {
		if m, _ := arg.(*value.Map); i < len(args) && m.Len() == 1 && m.Has("type") && (m.Get("type") == nil || m.Text("type") == "null") {
			args[i] = nil
		}
	}
	return args
}

// follow applies links to e. offset is the position of links[0] in the whole chain.
func (b builder) follow(e plan.Expr, links []link, offset int) plan.Expr {
	receiver, taps := e, slices.ContainsFunc(links, func(l link) bool { return l.tap })
	for i, l := range links {
		if l.first && taps {
			e = b.Do(e)
			receiver = e
		}
		switch l.Kind {
		case expr.Attribute:
			e = e.Get(l.Name)
		case expr.Index:
			e = e.Apply(plan.OpIndex, nil, plan.Const(l.Args[0]))
		default:
			e = e.CallWith(plan.Consts(l.Args...), l.Kwargs)
			for j, arg := range e.Operands[1:] {
				e.Operands[1+j] = pythonValue(arg.Detail)
			}
			if l.ifCallable {
				e.Op, e.Detail = plan.OpMaybe, int64(offset+i)
			}
		}
		if l.tap {
			b.Do(e)
			e = receiver
		}
	}
	return e
}

func (b builder) resolve(path string) plan.Expr { return b.Do(b.follow(plan.Library, b.path(path), 0)) }

func (b builder) pythonChain(links []link) plan.Expr {
	b.showChain(links)
	return b.follow(plan.Library, links, 0)
}

// showChain sets the code that a failure shows: the links, without the optional calls that were not made.
func (b builder) showChain(links []link) {
	b.Check.Call = func(seen *plan.Observation) string {
		var path expr.Path
		for i, l := range links {
			if !slices.Contains(seen.Uncalled, value.Value(int64(i))) {
				path = append(path, l.Step)
			}
		}
		return b.Target.Library.Name + "." + path.String()
	}
}

func (b builder) pythonCall(call Call) plan.Expr {
	return plan.Helper("settle").Call(b.pythonChain(append(slices.Clip(b.path(call.Function)),
		link{Step: expr.Step{Kind: expr.Call, Args: call.Args, Kwargs: call.Kwargs}})))
}

// shows sets the code that a failure shows. The module's name is put in front.
func (b builder) shows(format string, args ...any) {
	b.Check.Call = func(*plan.Observation) string { return b.Target.Library.Name + "." + fmt.Sprintf(format, args...) }
}

func (b builder) compareField(actual plan.Expr, field string) {
	equal := b.equal(field)
	equal.ByTarget = true
	b.Compare(equal.Judge, actual, plan.Const(equal.Want))
}

func (b builder) compare(about string, actual, expected plan.Expr) {
	b.Compare(judge.Equal{FromTarget: true, ByTarget: true, About: about}.Judge, actual, expected)
}

// oneOrMany returns many if it is not empty, and otherwise the single value in the field named one.
func (b builder) oneOrMany(one string, many value.List) value.List {
	if len(many) > 0 {
		return many
	}
	if !b.inv.Has(one) {
		b.Refuse("there is nothing to check: %s is not given, and no list of values is", one)
	}
	return value.List{b.inv.Get(one)}
}

func (b builder) encodeDecode() {
	encoder, decoder := b.inv.Text("encode_fn"), b.inv.Text("decode_fn")
	b.shows("%s(%s.%s(…))", decoder, b.Target.Library.Name, encoder)
	encode, decode := b.resolve(encoder), b.resolve(decoder)
	for _, input := range b.oneOrMany("input", value.ListOf(b.dataList("inputs_b64"), func(data value.Bytes) value.Bytes { return data })) {
		b.compare("the round trip", decode.Call(encode.Call(plan.Const(input))), plan.Const(input))
	}
}

func (b builder) structRoundTrip() {
	format := b.inv.Text("format")
	b.shows("unpack(%[1]s, %[2]s.pack(%[1]s, …))", value.Repr(format), b.Target.Library.Name)
	for _, values := range b.oneOrMany("values", b.inv.List("test_cases")) {
		items, _ := value.Items(values)
		packed := plan.Library.Get("pack").Call(plan.Consts(append([]value.Value{format}, items...)...)...)
		b.compare("the round trip", plan.Library.Get("unpack").Call(plan.Const(format), packed), plan.Const(values))
	}
}

func (b builder) sqlite() {
	query := b.inv.Text("query_sql")
	b.shows("connect(':memory:').execute(%s)", value.Repr(query))
	database := b.Do(plan.Library.Get("connect").Call(plan.Const(":memory:")))
	if script, isScript := b.inv.Get("setup_sql").(string); isScript {
		b.Do(database.Get("executescript").Call(plan.Const(script)))
	}
	for _, statement := range b.inv.List("setup_sql") {
		b.Do(database.Get("execute").Call(plan.Const(statement)))
	}
	rows, list := database.Get("execute").Call(plan.Const(query)).Get("fetchall").Call(), plan.Helper("list")
	b.compareField(list.Call(plan.Helper("map").Call(list, rows)), "expected_rows")
	b.Do(database.Get("close").Call())
}

func (b builder) setContains() {
	b.shows("%s", b.inv.Text("attribute"))
	collection, members := b.resolve(b.inv.Text("attribute")), b.oneOrMany("value", b.inv.List("must_contain"))
	tests := plan.Consts(members...)
	for i, member := range tests {
		tests[i] = member.Binary("in", collection)
	}
	b.Observe(judge.HoldsAll(members), tests...)
}

// newHash makes a hash object of the invariant's algorithm.
func (b builder) newHash(data ...value.Value) plan.Expr {
	algorithm := b.inv.Text("algorithm")
	b.shows("new(%s, …)", value.Repr(algorithm))
	args := plan.Consts(append([]value.Value{algorithm}, data...)...)
	return b.Do(plan.Helper("new_hash").Call(append([]plan.Expr{plan.Library.Get("new")}, args...)...))
}

func hexDigest(hash plan.Expr) plan.Expr { return hash.Get("hexdigest").Call() }

// digest expects the text of `expected_hex`, in lower case and with no spaces.
func (b builder) digest() judge.Equal {
	equal := b.equal("expected_hex")
	data, _ := value.DecodeHex(b.inv.Text("expected_hex"))
	equal.Want = hex.EncodeToString(data)
	return equal
}

func (b builder) hashVector() {
	equal := b.digest()
	b.Compare(equal.Judge, hexDigest(b.newHash(b.data("data_b64"))), plan.Const(equal.Want))
	b.shows("new(%s, %s).hexdigest()", value.Repr(b.inv.Text("algorithm")), value.Repr(b.data("data_b64")))
}

func (b builder) hashIncremental() {
	hash := b.newHash()
	for _, chunk := range b.dataList("chunks") {
		b.Do(hash.Get("update").Call(plan.Const(chunk)))
	}
	b.compare("updating by chunks", hexDigest(hash), hexDigest(b.newHash(b.data("full_data_b64"))))
}

func (b builder) hashAttribute() {
	b.compareField(b.newHash().Get(b.inv.Text("attr")), "expected")
	b.shows("new(%s).%s", value.Repr(b.inv.Text("algorithm")), b.inv.Text("attr"))
}

func (b builder) hashConsistency() {
	hash := b.newHash(b.data("data_b64"))
	digest := b.Do(hash.Get("digest").Call())
	b.compare("hexdigest", hexDigest(hash), digest.Get("hex").Call())
	b.compare("digest_size", hash.Get("digest_size"), plan.Helper("len").Call(digest))
}

func (b builder) hashCopy() {
	initial, extra := b.data("initial_data_b64"), b.data("extra_data_b64")
	original := b.newHash(initial)
	before, copied := b.Do(hexDigest(original)), b.Do(original.Get("copy").Call())
	b.Do(copied.Get("update").Call(plan.Const(extra)))
	b.compare("the original", hexDigest(original), before)
	b.compare("the copy", hexDigest(copied), hexDigest(b.newHash(slices.Concat(initial, extra))))
}

func (b builder) hashConstructor() {
	algorithm, data := b.inv.Text("algorithm"), b.data("data_b64")
	b.compare(algorithm+"()", hexDigest(b.Do(plan.Library.Get(algorithm).Call(plan.Const(data)))), hexDigest(b.newHash(data)))
}
