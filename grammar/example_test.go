package grammar_test

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

func ExampleParse() {
	file := source.New("t.zsdl", []byte("spec: t\n\ninvariant floor.half: {call: floor(1.5), eq: 1}\n"))
	for _, block := range grammar.Parse(file).Blocks {
		fmt.Println(file.Position(block.Span.Start).Line, block.Key.Text)
	}
	// Output:
	// 1 spec
	// 3 invariant floor.half
}
