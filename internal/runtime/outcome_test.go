package runtime_test

import (
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func TestOutcomeStandings(t *testing.T) {
	// The subject runs its argument as a script. The oracle does not exist.
	const header = "implementations:\n  old: {backend: cli(sh), standard: '1.0', functions: {run: {args: [-c, {arg: 0}]}}}"
	run := func(script, rest string) string {
		return "kind: outcome, function: run, args: ['" + script + "'], " + rest
	}
	passes, fails := spectest.Passes, spectest.Fails
	results := spectest.Target{Backend: "ctypes(nothing_like_it)", Header: header, Implementation: "old"}.Expect(t,
		passes(run("echo 2", "expected: 1, differs: {old: {expected: 2}}")),
		passes(run("exit 1", "expected: 1, unspecified: overflow")),
		passes(run("exit 1", "accepts: true, standard: '>=1.1'")),
		passes(run("echo 1", "expected: 1.0, unspecified: overflow")),
		fails(run("echo 2", "expected: 1"), "returns 2, but the case says that it returns 1"),
		fails(run("echo 1", "expected: 1, differs: {old: {expected: 2}}"), "the known difference is gone"),
		fails(run("echo 3", "expected: 1, differs: {old: {expected: 2}}"), "that old returns 2"),
		fails(run("exit 1", "accepts: true, standard: '>=1.0'"), "rejects (exited with status 1)"),
		fails(run("echo 1", "expected: true"), "returns 1"),
		fails(run("true", "rejects: true"), "but the case says that it rejects"),
		fails(run("kill -9 $$", "rejects: true"), "crashes"),
		fails(run("kill -9 $$", "rejects: true, unspecified: overflow"), "crashes"),
		fails(run("sleep 600", "rejects: true, timeout: 0.1"), "timed out"),
		fails("kind: outcome, function: run, rejects: true", "takes argument 0, counted from 0, but the case has 0"),
		spectest.Case{Fields: run("exit 1", "accepts: true, skip: {old: too slow}"), Status: runtime.Skip, Message: "too slow"},
		passes(run("exit 1", "rejects: true")),
	)
	for i, want := range []string{runtime.KnownDifference, runtime.Unspecified, runtime.OtherVersion, ""} {
		if got := results[i].Difference; got != want {
			t.Errorf("case %d has the difference %q, want %q", i, got, want)
		}
	}
	if field := results[4].Evidence.Mismatch.Field; field != "" {
		t.Errorf("--update could put an implementation's answer in %s", field)
	}
}

func TestOutcomeBindings(t *testing.T) {
	call := func(function, rest string) string { return "kind: outcome, function: " + function + ", " + rest }
	passes, fails := spectest.Passes, spectest.Fails
	spectest.Target{Backend: "ctypes(c)", Header: `functions:
  find: {binding: {symbol: strstr, args: [{arg: 1}, {arg: 0}], restype: c_char_p, errors: [null]}}
  same: {binding: {symbol: strcmp, arg_types: [c_char_p, c_char_p], results: {0: true}}}`}.Expect(t,
		passes(call("find", "args: [b, abc], expected: bc")),
		passes(call("find", "args: [b, !hex 62ff], expected: !hex 62ff")),
		passes(call("find", "args: [x, abc], rejects: true")),
		passes(call("same", "args: [a, a], expected: true")),
		fails(call("same", "args: [a, 1], rejects: true"), "argument 2 of strcmp"),
		passes(call("abs", "args: [-2], expected: 2")),
		fails(call("abort", "rejects: true"), "SIGABRT"),
	)
	spectest.Target{Backend: "cli(sh)", Header: `functions:
  data: {binding: {args: [-c, cat], stdin: 0}}
  text: {returns: str, binding: {args: [-c, cat], stdin: 0}}
  raw: {binding: {args: [-c, cat], stdin: 0, output: bytes}}
  strict: {binding: {args: [-c, cat], stdin: 0, output: json}}
  has: {binding: {args: [-c, 'grep -q "$0"', {arg: 1}], stdin: 0, output: status, results: {0: true, 1: false}}}`}.Expect(t,
		passes(call("data", "args: [{a: [1, null]}], expected: {a: [1.0, null]}")),
		passes(call("data", `args: ["word\n"], expected: word`)),
		passes(call("text", `args: ["12"], expected: "12"`)),
		passes(call("raw", `args: [!hex ff0a], expected: !hex ff0a`)),
		fails(call("strict", "args: [word], expected: word"), "not JSON"),
		passes(call("has", "args: [abc, b], expected: true")),
		passes(call("has", "args: [abc, x], expected: false")),
	)
}
