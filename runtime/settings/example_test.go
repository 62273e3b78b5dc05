package settings_test

import (
	"fmt"
	"log"
	"path/filepath"

	"github.com/zsdl-lang/zsdl/runtime/settings"
)

func ExampleFor() {
	options, environment, err := settings.For("testdata/specs/math.zspec.zsdl")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(options.QualifiedIDs, environment.Python, filepath.Base(environment.Root))
	// Output: true python3.12 testdata
}
