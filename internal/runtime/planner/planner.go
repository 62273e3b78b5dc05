// Package planner turns each kind of invariant into a plan and its expectations.
// It is the only part of the runtime that reads an invariant's fields.
package planner

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// Planner plans for one library.
type Planner struct {
	Target backend.Target
	// paths caches parsed access paths, because all the rows of a table share one.
	paths map[string][]link
}

// builder makes the check of one invariant or call.
type builder struct {
	*Planner
	*judge.Check
	inv *spec.Invariant
}

// planners has, for each driver, a function for each kind that it runs.
var planners = map[kinds.Family]map[string]func(builder){
	kinds.Python: pythonKinds, kinds.Node: nodeKinds, kinds.C: cKinds, kinds.Command: commandKinds,
}

// Driver returns the family of the driver that runs an invariant. That is the library's own, except for a command kind
// in a Node spec.
func (p *Planner) Driver(inv *spec.Invariant) kinds.Family {
	if inv.Kind.On == kinds.Command {
		return kinds.Command
	}
	return p.Target.Library.Backend.Driver
}

// Invariant plans a valid invariant. Use Call for the kind `outcome`, and Script for `steps`.
func (p *Planner) Invariant(inv *spec.Invariant) *judge.Check {
	b := builder{p, &judge.Check{Plan: plan.Plan{Timeout: inv.Timeout(p.Target.Timeout)}}, inv}
	for _, field := range inv.Fields {
		if strings.HasSuffix(field.Name, "args") && inv.Kind.Field(field.Name) == nil && value.Truthy(field.Plain.JSON) {
			b.Doubt("nothing takes `%s`, which is no field of %s; remove it", field.Name, inv.KindName)
		}
	}
	if build := planners[p.Driver(inv)][inv.KindName]; build != nil {
		build(b)
	} else {
		b.Refuse("%s cannot run on %s", inv.KindName, p.Target.Library)
	}
	return b.finish()
}

// Call is one call of an `outcome` function, with its binding applied.
type Call struct {
	// Function is the name in the target. A command has none.
	Function string
	// Via, unless nil, is a lambda to call instead.
	Via  *syntax.Expr
	Args []value.Value
	// Kwargs is nil if there are none.
	Kwargs *value.Map
	// Setup and Env are as in a Plan.
	Setup value.List
	Env   *value.Map
	// Stdin is nil, text or bytes.
	Stdin value.Value
	spec.Prototype
	RejectsWith value.List
	// Timeout is the Target's if zero.
	Timeout time.Duration
	// Likely, unless nil, is the result that the caller expects. The target sends the result back only if it differs.
	Likely value.Value
}

// Call plans a call whose result is observed.
func (p *Planner) Call(call Call) *judge.Check {
	b := builder{Planner: p, Check: &judge.Check{Plan: plan.Plan{Timeout: cmp.Or(call.Timeout, p.Target.Timeout), View: plan.Data}}}
	b.RejectsWith, b.TestsInterpreter = call.RejectsWith, p.testsInterpreter()
	b.Setup, b.Env = call.Setup, call.Env
	library := p.Target.Library
	switch {
	case call.Kwargs == nil, library.Backend.Keywords:
	case library.Backend.Options:
		call.Args, call.Kwargs = append(slices.Clip(call.Args), call.Kwargs), nil
	default:
		b.Refuse("%s takes no keyword arguments", library)
	}
	if call.Via != nil {
		b.View = plan.Steps // The workers support lambdas and names only under this view.
		b.Observe(nil, b.via(call.Via).CallWith(plan.Consts(call.Args...), call.Kwargs))
		return b.finish()
	}
	switch library.Backend.Driver {
	case kinds.Python:
		b.ObserveUnless(call.Likely, b.pythonCall(call))
	case kinds.Node:
		b.Observe(nil, b.nodeCall(call))
	case kinds.C:
		b.Observe(nil, b.cCall(call))
	case kinds.Command:
		b.Observe(nil, plan.Library.CallWith(plan.Consts(call.Args...), value.MapOf("stdin", call.Stdin)))
	default:
		b.Observe(nil, plan.Library.Get(call.Function).CallWith(plan.Consts(call.Args...), call.Kwargs))
	}
	return b.finish()
}

// finish returns the check. A refused check loses its steps, but is still sent so that results stay in order.
func (b builder) finish() *judge.Check {
	if b.Err != nil {
		b.Plan = plan.Plan{Timeout: b.Timeout}
	}
	if b.Target.Debugger != nil && b.inv != nil {
		b.Locate(b.inv)
	}
	return b.Check
}

// equal expects what a field states.
func (b builder) equal(field string) judge.Equal {
	return judge.Equal{Want: b.inv.Get(field), Field: field, Written: b.inv.Plain(field), Tolerance: b.inv.Number("tolerance")}
}

// needs warns if a field holds arguments that no call takes. taker names what the spec would have to add.
func (b builder) needs(field string, isTaken bool, taker string) {
	if !isTaken && len(b.inv.List(field)) > 0 {
		b.Doubt("nothing takes `%s`; add %s, or remove them", field, taker)
	}
}

func (b builder) raises(quote func(any) string) judge.Raises {
	return judge.Raises{Class: b.inv.Text("expected_exception"), Text: b.inv.Text("expected_message"), Quote: quote}
}

func (b builder) data(field string) value.Bytes { return b.inv.Base64(field) }

// dataList returns the bytes of each item of a field.
func (b builder) dataList(field string) (all []value.Bytes) {
	for _, text := range b.inv.List(field) {
		data, _ := value.DecodeBase64(value.Str(text))
		all = append(all, data)
	}
	return all
}

// sandbox has the plan run in a folder made from `setup`, even if that is not given.
func (b builder) sandbox() { b.Setup = append(value.List{}, b.inv.List("setup")...) }

// Constant judges `constant_eq`, which needs no library. It returns false for an undeclared name.
func Constant(s *spec.Spec, inv *spec.Invariant) (judge.Verdict, bool) {
	name := inv.Text("name")
	actual, declared := s.Constant(name)
	actual, _ = value.PlainOf(actual).Decode()
	verdict := builder{inv: inv}.equal("expected_value").Judge(plan.Sighting{Values: []plan.Seen{{Value: actual}}})
	if verdict.Passed {
		verdict.Message = "the spec's own constant is equal; the library was not asked"
	} else {
		verdict.Evidence.Call = name
	}
	return verdict, declared
}
