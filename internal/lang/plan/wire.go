package plan

import (
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Every worker takes the same requests and gives the same replies, whatever its codec.
//
//	request   {view, tolerance, port, module, sandbox, env, hold, cover}, and the steps:
//	          {code, consts} of a Program for Python and Node, and {steps: [STEP…], after, inputs} for a worker that is written in Go
//	STEP      [mode, id, [EXPR…], name, class, text, [STEP…], [STEP…]]
//	EXPR      [op, detail, EXPR…]
//	reply     null, or {sightings: [{step, values: [SEEN…], equal, raised}…], fault, items, held, unchecked, unreached,
//	          warnings, uncalled, reached, denied}, or {restart} for a new process
//	denied    {deed, path}, from a worker's guard
//	SEEN      {value} or {opaque}, with type, shown, literal, imports, numeric, inexact and warning
//	fault     {cause, step or line, message, trace, classes, has_class, has_text, wrong_arity, unknown, known}
//
// A request that is debugged has a `source`; see Source.Wire.
// A request and its reply may also have `wrong`; see that package.
// A key whose value would be empty may be left out. A target can write to the
// worker's descriptors, so a part of the wrong type reads as absent.

// Request encodes everything in the plan except its steps. sandbox is the folder that was made from Setup.
func (p *Plan) Request(sandbox string) *value.Map {
	request := value.NewMap(value.Entry{Key: "view", Value: string(p.View)})
	if p.Tolerance > 0 {
		request.Set("tolerance", p.Tolerance)
	}
	if p.IsPort {
		request.Set("port", true)
	}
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

// AddSteps adds the steps to a request. It is for workers written in Go; the others get a Program.
func (p *Plan) AddSteps(request *value.Map) {
	request.Set("steps", wireSteps(p.Steps))
	if p.Inputs.Len() > 0 {
		request.Set("inputs", p.Inputs)
	}
	if p.After != nil {
		request.Set("after", wireSteps(p.After))
	}
}

func wireSteps(steps []Step) value.List {
	return value.ListOf(steps, func(s Step) value.List {
		exprs := value.ListOf(s.Exprs, Expr.wire)
		return value.List{string(s.Mode), int64(s.ID), exprs, s.Name, s.Class, s.Text, wireSteps(s.Body), wireSteps(s.Else)}
	})
}

func (e Expr) wire() value.List {
	list := append(make(value.List, 0, 2+len(e.Operands)), string(e.Op), e.Detail)
	if f, isFunction := e.Detail.(*Function); isFunction {
		params := value.ListOf(f.Params, func(p Param) value.List { return value.List{p.Name, p.Mark, p.Default.wire()} })
		list[1] = value.List{f.Name, params, value.Texts(f.Locals), value.Texts(f.Globals), wireSteps(f.Body), f.IsGenerator}
	}
	for _, operand := range e.Operands {
		list = append(list, operand.wire())
	}
	return list
}

// ReadRequest decodes what Request and AddSteps encoded.
func ReadRequest(request *value.Map) *Plan {
	tolerance, _ := request.Get("tolerance").(float64)
	return &Plan{
		Steps: readSteps(request.List("steps")), After: readSteps(request.List("after")), Inputs: request.Map("inputs"), Tolerance: tolerance,
		View: View(request.Text("view")), Env: request.Map("env"), Wrong: wrong.ReadLibrary(request.Map("wrong")),
	}
}

func readSteps(list value.Value) (steps []Step) {
	for _, item := range list.(value.List) {
		s := item.(value.List)
		steps = append(steps, Step{
			Mode: Mode(s[0].(string)), ID: int(s[1].(int64)), Exprs: readExprs(s[2].(value.List)),
			Name: s[3].(string), Class: s[4].(string), Text: s[5].(string), Body: readSteps(s[6]), Else: readSteps(s[7]),
		})
	}
	return steps
}

func readExprs(items value.List) (exprs []Expr) {
	for _, item := range items {
		parts := item.(value.List)
		e := Expr{Op(parts[0].(string)), parts[1], readExprs(parts[2:])}
		if e.Op == OpFunction || e.Op == OpComprehension {
			e.Detail = readFunction(parts[1].(value.List))
		}
		exprs = append(exprs, e)
	}
	return exprs
}

func readFunction(parts value.List) *Function {
	f := &Function{
		Name: parts[0].(string), Locals: value.Strings(parts[2].(value.List)), Globals: value.Strings(parts[3].(value.List)),
		Body: readSteps(parts[4]), IsGenerator: parts[5].(bool),
	}
	for _, item := range parts[1].(value.List) {
		param := item.(value.List)
		f.Params = append(f.Params, Param{Name: param[0].(string), Mark: param[1].(string), Default: readExprs(param[2:])[0]})
	}
	return f
}

func (seen Seen) wire() *value.Map {
	key := "value"
	if seen.Opaque {
		key = "opaque"
	}
	fields := value.MapOf(key, seen.Value, "type", seen.Type)
	if seen.Literal != "" {
		fields.Set("literal", seen.Literal)
	}
	return fields
}

// Reply encodes the observation, for a worker written in Go to send back.
func (o *Observation) Reply() *value.Map {
	reply := value.MapOf("warnings", value.Texts(o.Warnings), "sightings", value.ListOf(o.Sightings, func(s Sighting) *value.Map {
		return value.MapOf("step", int64(s.Step), "equal", s.Equal, "values", value.ListOf(s.Values, Seen.wire))
	}))
	if o.Unchecked || o.Unreached || o.Items != nil || o.Held > 0 {
		var items value.List
		for id, item := range o.Items {
			items = append(items, value.List{int64(id), item.wire()})
		}
		reply.Set("unchecked", o.Unchecked)
		reply.Set("unreached", o.Unreached)
		reply.Set("items", items)
		reply.Set("held", int64(o.Held))
	}
	if o.Wrong.Met || o.Wrong.Calls != nil {
		reply.Set("wrong", o.Wrong.Wire())
	}
	if f := o.Fault; f != nil {
		reply.Set("fault", value.MapOf("cause", string(f.Cause), "step", int64(f.Step), "message", f.Message, "unknown", f.Unknown,
			"has_class", f.HasClass, "has_text", f.HasText))
	}
	return reply
}

// ReadReply decodes a worker's reply.
func ReadReply(reply *value.Map) *Observation {
	if reply == nil {
		return new(Observation)
	}
	o := &Observation{Fault: ReadFault(reply.Map("fault")), Warnings: value.Strings(reply.List("warnings")), Uncalled: reply.List("uncalled")}
	o.Reached = reach.Read(reply.List("reached"))
	o.Wrong = wrong.ReadReport(reply.Map("wrong"))
	o.Unchecked, o.Unreached = reply.Bool("unchecked"), reply.Bool("unreached")
	held, _ := reply.Get("held").(int64)
	o.Held = int(held)
	for _, item := range reply.List("items") {
		pair, _ := value.Items(item)
		if len(pair) != 2 {
			continue
		}
		if o.Items == nil {
			o.Items = map[int]Seen{}
		}
		id, _ := pair[0].(int64)
		seen, _ := pair[1].(*value.Map)
		o.Items[int(id)] = readSeen(seen)
	}
	for _, item := range reply.List("sightings") {
		fields, _ := item.(*value.Map)
		sighting := Sighting{Step: int(fields.Int("step", -1)), Equal: fields.Bool("equal"), Raised: ReadFault(fields.Map("raised")),
			Awaited: fields.Bool("awaited"), Unsteady: fields.Bool("unsteady"), Pending: fields.Bool("pending"),
			Taken: int(fields.Int("taken", 0))}
		for _, item := range fields.List("values") {
			seen, _ := item.(*value.Map)
			sighting.Values = append(sighting.Values, readSeen(seen))
		}
		o.Sightings = append(o.Sightings, sighting)
	}
	return o
}

func readSeen(fields *value.Map) Seen {
	seen := Seen{
		Value: fields.Get("value"), Type: fields.Text("type"), Shown: fields.Text("shown"), Numeric: fields.Get("numeric"),
		Literal: fields.Text("literal"), Imports: value.Strings(fields.List("imports")),
		Inexact: fields.Bool("inexact"), Warning: fields.Text("warning"),
		Form: fields.Text("form"), Of: int(fields.Int("of", 0)),
	}
	if fields.Has("opaque") {
		seen.Value, seen.Opaque = fields.Text("opaque"), true
	}
	return seen
}

// ReadFault decodes a fault. It returns nil if said is nil.
func ReadFault(fields *value.Map) *Fault {
	if fields == nil {
		return nil
	}
	return &Fault{
		Cause: Cause(fields.Text("cause")), Step: int(fields.Int("step", -1)), Message: fields.Text("message"), Trace: fields.Text("trace"),
		Classes: value.Strings(fields.List("classes")), HasClass: fields.Bool("has_class"), HasText: fields.Bool("has_text"),
		WrongArity: fields.Bool("wrong_arity"), Unknown: fields.Text("unknown"), Known: value.Strings(fields.List("known")),
		IsMeant: fields.Bool("meant"), IsAccident: fields.Bool("accident"),
	}
}
