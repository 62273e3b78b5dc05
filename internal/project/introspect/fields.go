package introspect

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// Invariant is an invariant as it is written, whether or not it has been checked.
type Invariant struct {
	// Header is the spec's top-level mapping, and Library what its `backend` names.
	Header  Written
	Library Library
	// Kind is nil if none is named.
	Kind  *kinds.Kind
	Field func(name string) Written
	// Variables maps each column or key that is not a field to the span where it is named.
	Variables map[string]source.Span
}

// finder collects the uses of one invariant, or of a header.
type finder struct {
	Invariant
	Uses
	root Ref
	// raises is the class that the call at hand must raise, or "".
	raises string
	// variables holds the latest binding of each variable. visible lists the names that are in scope.
	variables map[variable]Use
	visible   []string
	// functions counts the functions that enclose the current statement.
	functions int
	// assigned holds the attributes that steps have set.
	assigned []string
}

// Uses returns the names and calls in the invariant.
func (inv Invariant) Uses() *Uses {
	f := &finder{Invariant: inv, root: Ref{Library: inv.Library}}
	module := f.Field("module")
	if f.runsOn(kinds.Node) && module.text() != "" {
		f.root.Name = module.text()
		f.module(module, module.text(), f.root.Library)
	}
	for _, name := range []string{"raises", "expected_exception"} {
		class := f.Field(name)
		if class.text() != "" {
			f.exception(class, class.find(class.text(), class.Node.Span.Start), class.text())
		}
	}
	switch {
	case f.either("steps", "before", "after", "call").Node != nil:
		f.steps()
	case inv.Kind != nil && inv.Kind.Name == "outcome":
		f.outcome()
	case f.runsOn(kinds.C):
		for _, call := range append(f.Field("chain").items(), Written{}) {
			field := call.Get
			if call.Node == nil {
				field = f.Field
			}
			f.called(field("function"), f.dotted(field("function"), f.root), field("args"))
		}
	case f.runsOn(kinds.Node) && (inv.Kind == nil || inv.Kind.On == kinds.Node):
		f.node()
	default:
		f.python()
	}
	return &f.Uses
}

func (f *finder) runsOn(family kinds.Family) bool {
	return f.root.Backend != nil && f.root.Backend.Driver == family
}

// either returns the first of the named fields that is given.
func (f *finder) either(names ...string) Written {
	for _, name := range names {
		field := f.Field(name)
		if field.Node != nil {
			return field
		}
	}
	return Written{}
}

func (f *finder) python() {
	for _, name := range []string{"encode_fn", "encode_function", "decode_fn", "decode_function", "attribute", "set_attr"} {
		f.expression(f.Field(name), f.root)
	}
	function := f.Field("function")
	callee := f.expression(function, f.root)
	f.keywords(f.Field("kwargs"), function.text(), callee)
	result := f.called(function, callee, f.Field("args"))
	if f.Kind == nil {
		f.method(&result, "method")
		return
	}
	for _, field := range f.Kind.Fields {
		if field.Type.Form == kinds.AccessPath && strings.HasPrefix(field.Name, "method") {
			f.method(&result, field.Name)
		}
	}
}

// method follows one hop of a Python call.
func (f *finder) method(value *Ref, name string) {
	path := f.Field(name)
	if path.text() == "" {
		return
	}
	callee := f.expression(path, *value)
	result := f.called(path, callee, f.Field(name+"_args"))
	switch {
	case strings.HasSuffix(path.text(), "__class__"):
		*value = Ref{}
	case f.Field(name+"_tap").text() != "true":
		*value = result
	}
}

func (f *finder) node() {
	class, function, factory := f.Field("class"), f.Field("function"), f.Field("factory")
	first := f.either("class", "factory", "function")
	starts := map[*grammar.Node]Ref{nil: f.root}
	for _, path := range []Written{class, function, factory} {
		starts[path.Node] = f.dotted(path, f.root)
	}
	entry := f.Field("entry").text()
	if named, found := map[string]Written{"named": function, "constructor": class, "factory": factory, "module": {}}[entry]; found {
		first = named
	}
	constructs := entry == "constructor" || f.Kind != nil && f.Kind.Field("ctor_args") != nil
	callee := starts[first.Node]
	if constructs && class.Node == nil {
		callee = f.root.Then("default")
	}
	firstArgs, methodArgs := f.either("entry_args", "factory_args", "args"), f.Field("method_args")
	if constructs {
		firstArgs, methodArgs = f.either("ctor_args", "entry_args"), f.Field("args")
	}
	value := f.root
	if entry != "bare" {
		value = f.called(first, callee, firstArgs)
	}
	f.called(f.Field("method"), f.dotted(f.Field("method"), value), methodArgs)
	f.read(f.Field("property"), value)
	for _, step := range f.Field("chain").items() {
		method := step.Get("method")
		switch {
		case method.Node != nil:
			result := f.called(method, f.dotted(method, value), step.Get("args"))
			if step.Get("tap").text() != "true" {
				value = result
			}
		case step.Get("get").Node != nil:
			value = f.read(step.Get("get"), value)
		default:
			value = f.called(Written{}, value, step.Get("call"))
		}
	}
}

// read is like dotted, but for a property that is only read. A spec may expect such a property to be absent.
func (f *finder) read(path Written, owner Ref) Ref {
	from := len(f.Names)
	value := f.dotted(path, owner)
	for i := range f.Names[from:] {
		f.Names[from+i].Certainty = outline.Likely
	}
	return value
}

