package lsp

import (
	"fmt"
	"testing"
)

func TestStrengthDraftAndCoverageOnRequest(t *testing.T) {
	t.Parallel()
	const module = "def sign(n: int):\n    if n < 0:\n        return -1\n    return 1\n"
	e := start(t, setup{files: map[string]string{"m.py": module}})
	e.open(specA, header("python_module(m)")+"invariant a: {call: sign(1), eq: 1}\n")
	chosen := object{"uri": e.uri(specA)}
	contains(t, fmt.Sprint(dumpLenses(e, specA)), "Measure strength")

	var measured struct{ Score float64 }
	e.call("workspace/executeCommand", object{"command": "zsdl.strength", "arguments": []object{chosen}}, &measured)
	contains(t, fmt.Sprint(measured), "{42.1}")
	contains(t, fmt.Sprint(dumpLenses(e, specA)), "Strength 42%")

	var files []struct{ Lines map[string]int }
	e.call("zsdl/coverage", object{"selections": []object{chosen}}, &files)
	contains(t, fmt.Sprint(files), "[{map[1:1 2:0 3:1]}]")

	contains(t, fmt.Sprint(titles(e.actions(specA, e.find(specA, "call")))), "Draft cases for sign")
	e.call("workspace/executeCommand", object{"command": "zsdl.draft", "arguments": []object{{"uri": e.uri(specA), "function": "sign"}}}, nil)
	contains(t, e.said("window/showMessage"), "Added ", "yours to review")
}
