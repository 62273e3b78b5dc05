package cli

import "github.com/zsdl-lang/zsdl/internal/kinds"

// starter is what `zsdl init` writes for one backend.
type starter struct {
	// library is one that is there wherever the backend can run; body is about it.
	library, body string
	// bodyForAny is about a library of the user's, of which nothing is known.
	bodyForAny string
	// implementation is written too where the backend runs the project's own
	// code; for a clean room, as entryFile.
	implementation, entryFile string
}

const starterHeader = `spec: $SPEC
version: ">=0"  # the versions of the library that this spec describes
backend: $BACKEND

provenance:
  derived_from:
    - "The library's public documentation"
  not_derived_from:
    - "The library's source code"

`

func starterFor(backend *kinds.Backend) starter {
	switch backend {
	case kinds.Ctypes:
		return starter{library: "c", body: cStarter, bodyForAny: anyCStarter}
	case kinds.CLI:
		return starter{library: "sort", body: commandStarter, bodyForAny: anyCommandStarter}
	case kinds.NodeModule:
		return starter{library: "querystring", body: nodeStarter, bodyForAny: anyNodeStarter}
	case kinds.PythonCleanroom:
		return starter{library: "theseus_statistics", body: cleanroomStarter, implementation: pythonMedian, entryFile: "__init__.py"}
	case kinds.NodeCleanroomModule:
		return starter{library: "theseus_median", body: cleanroomStarter, implementation: nodeMedian, entryFile: "index.js"}
	case kinds.StarlarkModel:
		return starter{library: "port.star", body: modelStarter, implementation: portModel}
	}
	return starter{library: "math", body: pythonStarter, bodyForAny: anyPythonStarter}
}

const pythonStarter = `invariant $NAME.floor:
  description: floor rounds towards minus infinity
  call: floor(-1.5)
  eq: -2

invariant $NAME.sqrt_negative:
  call: sqrt(-1)
  raises: ValueError

# A table makes one invariant of each row.
table $NAME.gcd:
  kind: python_call_eq
  function: gcd
  id_prefix: gcd
  columns: [id, args, expected]
  rows:
    - [common,  [12, 18], 6]
    - [coprime, [8, 15],  1]
    - [zero,    [0, 5],   5]
`

const anyPythonStarter = `# Replace this with a call of your own; "zsdl coverage" lists the functions.
invariant $NAME.imports:
  description: The module can be imported
  call: __name__
  eq: $LIBRARY
`

const cStarter = `invariant $NAME.abs:
  description: abs drops the sign
  kind: call_eq
  function: abs
  args: [-7]
  arg_types: [c_int]
  expected: 7

# A table makes one invariant of each row.
table $NAME.atoi:
  kind: call_eq
  function: atoi
  arg_types: [c_char_p]
  id_prefix: atoi
  columns: [id, args, expected]
  rows:
    - [plain,  ["42"],   42]
    - [signed, [" -8"],  -8]
    - [suffix, ["12px"], 12]
`

const anyCStarter = `constants:
  return_codes:
    OK: {value: 0, description: Success}

# Replace this with a call of your own: see "zsdl explain call_eq".
invariant $NAME.loads:
  description: The library can be loaded
  kind: constant_eq
  name: OK
  expected_value: 0
`

const commandStarter = `invariant $NAME.lines:
  description: Lines come out in order
  kind: cli_stdout_eq
  stdin: "pear\napple\n"
  expected: "apple\npear"

# A table makes one invariant of each row.
table $NAME.status:
  kind: cli_exits_with
  id_prefix: status
  columns: [id, args, expected_exit]
  rows:
    - [no_input,     [],             0]
    - [missing_file, [no-such-file], 2]
`

const anyCommandStarter = `# Replace this with a run of your own: see "zsdl explain cli".
invariant $NAME.version:
  description: The command knows --version
  kind: cli_exits_with
  args: [--version]
  expected_exit: 0
`

const nodeStarter = `invariant $NAME.parse:
  description: A repeated key gives a list
  kind: node_module_call_eq
  function: parse
  args: ["a=1&a=2"]
  expected: {a: ["1", "2"]}

# A table makes one invariant of each row.
table $NAME.escape:
  kind: node_module_call_eq
  function: escape
  id_prefix: escape
  columns: [id, args, expected]
  rows:
    - [space, ["a b"], "a%20b"]
    - [empty, [""],    ""]
`

const anyNodeStarter = `# Replace this with a call of your own; "zsdl coverage" lists the functions.
# For an ES module, add "esm: true" under "backend".
invariant $NAME.loads:
  description: The module can be loaded
  kind: node_property_eq
  entry: bare
  property: noSuchExport
  expected: null
`

const cleanroomStarter = `# The implementation is in the folder cleanroom, and may not use the original.
table $NAME.median:
  kind: python_call_eq
  function: median
  id_prefix: median
  columns: [id, args, expected]
  rows:
    - [odd,  [[5, 1, 3]],    3]
    - [even, [[4, 1, 3, 2]], 2.5]
`

const pythonMedian = `def median(data):
    ordered = sorted(data)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
`

const nodeMedian = `exports.median = (data) => {
  const ordered = [...data].sort((a, b) => a - b);
  return (ordered[(ordered.length - 1) >> 1] + ordered[ordered.length >> 1]) / 2;
};
`

const modelStarter = `functions:
  parse:
    description: Reads a port number
    params: {text: {type: str, max_len: 8}}
    returns: int

invariant $NAME.http:
  kind: outcome
  function: parse
  args: ["80"]
  expected: 80

# "zsdl synth" finds an input for each reject in the model.
invariant $NAME.too_large:
  kind: outcome
  function: parse
  args: ["65536"]
  rejects: true
`

const portModel = `def parse(text):
    if len(text) == 0:
        reject("empty")
    port = 0
    for i in range(len(text)):
        digit = ord(text[i]) - ord("0")
        if digit < 0 or digit > 9:
            reject("not_a_digit")
        port = port * 10 + digit
    if port > 65535:
        reject("too_large")
    return port
`
