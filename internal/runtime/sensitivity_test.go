package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func randomData(random *rand.Rand, depth int) value.Value {
	switch choice := random.IntN(4 + 2*min(depth, 2)); {
	case choice >= 4 && choice%2 == 0:
		return value.ListOf(make([]int, 1+random.IntN(3)), func(int) value.Value { return randomData(random, depth-1) })
	case choice >= 4:
		return value.MapOf("a", randomData(random, depth-1), "b", randomData(random, depth-1))
	default:
		return []value.Value{nil, 2 + random.Int64N(99), random.Float64() + 2, fmt.Sprint("t", random.IntN(99))}[choice]
	}
}

// changed returns v with one part dropped, added, or of another value or type.
func changed(random *rand.Rand, v value.Value) value.Value {
	switch v := v.(type) {
	case value.List:
		at := random.IntN(len(v))
		return slices.Concat(v[:at], []value.List{{changed(random, v[at])}, {}, {v[at], v[at]}}[random.IntN(3)], v[at+1:])
	case *value.Map:
		other := v.Clone()
		key := []string{"a", "b", "c"}[random.IntN(3)]
		other.Set(key, changed(random, v.Get(key)))
		return other
	case nil:
		return []value.Value{false, int64(0), "", value.List{}, value.NewMap()}[random.IntN(5)]
	case string:
		return []value.Value{v + "x", " " + v, nil}[random.IntN(3)]
	}
	f, _ := value.Float(v)
	return []value.Value{f + 1, -f, value.JSON(v), nil}[random.IntN(4)]
}

// Each target gives back what it is given, so a changed argument is a library that is wrong in one place.
func TestAChangedResultIsNoCleanPass(t *testing.T) {
	dir := testenv.WriteFiles(t, map[string]string{
		"echo.py": "def echo(v): return v", "echo.js": "exports.echo = (v) => v", "echo.star": "def echo(v):\n    return v\n",
	})
	call := func(kind string) func(right, given value.Value) string {
		return func(right, given value.Value) string {
			return fmt.Sprintf("kind: %s, function: echo, args: [%s], expected: %s", kind, value.Source(given), value.Source(right))
		}
	}
	text := func(v value.Value) string { return value.Source(value.JSON(v)) }
	for _, backend := range []struct {
		name   string
		fields func(right, given value.Value) string
	}{
		{"python_module(echo)", call("python_call_eq")}, {"python_module(echo)", call("outcome")},
		{"node(./echo.js)", call("node_module_call_eq")}, {"node(./echo.js)", call("outcome")},
		{"model(" + dir + "/echo.star)", call("outcome")},
		{"cli(echo)", func(right, given value.Value) string {
			return fmt.Sprintf("kind: cli_stdout_eq, args: [%s], expected: %s", text(given), text(right))
		}},
		{"ctypes(c)", func(right, given value.Value) string {
			return fmt.Sprintf("kind: call_eq, function: strdup, args: [%s], arg_types: [c_char_p], restype: c_char_p, expected: %s",
				text(given), text(right))
		}},
	} {
		random, body := rand.New(rand.NewPCG(1, 2)), ""
		for i := range 12 {
			right := randomData(random, 2)
			body += fmt.Sprintf("invariant right%d: {%s}\n", i, backend.fields(right, right))
			body += fmt.Sprintf("invariant wrong%d: {%s}\n", i, backend.fields(right, changed(random, right)))
		}
		environment := runtime.Environment{Dir: dir, Python: realPython()}
		ran := spectest.Run(t, runtime.Job{Spec: spectest.Load(t, backend.name, body), Environment: environment})
		if len(ran.Results) != 24 {
			t.Fatalf("%s: %v", backend.name, ran.Err)
		}
		for i, result := range ran.Results {
			if isClean := result.Status == runtime.Pass && result.Warnings == nil; isClean != (i%2 == 0) {
				t.Errorf("%s, %s: %s %s", backend.name, result.ID, result.Status, result.Message)
			}
		}
	}
}
