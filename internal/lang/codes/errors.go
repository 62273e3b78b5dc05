package codes

import "github.com/zsdl-lang/zsdl/grammar/source"

// What cannot run, or would lose a check.
var (
	MissingHeader = &Code{Name: "missing-header", Severity: source.Error,
		Summary: "The header lacks `spec`, `version`, `backend` or `provenance`.",
		Doc:     "The fix inserts the field with a likely value, which you should review. A spec with an error in its header does not run.",
		Bad:     nameAndVersion + "backend: python_module(math)\n\n" + floor,
		Good:    onPython + floor,
	}
	NestedHeader = &Code{Name: "nested-header", Severity: source.Error,
		Summary: "Header fields are nested under a key.",
		Doc:     "The header has no key of its own: its fields start in the first column.",
		Bad:     "header:\n  spec: example\n  version: \">=1\"\n  backend: python_module(math)\n" + provenance + floor,
		Good:    onPython + floor,
	}
	UnknownBackend = &Code{Name: "unknown-backend", Severity: source.Error,
		Summary: "`backend` is not a known backend with a name in parentheses.",
		Doc:     "Write, for example, `python_module(hashlib)`, `ctypes(z)`, `cli(git)` or `node(semver)`.",
		Bad:     nameAndVersion + "backend: python_modul(math)\n" + provenance + floor,
		Good:    onPython + floor,
	}
	BadVersionRange = &Code{Name: "bad-version-range", Severity: source.Error, Tolerable: true,
		Summary: "`version` is not a range of versions.",
		Doc:     "Join clauses such as `>=3.9`, `<4`, `==1.2.*` or `~=1.4` with commas or spaces. Write `N/A` for a library with no version.",
		Bad:     "spec: example\nversion: \">=1.x\"\nbackend: python_module(math)\n" + provenance + floor,
		Good:    onPython + floor,
	}
	NoInvariants = &Code{Name: "no-invariants", Severity: source.Error, Tolerable: true,
		Summary: "A spec or a table has nothing to check.",
		Doc:     "A run that checks nothing must not look like one that passed.",
		Bad:     onPython + table + "  rows: []\n",
		Good:    onPython + table + "  rows:\n    - [half, [1.5], 1]\n",
	}
	UnknownBlock = &Code{Name: "unknown-block", Severity: source.Error,
		Summary: "A block looks like a check, but would never run.",
		Doc:     "A check starts in the first column with `invariant NAME:` or `table NAME:`, and its fields are indented under it.",
		Bad:     onPython + "invarient floor.half:\n  call: floor(1.5)\n  eq: 1\n",
		Good:    onPython + floor,
	}
	DuplicateKey = &Code{Name: "duplicate-key", Severity: source.Error, Tolerable: true,
		Summary: "A mapping has the same key twice.",
		Doc:     "Most YAML readers silently keep the last value and lose the first. zsdl does the same if you silence this error.",
		Bad:     onPython + floor + "  eq: 2\n",
		Good:    onPython + floor,
	}
	DuplicateID = &Code{Name: "duplicate-id", Severity: source.Error, Tolerable: true,
		Summary: "Two invariants have the same id.",
		Doc:     "Baselines, `--id` and editors find an invariant by its id. Rename one, or give each table an `id_prefix` of its own.",
		Bad:     onPython + table + "  rows:\n    - [half, [1.5], 1]\n    - [half, [-1.5], -2]\n",
		Good:    onPython + table + "  rows:\n    - [half, [1.5], 1]\n    - [negative, [-1.5], -2]\n",
	}
	UnknownKind = &Code{Name: "unknown-kind", Severity: source.Error,
		Summary: "`kind` is not the name of a known kind.",
		Doc:     "`zsdl explain KIND` describes each kind.",
		Bad:     onPython + "invariant floor.half:\n  kind: python_cal_eq\n  function: floor\n  args: [1.5]\n  expected: 1\n",
		Good:    onPython + longFloor + "  args: [1.5]\n  expected: 1\n",
	}
	WrongBackend = &Code{Name: "wrong-backend", Severity: source.Error,
		Summary: "The spec's backend cannot run this kind.",
		Doc:     "Most kinds belong to one of Python, C, commands and Node. `steps`, `outcome` and `call:` run on every backend.",
		Bad:     onNode + "invariant extname.txt:\n  kind: python_call_eq\n  function: extname\n  args: [a.txt]\n  expected: .txt\n",
		Good:    onNode + "invariant extname.txt:\n  kind: node_module_call_eq\n  function: extname\n  args: [a.txt]\n  expected: .txt\n",
	}
	MissingField = &Code{Name: "missing-field", Severity: source.Error,
		Summary: "A required field is not given.",
		Doc:     "To expect Python's `None` or JavaScript's `null`, write `expected: null`.",
		Bad:     onPython + longFloor + "  args: [1.5]\n",
		Good:    onPython + longFloor + "  args: [1.5]\n  expected: 1\n",
	}
	WrongType = &Code{Name: "wrong-type", Severity: source.Error,
		Summary: "A field's value has the wrong type.",
		Doc:     "A list with one item still needs its brackets. Words such as `on`, `no` and `1.10` need quotes to be text.",
		Bad:     onPython + longFloor + "  args: 1.5\n  expected: 1\n",
		Good:    onPython + longFloor + "  args: [1.5]\n  expected: 1\n",
	}
	UnknownChoice = &Code{Name: "unknown-choice", Severity: source.Error,
		Summary: "A field's value is not one of the words that it allows.",
		Doc:     "This covers the C types of `arg_types` and `restype`, Node's `entry`, and `produce_via`.",
		Bad:     onZlib + crc + "  args: [0, YWJj, 3]\n  arg_types: [int, byte_b64, int]\n",
		Good:    onZlib + crc + "  args: [0, YWJj, 3]\n  arg_types: [int, bytes_b64, int]\n",
	}
	ConflictingFields = &Code{Name: "conflicting-fields", Severity: source.Error,
		Summary: "Two fields are given that exclude each other.",
		Doc: "They may be two spellings of one field, or two different expectations, such as `eq` and `raises`. To check a second " +
			"thing, write a second invariant.",
		Bad:  onPython + floor + "  raises: TypeError\n",
		Good: onPython + floor,
	}
	ArgumentCount = &Code{Name: "argument-count", Severity: source.Error,
		Summary: "A C call has more or fewer arguments than its `arg_types`.",
		Doc:     "A C library does not say what its functions take, so each argument needs its type.",
		Bad:     onZlib + crc + "  args: [0, YWJj, 3]\n  arg_types: [int, bytes_b64]\n",
		Good:    onZlib + crc + "  args: [0, YWJj, 3]\n  arg_types: [int, bytes_b64, int]\n",
	}
	RowLength = &Code{Name: "row-length", Severity: source.Error,
		Summary: "A row does not have one cell for each column.",
		Doc:     "Write `~` for a cell with no value. After its last cell, a row may have one mapping of further fields.",
		Bad:     onPython + table + "  rows:\n    - [half, [1.5]]\n",
		Good:    onPython + table + "  rows:\n    - [half, [1.5], 1]\n",
	}
	UndefinedColumn = &Code{Name: "undefined-column", Severity: source.Error,
		Summary: "`describe` or `id_from` names a column that the table lacks.",
		Doc:     "`describe` can use the columns and the table's shared fields.",
		Bad:     onPython + table + "  describe: \"floor({arg[0]})\"\n  rows:\n    - [half, [1.5], 1]\n",
		Good:    onPython + table + "  describe: \"floor({args[0]})\"\n  rows:\n    - [half, [1.5], 1]\n",
	}
	UndefinedCapture = &Code{Name: "undefined-capture", Severity: source.Error,
		Summary: "A C chain uses a name that no earlier step defines.",
		Doc:     "A step names its result with `capture`, and an out-parameter or buffer with `as`.",
		Bad:     onZlib + versionChain + "versio}], arg_types: [c_void_p]}\n",
		Good:    onZlib + versionChain + "version}], arg_types: [c_void_p]}\n",
	}
	UndefinedConstant = &Code{Name: "undefined-constant", Severity: source.Error,
		Summary: "A name is not among the spec's `constants`.",
		Doc:     "A C library does not export its macros, so the spec states their values.",
		Bad:     onZlib + okIsZero,
		Good:    onZlib + "constants:\n  codes: {Z_OK: 0}\n\n" + okIsZero,
	}
	BadBytes = &Code{Name: "bad-bytes", Severity: source.Error,
		Summary: "Text that should encode bytes is not valid base64, hex or ASCII.",
		Doc: "Fields whose names end in `_b64` take base64. Extra or missing padding is accepted, but characters outside base64 are " +
			"not.",
		Bad:  onZlib + "invariant roundtrip.abc:\n  kind: roundtrip\n  data_b64: \"a, b, c\"\n",
		Good: onZlib + "invariant roundtrip.abc:\n  kind: roundtrip\n  data_b64: YWJj\n",
	}
	BadRegex = &Code{Name: "bad-regex", Severity: source.Error,
		Summary: "A regular expression is not valid.",
		Doc:     "The syntax is that of Python's `re`.",
		Bad:     onShell + matches + "  pattern: '(42'\n",
		Good:    onShell + matches + "  pattern: '(42)'\n",
	}
	BadCall = &Code{Name: "bad-call", Severity: source.Error,
		Summary: "`call` is not a valid expression, or uses a name that is not defined.",
		Doc: "`call` is one expression in Python's syntax, as in steps. Text needs its own quotes inside the call: `f(\"x\")`, not " +
			"`f(x)`.",
		Bad:  onPython + "invariant floor.half:\n  call: floor(x)\n  eq: 1\n",
		Good: onPython + floor,
	}
	BadAccessPath = &Code{Name: "bad-access-path", Severity: source.Error,
		Summary: "`function`, `method` or a similar field is not a valid access path.",
		Doc:     "An access path is names joined by dots, with calls and subscripts that have literal arguments: `modf(1.5)[0].is_integer`.",
		Bad:     onPython + "invariant pi.whole:\n  kind: python_call_eq\n  function: pi..is_integer\n  expected: false\n",
		Good:    onPython + "invariant pi.whole:\n  kind: python_call_eq\n  function: pi.is_integer\n  expected: false\n",
	}
	BadSkipIf = &Code{Name: "bad-skip-if", Severity: source.Error,
		Summary: "`skip_if` is not a valid condition.",
		Doc: "A condition can use `platform`, `lib_version`, `semver_satisfies`, literals, comparisons, `in`, `and`, `or`, `not`, " +
			"`.startswith` and `.endswith`. It is never run as code.",
		Bad:  onPython + floor + "  skip_if: platform = \"win32\"\n",
		Good: onPython + floor + "  skip_if: platform == \"win32\"\n",
	}
	BadPythonCheck = &Code{Name: "bad-python-check", Severity: source.Error,
		Summary: "`python_check` is not a valid condition.",
		Doc: "It can use `data`, `adler32_of_input`, integers, bytes, indexing, slices, operators, `len` and `struct.unpack`. It " +
			"is never run as code.",
		Bad:  onZlib + wireCheck + "bytes[0] == 120\n",
		Good: onZlib + wireCheck + "data[0] == 120\n",
	}
	BadSandboxPath = &Code{Name: "bad-sandbox-path", Severity: source.Error,
		Summary: "A path would lead out of the sandbox.",
		Doc:     "Paths in `setup` and `sandbox_path` must be relative, and may not contain `..`.",
		Bad:     onShell + catFile + "../a.txt, content: a}]\n",
		Good:    onShell + catFile + "a.txt, content: a}]\n",
	}
	BadCorpus = &Code{Name: "bad-corpus", Severity: source.Error,
		Summary: "The file that `rows_from` names is missing, empty or holds a bad case.",
		Doc:     "The path is relative to the spec. An empty file is an error so that a run with no cases cannot pass.",
	}
	NoAnswer = &Code{Name: "no-answer", Severity: source.Error,
		Summary: "An `outcome` case has none of `expected`, `any_of`, `accepts` and `rejects`.",
		Doc: "`zsdl corpus record` asks the oracle and fills in the answer. Until then the case is an error, so that it cannot be skipped " +
			"unnoticed.",
		Bad:  onPython + "invariant floor.half:\n  kind: outcome\n  function: floor\n  args: [1.5]\n",
		Good: onPython + "invariant floor.half:\n  kind: outcome\n  function: floor\n  args: [1.5]\n  expected: 1\n",
	}
	BadBinding = &Code{Name: "bad-binding", Severity: source.Error,
		Summary: "A binding or a case does not match the spec's `functions` or `implementations`.",
		Doc:     "It names a function, an argument or an implementation that the spec lacks, or has a field that its backend cannot use.",
		Bad:     onPython + "implementations:\n  js: {backend: node(lodash), functions: {floor: {stdin: 0}}}\n\n" + floor,
		Good:    onPython + "implementations:\n  js: {backend: node(lodash), functions: {floor: floor}}\n\n" + floor,
	}
	BadModel = &Code{Name: "bad-model", Severity: source.Error,
		Summary: "A model is missing, has a mistake, or uses a part of Starlark that models may not use.",
		Doc:     "The path is relative to the spec. Checking reads the model and does not run it.",
	}
	Config = &Code{Name: "config", Severity: source.Error,
		Summary: "`zsdl.toml` has a mistake.",
		Doc:     "It is not valid TOML, or has an unknown key or rule, or a value of the wrong type.",
	}
)

