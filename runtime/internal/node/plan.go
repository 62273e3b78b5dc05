package node

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/expr"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
)

// step reads a path from the value so far, and does op with what it finds.
type step struct {
	path []string
	op   string
	// args are in the rich form.
	args value.List
	tap  bool
}

const (
	opGet            = "get"
	opCall           = "call"
	opNew            = "new"
	opCallIfCallable = "callIfCallable"
)

// plan is an invariant of any kind as one chain from the module.
type plan struct {
	steps    []step
	expected value.Value
	err      error
}

func (s *session) plan(inv *spec.Invariant) *plan {
	p := new(plan)
	switch inv.KindName {
	case "python_call_eq", "python_call_raises":
		p.addPython(backend.Fields{Invariant: inv, Paths: &s.paths})
		return p
	case "node_module_call_eq":
		p.add(inv.Text("function"), opCall, inv.Get("args"))
	case "node_constructor_call_eq":
		p.add(className(inv), opNew, inv.Get("ctor_args"))
		p.add(inv.Text("method"), opCall, inv.Get("args"))
		if inv.Bool("then_call") {
			p.add("", opCall, inv.Get("then_args"))
		}
	case "node_factory_call_eq":
		p.add(inv.Text("factory"), opCall, inv.Get("factory_args"))
		p.add(inv.Text("method"), opCall, inv.Get("method_args"))
	case "node_property_eq":
		p.addEntry(inv)
		p.add(inv.Text("property"), opGet, nil)
	case "node_chain_eq", "node_sandbox_chain_eq":
		p.addEntry(inv)
		for _, link := range inv.List("chain") {
			link, _ := link.(*value.Map)
			p.addLink(link)
		}
	default:
		p.err = fmt.Errorf("%s does not run on Node", inv.KindName)
	}
	p.expected = p.decode(inv.Get("expected"))
	return p
}

func (p *plan) decode(plain value.Value) value.Value {
	rich, err := value.DecodeData(plain)
	p.err = cmp.Or(p.err, err)
	return rich
}

func (p *plan) add(path, op string, args value.Value) {
	items, _ := value.Items(p.decode(args))
	p.steps = append(p.steps, step{path: split(path), op: op, args: items})
}

func split(path string) []string {
	if path == "" {
		return nil
	}
	return strings.Split(path, ".")
}

func className(inv *spec.Invariant) string {
	if inv.Get("class") == nil {
		return "default"
	}
	return inv.Text("class")
}

func (p *plan) addEntry(inv *spec.Invariant) {
	args := inv.Get("entry_args")
	switch inv.Text("entry") {
	case "bare":
	case "named":
		p.add(inv.Text("function"), opCall, args)
	case "constructor":
		p.add(className(inv), opNew, args)
	case "factory":
		p.add(inv.Text("factory"), opCall, args)
	default:
		p.add("", opCall, args)
	}
}

func (p *plan) addLink(link *value.Map) {
	switch {
	case link.Get("method") != nil:
		p.add(link.Text("method"), opCall, link.Get("args"))
		p.steps[len(p.steps)-1].tap = link.Bool("tap")
	case link.Get("get") != nil:
		p.add(value.Str(link.Get("get")), opGet, nil)
	default:
		p.add("", opCall, link.Get("call"))
	}
}

// addPython translates the Python kinds that a clean room uses.
func (p *plan) addPython(f backend.Fields) {
	var path []string
	for _, link := range f.Chain() {
		switch {
		case link.Kind == expr.Attribute:
			path = append(path, link.Name)
		case link.HasDict():
			p.err = errors.New("JavaScript has only text for keys")
		case link.Kind == expr.Index:
			path = append(path, value.Str(link.Args[0]))
		case link.Kwargs.Len() > 0:
			p.err = errors.New("JavaScript has no keyword arguments")
		case link.IfCallable:
			p.steps, path = append(p.steps, step{path: path, op: opCallIfCallable, args: link.Args}), nil
		default:
			p.steps, path = append(p.steps, step{path: path, op: opCall, args: link.Args}), nil
		}
	}
	p.expected = f.Value("expected")
	p.err = cmp.Or(p.err, f.Err)
}

func (p *plan) request(inv *spec.Invariant) *value.Map {
	request := object("op", "expectValue", "steps", encodeSteps(p.steps), "await", inv.Bool("await"))
	if module := inv.Text("module"); module != "" {
		request.Set("module", module)
	}
	if inv.Get("expected_exception") != nil {
		request.Set("op", "expectException")
		request.Set("exception", inv.Text("expected_exception"))
		request.Set("message", inv.Text("expected_message"))
		return request
	}
	tagger := tagger{exactIntegers: true}
	request.Set("expected", tagger.encode(p.expected))
	request.Set("rich", tagger.used)
	request.Set("tolerance", inv.Number("tolerance"))
	return request
}

func encodeSteps(steps []step) value.List {
	list := make(value.List, len(steps))
	for i, step := range steps {
		list[i] = object("path", texts(step.path), "op", step.op, "args", new(tagger).encode(step.args), "tap", step.tap)
	}
	return list
}