// outcome follows the spec's name for a function to the library's.
func (f *finder) outcome() {
	function := f.Field("function")
	if function.text() == "" {
		return
	}
	callee := f.root
	symbol := symbolOf(f.Header.Get("functions").Get(function.text()).Get("binding")).text()
	if symbol != "" {
		callee = callee.Then(strings.Split(symbol, ".")...)
		f.add(Use{Written: function, Span: function.find(function.text(), function.Node.Span.Start), Name: function.text(), Value: callee})
	} else {
		callee = f.path(function)
	}
	f.called(function, callee, f.Field("args"))
}

// path follows a function's name. Only on Python may that contain calls.
func (f *finder) path(path Written) Ref {
	if f.runsOn(kinds.Python) {
		return f.expression(path, f.root)
	}
	return f.dotted(path, f.root)
}

// dotted follows names that may hold anything but a dot.
func (f *finder) dotted(path Written, owner Ref) Ref {
	if path.text() == "" {
		return owner
	}
	from := path.Node.Span.Start
	for name := range strings.SplitSeq(path.text(), ".") {
		span := path.find(name, from)
		owner, from = f.member(path, span, name, owner), span.End
	}
	return owner
}

func (f *finder) member(in Written, span source.Span, name string, owner Ref) Ref {
	use := Use{Written: in, Span: span, Name: name, Owner: owner, Value: owner.Then(name), Certainty: outline.Closed}
	expected := f.raises == "AttributeError" || f.raises == "TypeError" && f.runsOn(kinds.Node)
	if expected && len(owner.Route) > 0 || slices.Contains(f.assigned, name) {
		use.Certainty = outline.Open
	}
	f.add(use)
	return use.Value
}

func (f *finder) keyword(in Written, span source.Span, name string, callee Ref) {
	use := Use{Written: in, Span: span, Role: Keyword, Name: name, Owner: callee, Certainty: outline.Closed}
	if f.raises == "TypeError" || f.raises == "Exception" {
		use.Certainty = outline.Open
	}
	f.add(use)
}

func (f *finder) keywords(mapping Written, name string, callee Ref) {
	pairs := mapping.pairs()
	if pairs == nil {
		return
	}
	call := &Call{Written: mapping, Span: mapping.Node.Span, Name: name, Callee: callee}
	for _, pair := range pairs {
		key := mapping.at(pair.Key)
		f.keyword(key, key.find(key.Node.Text, key.Node.Span.Start), key.Node.Text, callee)
		f.Names[len(f.Names)-1].Scope = &Scope{Call: call}
		call.Arguments = append(call.Arguments, Argument{pair.Key.Span.Start, pair.Key.Text})
	}
	f.Calls = append(f.Calls, call)
}

// called notes a list of arguments, and returns the call's result.
func (f *finder) called(path Written, callee Ref, args Written) Ref {
	if args.Node != nil && args.Node.Kind == grammar.SequenceNode && args.Node != path.Node {
		call := &Call{Written: args, Span: args.Node.Span, Name: path.text(), Callee: callee, Arguments: []Argument{{}}}
		for _, item := range args.Node.Items[min(1, len(args.Node.Items)):] {
			call.Arguments = append(call.Arguments, Argument{Start: item.Extent().Start})
		}
		f.Calls = append(f.Calls, call)
	}
	return callee.Then(outline.Result)
}

func (f *finder) exception(in Written, span source.Span, name string) {
	f.raises = name
	home, path := f.root, strings.Split(name, ".")
	imported := f.variables[variable{nil, path[0]}].Value
	if imported.Name == path[0] && len(path) > 1 {
		home, path = Ref{Library: imported.Library}, path[1:] // The steps have imported it.
	}
	f.add(Use{Written: in, Span: span, Role: Exception, Name: name, Owner: home.Then(outline.Exceptions),
		Value: home.Then(path...), Certainty: outline.Likely})
}

func (f *finder) module(in Written, name string, library Library) {
	f.moduleAt(in, in.find(name, in.Node.Span.Start+strings.Index(in.File.Slice(in.Node.Span), "(")+1), library)
}

func (f *finder) moduleAt(in Written, span source.Span, library Library) {
	f.add(Use{Written: in, Span: span, Role: Module, Name: library.Name, Owner: catalogue(library), Value: Ref{Library: library}})
}

func (f *finder) add(use Use) { f.Names = append(f.Names, use) }

// catalogue returns a Ref whose members are the installed libraries of the same kind as this one. The Ref starts from a
// library that is always present, so that listing them loads no other.
func catalogue(library Library) Ref {
	route := outline.Route{outline.Modules}
	switch library.Backend {
	case kinds.PythonModule, kinds.RustModule:
		parts := strings.Split(library.Name, ".")
		return Ref{Library: Library{Backend: kinds.PythonModule, Name: "sys"}, Route: route.Then(parts[:len(parts)-1]...)}
	case kinds.NodeModule:
		return Ref{Library: Library{Backend: kinds.NodeModule, Name: "node:path"}, Route: route}
	case kinds.Ctypes:
		return Ref{Library: Library{Backend: kinds.Ctypes, Name: "c"}, Route: route}
	case kinds.CLI:
		return Ref{Library: Library{Backend: kinds.CLI, Name: "PATH"}, Route: route}
	}
	return Ref{}
}
