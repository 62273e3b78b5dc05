package judge

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// longestKept is the size in bytes of the largest actual value that a mismatch keeps.
const longestKept = 1 << 20

// Equal expects the first value to equal Want.
type Equal struct {
	Want value.Value
	// FromTarget takes Want from the second value.
	FromTarget bool
	Tolerance  float64
	// ByTarget lets the target's own == decide, unless there is a tolerance or Want contains NaN.
	ByTarget bool
	// NullIsZero lets a null pointer equal 0.
	NullIsZero bool
	// InText applies the tolerance to the numbers inside text.
	InText bool

	// Field names the field that states Want, and Written is its value as the spec spells it. Both are optional.
	Field   string
	Written value.Plain
	// Spell converts the actual value into the form that Field takes, and reports whether it could. If it is nil, any
	// value fits.
	Spell func(actual value.Value) (value.Value, bool)

	// Subject, such as "pow returned", starts the message. With none, it is "expected X, got Y".
	Subject string
	// About says which of several comparisons this is, and Hint follows a failure's message.
	About, Hint string
}

// Judge implements Expectation.
func (e Equal) Judge(s plan.Sighting) Verdict {
	actual := s.Values[0]
	if len(s.Values) > 1 && e.FromTarget {
		e.Want = s.Values[1].Value
	}
	if s.Equal || e.admits(actual) {
		if e.Subject == "" {
			return Verdict{Passed: true}
		}
		return Pass("%s %s", e.Subject, Quote(actual.Value))
	}
	if items, isTuple := actual.Value.(value.Tuple); isTuple && value.TypeName(e.Want) == value.TypeName(value.List{}) {
		actual.Value = value.List(items)
	}
	mismatch := e.mismatch(actual)
	got, want := Quote(actual.Value), Quote(e.Want)
	if strings.Contains(got, "…") || strings.Contains(want, "…") {
		got, want = phrase.Contrast(quoteWhole(actual.Value), quoteWhole(e.Want), phrase.BriefLength)
	}
	message := fmt.Sprintf("%s %s, expected %s", e.Subject, got, want)
	if e.Subject == "" {
		want, got = phrase.Contrast(value.Source(mismatch.Expected), whole(actual), phrase.BriefLength)
		message = "expected " + want + ", got " + got
	}
	if e.About != "" {
		message = e.About + ": " + message
	}
	return Verdict{Message: message + e.Hint, Evidence: &backend.Evidence{Mismatch: mismatch}}
}

// CompareThroughEq expects answer, the result of actual.__eq__(expected), to be true. A failure shows actual and
// expected.
func (c *Check) CompareThroughEq(answer, actual plan.Expr, expected value.Value) {
	var sides Verdict
	c.Add(plan.Step{Mode: plan.Test, Exprs: []plan.Expr{answer, actual}}, func(s plan.Sighting) Verdict {
		// The field `expected` holds the result of __eq__, so this value must not be written there.
		s.Values[1].Inexact = true
		sides = (Equal{Want: expected, ByTarget: true}).Judge(plan.Sighting{Values: s.Values[1:]})
		if s.Values[0].Value != false {
			sides.Message += ", and its __eq__ gave " + brief(s.Values[0])
		}
		return Verdict{Passed: true}
	})
	c.Compare(func(s plan.Sighting) Verdict {
		if s.Equal || sides.Passed {
			return Equal{Want: true, ByTarget: true}.Judge(s)
		}
		return sides
	}, answer, plan.Const(true))
}

func (e Equal) admits(actual plan.Seen) bool {
	want, isText := e.Want.(string)
	got, gotText := actual.Value.(string)
	switch {
	case e.ByTarget && e.Tolerance == 0 && !holdsFloat(e.Want, math.IsNaN):
		return false
	case actual.Opaque:
		return actual.Numeric != nil && value.Within(e.Want, actual.Numeric, e.Tolerance)
	case e.NullIsZero && actual.Value == nil && e.Want == int64(0):
		return true
	case e.InText && isText && gotText:
		return sameText(want, got, e.Tolerance)
	}
	return value.Within(e.Want, actual.Value, e.Tolerance)
}

func (e Equal) mismatch(actual plan.Seen) *backend.Mismatch {
	m := &backend.Mismatch{Expected: e.Written.JSON, Actual: actual.Value, Tolerance: e.Tolerance}
	if m.Expected == nil {
		m.Expected = value.Encode(e.Want).JSON
	}
	m.Opaque = actual.Opaque
	if m.Opaque {
		m.Actual = describe(actual)
		return m
	}
	if len(value.JSON(actual.Value)) > longestKept {
		m.Actual, m.Opaque = "<too large to show> "+brief(actual), true
		return m
	}
	m.Actual = value.Encode(actual.Value).JSON
	fits := true
	if e.Spell != nil {
		m.Actual, fits = e.Spell(actual.Value)
	}
	if fits && !actual.Inexact {
		m.Field = e.Field
	}
	return m
}

func holdsFloat(v value.Value, matches func(float64) bool) (found bool) {
	f, isFloat := v.(float64)
	value.MapChildren(v, func(child value.Value) value.Value {
		found = found || holdsFloat(child, matches)
		return nil
	})
	return found || isFloat && matches(f)
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?`)
})

// sameText reports whether two texts are the same, allowing the numbers in them to differ by the tolerance.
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

// describe returns the description of an opaque value, and adds its type if the description does not mention it.
func describe(seen plan.Seen) string {
	text := value.Str(seen.Value)
	if strings.Contains(text, seen.Type) {
		return text
	}
	return fmt.Sprintf("%s (of type %s)", seen.Value, seen.Type)
}

// whole prints a value as ZSDL, or the description of an opaque one.
func whole(seen plan.Seen) string {
	if seen.Opaque {
		return describe(seen)
	}
	return value.Source(seen.Value)
}

func brief(seen plan.Seen) string { return phrase.Brief(whole(seen)) }

// Quote prints a value briefly, as C would spell it.
func Quote(v value.Value) string {
	data, _ := value.Data(v)
	if len(data) > phrase.BriefLength {
		return fmt.Sprintf("%q… (%d bytes)", data[:phrase.BriefLength], len(data))
	}
	return quoteWhole(v)
}

func quoteWhole(v value.Value) string {
	data, isData := value.Data(v)
	switch {
	case v == nil:
		return "NULL"
	case !isData:
		return value.Repr(v)
	}
	return fmt.Sprintf("%q", data)
}
