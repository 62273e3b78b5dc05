package planner

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

var commandKinds = map[string]func(builder){
	"cli_exits_with":      func(b builder) { b.exitStatus(b.run(), false) },
	"cli_stdout_eq":       builder.stdoutEquals,
	"cli_stdout_contains": func(b builder) { b.stream("stdout", judge.Contains("stdout", b.inv.Text("expected_substring"))) },
	"cli_stderr_contains": func(b builder) { b.stream("stderr", judge.Contains("stderr", b.inv.Text("expected_substring"))) },
	"cli_stdout_matches": func(b builder) {
		b.stream("stdout", judge.Matches("stdout", b.inv.Text("pattern"), b.inv.Bool("multiline")).Whole())
	},
}

// run runs the command once, and returns the variable that holds its status and output.
func (b builder) run() plan.Expr {
	b.Env, b.Setup = b.inv.Map("env"), b.inv.List("setup")
	stdin := append(value.Bytes(b.inv.Text("stdin")), b.data("stdin_b64")...)
	return b.Do(plan.Helper("run").CallWith(plan.Consts(b.inv.List("args")...), value.MapOf("stdin", stdin)))
}

func (b builder) exitStatus(run plan.Expr, checksStderr bool) {
	expect := judge.ExitStatus(b.inv.Get("expected_exit"), b.inv.Field("expected_exit").Name, checksStderr)
	b.Observe(expect, run.Get("status"), run.Get("stderr"))
}

func (b builder) stream(name string, expect judge.Expectation) {
	run, statesStatus := b.run(), b.inv.Given("expected_exit")
	if statesStatus {
		b.exitStatus(run, name == "stderr")
	}
	b.Observe(expect.OfRun(name == "stderr", statesStatus), run.Get(name), run.Get("status"), run.Get("stderr"))
}

func (b builder) stdoutEquals() {
	field, trim := "expected_output", func(text string) string { return text }
	if !b.inv.Given(field) {
		field, trim = "expected", func(text string) string { return strings.TrimRightFunc(text, unicode.IsSpace) }
	}
	equal, want := b.equal(field), b.inv.Text(field)
	equal.Want, equal.Subject, equal.InText = want, "stdout is", true
	equal.Spell = func(actual value.Value) (value.Value, bool) {
		if _, isText := actual.(string); !isText {
			return judge.Quote(actual), false
		}
		return actual, true
	}
	if trim(want) != want {
		equal.Hint = "; `expected` is compared with stdout less trailing white space, `expected_output` with all of it"
	}
	b.stream("stdout", judge.Expectation(equal.Judge).Reading(func(stdout value.Value) value.Value {
		return value.AsText(value.Bytes(trim(string(stdout.(value.Bytes)))))
	}).Whole())
}

var interpreters = []string{"python", "pypy", "node", "perl", "sh", "dash", "bash"}

// testsInterpreter reports whether the command is an interpreter, and no binding names a program for it to run.
func (p *Planner) testsInterpreter() bool {
	library := p.Target.Library
	if library.Backend != kinds.CLI {
		return false
	}
	name := strings.TrimRight(strings.TrimSuffix(filepath.Base(library.Name), ".exe"), "0123456789.")
	if !slices.Contains(interpreters, name) {
		return false
	}
	for _, binding := range library.Bindings {
		if binding.Symbol != "" || binding.Args != nil {
			return false
		}
	}
	return true
}
