package kinds

var (
	tolerance = optional("tolerance", number, "How much numbers may differ, at any depth: by this × max(1, |expected|).", "1e-9").added()

	expectedMessage = optional("expected_message", notEmpty(text), "Text that the exception's message must contain.",
		`"out of range"`).expected().added()

	pythonCall = fields(
		required("function", accessPath, "An access path from the module. It is called if it is callable.", "date.fromisoformat"),
		optional("args", listOf(pythonValue), "Positional arguments of `function`.", `["2024-03-15"]`),
		optional("kwargs", mapOf(pythonValue), "Keyword arguments of `function`.", "{indent: 2}"),
	).with(hopFields()...)
)

// Hops are the fields that follow `function`, in the order in which they are applied.
var Hops = []string{"method", "method_chain", "method_chain_2", "method_chain_3", "method_chain_chain", "method_chain_chain_chain"}

func hopFields() (all []Field) {
	for i, hop := range Hops {
		example, args := "year", "[0]"
		if i == 0 {
			example, args = "replace", "[2020]"
		}
		all = append(all,
			optional(hop, accessPath, "An access path from the result so far. It is called if it is callable.", example),
			optional(hop+"_args", listOf(pythonValue), "Arguments of `"+hop+"`.", args),
			optional(hop+"_tap", boolean, "Call `"+hop+"`, drop its result, and go on with the same object.", "true"),
		)
	}
	return all
}

var pythonKinds = []*Kind{
	{
		Name: "python_call_eq", On: Python | NodeCleanroom, Calls: callsFunction,
		Doc: "Calls a function and compares the result with `==`.",
		Record: pythonCall.with(
			required("expected", pythonValue, "The result. A list also matches a tuple, inside sequences too.", "2020").expected(),
			tolerance,
		),
		Example: Example{Backend: "python_module(math)", Fields: "function: gcd\nargs: [12, 18]\nexpected: 6"},
	},
	{
		Name: "python_call_raises", On: Python | NodeCleanroom, Calls: callsFunction,
		Doc: "Calls a function, which must raise an exception of that class or a subclass.",
		Record: pythonCall.with(
			required("expected_exception", text, "The exception's class: its short name, its dotted name, or a name under which it is "+
				"re-exported.", "ValueError").expected(),
			expectedMessage,
		),
		Example: Example{Backend: "python_module(math)", Fields: "function: sqrt\nargs: [-1]\nexpected_exception: ValueError"},
	},
	{
		Name: "python_encode_decode_roundtrip", On: Python, Calls: callsNamed([]string{"encode_fn", "decode_fn"}),
		Doc: "Encodes each input, decodes that, and must get the input back.",
		Record: fields(
			required("encode_fn", accessPath, "The function that encodes.", "b32encode").or("encode_function"),
			required("decode_fn", accessPath, "The function that decodes.", "b32decode").or("decode_function"),
			optional("inputs_b64", notEmpty(listOf(base64)), "The inputs, as bytes.", `["", "Zg=="]`),
			optional("input", pythonValue, "One input of any type.", "!ascii hello").pageOnly(),
		).oneOf("inputs_b64", "input"),
		Example: Example{Backend: "python_module(base64)",
			Fields: "encode_fn: b32encode\ndecode_fn: b32decode\ninputs_b64: [\"\", \"Zg==\", \"AP8=\"]"},
	},
	{
		Name: "python_struct_roundtrip", On: Python, Calls: calls("pack", "unpack"),
		Doc: "Packs values with the module's `pack`; its `unpack` must give them back.",
		Record: fields(
			required("format", text, "The format string.", `">HI"`),
			optional("values", listOf(pythonValue), "The values of one case.", "[1, 2]"),
			optional("test_cases", notEmpty(listOf(listOf(pythonValue))), "The values of several cases.", "[[0, 0], [1, 2]]"),
		).oneOf("values", "test_cases"),
		Example: Example{Backend: "python_module(struct)", Fields: "format: \"<hB\"\nvalues: [-2, 255]"},
	},
	{
		Name: "python_sqlite_roundtrip", On: Python, Calls: calls("connect"),
		Doc: "Fills a new in-memory database and compares the rows of a query.",
		Record: fields(
			optional("setup_sql", either(listOf(text), text), "A list of statements, or one script.", `["CREATE TABLE t (x)"]`),
			required("query_sql", text, "The query.", `"SELECT x FROM t"`),
			required("expected_rows", listOf(listOf(pythonValue)), "The rows, in order.", "[[7]]").expected(),
		),
		Example: Example{Backend: "python_module(sqlite3)",
			Fields: "setup_sql: [\"CREATE TABLE t (x)\", \"INSERT INTO t VALUES (3), (4)\"]\nquery_sql: SELECT sum(x) FROM t\nexpected_rows: [[7]]"},
	},
	{
		Name: "python_set_contains", On: Python, Calls: callsNamed([]string{"attribute"}),
		Doc: "Reads a collection from the module, and checks that it contains each value.",
		Record: fields(
			required("attribute", accessPath, "An access path to the collection.", "kwlist").or("set_attr"),
			optional("must_contain", notEmpty(listOf(pythonValue)), "The values.", "[lambda, yield]"),
			optional("value", pythonValue, "One value.", "lambda").pageOnly(),
		).oneOf("must_contain", "value"),
		Example: Example{Backend: "python_module(keyword)", Fields: "attribute: kwlist\nmust_contain: [lambda, yield]"},
	},
}
