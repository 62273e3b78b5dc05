package jsonrpc

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// handle stands for an object that lives in the program. It is an eval.Instance.
type handle struct {
	session *session
	class   string
	spelt   value.Plain
	// process is the number of the session's process that made the object.
	process int
}

func (h *handle) Class() string { return h.class }

func (*handle) Get(string) (any, error) { return nil, eval.ErrNoAttribute }

func (h *handle) See() plan.Seen {
	return plan.Seen{Value: "<" + h.class + " object>", Opaque: true, Type: h.class}
}

func (h *handle) TakesArguments(member string) bool {
	listed := h.session.names.find(h.class + "." + member)
	return listed != nil && len(listed.Params) > 0
}

func isHandle(v value.Value) bool {
	m, _ := v.(*value.Map)
	return m.Len() == 3 && m.Text("type") == "object" && m.Text("class") != "" && m.Has("value")
}

// withHandles replaces each handle in a reply with a *handle. The same object always gets the same pointer, so that
// `is` works.
func (s *session) withHandles(v value.Value) value.Value {
	name, _, isTyped := value.AsTyped(v)
	if isTyped && name == "json" {
		return v
	}
	if !isHandle(v) {
		return value.MapChildren(v, s.withHandles)
	}
	m := v.(*value.Map)
	key := m.Text("class") + " " + value.JSON(m.Get("value"))
	if s.handles[key] == nil {
		s.handles[key] = &handle{session: s, class: m.Text("class"), spelt: value.PlainOf(m), process: s.process}
	}
	return s.handles[key]
}

// spell prepares an argument for casefile.JSON, turning handles back into their JSON form.
func (s *session) spell(arg any) (spelt value.Value, err error) {
	switch arg := arg.(type) {
	case *handle:
		if arg.process != s.process {
			return nil, plan.Faultf(plan.Unbound, "the %s object ended with the process that made it", arg.class)
		}
		return arg.spelt, nil
	case eval.Func:
		return nil, argumentFault("a function cannot be passed to this library")
	case eval.Object, eval.Opaque:
		return nil, argumentFault(fmt.Sprintf("%s cannot be passed to this library", eval.See(arg).Value))
	}
	name, _, isTyped := value.AsTyped(arg)
	if isTyped || name == "bytes" || isHandle(arg) {
		// Data that looks like a typed value must be wrapped. Nothing inside the wrapper is decoded, so it cannot hold
		// handles.
		_, err := eval.DataOf([]any{arg})
		return value.PlainOf(value.Typed("json", arg)), err
	}
	spelt = value.MapChildren(arg, func(child value.Value) value.Value {
		if err == nil {
			child, err = s.spell(child)
		}
		return child
	})
	return spelt, err
}

// argumentFault returns the fault for a call with arguments that the function cannot take.
func argumentFault(message string) *plan.Fault {
	return &plan.Fault{Cause: plan.Unbound, Step: -1, WrongArity: true, Message: message}
}
