package kinds

import "embed"

//go:embed starters
var starterFiles embed.FS

// Starter is what `zsdl init` writes for a backend. Its texts are files in the folder starters.
type Starter struct {
	// Library is one that is there wherever the backend can run.
	Library string
	// EntryFile is where a clean room's implementation goes, inside its folder.
	EntryFile string

	// Body is about Library, and BodyForAny about a library of which nothing is known.
	Body, BodyForAny string
	// Code is set where the backend runs the project's own code.
	Code string
	// Adapters are by language. They serve a backend that has no Library.
	Adapters map[string]Adapter
}

// Adapter is a program through which a backend reaches a library.
type Adapter struct {
	// Command starts it from the spec's folder.
	Command string
	Files   []File
}

// File is one file of an Adapter, by its path from the spec's folder.
type File struct{ Path, text string }

// Text returns the file's content.
func (f File) Text() string { return starterText(f.text) }

var (
	pythonStarter  = Starter{Library: "math", Body: "python", BodyForAny: "python_any"}
	cStarter       = Starter{Library: "c", Body: "c", BodyForAny: "c_any"}
	commandStarter = Starter{Library: "sort", Body: "command", BodyForAny: "command_any"}
	nodeStarter    = Starter{Library: "querystring", Body: "node", BodyForAny: "node_any"}
	goStarter      = Starter{Library: "strings", Body: "go", BodyForAny: "go_any"}
	modelStarter   = Starter{Library: "port.star", Body: "model", Code: "model_port"}

	pythonCleanroomStarter = Starter{
		Library: "theseus_statistics", EntryFile: "__init__.py", Body: "cleanroom", Code: "cleanroom_python",
	}
	nodeCleanroomStarter = Starter{Library: "theseus_median", EntryFile: "index.js", Body: "cleanroom", Code: "cleanroom_node"}

	jsonrpcStarter = Starter{Body: "jsonrpc", Adapters: map[string]Adapter{
		"go": {"go run ./adapter/main.go", []File{{"adapter/main.go", "jsonrpc_go"}}},
		"rust": {"cargo run --quiet --manifest-path ./adapter/Cargo.toml",
			[]File{{"adapter/Cargo.toml", "jsonrpc_cargo"}, {"adapter/src/main.rs", "jsonrpc_rust"}}},
	}}
)

// Spec returns the text of a spec about library, with $SPEC, $NAME, $LIBRARY and $BACKEND to fill in.
func (s Starter) Spec(library string) string {
	if library != s.Library && s.BodyForAny != "" {
		return starterText("header") + starterText(s.BodyForAny)
	}
	return starterText("header") + starterText(s.Body)
}

// Implementation returns the code that goes with the spec, or "".
func (s Starter) Implementation() string { return starterText(s.Code) }

func starterText(name string) string {
	text, _ := starterFiles.ReadFile("starters/" + name + ".txt")
	return string(text)
}
