// Zsdlc compiles ZSDL specs to JSON. It is `zsdl compile` under the name that
// build files know.
package main

import (
	"os"

	"github.com/zsdl-lang/zsdl/cmd/internal/cli"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func main() {
	runtime.Init()
	os.Exit(cli.Main(cli.Zsdlc))
}
