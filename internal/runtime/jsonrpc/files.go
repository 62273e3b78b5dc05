package jsonrpc

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/golist"
)

// programFiles returns the program, the files that its arguments name, and the sources that `go run` compiles.
func programFiles(ctx context.Context, dir, program string, args []string) []string {
	files := slices.AppendSeq([]string{program}, maps.Keys(backend.NamedFiles(dir, args)))
	run := slices.Index(args, "run")
	if !isGoCommand(program) || run < 0 {
		return files
	}
	return append(files, golist.Sources(ctx, program, dir, slices.Concat(args[:run], buildArguments(args[run+1:])))...)
}

// flagsWithValue are the build flags whose value may be the next word.
var flagsWithValue = []string{"C", "asmflags", "buildmode", "gcflags", "ldflags", "mod", "modfile", "overlay", "p", "pgo", "tags"}

// buildArguments returns the flags and the package or files of `go run`, without the program's own arguments.
func buildArguments(args []string) []string {
	end := 0
	for ; end < len(args) && strings.HasPrefix(args[end], "-"); end++ {
		if slices.Contains(flagsWithValue, strings.TrimLeft(args[end], "-")) {
			end++
		}
	}
	first := end
	for end < len(args) && strings.HasSuffix(args[end], ".go") {
		end++
	}
	return args[:min(len(args), max(end, first+1))]
}
