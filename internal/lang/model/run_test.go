package model

import (
	"context"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// function returns a model whose function f has these lines.
func function(t *testing.T, lines string) *Program {
	t.Helper()
	program, err := Open(t.Context(), fileOf("TABLE = [1]\ndef f(x = None):\n "+strings.ReplaceAll(lines, "\n", "\n ")+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestValuesComeBackAsTheyWentIn(t *testing.T) {
	sent, err := value.ParseJSON(`{"a":[1,2.5,true,null,"é",123456789012345678901234567890],
		"b":{"type":"bytes_hex","value":"00ff"},"c":{"type":"tuple","value":[1]}}`)
	if err != nil {
		t.Fatal(err)
	}
	rich, _ := value.PlainOf(sent).Decode()
	outcome := function(t, "return x").Call(t.Context(), "f", []value.Value{rich})
	if outcome.Opaque || value.JSON(outcome.Value) != value.JSON(sent) {
		t.Errorf("got %+v", outcome)
	}
	if outcome = function(t, "return {1: 2}").Call(t.Context(), "f", nil); !outcome.Opaque || outcome.Value != "{1: 2}" {
		t.Errorf("a dict with an integer key gave %+v", outcome)
	}
}

func TestMarkers(t *testing.T) {
	outcome := function(t, `for _ in range(3): mark("a", standard = ">=1.1")
unspecified("b", standard = "<2")
print("seen")
reject("c")
mark("d")`).Call(t.Context(), "f", nil)
	if len(outcome.Markers) != 3 || outcome.Markers[2] != (Marker{"c", Reject, 6}) || outcome.Passed("d") || outcome.Rejection != "c" ||
		outcome.Unspecified() != "b" || outcome.Standard() != ">=1.1,<2" || outcome.Printed != "seen\n" || outcome.Failure != nil {
		t.Errorf("got %+v", outcome)
	}
}

func TestGuardsKeepStarlarksMeaning(t *testing.T) {
	outcome := function(t, `calls, d, a = [], {"k": 7}, [1]
def key():
    calls.append(1)
    return "k"
d[key()] %= 4
alias, other = a, d
a += (2,)
d |= {"s": "%d!"}
d["s"] %= 5
return [calls, other, alias, sorted([-2, 1], key = abs), max(*a), 1 not in a]`).Call(t.Context(), "f", nil)
	if got := value.JSON(outcome.Value); got != `[[1],{"k":3,"s":"5!"},[1,2],[1,-2],2,false]` {
		t.Errorf("got %s, %v", got, outcome.Failure)
	}
}

func TestFailuresAreAtTheirLine(t *testing.T) {
	for lines, want := range map[string]string{
		"y = 0\nreturn 1 // y":      "m.star:4:11: floored division by zero",
		"return [][3]":              "m.star:3:11: index 3 out of range",
		"TABLE.append(2)":           "m.star:3:14: append: cannot append to frozen list",
		"y = 'a'\ny += 1":           "m.star:4:4: unknown binary op: string + int",
		"fail('no')":                "m.star:3:6: fail: no",
		"mark(x)":                   "m.star:3:6: a marker's name",
		"return (lambda: int(x))()": "m.star:3:21: int: cannot convert NoneType",
	} {
		outcome := function(t, lines).Call(t.Context(), "f", nil)
		if outcome.Failure == nil || outcome.PassedLimit || outcome.Rejection != "" || !strings.HasPrefix(outcome.Failure.Error(), want) {
			t.Errorf("%q: got %v", lines, outcome.Failure)
		}
	}
}

func TestLimits(t *testing.T) {
	const shared = "t = (1,)\nfor _ in range(200): t = (t, t)\n"
	for lines, want := range map[string]string{
		"while True: pass":                                   "steps",
		"return all(range(1, 1 << 60))":                      "steps",
		"return f()":                                         "nested calls",
		"return sorted([1], key = f)":                        "nested calls",
		"return 'a' * 1000000000":                            "memory",
		"return 1000000000 * [0]":                            "memory",
		"s = 'a' * 9999\nwhile True: s += s":                 "memory",
		"l = [0] * 9999\nwhile True: l += l":                 "memory",
		"l = [0] * 9999\nwhile True: l.extend(l)":            "memory",
		"return list(range(1 << 40))":                        "memory",
		"return max(*range(1 << 40))":                        "memory",
		"return zip(range(1 << 40))":                         "memory",
		"return sorted([range(1 << 40)], key = tuple)":       "memory",
		"s = 'a' * 99999\nreturn s.replace('a', s)":          "memory",
		"s = 'a' * 99999\nreturn s.join(s.elems())":          "memory",
		"s = 'a' * 99999\nreturn ('{0}' * 99999).format(s)":  "memory",
		"return ('%(k)s' * 99999) % {'k': 'a' * 99999}":      "memory",
		"return 'a'.rsplit(None, 1 << 40)":                   "memory",
		"s = [0] * 99999\nreturn [s[:] for _ in range(999)]": "memory",
		shared + "return str(t)":                             "memory",
		shared + "return t":                                  "memory",
		shared + "return {t: 1}":                             "steps",
		shared + "return t in {}":                            "steps",
		"n = 3\nwhile True: n *= n":                          "bits",
		"return int('9' * 999999)":                           "bits",
		"l = []\nl.append(l)\nreturn l":                      "holds itself",
		"for i in range(99999): mark(str(i))":                "markers",
	} {
		// Lower limits are passed sooner.
		program := function(t, lines)
		program.limits = Meter{Steps: 200_000, Bytes: 8 << 20}
		outcome := program.Call(t.Context(), "f", nil)
		if outcome.Failure == nil || !outcome.PassedLimit || !strings.Contains(outcome.Failure.Message, want) {
			t.Errorf("%q: got %v", lines, outcome.Failure)
		}
	}
}

func TestTopLevelFailures(t *testing.T) {
	for text, want := range map[string]string{
		"x = 1\nmark('early')\n": "m.star:2:5: `mark` ran while the model was loading",
		"x = 'a' * (1 << 29)\n":  "m.star:1:9: the model passed its limit",
		"def outer():\n    def inner(): return inner\n    return inner\ng = outer()\n": "the global `g` cannot be made read-only",
	} {
		if _, err := Open(t.Context(), fileOf(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestACallEndsWithItsContext(t *testing.T) {
	program := function(t, "while True: pass")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if outcome := program.Call(ctx, "f", nil); outcome.Failure == nil || !strings.Contains(outcome.Failure.Message, "was stopped") {
		t.Errorf("got %v", outcome.Failure)
	}
}
