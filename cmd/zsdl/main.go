// Zsdl checks, formats, compiles and runs ZSDL specs.
package main

import (
	"os"

	"github.com/zsdl-lang/zsdl/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(cli.Zsdl)) }
