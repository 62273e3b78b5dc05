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

	// body is about Library, and bodyForAny about a library of which nothing is known.
	body, bodyForAny string
	// implementation is set where the backend runs the project's own code.
	implementation string
}

var (
	pythonStarter  = Starter{Library: "math", body: "python", bodyForAny: "python_any"}
	cStarter       = Starter{Library: "c", body: "c", bodyForAny: "c_any"}
	commandStarter = Starter{Library: "sort", body: "command", bodyForAny: "command_any"}
	nodeStarter    = Starter{Library: "querystring", body: "node", bodyForAny: "node_any"}
	modelStarter   = Starter{Library: "port.star", body: "model", implementation: "model_port"}

	pythonCleanroomStarter = Starter{
		Library: "theseus_statistics", EntryFile: "__init__.py", body: "cleanroom", implementation: "cleanroom_python",
	}
	nodeCleanroomStarter = Starter{Library: "theseus_median", EntryFile: "index.js", body: "cleanroom", implementation: "cleanroom_node"}
)

// Spec returns the text of a spec about library, with $SPEC, $NAME, $LIBRARY and $BACKEND to fill in.
func (s Starter) Spec(library string) string {
	if library != s.Library && s.bodyForAny != "" {
		return starterText("header") + starterText(s.bodyForAny)
	}
	return starterText("header") + starterText(s.body)
}

// Implementation returns the code that goes with the spec, or "".
func (s Starter) Implementation() string { return starterText(s.implementation) }

func starterText(name string) string {
	text, _ := starterFiles.ReadFile("starters/" + name + ".txt")
	return string(text)
}