const (
	okIsZero  = "invariant codes.ok:\n  kind: constant_eq\n  name: Z_OK\n  expected_value: 0\n"
	catFile   = "invariant cat.file:\n  kind: cli_stdout_eq\n  args: [-c, cat a.txt]\n  expected: a\n  setup: [{path: "
	wireCheck = "invariant header.first_byte:\n  kind: wire_bytes\n  produce_via: compress\n  produce_args: {data_b64: YWJj}\n" +
		"  assertions:\n    - python_check: "
	versionChain = "invariant version.major:\n  kind: ctypes_chain_eq\n  expected: 1\n  chain:\n" +
		"    - {function: zlibVersion, restype: c_void_p, capture: version}\n    - {function: atoi, args: [{capture: "
)

// DroppedCheck is an unknown field that reads as a check.
var DroppedCheck = &Code{Name: "dropped-check", Severity: source.Error,
	Summary: "An unknown field looks like a check, so ignoring it would lose that check.",
	Doc:     "The invariant would pass without it. Correct the name, or choose a kind that makes this check.",
	Bad:     onPython + "invariant sqrt:\n  call: sqrt(-1)\n  raises: ValueError\n  expected_mesage: domain\n",
	Good:    onPython + "invariant sqrt:\n  call: sqrt(-1)\n  raises: ValueError\n  expected_message: domain\n",
}

// BadSteps is a mistake inside `steps`, `before`, `after` or `for_all`.
var BadSteps = &Code{Name: "bad-steps", Severity: source.Error,
	Summary: "Steps are malformed, or do not check anything about the library.",
	Doc: "Steps have one statement on each line, with blocks as in Python, but no `while` or `try`. They must have a check such as " +
		"`assert` or `raises`, use the library, and assign each variable before they read it.",
	Bad:  onPython + "invariant floor:\n  steps: floor(1.5) == 1\n",
	Good: onPython + "invariant floor:\n  steps: assert floor(1.5) == 1\n",
}
