package checker

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// isAnswer reports whether the missing fields are the answer of an `outcome`.
func isAnswer(kindName string, missing []string) bool {
	return kindName == outcome.KindName && missing[0] == string(outcome.Returns)
}

// unanswered returns the diagnostic for a case with no answer. It has its own code, by which `zsdl corpus record` finds
// the cases to fill in.
func unanswered(d draft) source.Diagnostic {
	return diagnostic(codes.NoAnswer, place{d.origin.File, d.origin.Head},
		"this case has no answer: give `expected`, `accepts` or `rejects`, or run `zsdl corpus record`")
}

func (c *checker) outcomeRules(fields entries) {
	c.refuseFalse(fields)
	if skip := fields.given("skip"); skip != nil {
		for _, reason := range skip.members() {
			c.implementationName(reason)
		}
	}
	differs := fields.given("differs")
	if differs == nil {
		return
	}
	required := fields.outcome()
	for _, known := range differs.members() {
		c.implementationName(known)
		c.refuseFalse(known.members())
		if required.Admits(known.members().outcome(), 0) {
			c.reportf(codes.ConflictingFields, known.place(), "this is no difference: the case itself %s", required)
		}
	}
}

func (es entries) outcome() outcome.Outcome {
	return outcome.Read(func(name string) (value.Value, bool) {
		v, _ := value.PlainOf(es.getOr(name, nil)).Decode()
		return v, es.find(name) != nil
	})
}

// refuseFalse reports `rejects: false` and the like, which do not say what the answer is.
func (c *checker) refuseFalse(fields entries) {
	for _, kind := range outcome.Flags {
		e := fields.find(string(kind))
		if e != nil && e.value == false {
			c.reportf(codes.WrongType, e.place(),
				"`%s` can only be true; state what does happen, with `expected`, `accepts: true` or `rejects: true`", e.name)
		}
	}
}

func (c *checker) implementationName(e entry) {
	labels := spec.Labels(c.spec)
	if slices.Contains(labels, e.name) {
		return
	}
	c.reportUndeclared(diagnostic(codes.BadBinding, e.keyPlace(), "`implementations` has no `%s`", e.name), e.name, labels, "")
}
