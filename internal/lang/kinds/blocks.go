package kinds

// Header describes the top-level keys that say what a spec is about.
var Header = fields(
	required("spec", text, "The spec's name, which should match its file's: `NAME.zspec.zsdl`.", "hashlib"),
	required("version", &Type{Form: VersionRange}, "The library versions that the spec describes; `N/A` turns the comparison off.", `">=3.9"`),
	required("backend", text, "How the library is reached.", "python_module(hashlib)"),
	optional("esm", boolean, "Load the Node package with `import()`.", "true"),
	optional("blocks", text, "The package that a clean-room implementation may not use.", "json"),
	optional("version_function", text, "The C function that returns the library's version as a string.", "zlibVersion"),
	optional("min_version_prefix", text, "What the C library's version should start with.", `"1.2"`),
	optional("version_args", listOf(word), "The arguments that make the command print its version.", `["--version"]`).added(),
	optional("implementations", mapOf(implementation), "Other libraries that should behave alike, for `zsdl verify --impl`.",
		"{tomllib: {backend: python_module(tomllib)}}").added(),
	optional("covers", listOf(text), "The part of the library that the spec is about, for `strength` and `coverage`: functions, "+
		"classes or subcommands. `*` matches any text.", `[parse, "Parser.read*"]`).added(),
	optional("api_header", text, "The C header that declares the API. An editor reads prototypes and comments from it.", "zlib.h"),
	optional("docs", text, "Where the library's public documentation is.", "https://zlib.net/manual.html"),
	optional("rfcs", listOf(either(text, mapOf(anything))), "The standards that the library follows.", `["RFC 1950 — ZLIB"]`),
	required("provenance", mapOf(anything), "What the spec was, and was not, written from.",
		`{derived_from: ["the manual"], not_derived_from: ["the source code"]}`),
)

// Provenance describes the usual keys of `provenance`, which takes others too.
var Provenance = fields(
	optional("derived_from", listOf(anything), "The sources that the spec was written from.", `["the manual"]`),
	optional("not_derived_from", listOf(anything), "The sources that its authors did not read.", `["the source code"]`),
	optional("notes", anything, "Free text, or a list of it.", `"Checked on Linux."`),
	optional("created_at", anything, "When the spec was written.", `"2026-01-31T00:00:00Z"`),
	optional("oracle_version", text, "The library version whose answers the `outcome` cases record; `zsdl corpus record` writes it.",
		`"2.36"`),
	optional("calls_from", listOf(text), "The commands, such as test suites, whose calls were turned into "+
		"rows. `--from` writes it.", `["pytest"]`),
	optional("spec_authors", anything, "Who wrote the spec.", "[]"),
)

// Sections describes the doc sections, which stand between the header and the
// invariants, and the annotation that may stand anywhere.
var Sections = fields(
	optional("constants", mapOf(either(mapOf(anything), listOf(anything))),
		"Named values in groups, for `constant_eq` and named return codes.", "{return_codes: {Z_OK: {value: 0, description: Success}}}"),
	optional("types", mapOf(anything), "Named types: parameter types for searches and properties, C structs and callbacks for steps, "+
		"or free documentation.", "{}"),
	optional("functions", mapOf(mapOf(anything)), "The public functions, with `params`, `returns`, `pre` and `post`.",
		"{parse: {params: {text: {type: str}}, returns: table}}"),
	optional("wire_formats", mapOf(anything), "Byte-level formats, as documentation.", "{}"),
	optional("error_model", either(text, mapOf(anything)), "How the library reports errors: `python_exceptions`, a sentence, or "+
		"`semantics`, `stderr`, `stickiness` and `codes`.", "python_exceptions"),
	optional("synthesis", anything, "An annotation that other tools write. zsdl accepts it and leaves it out of the compiled spec.", "{}"),
)

// Common describes the keys that belong to an invariant of any kind. A table
// can give them too, for all rows or as columns.
var Common = fields(
	optional("kind", text, "How the library is checked.", "python_call_eq"),
	optional("description", anything, "What the invariant claims.", `"floor rounds towards minus infinity"`),
	optional("category", word, "A group to select and report by; `general` by default.", "rounding"),
	optional("rfc", word, "The place in a standard that requires this.", `"RFC 1950, section 2.2"`),
	optional("skip_if", &Type{Form: SkipIf},
		"Skip the invariant when this condition is true. It can use "+
			"`platform`, `lib_version` and `semver_satisfies`.", `'platform == "freebsd"'`),
	optional("notes", anything, "Free text.", `"See the manual."`),
)

// Shorthand describes `call:`, which stands for a Python call kind and its fields.
var Shorthand = fields(
	required("call", &Type{Form: Call}, "A call of the library, or any expression of `steps`.", "floor(1.5)"),
	optional("eq", pythonValue, "The value that `call` must give.", "1"),
	optional("raises", text, "The exception class that `call` must raise.", "TypeError"),
).oneOf("eq", "raises")

// Table describes a table's own keys. Any other key is shared by all its rows.
var Table = fields(
	optional("id_prefix", word, "Text to put before each row's id, followed by a dot.", "floor"),
	optional("id_from", text, "The column that gives each row's id, in place of `id`.", "name"),
	optional("describe", text, "A template for each row's description: `{column}` and `{column[0]}` are filled in.",
		`"floor({args[0]}) is {expected}"`),
	optional("columns", listOf(text), "The field that each cell of a row gives.", "[id, args, expected]"),
	optional("rows", listOf(anything), "The rows, each of which becomes an invariant. A mapping after a row's last cell adds or "+
		"overrides fields.", "[[half, [1.5], 1]]"),
	optional("rows_from", text, "A JSONL file of further rows, relative to the spec.", "cases/errors.jsonl").added(),
)
