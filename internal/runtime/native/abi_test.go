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

func TestCallbacksEndWithTheirInvariant(t *testing.T) {
	const ended = "a callback `step` whose invariant has ended"
	target := fixture(t)
	target.Header = `types: {step: {callback: {arg_types: [c_int], restype: c_int}}}
functions: {keep: {arg_types: [step]}, apply: {arg_types: [step]}}`
	target.Expect(t,
		passes(`steps: "f = lambda n: n + 1\nassert [keep(f), keep(f), fire(1)] == [0, 1, 2]"`),
		fails(`steps: "assert fire(1) == 0"`, ended),
		fails(`steps: "assert apply(lambda n: 77) == fire(1)"`, ended),
		passes(`steps: "def f(n): return n\nfor i in range(3000): assert apply(f) == 1"`),
		fails(`steps: "for i in range(3000): assert apply(lambda n: n) == 1"`, "a process can have only 2000"),
		passes(`steps: "for i in range(2000): assert apply(lambda n: i) == i"`))
}

func TestVariadicCalls(t *testing.T) {
	target := fixture(t)
	target.Header = `functions: {add_all: {arg_types: [c_int, "...", c_int8, c_int], restype: c_long}, add_floats: {restype: c_double}}`
	target.Expect(t,
		passes(`steps: "assert add_all(2, -1, 43) == 42"`),
		passes(`steps: "assert add_floats(2, 1.5, 2.25) == 3.75"`),
		passes(`steps: "assert add_floats(10, *[n + 0.5 for n in range(10)]) == 50"`))
	libc.Expect(t, passes(`steps: "assert snprintf(buffer(9), 9, '%.1f %d', 1234.5, 7) == 8"`))
	target.Header = `functions: {add_floats: {arg_types: [c_int, "...", c_float, c_double], restype: c_double}}`
	target.Expect(t, passes(`steps: "assert add_floats(2, 1.5, 2.25) == 3.75"`))
}

func TestNumbersAreNotCutToFit(t *testing.T) {
	target := fixture(t)
	target.Header = `functions: {halve: {arg_types: [c_float], restype: c_float}, add_floats: {arg_types: [c_int, c_double]}}`
	target.Expect(t,
		passes(`steps: "assert forgetful(-2**31, 'a', 2**32 - 1) == -1"`),
		fails(`steps: "assert forgetful(0, 'a', 2**32 + 5) == 5"`, "4294967301 does not fit in a C int"),
		fails(`kind: outcome, function: forgetful, args: [0, a, -1099511627776], expected: 0`, "does not fit in a C int"),
		passes(`steps: "assert halve(1e999) == 1e999"`),
		fails(`steps: "assert halve(1e300) == 1e999"`, "1e+300 does not fit in c_float"),
		fails(`steps: "assert add_floats(1, 10**400) == 0"`, "does not fit in c_double"))
}
