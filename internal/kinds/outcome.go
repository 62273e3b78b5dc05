package kinds

var answer = fields(
	optional("expected", pythonValue, "The value that the function returns.", "true"),
	optional("accepts", boolean, "The function returns, whatever the value.", "true"),
	optional("rejects", boolean, "The function raises, throws or exits with a non-zero status.", "true"),
).oneOf("expected", "accepts", "rejects")

// Binding describes how an implementation provides one of the spec's functions.
var Binding = fields(
	optional("symbol", text, "The function's name in this implementation.", "fnmatch"),
	optional("args", listOf(data), "The arguments to pass: `{arg: N}` is the case's Nth argument, counted from 0, and anything else is passed as written.", "[{arg: 1}, {arg: 0}]"),
	optional("stdin", integer, "For a command, the argument that becomes standard input, counted from 0.", "0"),
	cArgTypes,
	cResult,
)

var implementation = structOf(fields(
	required("backend", text, "How this implementation is reached.", "python_module(tomllib)"),
	optional("esm", boolean, "Load the Node package with `import()`.", "true"),
	optional("version_function", text, "The C function that returns its version.", "gnu_get_libc_version"),
	optional("version_args", listOf(word), "The arguments that make the command print its version.", `["--version"]`),
	optional("functions", mapOf(either(text, structOf(Binding))), "For each of the spec's functions, its name or binding here.", "{parse: loads}"),
))

var outcomeKinds = []*Kind{
	{
		Name: "outcome", On: everywhere, Addition: true,
		Doc: "Calls a function on any backend, which must return a value, accept the input or reject it. A crash or a time-out is never a rejection.",
		Record: fields(
			required("function", text, "The function, by the spec's name for it.", "parse"),
			optional("args", listOf(pythonValue), "Its arguments.", `["a = 1"]`),
		).with(answer.Fields...).with(tolerance).oneOf("expected", "accepts", "rejects"),
		Example: Example{Backend: "python_module(json)", Fields: "function: loads\nargs: [\"[1,\"]\nrejects: true"},
	},
}
