package kinds

var (
	cFunction = required("function", text, "The symbol to call.", "crc32")
	cArgs     = optional("args", listOf(&Type{Form: CArgument}), "The arguments.", `[0, "YWJj", 3]`)
	cArgTypes = optional("arg_types", listOf(ArgumentType),
		"The C type of each argument; required when there are any.", "[int, bytes_b64, int]")
	cResult    = optional("restype", ResultType, "The C type of the result; `c_int` by default.", "c_ulong")
	cCall      = fields(cFunction, cArgs, cArgTypes, cResult.added())
	returnCode = either(integer, constant)
	repeat     = optional("repeat", size, "How many times the data is repeated.", "1000")
	level      = optional("level", integer, "The compression level; -1 by default.", "6")
	zlibInput  = required("data_b64", base64, "The bytes to compress.", "YWJj")

	cChain = fields(
		required("chain", listOf(structOf(CStep)), "The calls, in order.", "[{function: zlibVersion, restype: c_char_p}]"),
		optional("expected", data, "The value that the compared result must have. A null pointer equals 0.", "1").expected(),
		optional("expected_b64", base64, "The bytes that the compared result must equal.", "YWJj").expected(),
		optional("expected_prefix_b64", notEmpty(base64), "The bytes that the compared result must start with.", "MS4=").expected(),
		optional("compare_capture", text, "Compare this capture, out-parameter or buffer instead of a step's result.", "exponent").added(),
		optional("compare_length", either(size, text),
			"How many bytes of a buffer to compare: a number, or a capture that holds it.", "length").added(),
		tolerance,
	).oneOf("expected", "expected_b64", "expected_prefix_b64")
)

// CStep describes one call of a C chain.
var CStep = fields(cFunction, cArgs, cArgTypes, cResult,
	optional("capture", text, "A name for the result, for later steps.", "handle"),
	optional("expected", data, "What this step must return.", "0").expected().added(),
	optional("compare", boolean, "Compare this step's result, not the last step's.", "true"),
)

// CReference describes an argument of a C chain that is written as a mapping.
var CReference = fields(
	optional("capture", text, "The value of an earlier capture or out-parameter, or the address of a buffer.", "handle"),
	optional("errbuf", size, "A zeroed scratch buffer of that many bytes.", "256"),
	optional("sandbox_path", &Type{Form: SandboxPath}, "The absolute path of a file in the sandbox.", "trace.pcap"),
	optional("out", CellType, "A pointer to a new variable (a cell) of that type.", "c_int").added(),
	optional("buffer", size, "A new zeroed buffer of that many bytes.", "1024").added(),
	optional("address_of", text, "A pointer to an earlier out-parameter's cell.", "length").added(),
	optional("value", data, "What a new cell or buffer starts with.", "1024").added(),
	optional("as", text, "A name for a new cell or buffer, for later steps and `compare_capture`.", "length").added(),
).oneOf("capture", "errbuf", "sandbox_path", "out", "buffer", "address_of")

const zlibCodes = "constants:\n  codes:\n    Z_OK: {value: 0, description: Success}\n" +
	"    Z_DATA_ERROR: {value: -3, description: Corrupt input}"

func zlibExample(fields string) Example { return Example{Backend: "ctypes(z)", Fields: fields} }

func zlibCodeExample(fields string) Example {
	return Example{Backend: "ctypes(z)", Header: zlibCodes, Fields: fields}
}

func callsChain(v Values) []string { return v.Steps("chain", "function") }

func callsBound(v Values) []string {
	if v.Given("src_b64") {
		return []string{v.Text("function"), "compress2"}
	}
	return callsFunction(v)
}

