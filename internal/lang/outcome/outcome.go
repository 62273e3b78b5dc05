// Package outcome describes what a function does with an input, in terms that mean the same in every language: it
// returns a value, accepts, rejects or crashes.
package outcome

import (
	"math"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Kind is how a call ends, named by the field that records it.
type Kind string

// The kinds. The zero Kind is a case with no answer yet.
const (
	Returns Kind = "expected"
	// AnyOf means returning one of several values. A case can require it, but it is never observed.
	AnyOf Kind = "any_of"
	// Accepts means returning a value that does not matter or is not data.
	Accepts Kind = "accepts"
	Rejects Kind = "rejects"
	// Crashes includes a time-out. It can be a known difference, but never what
	// a case requires.
	Crashes Kind = "crashes"
)

// Flags lists the kinds whose field holds `true` and no value.
var Flags = []Kind{Accepts, Rejects, Crashes}

// HasValue reports whether an outcome of this kind says what is returned.
func (k Kind) HasValue() bool { return k == Returns || k == AnyOf }

// Outcome is a recorded or an observed answer.
type Outcome struct {
	Kind Kind
	// Value is the decoded value for Returns, or the list of allowed values for AnyOf.
	Value value.Value
}

// Read finds the outcome among a record's fields.
func Read(lookup func(field string) (value.Value, bool)) Outcome {
	// In a table that mixes answers, a rejected row has a null `expected` cell.
	for _, kind := range Flags {
		v, _ := lookup(string(kind))
		if v == true {
			return Outcome{Kind: kind}
		}
	}
	allowed, _ := lookup(string(AnyOf))
	if allowed != nil {
		return Outcome{AnyOf, allowed}
	}
	if v, ok := lookup(string(Returns)); ok {
		return Outcome{Returns, v}
	}
	return Outcome{}
}

// Field returns the name and the decoded value of the field that records o.
func (o Outcome) Field() value.Entry {
	if o.Kind.HasValue() {
		return value.Entry{Key: string(o.Kind), Value: o.Value}
	}
	return value.Entry{Key: string(o.Kind), Value: true}
}

// Admits reports whether an observed outcome satisfies the recorded outcome o.
func (o Outcome) Admits(observed Outcome, tolerance float64) bool {
	switch o.Kind {
	case Returns:
		return observed.Kind == Returns && value.Within(o.Value, observed.Value, tolerance) &&
			(tolerance > 0 || keepsSigns(o.Value, observed.Value))
	case AnyOf:
		allowed, _ := value.Items(o.Value)
		return slices.ContainsFunc(allowed, func(v value.Value) bool { return Outcome{Returns, v}.Admits(observed, tolerance) })
	case Accepts:
		return observed.Kind == Returns || observed.Kind == Accepts
	}
	return o.Kind != "" && o.Kind == observed.Kind
}

// keepsSigns reports whether every -0.0 in expected is also negative in actual. The two must be otherwise equal.
func keepsSigns(expected, actual value.Value) bool {
	switch want := expected.(type) {
	case float64:
		got, _ := actual.(float64)
		return want != 0 || !math.Signbit(want) || math.Signbit(got)
	case *value.Map:
		for key, item := range want.All() {
			if !keepsSigns(item, actual.(*value.Map).Get(key)) {
				return false
			}
		}
	}
	wanted, _ := value.Items(expected)
	got, _ := value.Items(actual)
	return slices.EqualFunc(wanted, got, keepsSigns)
}

// String describes the outcome briefly, as a verb phrase.
func (o Outcome) String() string {
	switch o.Kind {
	case "":
		return "has no answer"
	case Returns:
		return "returns " + Brief(o.Value)
	case AnyOf:
		return "returns one of " + Brief(o.Value)
	}
	return string(o.Kind)
}

// Brief prints a value as ZSDL, cut to fit in a message.
func Brief(v value.Value) string { return phrase.Shorten(value.Source(v), BriefLength) }

// BriefLength is where Brief cuts a value.
const BriefLength = 160
