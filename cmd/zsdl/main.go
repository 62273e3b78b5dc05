// Zsdl checks, formats, compiles and runs ZSDL specs.
package main

import (
	"os"

	"github.com/zsdl-lang/zsdl/cmd/internal/cli"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func main() {
	runtime.Init()
	os.Exit(cli.Main(cli.Zsdl))
}
