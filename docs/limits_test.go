package docs_test

import (
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// limitConstants gives, for a row of limits.md, the package and the name of the constant that enforces it.
var limitConstants = map[string]string{
	"Size of a spec, a corpus or a baseline":                               "grammar/source.maxFileSize",
	"Nesting of YAML values":                                               "grammar/internal/scan.MaxDepth",
	"Nodes that aliases add":                                               "grammar.maxAliasNodes",
	"Text that aliases add":                                                "grammar.maxAliasBytes",
	"Digits of a number":                                                   "internal/base/scalar.MaxDigits",
	"Fields of an invariant or a table, and columns of a table":            "internal/checker.maxFields",
	"Text that `describe` gives one row":                                   "internal/checker.maxDescription",
	"Text that `describe` gives a whole spec":                              "internal/checker.maxDescribed",
	"Diagnostics of each severity in one file":                             "internal/checker.maxDiagnostics",
	"Length of the steps, or of one expression":                            "internal/lang/syntax.maxLength",
	"Nesting of brackets":                                                  "internal/lang/syntax.maxDepth",
	"Nesting of blocks":                                                    "internal/lang/syntax.maxBlocks",
	"Operators, calls, attributes and subscripts in one expression":        "internal/lang/syntax.maxOperations",
	"Size of a product, a power or a shift":                                "internal/lang/eval.maxBits",
	"Items of a list, a dict or an iterator":                               "internal/lang/eval.maxItems",
	"Length of a text":                                                     "internal/lang/eval.maxBytes",
	"Nesting of calls and values":                                          "internal/lang/eval.maxDepth",
	"Length of a pattern":                                                  "internal/lang/pyregex.maxLength",
	"Nesting of groups":                                                    "internal/lang/pyregex.maxDepth",
	"`cases`":                                                              "internal/lang/kinds.maxCases",
	"`min_len`":                                                            "internal/lang/types.longestRequired",
	"Values and characters in the smallest value of a type":                "internal/lang/types.LargestValue",
	"Choices in the nested `one_of`s of a named type":                      "internal/lang/types.mostChoices",
	"Size of a result that a report shows":                                 "internal/runtime/judge.longestKept",
	"Output of a command, on each stream":                                  "internal/runtime/command.maxOutput",
	"A line from a `jsonrpc` program":                                      "internal/runtime/worker.MaxReply",
	"Items of a Go iterator":                                               "internal/runtime/gopackage/adapter.maxItems",
	"Nesting of a Go result":                                               "internal/runtime/gopackage/adapter.maxDepth",
	"Arguments of a call":                                                  "internal/lang/kinds.MaxCArguments",
	"Different callbacks in one invariant":                                 "internal/runtime/native/cfunc.maxCallbacks",
	"A buffer or a repeated input":                                         "internal/lang/kinds.MaxBuffer",
	"Items of an `array`":                                                  "internal/runtime/native.maxArrayItems",
	"Size of an `api_header`":                                              "internal/project/cheader.maxFileSize",
	"Memory of one process while the library loads":                        "internal/base/process.maxLoadingMemory",
	"Further memory after it has loaded":                                   "internal/base/process.MaxMemory",
	"Files that `strength` copies from one entry of the working directory": "internal/runtime/sandbox.mostCopiedFiles",
	"Bytes that it copies from one entry":                                  "internal/runtime/sandbox.mostCopiedBytes",
	"Size of a made-up integer":                                            "internal/search/engine.usualLargest",
	"Length of a made-up script":                                           "internal/search/engine.longestText",
	"Differences shown for one name":                                       "internal/search/parity.mostExamples",
	"Size of a model's file":                                               "internal/lang/model.maxSourceBytes",
	"Nesting of its syntax":                                                "internal/lang/model.maxNesting",
	"Steps of one run: calls, loop iterations and reads of large values":   "internal/lang/model.MaxSteps",
	"Memory that one run allocates, whether or not it keeps it":            "internal/lang/model.MaxBytes",
	"Nesting of calls and values in one run":                               "internal/lang/model.MaxDepth",
	"Size of an integer":                                                   "internal/lang/model.maxIntBits",
	"Different markers that one run passes":                                "internal/lang/model.MaxMarkersPassed",
	"Printed output that `zsdl model` shows":                               "internal/lang/model.maxPrintedBytes",
	"Length of a text with no `max_len`":                                   "internal/search/synth/domain.defaultMaxLen",
	"Length of a list with no `max_len`":                                   "internal/search/synth/domain.defaultMaxItems",
	"Length of either, whatever its `max_len`":                             "internal/search/synth/domain.longestSearched",
	"Steps of one traced run":                                              "internal/search/synth/trace.maxSteps",
	"Memory of one traced run":                                             "internal/search/synth/trace.maxBytes",
	"Invariants of a spec that a type engine checks":                       "lsp/internal/bridge.mostInvariants",
	"Rows of a table that get a lens":                                      "lsp.maxRowLenses",
	"Failures in one run whose actual value you can accept":                "lsp.mostAcceptable",
}

func TestLimitsAreThoseOfTheCode(t *testing.T) {
	page := pages(t)["limits.md"]
	for row, name := range limitConstants {
		match := regexp.MustCompile(`\| ` + regexp.QuoteMeta(row) + ` \| ([\d,]+) ?([KMG]iB)?`).FindStringSubmatch(page)
		if match == nil {
			t.Errorf("limits.md has no row %q that starts with a number", row)
			continue
		}
		documented, _ := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 64)
		documented <<= map[string]int{"KiB": 10, "MiB": 20, "GiB": 30}[match[2]]
		enforced := constantValue(t, name)
		if documented != enforced {
			t.Errorf("limits.md gives %d for %q, but %s is %d", documented, row, name, enforced)
		}
	}
}

// constantValue reads an integer constant from its package's source, because most of them are not exported.
func constantValue(t *testing.T, qualifiedName string) int64 {
	t.Helper()
	dir, name, _ := strings.Cut(qualifiedName, ".")
	declaration := regexp.MustCompile(`(?m)^(?:const |\t)` + name + ` += (.*)$`)
	paths, _ := filepath.Glob(filepath.Join("..", dir, "*.go"))
	for _, path := range paths {
		match := declaration.FindStringSubmatch(readFile(t, path))
		if match == nil {
			continue
		}
		result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, match[1])
		if err != nil {
			t.Fatalf("%s: %v", qualifiedName, err)
		}
		n, _ := constant.Int64Val(result.Value)
		return n
	}
	t.Fatalf("the constant %s does not exist; update limits.md and this test", qualifiedName)
	return 0
}
