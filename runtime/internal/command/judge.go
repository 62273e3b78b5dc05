package command

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/pyregex"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/process"
)

// finding is a verdict before its evidence is added.
type finding struct {
	passed   bool
	message  string
	mismatch *backend.Mismatch
}

func failed(err error) finding { return finding{message: err.Error()} }

var handlers = map[string]func(*spec.Invariant, *result) finding{
	"cli_exits_with":      exitsWith,
	"cli_stdout_eq":       stdoutEquals,
	"cli_stdout_matches":  stdoutMatches,
	"cli_stdout_contains": func(inv *spec.Invariant, r *result) finding { return contains(inv, "stdout", r.stdout) },
	"cli_stderr_contains": func(inv *spec.Invariant, r *result) finding { return contains(inv, "stderr", r.stderr) },
}

func judge(inv *spec.Invariant, r *result) backend.Verdict {
	var f finding
	switch handler := handlers[inv.KindName]; {
	case handler == nil:
		f.message = inv.KindName + " cannot run on a command"
	case r.failure != nil:
		f = failed(r.failure)
	default:
		f = handler(inv, r)
		if !f.passed && r.exit.Code != 0 && inv.KindName != "cli_exits_with" {
			f.message += "; the command " + r.exit.String()
		}
	}
	verdict := backend.Verdict{Passed: f.passed, Message: f.message, Duration: r.duration}
	if !f.passed {
		if inv.KindName == "cli_stdout_eq" && f.mismatch != nil {
			r.stdout.Bytes = nil // The mismatch shows it.
		}
		verdict.Evidence = r.evidence()
		verdict.Evidence.Mismatch = f.mismatch
	}
	return verdict
}

func exitsWith(inv *spec.Invariant, r *result) finding {
	expected, actual := inv.Field("expected_exit"), int64(r.exit.Code)
	if expected.Value == actual {
		return finding{passed: true, message: r.exit.String()}
	}
	return finding{
		message:  fmt.Sprintf("%s, expected %s", r.exit, value.Repr(expected.Value)),
		mismatch: &backend.Mismatch{Expected: expected.Value, Actual: actual, Field: expected.Name},
	}
}

func stdoutEquals(inv *spec.Invariant, r *result) finding {
	if r.stdout.Overflowed {
		return failed(errors.New("the command wrote " + tooMuch))
	}
	field, actual := "expected_output", string(r.stdout.Bytes)
	if inv.Get(field) == nil {
		field, actual = "expected", trimEnd(actual)
	}
	expected := inv.Text(field)
	if sameText(expected, actual, inv.Number("tolerance")) {
		return finding{passed: true, message: "stdout is " + quoted(actual)}
	}
	f := finding{
		message:  fmt.Sprintf("stdout is %s, expected %s", quoted(actual), quoted(expected)),
		mismatch: &backend.Mismatch{Expected: expected, Actual: actual, Field: field},
	}
	const longestKept = 1 << 20
	switch {
	case !utf8.ValidString(actual) || len(actual) > longestKept:
		f.mismatch.Actual, f.mismatch.Field = quoted(actual), ""
	case field == "expected" && trimEnd(expected) == actual:
		f.message += "; `expected` is compared with stdout less trailing white space, `expected_output` with all of it"
	}
	return f
}

func trimEnd(text string) string { return strings.TrimRightFunc(text, unicode.IsSpace) }

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?`)
})

// sameText lets the numbers in two texts differ by the tolerance, and nothing else.
func sameText(expected, actual string, tolerance float64) bool {
	if expected == actual || tolerance == 0 {
		return expected == actual
	}
	numbers := numberPattern()
	return slices.Equal(numbers.Split(expected, -1), numbers.Split(actual, -1)) &&
		slices.EqualFunc(numbers.FindAllString(expected, -1), numbers.FindAllString(actual, -1), func(want, got string) bool {
			a, errA := strconv.ParseFloat(want, 64)
			b, errB := strconv.ParseFloat(got, 64)
			return want == got || errA == nil && errB == nil && value.Within(a, b, tolerance)
		})
}

func contains(inv *spec.Invariant, name string, stream process.Head) finding {
	needle := inv.Text("expected_substring")
	switch {
	case bytes.Contains(stream.Bytes, []byte(needle)):
		return finding{passed: true, message: name + " holds " + quoted(needle)}
	case stream.Overflowed:
		return failed(fmt.Errorf("the command wrote %s, and the start of %s does not hold %s", tooMuch, name, quoted(needle)))
	}
	return lacking(name+" does not hold "+quoted(needle), stream)
}

func stdoutMatches(inv *spec.Invariant, r *result) finding {
	if r.stdout.Overflowed { // A pattern could match the place where it was cut.
		return failed(errors.New("the command wrote " + tooMuch))
	}
	text := inv.Text("pattern")
	pattern, err := pyregex.Compile(text, inv.Bool("multiline"))
	if err != nil {
		return failed(err)
	}
	switch found, err := pattern.Search(strings.ToValidUTF8(string(r.stdout.Bytes), "\ufffd")); {
	case err != nil:
		return failed(err)
	case found:
		return finding{passed: true, message: "stdout matches " + backend.Brief(text)}
	}
	return lacking("stdout does not match "+backend.Brief(text), r.stdout)
}

func lacking(claim string, stream process.Head) finding {
	if len(stream.Bytes) == 0 {
		return finding{message: claim + ": it is empty"}
	}
	return finding{message: claim + ": it is " + quoted(string(stream.Bytes))}
}

func quoted(text string) string { return strconv.Quote(backend.Brief(text)) }
