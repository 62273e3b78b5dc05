package kinds

var answer = fields(
	optional("expected", pythonValue, "The value that the function returns.", "true").expected(),
	optional("accepts", boolean, "The function returns, whatever the value.", "true").expected(),
	optional("rejects", boolean, "The function raises, throws or exits with a non-zero status.", "true").expected(),
)

var anyOf = optional("any_of", notEmpty(listOf(pythonValue)), "The values that the function may return, where several are right.",
	`["x,y", "y,x"]`).expected()

// Difference describes the known other answer of one implementation.
var Difference = answer.with(optional("crashes", boolean, "The function crashes or times out.", "true")).oneOf("expected",
	"accepts", "rejects", "crashes")

// CaseNotes describes what a corpus line of any kind may say about itself.
var CaseNotes = fields(
	optional("source", text, "Where the case comes from: the oracle and its version, a marker, or an author to credit.", `"ctypes(c) 2.36"`),
	note,
)

var (
	note = optional("note", text, "What a reviewer should know about the case.", `"POSIX leaves this open."`)
	skip = optional("skip", either(notEmpty(text), mapOf(notEmpty(text))), "Why the case is not run: one reason, or a reason for each "+
		"implementation that skips it. If there is also a `skip_if`, a single reason only explains that condition.",
		`{tomllib: "cannot take bytes"}`)
)

var exceptions = fields(
	optional("differs", mapOf(structOf(Difference)), "For each implementation that is known to answer differently, its answer. It must "+
		"keep giving that answer, so you notice when a difference goes away.", "{tomllib: {rejects: true}}"),
	optional("unspecified", text, "Why the standard leaves this outcome open. Other implementations may then give any answer, but may "+
		"not crash.", `"integers beyond 64 bits"`),
	optional("standard", &Type{Form: VersionRange}, "The versions of the standard to which this outcome applies. An implementation "+
		"whose `standard` is outside them may answer differently.", `">=1.1"`),
	skip,
)

// CaseArgument describes what stands for an argument of the case in a Binding.
var CaseArgument = fields(
	required("arg", integer, "The argument, counted from 0.", "0"),
	optional("has", data, "If the argument is a list of flags, pass whether it contains this one.", "casefold"),
	optional("flags", mapOf(data), "If the argument is a list of flags, what to pass for each. Integers are combined by bitwise or, "+
		"and mappings are merged. Other values are passed as separate arguments.", "{pathname: 1, casefold: 16}"),
)

var caseArgument = structOf(CaseArgument)

// Binding describes how an implementation provides one of the spec's functions.
var Binding = fields(
	optional("symbol", text, "The function's name in this implementation.", "fnmatch"),
	optional("via", text, "A lambda to call instead of the function, written as in steps. It uses this implementation's own names.",
		`"(a, b) => Version(a).compare(Version(b))"`),
	optional("args", listOf(data), "The arguments to pass: `{arg: N}` is the case's Nth argument, counted from 0, and anything "+
		"else is passed as written.", "[{arg: 1}, {arg: 0}]"),
	optional("kwargs", mapOf(data), "Keyword arguments to pass, which may use `{arg: N}`. Those of "+
		"the case override them.", "{strict: true}"),
	optional("setup", listOf(structOf(fields(
		required("path", either(&Type{Form: SandboxPath}, caseArgument), "Where the file or folder goes, inside the sandbox.", ".gitignore"),
		optional("content", either(text, caseArgument), "The file's text, or the argument that is its text or bytes.", "{arg: 0}"),
		optional("content_b64", base64, "The file's bytes.", "AP8="),
		optional("dir", either(boolean, caseArgument), "Make a folder.", "true"),
	))), "For a command, the files and folders of a new sandbox in which each call runs.", "[{path: .gitignore, content: {arg: 0}}]"),
	optional("env", mapOf(either(word, caseArgument)), "For a command, environment variables to set; null unsets one.", "{LC_ALL: C}"),
	optional("stdin", integer, "For a command, the argument that becomes standard input, counted from 0.", "0"),
	optional("output", choice("json", "text", "chomp", "bytes", "status"), "For a command, what counts as its result: its standard "+
		"output as `json`, `bytes`, `text` (without trailing white space) or `chomp` (without one final newline), or its exit `status`, "+
		"which is then never a rejection. By default, output is JSON if it parses and the function's `returns` is "+
		"not `str` or `bytes`.", "text"),
	optional("arg_types", listOf(ArgumentType),
		"For C, the type of each argument. The default is `int`, `c_double` or `c_char_p`, "+
			"according to the value.", "[c_char_p, c_char_p, c_int]"),
	cResult,
	optional("results", mapOf(pythonValue), "Results to translate into the spec's terms; any other stays as it is.", "{0: true, 1: false}"),
	optional("rejects_with", notEmpty(listOf(word)),
		"The exception classes or exit statuses that count as rejections. Any other is a crash.", "[ValueError]"),
	optional("errors", listOf(pythonValue), "Results that mean a rejection, for functions that do not raise.", "[-1]"),
)

// OracleBinding is the key of an entry of `functions` that binds it to the
// header's library.
var OracleBinding = optional("binding", bindingType, "The function's name or binding in the header's library.",
	"{symbol: fnmatch, results: {0: true, 1: false}}").added()

var bindingType = either(text, structOf(Binding))

var implementation = structOf(fields(
	required("backend", text, "How this implementation is reached.", "python_module(tomllib)"),
	optional("esm", boolean, "Load the Node package with `import()`.", "true"),
	optional("version_function", text, "The C function that returns its version.", "gnu_get_libc_version"),
	optional("version_args", listOf(word), "The arguments that make the command print its version.", `["--version"]`),
	optional("standard", text, "The version of the standard that it follows. This matters for cases that have a `standard`.", `"1.0"`),
	optional("functions", mapOf(bindingType), "For each of the spec's functions, its name or "+
		"binding in this implementation.", "{parse: loads}"),
))

var outcomeKinds = []*Kind{
	{
		Name: "outcome", On: everywhere, Addition: true, Calls: callsFunction,
		Doc: "Calls a function on any backend, and checks that it returns a given value, accepts the input, or rejects it. A crash or a " +
			"time-out is never a rejection.",
		Record: fields(
			required("function", text, "The function, by the spec's name for it.", "parse"),
			optional("args", listOf(pythonValue), "Its arguments.", `["a = 1"]`),
			optional("kwargs", mapOf(pythonValue), "Its keyword arguments. Node and `jsonrpc` get them as a last object.", "{strict: true}"),
			optional("printed", pythonValue, "The arguments as text, as the function's `printer` wrote them. Every backend except a model "+
				"gets this as its only argument.", `"(1 + 2)"`),
		).with(answer.Fields...).with(anyOf, tolerance).with(exceptions.Fields...).with(CaseNotes.Fields...).
			oneOf("expected", "any_of", "accepts", "rejects"),
		Example: Example{Backend: "python_module(json)", Fields: "function: loads\nargs: [\"[1,\"]\nrejects: true"},
	},
}
