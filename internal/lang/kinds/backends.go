package kinds

import "slices"

// Family is a set of ways to reach a library. A kind runs on a backend when
// their families overlap.
type Family uint8

// The families.
const (
	Python Family = 1 << iota
	C
	Command
	Node
	// NodeCleanroom runs Python's call kinds on JavaScript.
	NodeCleanroom
	Model
	JSONRPC

	everywhere = Python | C | Command | Node | NodeCleanroom | Model | JSONRPC
)

// Backend is what may stand after `backend:`.
type Backend struct {
	Name string
	// Argument says what goes between the parentheses.
	Argument string
	// Aliases are what people also call it.
	Aliases []string
	// Driver is the family whose driver reaches the library. Runs is the set of families whose kinds it can run.
	Driver, Runs Family
	Doc          string
	// NameKey is the key of the compiled `library` that holds the argument.
	NameKey string
	// BindingFields are the fields of a Binding that only this backend can use.
	BindingFields []string
	Abilities
	Starter Starter
	// Cleanroom is the folder, under the project root, that holds the
	// implementations of a clean-room backend.
	Cleanroom string
	// Addition marks what the Theseus tools cannot run.
	Addition bool
}

// Abilities says what a backend can do besides running its kinds. Code that offers a feature on some backends tests
// one of these fields, and not the backend's name.
type Abilities struct {
	// HostsSteps is set if steps run as code in the library's own language, so that they can use `import`, `class`,
	// `with` and `warns`. BaseError is then the class that every ordinary exception extends.
	HostsSteps bool
	BaseError  string
	// HasSandbox is set if steps can have a `setup` and an `env`.
	HasSandbox bool
	// Keywords is set if the driver takes keyword arguments. Options is set if the library gets them as one final object.
	Keywords, Options bool
	// ShowsCode is set if the worker can report coverage and list the library's functions.
	ShowsCode bool
	// Debugs is set if a debugger can attach to the worker.
	Debugs bool
	// HasGuard is set if the worker can confine the library from inside, on a system that cannot.
	HasGuard bool
	// IsPure is set if the library can reach nothing outside itself, and so needs no confinement.
	IsPure bool
	// HidesFiles is set if the library is the user's own program, which cannot tell `--watch` what it has loaded.
	HidesFiles bool
	// StartsOnce is set if a start may involve a build or a virtual machine. No process is then started only to
	// explain a failure.
	StartsOnce bool
	// Extensions lists the endings of the library's own files.
	Extensions []string
}

var (
	pythonAbilities = Abilities{
		HostsSteps: true, BaseError: "Exception", HasSandbox: true, Keywords: true, ShowsCode: true, Debugs: true, HasGuard: true,
		Extensions: []string{".py", ".so", ".pyd"},
	}
	nodeAbilities = Abilities{
		HostsSteps: true, BaseError: "Error", HasSandbox: true, Options: true, ShowsCode: true, Debugs: true, HasGuard: true,
		Extensions: []string{".js", ".cjs", ".mjs", ".node"},
	}
)

