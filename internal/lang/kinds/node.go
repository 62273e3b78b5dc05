package kinds

// NodeStep describes one step of a Node chain.
var NodeStep = fields(
	optional("method", text, "Call this method of the value.", "sort"),
	optional("args", listOf(data), "The arguments of `method`.", "[1, 2]"),
	optional("tap", boolean, "Go on with the same object, and drop what the method returns.", "true"),
	optional("get", word, "Read this dotted path from the value.", "flags.0.name"),
	optional("call", listOf(data), "Call the value with these arguments.", "[1, 2]"),
	optional("expected", data, "What this step must give.", "3").expected().added(),
).oneOf("method", "get", "call")

var (
	nodeClass = optional("class", text, "A dotted path to the class; `default` if not given, and the module itself if empty.", "Command")

	nodeEntry = fields(
		optional("entry", choice("module", "named", "constructor", "factory", "bare"),
			"How the first value is made. `module` (the default) calls the module, `named` calls `function`, `constructor` constructs "+
				"`class`, `factory` calls `factory`, and `bare` takes the module without calling it.", "named"),
		optional("function", text, "A dotted path to the function, for `entry: named`.", "parse"),
		nodeClass,
		optional("factory", text, "A dotted path to the factory, for `entry: factory`.", "create"),
		optional("entry_args", listOf(data), "The arguments that make the first value.", `["a/b.txt"]`),
	)

	nodeChain = optional("chain", listOf(structOf(NodeStep)), "The steps, each applied to the value before it.",
		"[{method: trim, args: []}, {get: length}]")
)

// nodeKind adds what all six kinds share.
func nodeKind(own Record) Record {
	return own.with(
		optional("expected", data, "The result, after `JSON.stringify`. Key order does not matter.", "{a: 1}").expected(),
		optional("expected_exception", text, "The class that the chain must throw or reject with.", "TypeError").expected().added(),
		expectedMessage,
		tolerance,
		optional("await", boolean, "Await promises after each step.", "true").added(),
		optional("module", text, "A module to load in place of the header's.", "node:path"),
	).oneOf("expected", "expected_exception")
}

// NodeClass returns the path to the class that an invariant constructs.
func NodeClass(v Values) string {
	if v.Given("class") {
		return v.Text("class")
	}
	return "default"
}

func callsClass(v Values) []string { return []string{NodeClass(v)} }

func callsEntry(v Values) []string {
	switch v.Text("entry") {
	case "constructor":
		return callsClass(v)
	case "bare":
		methods := v.Steps("chain", "method")
		if len(methods) > 0 {
			return []string{methods[0], v.Steps("chain", "get")[0]}
		}
		return []string{v.Text("property")}
	}
	return []string{v.Text("function"), v.Text("factory")}
}

var nodeKinds = []*Kind{
	{
		Name: "node_module_call_eq", On: Node, Calls: callsFunction,
		Doc: "Calls a function of the module and compares the result.",
		Record: nodeKind(fields(
			optional("function", text, "A dotted path to the function; without it, the module itself is called.", "extname"),
			optional("args", listOf(data), "Its arguments. Bytes arrive as a `Buffer`.", `["a.txt"]`),
		)),
		Example: Example{Backend: "node(path)", Fields: "function: extname\nargs: [notes.txt]\nexpected: .txt"},
	},
	{
		Name: "node_constructor_call_eq", On: Node, Calls: callsClass,
		Doc: "Constructs an object, calls one of its methods and compares the result.",
		Record: nodeKind(fields(
			nodeClass,
			optional("ctor_args", listOf(data), "The constructor's arguments.", `["a=1"]`),
			required("method", text, "The method to call.", "get"),
			optional("args", listOf(data), "The method's arguments.", "[a]"),
			optional("then_call", boolean, "Call what the method returns.", "true"),
			optional("then_args", listOf(data), "The arguments of that call.", "[1]"),
		)),
		Example: Example{Backend: "node(url)",
			Fields: "class: URLSearchParams\nctor_args: [\"a=1&b=2\"]\nmethod: get\nargs: [b]\nexpected: \"2\""},
	},
	{
		Name: "node_factory_call_eq", On: Node, Calls: callsNamed([]string{"factory"}),
		Doc: "Calls a factory, calls a method of what it made and compares the result.",
		Record: nodeKind(fields(
			optional("factory", text, "A dotted path to the factory; without it, the module itself is called.", "createHash").also("function"),
			optional("factory_args", listOf(data), "The factory's arguments.", "[md5]").also("args"),
			required("method", text, "The method to call.", "digest"),
			optional("method_args", listOf(data), "The method's arguments.", "[hex]"),
		)),
		Example: Example{Backend: "node(crypto)",
			Fields: "factory: createHash\nfactory_args: [md5]\nmethod: digest\nmethod_args: [hex]\nexpected: d41d8cd98f00b204e9800998ecf8427e"},
	},
	{
		Name: "node_chain_eq", On: Node, Calls: callsEntry,
		Doc:    "Makes a first value, applies a chain of steps and compares the result.",
		Record: nodeKind(nodeEntry.with(nodeChain)),
		Example: Example{Backend: "node(url)", Fields: "entry: constructor\nclass: URLSearchParams\nentry_args: [\"b=2&a=1\"]\n" +
			"chain:\n  - {method: sort, tap: true}\n  - {method: toString}\nexpected: a=1&b=2"},
	},
	{
		Name: "node_property_eq", On: Node, Calls: callsEntry,
		Doc:    "Makes a first value and compares one of its properties.",
		Record: nodeKind(nodeEntry.with(required("property", word, "A dotted path to the property.", "base"))),
		Example: Example{Backend: "node(path)",
			Fields: "entry: named\nfunction: parse\nentry_args: [docs/notes.txt]\nproperty: name\nexpected: notes"},
	},
	{
		Name: "node_sandbox_chain_eq", On: Node, Calls: callsEntry,
		Doc:    "Runs a Node chain inside a temporary folder of files.",
		Record: nodeKind(nodeEntry.with(nodeChain, setup)),
		Example: Example{Backend: "node(fs)", Fields: "entry: named\nfunction: readdirSync\nentry_args: [.]\nchain: [{method: sort}]\n" +
			"setup:\n  - {path: b.txt, content: \"\"}\n  - {path: a, dir: true}\nexpected: [a, b.txt]"},
	},
}
