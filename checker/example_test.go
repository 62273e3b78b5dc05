package checker_test

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

func ExampleCheck() {
	file := source.New("math.zspec.zsdl", []byte(`
spec: math
version: ">=3.8"
backend: python_module(math)
provenance: {derived_from: [the manual]}

invariant floor.half: {kind: python_cal_eq, function: floor, args: [1.5], expected: 1}
`))
	for _, d := range checker.Check(file, checker.Options{}).Diagnostics {
		fmt.Println(d.Severity, d.Code, file.Slice(d.Span), "→", d.Fix.Edits[0].Text)
	}
	// Output: error unknown-kind python_cal_eq → python_call_eq
}
