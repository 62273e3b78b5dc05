package plan

import (
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Every worker takes the same requests and gives the same replies, whatever its codec.
//
//	request   {steps: [[mode, [EXPR…], name, class, text]…], view, module, sandbox, env, hold, cover}
//	EXPR      [op, detail, EXPR…]
//	reply     null, or {sightings: [{step, values: [SEEN…], equal}…], fault, warnings, uncalled, reached, denied},
//	          or {restart} for a new process
//	denied    {deed, path}, from a worker's guard
//	SEEN      {value} or {opaque}, with type, shown, literal, numeric, inexact and warning
//	fault     {cause, step, message, trace, classes, has_class, has_text, wrong_arity, unknown, known}
//
// A request and its reply may also have `wrong`; see that package.
// A key whose value would be empty may be left out. A target can write to the
// worker's descriptors, so a part of the wrong type reads as absent.

// Request returns the plan as it is sent. sandbox is the folder made from Setup. The steps
// stay a []Step, since making lists of them costs more than a call; a codec writes them as Wire would.
func (p *Plan) Request(sandbox string) *value.Map {
	request := value.NewMap(value.Entry{Key: "steps", Value: p.Steps}, value.Entry{Key: "view", Value: string(p.View)})
	for _, option := range [...][2]string{{"module", p.Module}, {"sandbox", sandbox}, {"cover", string(p.Cover)}} {
		if option[1] != "" {
			request.Set(option[0], option[1])
		}
	}
	if p.Env.Len() > 0 {
		request.Set("env", p.Env)
	}
	if p.Wrong != nil {
		request.Set("wrong", p.Wrong.Wire())
	}
	if p.Confirm {
		request.Set("hold", true)
	}
	return request
}

// Wire returns the step as data.
func (s Step) Wire() value.List {
	return value.List{string(s.Mode), value.ListOf(s.Exprs, Expr.wire), s.Name, s.Class, s.Text}
}

func (e Expr) wire() value.List {
	list := append(make(value.List, 0, 2+len(e.Operands)), string(e.Op), e.Detail)
	for _, operand := range e.Operands {
		list = append(list, operand.wire())
	}
	return list
}

// ReadRequest undoes Request, for a worker that is written in Go.
func ReadRequest(request *value.Map) *Plan {
	p := &Plan{View: View(request.Text("view")), Env: request.Map("env"), Wrong: wrong.ReadLibrary(request.Map("wrong"))}
	for _, item := range request.List("steps") {
		step := item.(value.List)
		p.Steps = append(p.Steps, Step{
			Mode: Mode(step[0].(string)), Exprs: readExprs(step[1].(value.List)),
			Name: step[2].(string), Class: step[3].(string), Text: step[4].(string),
		})
	}
	return p
}

func readExprs(items value.List) (exprs []Expr) {
	for _, item := range items {
		parts := item.(value.List)
		exprs = append(exprs, Expr{Op(parts[0].(string)), parts[1], readExprs(parts[2:])})
	}
	return exprs
}

// Reply returns the observation as a worker that is written in Go sends it.
func (o *Observation) Reply() *value.Map {
	reply := value.MapOf("warnings", value.Texts(o.Warnings), "sightings", value.ListOf(o.Sightings, func(s Sighting) *value.Map {
		return value.MapOf("step", int64(s.Step), "equal", s.Equal, "values", value.ListOf(s.Values, func(seen Seen) *value.Map {
			key := "value"
			if seen.Opaque {
				key = "opaque"
			}
			return value.MapOf(key, seen.Value, "type", seen.Type)
		}))
	}))
	if o.Wrong.Met || o.Wrong.Calls != nil {
		reply.Set("wrong", o.Wrong.Wire())
	}
	if f := o.Fault; f != nil {
		reply.Set("fault", value.MapOf("cause", string(f.Cause), "step", int64(f.Step), "message", f.Message, "unknown", f.Unknown,
			"has_class", f.HasClass, "has_text", f.HasText))
	}
	return reply
}

// ReadReply reads what a worker sent.
func ReadReply(reply *value.Map) *Observation {
	if reply == nil {
		return new(Observation)
	}
	o := &Observation{Fault: ReadFault(reply.Map("fault")), Warnings: value.Strings(reply.List("warnings")), Uncalled: reply.List("uncalled")}
	o.Reached = reach.Read(reply.List("reached"))
	o.Wrong = wrong.ReadReport(reply.Map("wrong"))
	for _, item := range reply.List("sightings") {
		said, _ := item.(*value.Map)
		sighting := Sighting{Step: int(said.Int("step", -1)), Equal: said.Bool("equal")}
		for _, item := range said.List("values") {
			seen, _ := item.(*value.Map)
			sighting.Values = append(sighting.Values, readSeen(seen))
		}
		o.Sightings = append(o.Sightings, sighting)
	}
	return o
}

func readSeen(said *value.Map) Seen {
	seen := Seen{
		Value: said.Get("value"), Type: said.Text("type"), Shown: said.Text("shown"), Numeric: said.Get("numeric"),
		Literal: said.Text("literal"), Inexact: said.Bool("inexact"), Warning: said.Text("warning"),
	}
	if said.Has("opaque") {
		seen.Value, seen.Opaque = said.Text("opaque"), true
	}
	return seen
}

// ReadFault returns nil for no mapping.
func ReadFault(said *value.Map) *Fault {
	if said == nil {
		return nil
	}
	return &Fault{
		Cause: Cause(said.Text("cause")), Step: int(said.Int("step", -1)), Message: said.Text("message"), Trace: said.Text("trace"),
		Classes: value.Strings(said.List("classes")), HasClass: said.Bool("has_class"), HasText: said.Bool("has_text"),
		WrongArity: said.Bool("wrong_arity"), Unknown: said.Text("unknown"), Known: value.Strings(said.List("known")),
	}
}
