package format_test

import (
	"fmt"
	"log"

	"github.com/zsdl-lang/zsdl/grammar/format"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

func ExampleSource() {
	text, err := format.Source(source.New("t.zsdl", []byte("spec:    t\nrfcs: [ a,b ]\n")))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// spec: t
	// rfcs: [a, b]
}
