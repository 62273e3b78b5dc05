package judge

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/pyregex"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// This file has the forms of check other than equality and exceptions.

func differs(expected, actual value.Value, format string, args ...any) Verdict {
	verdict := Fail(format, args...)
	verdict.evidence().Mismatch = &backend.Mismatch{Expected: value.Encode(expected).JSON, Actual: value.Encode(actual).JSON}
	return verdict
}

// Reading returns an expectation that converts the first value before judging it.
func (expect Expectation) Reading(convert func(value.Value) value.Value) Expectation {
	return func(s plan.Sighting) Verdict {
		first := &s.Values[0]
		if !first.Opaque {
			first.Value = convert(first.Value)
		}
		return expect(s)
	}
}

// AtLeast expects the first value to be at least the second. A null pointer counts as 0.
func AtLeast(function string) Expectation {
	return func(s plan.Sighting) Verdict {
		actual, bound := s.Values[0].Value, s.Values[1].Value
		if actual == nil {
			actual = int64(0)
		}
		if !reaches(actual, bound) {
			return differs(bound, actual, "%s returned %s, expected at least %s", function, Quote(actual), value.Str(bound))
		}
		return Pass("%s returned %s, at least %s", function, Quote(actual), value.Str(bound))
	}
}

// reaches reports whether actual >= bound. Integers are compared exactly; NaN and strings give false.
func reaches(actual, bound value.Value) bool {
	got, _ := value.BigInt(actual)
	least, _ := value.BigInt(bound)
	if got != nil && least != nil {
		return got.Cmp(least) >= 0
	}
	number, isNumber := value.Float(actual)
	limit, err := value.Coerce("float", bound)
	return isNumber && err == nil && number >= limit.(float64)
}

// StartsWith expects bytes with a prefix.
func StartsWith(subject string, prefix value.Bytes) Expectation {
	return func(s plan.Sighting) Verdict {
		actual := s.Values[0].Value
		if data, ok := actual.(value.Bytes); ok && bytes.HasPrefix(data, prefix) {
			return Pass("%s %s", subject, Quote(actual))
		}
		return differs(value.AsText(prefix), value.AsText(actual), "%s %s, which does not start with %s", subject, Quote(actual), Quote(prefix))
	}
}

// BothWays expects a checksum computed chunk by chunk to equal the one computed in a single call.
func BothWays(function string) Expectation {
	return func(s plan.Sighting) Verdict {
		folded, whole := s.Values[0].Value, s.Values[1].Value
		if !value.Equal(whole, folded) {
			return differs(whole, folded, "%s gave %s over the chunks, but %s in one call", function, Quote(folded), Quote(whole))
		}
		return Pass("%s gave %s both ways", function, Quote(whole))
	}
}

// Restored explains bytes that did not survive a round trip.
func Restored(label string) Expectation {
	return func(s plan.Sighting) Verdict {
		result, _ := value.Data(s.Values[0].Value)
		original, _ := value.Data(s.Values[1].Value)
		at := 0
		for at < min(len(original), len(result)) && original[at] == result[at] {
			at++
		}
		if s.Values[0].Opaque || s.Values[1].Opaque {
			return Fail("%s: the bytes came back changed", label)
		}
		return Fail("%s: %d bytes came back as %d, which first differ at offset %d", label, len(original), len(result), at)
	}
}

// HoldsAll expects every membership test to be true. There is one test for each of members.
func HoldsAll(members value.List) Expectation {
	return func(s plan.Sighting) Verdict {
		var absent []string
		for i, held := range s.Values {
			if held.Value != true {
				absent = append(absent, phrase.Brief(value.Repr(members[i])))
			}
		}
		if absent != nil {
			return Fail("it does not hold %s", strings.Join(absent, ", "))
		}
		return Verdict{Passed: true}
	}
}

// Contains expects a stream to hold a text.
func Contains(name, text string) Expectation {
	return func(s plan.Sighting) Verdict {
		data, _ := value.Data(s.Values[0].Value)
		switch {
		case bytes.Contains(data, []byte(text)):
			return Pass("%s holds %s", name, Quote(text))
		case s.Values[0].Truncated:
			return Fail("the command wrote %s, and the start of %s does not hold %s", backend.TooMuch, name, Quote(text))
		}
		return lacking(name+" does not hold "+Quote(text), data)
	}
}

// Matches expects a stream in which a regular expression is found.
func Matches(name, text string, multiline bool) Expectation {
	return func(s plan.Sighting) Verdict {
		data, _ := value.Data(s.Values[0].Value)
		pattern, err := pyregex.Compile(text, multiline)
		found := false
		if err == nil {
			found, err = pattern.Search(strings.ToValidUTF8(string(data), "\ufffd"))
		}
		switch {
		case err != nil:
			return Fail("%v", err)
		case found:
			return Pass("%s matches %s", name, phrase.Brief(text))
		}
		return lacking(name+" does not match "+phrase.Brief(text), data)
	}
}

func lacking(claim string, data []byte) Verdict {
	if len(data) == 0 {
		return Fail("%s: it is empty", claim)
	}
	return Fail("%s: it is %s", claim, Quote(string(data)))
}

// Whole returns an expectation that also fails if the stream was truncated, since the missing part could change the
// result.
func (expect Expectation) Whole() Expectation {
	return func(s plan.Sighting) Verdict {
		if s.Values[0].Truncated {
			return Fail("the command wrote %s", backend.TooMuch)
		}
		return expect(s)
	}
}

// ExitStatus expects a command's status, which field states. The second value is standard error.
func ExitStatus(want value.Value, field string, checksStderr bool) Expectation {
	return func(s plan.Sighting) Verdict {
		actual := s.Values[0].Value
		stderr, _ := value.Data(s.Values[1].Value)
		if want == actual {
			verdict := Pass("exited with status %v", actual)
			if actual != int64(0) && !checksStderr && brokenOutput().Match(stderr) {
				verdict.warn("the command gave this status as it crashed; if it should, check its standard error")
			}
			return verdict
		}
		verdict := differs(want, actual, "exited with status %v, expected %s", actual, value.Repr(want))
		if !isBrokenRun(actual.(int64), stderr) {
			verdict.Evidence.Mismatch.Field = field
		}
		return verdict
	}
}

// omitted, as an Evidence.Output, means that the output is to stay empty instead of defaulting to what the target
// printed.
const omitted = "\x00"

// OfRun adapts an expectation about one stream of a command. The step must report that stream, the exit status and
// standard error. If the command failed and the spec states no status, the pass is weak, unless the stream is standard
// error, where a failure is natural.
func (expect Expectation) OfRun(isComplaint, statesStatus bool) Expectation {
	return func(s plan.Sighting) Verdict {
		status, stderr := s.Values[1].Value.(int64), s.Values[2].Value.(value.Bytes)
		s.Values = s.Values[:1]
		verdict := expect(s)
		if !verdict.Passed && status != 0 {
			verdict.Message += fmt.Sprintf("; the command exited with status %d", status)
		}
		if status != 0 && !statesStatus && (!isComplaint || isBrokenRun(status, stderr)) {
			verdict.warn(fmt.Sprintf("the command failed with status %d; add `expected_exit: %[1]d` if it should", status))
		}
		if verdict.Evidence != nil && verdict.Evidence.Mismatch != nil { // The mismatch already shows standard output.
			var rest process.Tail
			_, _ = rest.Write(stderr)
			verdict.Evidence.Output = cmp.Or(rest.String(), omitted)
		}
		return verdict
	}
}
