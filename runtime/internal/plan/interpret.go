package plan

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Host is a target that Go itself calls: a C library, a command or a model.
// Its values are data, Funcs and Objects.
type Host struct {
	// Function finds a name of the library; "" is the library itself.
	Function func(name string) (Func, error)
	Helpers  map[string]Func
	// Sandbox is the folder of the file helpers, or "".
	Sandbox string
}

// Func is a function of a Host. An error that is no *Fault means that it could not be called.
type Func func(args []any, kwargs *value.Map) (any, error)

// Object is a value of a Host that is more than data.
type Object interface {
	Get(name string) (any, error)
	See() Seen
}

// Opaque is a value that is not data, by its description.
type Opaque string

// See returns what a value of a Host is as data.
func See(v any) Seen {
	switch v := v.(type) {
	case Object:
		return v.See()
	case Opaque:
		return Seen{Value: string(v), Opaque: true}
	case Func:
		return Seen{Value: "a function", Opaque: true}
	}
	return Seen{Value: v}
}

// Run carries out a plan.
func (h Host) Run(p *Plan) *Observation {
	if p.Wrong != nil {
		return h.runWrong(p)
	}
	r, seen := run{h, map[string]any{}}, &Observation{}
	for i, step := range p.Steps {
		sighting, goesOn, err := r.step(step)
		if sighting != nil {
			sighting.Step = i
			seen.Sightings = append(seen.Sightings, *sighting)
		}
		if err != nil {
			if seen.Fault, _ = errors.AsType[*Fault](err); seen.Fault == nil {
				seen.Fault = Faultf(Unbound, "%v", err)
			}
			// A rejection has no class here, so any will do.
			fault := seen.Fault
			fault.Step, fault.HasClass, fault.HasText = i, step.Class != "", strings.Contains(fault.Message, step.Text)
			if step.Mode == Catch && fault.Cause == Raised && fault.HasText {
				seen.Fault = nil
				continue
			}
		}
		if !goesOn {
			break
		}
	}
	return seen
}

type run struct {
	Host
	variables map[string]any
}

func (r run) step(step Step) (_ *Sighting, goesOn bool, err error) {
	first, err := r.evaluate(step.Exprs[0])
	switch {
	case err != nil:
		return nil, false, err
	case step.Mode == Do:
		r.variables[step.Name] = first
		return nil, true, nil
	case (step.Mode == Require || step.Mode == Test) && See(first).Value == true:
		return nil, true, nil
	}
	values, err := r.evaluateEach(step.Exprs[1:])
	if err != nil {
		return nil, false, err
	}
	sighting := &Sighting{Values: []Seen{See(first)}}
	for _, v := range values {
		sighting.Values = append(sighting.Values, See(v))
	}
	if seen := sighting.Values; step.Mode == Compare && !seen[0].Opaque && value.Equal(seen[1].Value, seen[0].Value) {
		return nil, true, nil
	}
	return sighting, step.Mode != Require && step.Mode != Catch, nil
}

func (r run) evaluate(e Expr) (any, error) {
	name, _ := e.Detail.(string)
	names, _ := e.Detail.(value.List)
	switch {
	case e.Op == OpConst:
		return e.Detail, nil
	case e.Op == OpVar:
		return r.variables[name], nil
	case e.Op == OpLibrary || e.Op == OpName:
		return r.Function(name)
	case e.Op == OpHelper:
		return r.helper(name)
	case e.Op == OpGet:
		return r.get(e.Operands[0], value.Strings(names))
	case e.Op == OpLambda:
		return r.lambda(value.Strings(names), e.Operands[0]), nil
	case e.Op == OpOperator && (name == "and" || name == "or"):
		left, err := r.evaluate(e.Operands[0])
		if err != nil || value.Truthy(See(left).Value) == (name == "or") {
			return left, err
		}
		return r.evaluate(e.Operands[1])
	}
	operands, err := r.evaluateEach(e.Operands)
	switch {
	case err != nil:
		return nil, err
	case e.Op == OpOperator:
		return operate(name, operands)
	case e.Op == OpIndex:
		return operate("[]", operands)
	case e.Op == OpAwait:
		return operands[0], nil
	}
	return call(operands[0], operands[1:], value.Strings(names))
}

func (r run) lambda(parameters []string, body Expr) Func {
	return func(args []any, _ *value.Map) (any, error) {
		if len(args) < len(parameters) {
			return nil, fmt.Errorf("a lambda of %d parameters is given %d arguments", len(parameters), len(args))
		}
		inner := run{r.Host, maps.Clone(r.variables)}
		for i, parameter := range parameters {
			inner.variables[parameter] = args[i]
		}
		return inner.evaluate(body)
	}
}

func (r run) evaluateEach(exprs []Expr) (values []any, err error) {
	values = make([]any, len(exprs))
	for i := 0; i < len(exprs) && err == nil; i++ {
		values[i], err = r.evaluate(exprs[i])
	}
	return values, err
}

func (r run) get(owner Expr, names []string) (v any, err error) {
	if owner.Op == OpLibrary {
		v, err = r.Function(names[0])
		names = names[1:]
	} else {
		v, err = r.evaluate(owner)
	}
	for i := 0; i < len(names) && err == nil; i++ {
		v, err = attribute(v, names[i])
	}
	return v, err
}

// attribute gives a mapping's keys as attributes, and other data Python's methods.
func attribute(owner any, name string) (any, error) {
	switch owner := owner.(type) {
	case Object:
		return owner.Get(name)
	case *value.Map:
		return operate("[]", []any{owner, name})
	}
	return Method(owner, name)
}

// Method returns one of Python's methods of text or bytes.
func Method(owner any, name string) (any, error) {
	if _, isData := value.Data(See(owner).Value); !isData {
		return nil, fmt.Errorf("%s has no attribute `%s`", value.TypeName(See(owner).Value), name)
	}
	return Func(func(args []any, _ *value.Map) (any, error) {
		data, err := DataOf(append([]any{owner}, args...))
		if err != nil {
			return nil, err
		}
		return expr.Apply("."+name, data)
	}), nil
}

func call(callee any, args []any, keywords []string) (any, error) {
	function := Callable(callee)
	if function == nil {
		return nil, fmt.Errorf("%s cannot be called", value.TypeName(See(callee).Value))
	}
	positional, kwargs := len(args)-len(keywords), value.NewMap()
	for i, keyword := range keywords {
		kwargs.Set(keyword, See(args[positional+i]).Value)
	}
	return function(args[:positional], kwargs)
}
