package backend

import (
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/expr"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
)

// Chain is what Python's call kinds do, on Python or in a Node clean room.
type Chain []Link

// Link is one step of a Chain.
type Link struct {
	expr.Step
	// IfCallable marks a call that is left out where the value is not callable.
	IfCallable bool
}

// Paths parses access paths, once for all the rows of a table. Its zero value
// is ready to use.
type Paths struct{ parsed map[string]Chain }

// Parse returns a chain that the caller must not change.
func (p *Paths) Parse(text string) (Chain, error) {
	const remembered = 64
	if chain, known := p.parsed[text]; known {
		return chain, nil
	}
	path, problem := expr.ParsePath(text)
	if problem != nil {
		return nil, fmt.Errorf("%q is not an access path: %s", text, problem.Message)
	}
	chain := make(Chain, len(path))
	for i, step := range path {
		chain[i].Step = step
	}
	if p.parsed == nil || len(p.parsed) == remembered {
		p.parsed = map[string]Chain{}
	}
	p.parsed[text] = chain
	return chain, nil
}

// Fields reads an invariant's fields by Python's rules, and keeps the first error.
type Fields struct {
	*spec.Invariant
	Paths *Paths
	Err   error
}

func (f *Fields) note(name string, err error) {
	if err != nil && f.Err == nil {
		f.Err = fmt.Errorf("%s: %w", name, err)
	}
}

// Value returns a field in the rich form.
func (f *Fields) Value(name string) value.Value {
	v, err := value.Decode(f.Get(name))
	f.note(name, err)
	return v
}

// List returns a list field in the rich form.
func (f *Fields) List(name string) value.List {
	items, _ := value.Items(f.Value(name))
	return items
}

// Path returns a field that holds an access path.
func (f *Fields) Path(name string) Chain {
	chain, err := f.Paths.Parse(f.Text(name))
	f.note(name, err)
	return chain
}

// Chain joins `function`, `method` and `method_chain`, each with its call.
func (f *Fields) Chain() Chain {
	args := f.arguments("args")
	kwargs, _ := f.Value("kwargs").(*value.Map)
	chain := append(slices.Clip(f.Path("function")), Link{expr.Step{Kind: expr.Call, Args: args, Kwargs: kwargs}, len(args) == 0 && kwargs.Len() == 0})
	for _, name := range []string{"method", "method_chain"} {
		if f.Text(name) == "" {
			break
		}
		chain = append(append(chain, f.Path(name)...), Link{expr.Step{Kind: expr.Call, Args: f.arguments(name + "_args")}, true})
	}
	return chain
}

// arguments also reads a whole argument {type: "null"}, which has no value to give.
func (f *Fields) arguments(name string) value.List {
	args := f.List(name)
	for i, written := range f.Invariant.List(name) {
		if m, _ := written.(*value.Map); i < len(args) && m.Len() == 1 && m.Has("type") && (m.Get("type") == nil || m.Text("type") == "null") {
			args[i] = nil
		}
	}
	return args
}
