package native_test

import (
	"os"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/abitest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func TestMain(m *testing.M) {
	runtime.Init()
	os.Exit(m.Run())
}

func TestCallsAgreeWithTheCompiler(t *testing.T) {
	abitest.Run(t, testenv.Tool(t, "cc"), nil, testenv.Binaries(t)+"/zsdl")
}

func TestCallbacksFromThreads(t *testing.T) {
	target := fixture(t)
	target.Header = `types: {step: {callback: {arg_types: [c_int], restype: c_int}}}
functions: {on_threads: {arg_types: [step]}, invert16: {arg_types: [c_uint16], restype: c_uint16}}`
	target.Expect(t,
		passes(`steps: "assert on_threads(lambda n: n + 1) == 80400"`),
		passes(`steps: "assert on_threads(lambda n: invert16(invert16(n))) == 79600"`),
		fails(`steps: "assert on_threads(lambda n: 1 // n) == 4"`, "in the callback `step`"))
}

func TestVariadicCalls(t *testing.T) {
	target := fixture(t)
	target.Header = `functions: {add_all: {arg_types: [c_int, "...", c_int8, c_int], restype: c_long}}`
	target.Expect(t,
		passes(`steps: "assert add_all(2, -1, 43) == 42"`),
		fails(`steps: "assert snprintf(buffer(9), 9, '%.1f', 2.5) == 3"`, "snprintf cannot be called: it is variadic"))
}
