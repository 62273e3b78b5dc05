package parity

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// Status is the verdict on one name.
type Status string

// The statuses, from the worst.
const (
	Differs     Status = "differs"
	Missing     Status = "missing"
	NotCompared Status = "not_compared"
	Same        Status = "same"
)

// Report is the result of a comparison. Its texts are the libraries': escape them wherever they are shown.
type Report struct {
	Original string `json:"original"`
	Port     string `json:"port"`
	Seed     uint64 `json:"seed"`
	// Calls counts those that were made on the original.
	Calls int `json:"calls"`
	// Branches is the share of the original's lines and branches that ran, in percent, or nil if that is not known.
	Branches *int `json:"branches"`
	// OutOfTime says that the search had not come to rest.
	OutOfTime bool       `json:"out_of_time"`
	Names     []*Verdict `json:"names"`
}

// Verdict is what is known of one public name.
type Verdict struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Inputs counts those that were compared, and Skipped those that could not be.
	Inputs   int       `json:"inputs"`
	Skipped  int       `json:"skipped"`
	Branches *int      `json:"branches"`
	Reason   string    `json:"reason"`
	Examples []Example `json:"examples"`
}

// Example is steps that pass on the original and fail on the port.
type Example struct {
	Steps    string `json:"steps"`
	Original string `json:"original"`
	Port     string `json:"port"`
	// Like is an earlier name that seems to differ for the same cause, or "".
	Like string `json:"like"`
	// IsLocal says that the original's answer depends on this machine. Steps then has the calls alone.
	IsLocal bool `json:"local"`
	// IsOfClass says that both raise, and differ only in the class.
	IsOfClass bool `json:"-"`
}

// OwnExamples leaves out those whose cause an earlier name has shown.
func (v *Verdict) OwnExamples() []Example {
	return slices.DeleteFunc(slices.Clone(v.Examples), func(e Example) bool { return e.Like != "" })
}

// With returns the names that have a status.
func (r *Report) With(status Status) []*Verdict {
	return slices.DeleteFunc(slices.Clone(r.Names), func(v *Verdict) bool { return v.Status != status })
}

func (c *comparison) report(ctx context.Context, findings []*witness, isFinished bool) *Report {
	r := &Report{Original: describe(ctx, c.engine.Runners[0]), Port: describe(ctx, c.port), Seed: c.Seed, Calls: c.engine.Calls}
	r.OutOfTime, r.Names = !isFinished, []*Verdict{}
	code, _ := c.engine.Runners[0].Listing(ctx, plan.List) // Not every backend can show its code.
	r.Branches = c.share(code)
	missing := map[string]bool{}
	var shown []*witness
	for _, t := range c.engine.Targets {
		own := c.tally(t)
		missing[t.Name.Name] = c.missing[t] || own.isMissing
		if !t.IsWanted || missing[t.Class] || t.IsFound && own.compared == 0 && !own.isMissing {
			continue
		}
		v := &Verdict{Name: t.Name.Name, Status: Same, Inputs: own.compared, Skipped: own.skipped + own.unsteady, Examples: []Example{}}
		for _, w := range findings {
			if w.target() == t && len(v.Examples) < mostExamples {
				example := c.showable(ctx, w, c.example)
				example.Like = firstAlike(w, shown)
				if example.Like == "" {
					shown = append(shown, w)
				}
				v.Status, v.Examples = Differs, append(v.Examples, example)
			}
		}
		switch reason := c.whyNotCompared(t); {
		case v.Status == Differs:
		case missing[t.Name.Name]:
			v.Status, v.Examples = Missing, c.exampleOfUse(ctx, t)
		case reason != "":
			v.Status, v.Reason = NotCompared, reason
		default:
			v.Branches = c.share(slices.DeleteFunc(slices.Clone(code), func(f reach.Function) bool { return !isCodeOf(f, t) }))
		}
		r.Names = append(r.Names, v)
	}
	return r
}

func isCodeOf(f reach.Function, t *engine.Target) bool {
	own, _, _ := strings.Cut(f.Name, ".<locals>")
	return own == t.Name.Name || t.Kind == outline.Class && (own == t.Name.Name+".__init__" || own == t.Name.Name+".__new__")
}

func (c *comparison) share(code []reach.Function) *int {
	total, reached := 0, 0
	for _, f := range code {
		for _, spot := range f.Spots {
			total++
			if c.engine.Reached(engine.LineFeature(f.File, spot)) {
				reached++
			}
		}
	}
	if total == 0 {
		return nil
	}
	return new(100 * reached / total)
}