var cKinds = []*Kind{
	{
		Name: "call_eq", On: C, Calls: callsFunction,
		Doc:     "Calls a C function and compares the result.",
		Record:  cCall.with(required("expected", data, "The result.", "891568578").expected(), tolerance),
		Example: zlibExample("function: crc32\nargs: [0, YWJj, 3]\narg_types: [int, bytes_b64, int]\nexpected: 891568578"),
	},
	{
		Name: "call_ge", On: C, Calls: callsBound,
		Doc: "Calls a C function, whose result must be at least a lower bound. With `src_b64`, the bound is the size of those bytes after " +
			"zlib's `compress2`.",
		Record: cCall.with(
			optional("expected_min", either(integer, &Type{Form: Number, Min: -1}),
				"The least result that passes.", "100").expected().or("lower_bound"),
			optional("src_b64", base64, "Bytes to compress; `function` is called with their length.", "QQ=="),
			optional("src_repeat", size, "How many times those bytes are repeated.", "1000"),
			optional("compare_level", integer, "The compression level; -1 by default.", "9"),
		).oneOf("expected_min", "src_b64"),
		Example: zlibExample("function: compressBound\nargs: [100]\narg_types: [int]\nexpected_min: 100"),
	},
	{
		Name: "call_returns", On: C, Calls: callsFunction,
		Doc: "Calls a C function, which must return without crashing, and return `expected_return` if that is given. If only `function` " +
			"is given, the symbol must exist and is not called.",
		Record: cCall.with(
			optional("expected_return", returnCode, "The return code: a number or the name of a constant.", "Z_OK").expected(),
			optional("expected", data, "The result, as in `call_eq`.", "0").expected().added(),
			optional("src_b64", base64, "Bytes for zlib's `compress2` to compress.", "YWJj"),
			level,
			optional("dst_capacity", size, "The size of the buffer that `compress2` writes to.", "100"),
		),
		Example: zlibCodeExample("function: compress2\nsrc_b64: YWJj\ndst_capacity: 100\nexpected_return: Z_OK"),
	},
	{
		Name: "constant_eq", On: C,
		Doc: "Compares one of the spec's own `constants` with a value. It does not call the library.",
		Record: fields(
			required("name", constant, "The constant.", "Z_OK"),
			required("expected_value", data, "Its value.", "0").expected(),
		),
		Example: zlibCodeExample("name: Z_DATA_ERROR\nexpected_value: -3"),
	},
	{
		Name: "version_prefix", On: C, Calls: callsFunction,
		Doc: "Calls a function that returns a C string, which must start with a prefix.",
		Record: fields(
			optional("function", text, "The symbol; by default `version_function`, then `NAMEVersion`, then `NAME_version`.", "zlibVersion"),
			optional("expected_prefix", notEmpty(text), "The prefix.", `"1."`).expected().pageOnly(),
			optional("expected_prefix_b64", notEmpty(base64), "The prefix, as bytes.", "MS4=").expected(),
		).oneOf("expected_prefix", "expected_prefix_b64"),
		Example: zlibExample("function: zlibVersion\nexpected_prefix: \"1.\""),
	},
	{
		Name: "roundtrip", On: C, Calls: calls("compress", "uncompress"),
		Doc: "zlib's `uncompress` must undo its `compress`.",
		Record: fields(
			optional("data_b64", base64, "One input.", "YWJj").pageOnly(),
			optional("inputs", notEmpty(listOf(structOf(fields(
				optional("label", word, "A name for the input in messages.", "run"), zlibInput, repeat,
			)))), "Several inputs.", "[{label: run, data_b64: QQ==, repeat: 1000}]"),
		).oneOf("data_b64", "inputs"),
		Example: zlibExample("inputs:\n  - {label: empty, data_b64: \"\"}\n  - {label: run, data_b64: QQ==, repeat: 1000}"),
	},
	{
		Name: "wire_bytes", On: C, Calls: callsNamed([]string{"produce_via"}),
		Doc: "Compresses bytes with zlib and tests slices of the output.",
		Record: fields(
			required("produce_via", choice("compress", "compress2"), "The function that compresses.", "compress2"),
			required("produce_args", structOf(fields(zlibInput, repeat, level)), "Its input.", "{data_b64: YWJj, level: 6}"),
			required("assertions", notEmpty(listOf(structOf(fields(
				optional("description", anything, "What the check claims.", "the method is DEFLATE"),
				optional("offset", integer, "Where the slice starts; a negative offset counts from the end.", "0"),
				optional("length", size, "How long the slice is; by default it runs to the end.", "1"),
				required("python_check", &Type{Form: PythonCheck}, "A condition over `data` and `adler32_of_input`.", `"data[0] & 15 == 8"`),
			)))), "The checks.", `[{offset: 0, length: 1, python_check: "data[0] & 15 == 8"}]`),
		),
		Example: zlibExample("produce_via: compress\nproduce_args: {data_b64: YWJj}\nassertions:\n" +
			"  - {description: the method is DEFLATE, offset: 0, length: 1, python_check: \"data[0] & 15 == 8\"}"),
	},
	{
		Name: "error_on_bad_input", On: C, Calls: callsFunction,
		Doc: "zlib's `uncompress` must refuse the input with that code.",
		Record: fields(
			required("function", text, "The symbol, which has the signature of `uncompress`.", "uncompress"),
			required("bad_input_b64", base64, "The input.", "YWJjZGVm"),
			required("expected_return", returnCode, "The return code: a number or the name of a constant.", "Z_DATA_ERROR").expected(),
		),
		Example: zlibCodeExample("function: uncompress\nbad_input_b64: YWJjZGVm\nexpected_return: Z_DATA_ERROR"),
	},
	{
		Name: "incremental_eq_oneshot", On: C, Calls: callsFunction,
		Doc:     "Calls `function(state, data, length)` on each chunk in turn. The result must equal that of one call on the whole input.",
		Record:  fields(cFunction, required("init_value", integer, "The first state.", "0"), chunks, fullData),
		Example: zlibExample("function: adler32\ninit_value: 1\nchunks: [YQ==, YmM=]\nfull_data_b64: YWJj"),
	},
	{
		Name: "lz4_roundtrip", On: C, Calls: calls("LZ4_compress_default", "LZ4_decompress_safe"),
		Doc:     "`LZ4_decompress_safe` must undo `LZ4_compress_default`.",
		Record:  fields(required("inputs_b64", notEmpty(listOf(base64)), "The inputs.", "[YWJj]")),
		Example: Example{Backend: "ctypes(lz4)", Fields: "inputs_b64: [YWJj, YWFhYWFhYWFhYWFhYWFhYWFhYWFh]"},
	},
	{
		Name: "pcre2_match", On: C, Calls: calls("pcre2_compile_8", "pcre2_match_8"),
		Doc: "Compiles a pattern with no options and compares what `pcre2_match_8` returns.",
		Record: fields(
			required("pattern_b64", base64, "The pattern.", "Yis="),
			required("subject_b64", base64, "The text to search.", "YWJj"),
			required("expected_rc", returnCode, "One more than the number of groups that matched, or -1 for no match.", "1").expected(),
		),
		Example: Example{Backend: "ctypes(pcre2-8)", Fields: "pattern_b64: Yis=\nsubject_b64: YWJj\nexpected_rc: 1"},
	},
	{
		Name: "ctypes_chain_eq", On: C, Calls: callsChain,
		Doc:    "Makes several C calls, in which later calls can use earlier results by name, and compares one result.",
		Record: cChain,
		Example: Example{Backend: "ctypes(c)", Fields: `chain:
  - {function: strdup, args: [hello], arg_types: [c_char_p], restype: c_void_p, capture: copy}
  - {function: strlen, args: [{capture: copy}], arg_types: [c_void_p], compare: true}
  - {function: free, args: [{capture: copy}], arg_types: [c_void_p]}
expected: 5`},
	},
	{
		Name: "ctypes_sandbox_chain_eq", On: C, Calls: callsChain,
		Doc:    "Runs a C chain with a temporary folder of files. `{sandbox_path: …}` passes the path of one.",
		Record: cChain.with(setup),
		Example: Example{Backend: "ctypes(c)", Fields: `setup:
  - {path: a.txt, content: A}
chain:
  - {function: fopen, args: [{sandbox_path: a.txt}, r], arg_types: [c_char_p, c_char_p], restype: c_void_p, capture: file}
  - {function: fgetc, args: [{capture: file}], arg_types: [c_void_p], compare: true}
  - {function: fclose, args: [{capture: file}], arg_types: [c_void_p]}
expected: 65`},
	},
}
