// Zsdlc compiles ZSDL specs to JSON. It is `zsdl compile` under the name that
// build files know.
package main

import (
	"os"

	"github.com/zsdl-lang/zsdl/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(cli.Zsdlc)) }