// whyNotCompared returns "" if enough was compared to call the name the same.
func (c *comparison) whyNotCompared(t *engine.Target) string {
	const enough = 20
	own := c.tally(t)
	returns := slices.ContainsFunc(t.Pool, (*engine.Trial).Returned)
	switch {
	case c.foreign[t] != "":
		return c.foreign[t]
	case own.unsteady > own.returned:
		return "its answers change from run to run"
	case t.Trouble != "":
		return t.Trouble
	case own.returned < enough && own.skipped > 4*own.returned && own.skipped > enough:
		return own.reason
	case own.returned > 0 && own.compared < enough && t.IsCalled() && len(t.Parameters) > 0 && !c.engine.IsAtRest(t):
		return "the time ran out after only a few inputs; --time gives more"
	case own.returned > 0 && own.returned < enough && returns && !t.HasWorked():
		return "it returned only for arguments of types that it does not seem to be for"
	case own.returned > 0:
		return ""
	case own.skipped > 0:
		return own.reason
	case own.compared > 0 && !returns && t.RefusesAll():
		return ""
	case own.compared > 0:
		return "no input was found that it accepts"
	case own.cutShort > 0:
		return "the port does not get as far as this call, since an earlier step differs"
	}
	return c.engine.Reason(t)
}

func (c *comparison) steps(t *engine.Trial, chosen engine.Fact) string {
	last := len(t.Script) - 1
	isChosen := func(step int, f engine.Fact) bool { return step == last && f.Key() == chosen.Key() }
	return strings.TrimSuffix(c.engine.Printer().Steps(c.engine.Statements(t, isChosen)), "\n")
}

func (c *comparison) example(w *witness) Example {
	t := w.upToStep()
	answer := &t.Answers[w.step]
	fact, isOfFact := answer.Find(w.key)
	if !isOfFact && len(answer.Facts) > 0 && answer.Raised == nil {
		fact = answer.Facts[0]
	}
	example := Example{Original: c.tell(*answer, fact), IsOfClass: w.way == otherClass}
	if w.step >= len(w.port.Answers) {
		example.Steps, example.Port = c.steps(t, fact), w.port.Fault.Message
		return example
	}
	reply := w.port.Answers[w.step]
	other, isThere := c.judge.counterpart(fact, reply)
	if !isThere && len(reply.Facts) > 0 {
		other = reply.Facts[0]
	}
	example.Port = c.tell(reply, other)
	// `==` does not tell 1 from 1.0, and holds of no NaN.
	isBlind := fact.Literal == "" && (isThere && isOfFact && value.Equal(fact.Value, other.Value) ||
		strings.Contains(value.Repr(fact.Value), "nan"))
	if isBlind && fact.Form == plan.WholeForm && !c.judge.isAcross && !c.engine.Printer().JavaScript {
		fact.Form, fact.Value = "repr(_)", value.Repr(fact.Value)
		answer.Facts = append(slices.Clip(answer.Facts), fact)
	}
	example.Steps = c.steps(t, fact)
	return example
}

// exampleOfUse returns one for a name that the port lacks, if the original has answered a call.
func (c *comparison) exampleOfUse(ctx context.Context, target *engine.Target) []Example {
	usable := slices.DeleteFunc(slices.Clone(target.Pool), func(t *engine.Trial) bool { return !t.Returned() || len(t.Last().Facts) == 0 })
	if len(usable) == 0 {
		return []Example{}
	}
	t := slices.MinFunc(usable, func(a, b *engine.Trial) int {
		return cmp.Or(a.Script.Misfits()-b.Script.Misfits(), a.Script.Size()-b.Script.Size())
	})
	example := c.showable(ctx, &witness{difference: difference{step: len(t.Script) - 1}, original: t}, func(w *witness) Example {
		fact, _ := w.original.Last().Find(t.Last().Facts[0].Key())
		return Example{Steps: c.steps(w.original, fact), Original: c.tell(w.original.Last(), fact)}
	})
	example.Port = "has no " + target.Name.Name
	return []Example{example}
}

// tell says in a few words what a step gave.
func (c *comparison) tell(answer engine.Answer, f engine.Fact) string {
	const longest = 2000
	shown := phrase.Shorten(c.engine.Printer().Expr(f.Expected()), longest)
	switch {
	case answer.Raised != nil:
		return answer.Raised.Message
	case f.Form == plan.TypeForm:
		return "an object of type " + value.Str(f.Value)
	case f.Form == plan.PrintedForm:
		return "prints " + shown
	case answer.Awaited:
		return shown + ", once awaited"
	case answer.Taken != 0 && f.IsResult:
		return "an iterator over " + shown
	}
	return shown
}
