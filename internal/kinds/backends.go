package kinds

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

	everywhere = Python | C | Command | Node | NodeCleanroom | Model
)

// Backend is what may stand after `backend:`.
type Backend struct {
	Name string
	// Argument says what goes between the parentheses.
	Argument string
	Runs     Family
	Doc      string
	// Cleanroom is the folder, under the project root, that holds the
	// implementations of a clean-room backend.
	Cleanroom string
	// Addition marks what the Theseus tools cannot run.
	Addition bool
}

// The backends.
var (
	PythonModule = &Backend{Name: "python_module", Argument: "module", Runs: Python,
		Doc: "A Python module, imported by name."}
	RustModule = &Backend{Name: "rust_module", Argument: "module", Runs: Python,
		Doc: "A Python extension module; it runs as `python_module` does."}
	Ctypes = &Backend{Name: "ctypes", Argument: "library", Runs: C,
		Doc: "A C shared library, named without `lib` and its ending."}
	CLI = &Backend{Name: "cli", Argument: "command", Runs: Command,
		Doc: "A command, found on PATH and started with no shell."}
	NodeModule = &Backend{Name: "node", Argument: "package", Runs: Node | Command,
		Doc: "An npm package or a Node built-in; add `esm: true` for an ES module."}
	PythonCleanroom = &Backend{Name: "python_cleanroom", Argument: "module", Runs: Python, Cleanroom: "cleanroom/python",
		Doc: "A reimplementation in `cleanroom/python`, which may not import the package that `blocks` names."}
	NodeCleanroomModule = &Backend{Name: "node_cleanroom", Argument: "module", Runs: Node | NodeCleanroom, Cleanroom: "cleanroom/node",
		Doc: "A reimplementation in `cleanroom/node`, which may not load the package that `blocks` names."}
	StarlarkModel = &Backend{Name: "model", Argument: "file", Runs: Model, Addition: true,
		Doc: "An executable model in Starlark, in a file beside the spec."}
)

// Backends lists the backends in the order of the reference.
var Backends = []*Backend{PythonModule, RustModule, Ctypes, CLI, NodeModule, PythonCleanroom, NodeCleanroomModule, StarlarkModel}

// LookupBackend returns the backend of that name, or nil.
func LookupBackend(name string) *Backend {
	for _, backend := range Backends {
		if backend.Name == name {
			return backend
		}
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
