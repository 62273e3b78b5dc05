package draft

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

const (
	// longestAnswer is the longest that a person is asked to review.
	longestAnswer = 2000
	// mostFacts are asserted of one object, besides those that no earlier row has.
	mostFacts = 4
)

// state chooses the facts that a row asserts, and writes its steps. They are nil if the last step would check nothing.
// asserted, unless nil, has the facts about new objects that earlier rows state, and gains this row's.
func (d *drafter) state(r *row, asserted map[string]bool) {
	last := len(r.Script) - 1
	chosen := map[string]bool{}
	counts := map[string]int{}
	for _, f := range r.Last().Facts {
		most := mostFacts
		if f.IsResult && r.Target().IsConstructor() {
			most = 1
		} else if f.IsResult {
			most *= 2
		}
		if d.isTelling(r, f) && (r.isNew(f, asserted) || counts[f.Subject] < most) {
			chosen[f.Key()] = true
			counts[f.Subject]++
		}
	}
	r.steps, r.text = nil, ""
	if len(chosen) == 0 && r.Last().Raised == nil {
		return
	}
	r.steps = d.engine.Statements(r.Trial, func(step int, f engine.Fact) bool {
		if step == last {
			return chosen[f.Key()]
		}
		// An object that a later step uses is checked by that step.
		return f.IsResult && f.Form == plan.WholeForm && f.Value != nil && d.isShort(f) && !r.Script.IsUsed(step)
	})
	r.text = strings.TrimSuffix(d.engine.Printer().Steps(r.steps), "\n")
}

func (d *drafter) isShort(f engine.Fact) bool {
	return f.CanState() && len(d.engine.Printer().Expr(f.Expected())) <= longestAnswer+longestAnswer/2
}

// isNew reports whether a fact about a new object is one that no earlier row states.
func (r *row) isNew(f engine.Fact, asserted map[string]bool) bool {
	key := r.Target().Name.Name + f.Form + f.Literal + value.Repr(f.Value)
	if asserted == nil || !f.IsResult || asserted[key] {
		return false
	}
	asserted[key] = true
	return true
}

// isTelling reports whether a fact says something of what the last step did.
func (d *drafter) isTelling(r *row, f engine.Fact) bool {
	earlier, wasThere := r.before.Find(f.Key())
	_, hasText := r.Last().Find(f.Subject + " str(_)")
	switch {
	case !d.isShort(f), strings.HasPrefix(f.Form, "type("), f.Form == "repr(_)" && hasText, wasThere && earlier.Same(f):
		return false
	case f.Literal == r.Target().Name.Name:
		return false // A name equals itself in any library.
	case f.IsArgument:
		return !f.IsIdle
	case !f.IsResult:
		return wasThere
	case f.Form == plan.WholeForm && f.Value == nil && !f.Opaque:
		// That a procedure returns nothing is no check of it.
		return slices.ContainsFunc(r.Target().Pool, func(t *engine.Trial) bool { return t.Result() != nil })
	}
	// An object's own text mostly says all that its attributes would.
	return !hasText || r.Target().IsConstructor() || f.Form == "str(_)" || f.Form == plan.PrintedForm
}

// excerpts stands in for the fact of a long text: its length, and a few lines that set it apart from the name's first answer.
func (d *drafter) excerpts(t *engine.Target, whole engine.Fact) (facts []engine.Fact) {
	const most, longest = 4, 300
	text := value.Str(whole.Value)
	if whole.Form == plan.PrintedForm {
		return nil
	}
	add := func(form string, v value.Value) {
		f := whole
		f.Form, f.Value = form, v
		if !slices.ContainsFunc(facts, func(other engine.Fact) bool { return other.Form == form }) {
			facts = append(facts, f)
		}
	}
	add("len("+whole.Form+")", int64(utf8.RuneCountInString(text)))
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(d.boilerplate[t], line) })
	for i := 0; i < len(lines); i += 1 + len(lines)/most {
		line := strings.TrimSpace(lines[i])
		if len(line) > longest {
			line = line[:phrase.CharacterStart(line, longest)]
		}
		if line != "" && utf8.ValidString(line) {
			add(value.Source(line)+" in "+whole.Form, true)
		}
	}
	d.boilerplate[t] = cmp.Or(d.boilerplate[t], text)
	return facts
}
