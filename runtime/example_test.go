package runtime_test

import (
	"context"
	"fmt"
	"log"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/runtime"
)

var mathSpec = checker.Check(source.New("math.zspec.zsdl", []byte(`
spec: math
version: ">=3.8"
backend: python_module(math)
provenance: {derived_from: [the manual]}

invariant floor.half: {call: floor(1.5), eq: 2}
`)), checker.Options{}).Spec

func ExampleRun() {
	ran, err := runtime.Run(context.Background(), []runtime.Job{{Spec: mathSpec}}, runtime.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range ran[0].Results {
		fmt.Println(result.ID, result.Status, result.Message)
	}
	// Output: floor.half fail expected 2, got 1
}

func ExampleSession_Ask() {
	session, err := runtime.Open(context.Background(), runtime.Job{Spec: mathSpec}, runtime.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	answers, _ := session.Ask(context.Background(), []runtime.Question{
		{Function: "gcd", Args: []any{12, uint8(18)}},
		{Function: "fsum", Args: []any{[]any{0.5, 2}}},
		{Function: "sqrt", Args: []any{-1}},
		{Function: "fsum", Args: []any{map[string]any{"a": 1}}},
	})
	for _, answer := range answers {
		fmt.Println(answer.Value, answer.Ending == runtime.Rejected)
	}
	_, err = session.Ask(context.Background(), []runtime.Question{{Function: "sqrt", Args: []any{make(chan int)}}})
	fmt.Println(err)
	// Output:
	// 6 false
	// 2.5 false
	// <nil> true
	// <nil> true
	// the arguments of sqrt: a value of type chan int is not data
}
