package project

import (
	"path/filepath"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/compiler"
)

// OutputBySpecName names the compiled file after the spec's `spec:` field, for a source whose file name clashes with
// another's. If that field is not a usable file name, it returns the usual name.
func OutputBySpecName(path string) string {
	if file, err := atomicfile.Read(path); err == nil {
		for _, block := range grammar.Parse(file).Blocks {
			if block.Key.Text != "spec" {
				continue
			}
			name := block.Value.Text
			if filepath.IsLocal(name) && !strings.ContainsAny(name, `/\`) && !skips(name) {
				return name + CompiledExtension
			}
		}
	}
	return compiler.OutputName(path)
}