// The backends.
var (
	PythonModule = &Backend{
		Name: "python_module", Aliases: []string{"python", "py", "module"}, Argument: "module", NameKey: "module_name",
		Driver: Python, Runs: Python, Abilities: pythonAbilities, Starter: pythonStarter,
		Doc: "A Python module, imported by name.",
	}
	RustModule = &Backend{
		Name: "rust_module", Aliases: []string{"rust"}, Argument: "module", NameKey: "module_name",
		Driver: Python, Runs: Python, Abilities: pythonAbilities, Starter: pythonStarter,
		Doc: "A Python extension module; it runs as `python_module` does.",
	}
	Ctypes = &Backend{
		Name: "ctypes", Aliases: []string{"c", "ffi"}, Argument: "library", NameKey: "soname_patterns",
		Driver: C, Runs: C, Abilities: Abilities{HasSandbox: true},
		BindingFields: []string{"arg_types", "restype"}, Starter: cStarter,
		Doc: "A C shared library, named without `lib` or its extension: `z` for `libz.so`.",
	}
	CLI = &Backend{
		Name: "cli", Aliases: []string{"command", "shell"}, Argument: "command", NameKey: "command",
		Driver: Command, Runs: Command, Abilities: Abilities{HasSandbox: true, HidesFiles: true},
		BindingFields: []string{"stdin", "output", "setup", "env"}, Starter: commandStarter,
		Doc: "A command, found on PATH and started with no shell.",
	}
	NodeModule = &Backend{
		Name: "node", Aliases: []string{"npm", "js", "node_module"}, Argument: "package", NameKey: "module_name",
		Driver: Node, Runs: Node | Command, Abilities: nodeAbilities, Starter: nodeStarter,
		Doc: "An npm package or a Node built-in; add `esm: true` for an ES module.",
	}
	PythonCleanroom = &Backend{
		Name: "python_cleanroom", Argument: "module", NameKey: "module_name", Cleanroom: "cleanroom/python",
		Driver: Python, Runs: Python, Abilities: pythonAbilities, Starter: pythonCleanroomStarter,
		Doc: "A reimplementation in `cleanroom/python`, which may not import the package that `blocks` names.",
	}
	NodeCleanroomModule = &Backend{
		Name: "node_cleanroom", Argument: "module", NameKey: "module_name", Cleanroom: "cleanroom/node",
		Driver: Node, Runs: Node | NodeCleanroom, Abilities: nodeAbilities, Starter: nodeCleanroomStarter,
		Doc: "A reimplementation in `cleanroom/node`, which may not load the package that `blocks` names.",
	}
	StarlarkModel = &Backend{
		Name: "model", Argument: "file", NameKey: "module_name", Addition: true,
		Driver: Model, Runs: Model, Abilities: Abilities{IsPure: true, Extensions: []string{".star"}}, Starter: modelStarter,
		Doc: "An executable model in Starlark, in a file beside the spec.",
	}
	JSONRPCProgram = &Backend{
		Name: "jsonrpc", Aliases: []string{"json_rpc", "rpc"}, Argument: "command", NameKey: "command", Addition: true,
		Driver: JSONRPC, Runs: JSONRPC, Starter: jsonrpcStarter,
		Abilities: Abilities{Keywords: true, Options: true, HidesFiles: true, StartsOnce: true},
		Doc:       "A program in any language, started once with no shell, that answers JSON-RPC 2.0 on its standard streams.",
	}
	GoPackage = &Backend{
		Name: "go", Aliases: []string{"golang", "go_package"}, Argument: "package", NameKey: "module_name", Addition: true,
		Driver: JSONRPC, Runs: JSONRPC, Starter: goStarter,
		Abilities: Abilities{Keywords: true, Options: true, StartsOnce: true, Extensions: []string{".go"}},
		Doc:       "A Go package, by its folder or its import path. zsdl builds the program that calls it.",
	}
)

// Backends lists the backends in the order of the reference.
var Backends = []*Backend{
	PythonModule, RustModule, Ctypes, CLI, NodeModule, PythonCleanroom, NodeCleanroomModule, StarlarkModel, JSONRPCProgram, GoPackage,
}

// LookupBackend returns the backend of that name, or nil.
func LookupBackend(name string) *Backend {
	return findBackend(func(b *Backend) bool { return b.Name == name })
}

// BackendCalled returns the backend that has that name or alias, or nil.
func BackendCalled(name string) *Backend {
	return findBackend(func(b *Backend) bool { return b.Name == name || slices.Contains(b.Aliases, name) })
}

// BackendOfBindingField returns the one backend that can use a field of a Binding, or nil if all can.
func BackendOfBindingField(name string) *Backend {
	return findBackend(func(b *Backend) bool { return slices.Contains(b.BindingFields, name) })
}

// BackendNames returns the names of the backends.
func BackendNames() (names []string) {
	for _, backend := range Backends {
		names = append(names, backend.Name)
	}
	return names
}

func findBackend(matches func(*Backend) bool) *Backend {
	i := slices.IndexFunc(Backends, matches)
	if i >= 0 {
		return Backends[i]
	}
	return nil
}

// Kinds returns the kinds that the backend can run.
func (b *Backend) Kinds() []*Kind {
	var runnable []*Kind
	for _, kind := range All {
		if kind.On&b.Runs != 0 {
			runnable = append(runnable, kind)
		}
	}
	return runnable
}
