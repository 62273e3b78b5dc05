package source_test

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

func ExampleNew() {
	file := source.New("t.zsdl", []byte("\xff\xfea\x00\n\x00b\x00")) // UTF-16
	fmt.Printf("%q, with b on line %d\n", file.Text, file.Position(2).Line)
	// Output: "a\nb", with b on line 2
}
