package compiler_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/compiler"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

func ExampleCompile() {
	file := source.New("math.zspec.zsdl", []byte(`
spec: math
version: ">=3.9"
backend: python_module(math)
provenance: {derived_from: [the manual]}

invariant floor.half: {call: floor(1.5), eq: 1}
`))
	checked := checker.Check(file, checker.Options{})
	if checked.HasErrors() {
		log.Fatal(checked.Diagnostics)
	}
	var compiled bytes.Buffer
	if err := compiler.Compile(&compiled, checked.Spec); err != nil {
		log.Fatal(err)
	}

	loaded := compiler.Load(source.New("math.zspec.json", compiled.Bytes()), checker.Options{})
	fmt.Println(loaded.Spec.Name, loaded.Spec.Invariants[0].ID)
	// Output: math floor.half
}
