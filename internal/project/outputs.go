package project

import (
	"path/filepath"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/compiler"
)

// OutputBySpecName returns the name of the compiled file of a source that shares its stem with another.
// It is the usual name if the spec's own cannot name a file.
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
