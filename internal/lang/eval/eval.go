// Package eval is the interpreter for plans that do not run in Python or Node: those for C libraries, commands, models
// and JSON-RPC programs. It also evaluates `skip_if`, `requires` and `python_check`.
//
// On data, every operation means what it means in Python. Anything that is not implemented is an error, never an
// approximation.
package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Host is the library that a plan runs against. Its functions take and return data, Funcs and Objects.
type Host struct {
	// Function looks up a name in the library. The name "" is the library itself.
	Function func(name string) (Func, error)
	// FindsAny is set if Function succeeds for every name, because the library cannot list them. Calling a missing one
	// then gives a fault with Unknown set.
	FindsAny bool
	// Spelling, unless nil, returns the library's own spelling of a name. If it is set, methods are named as in
	// "Bag.add".
	Spelling func(name string) string
	Helpers  map[string]Func
	// Callback, unless nil, makes the Object that the Host gets in place of a Func. It is called once for a `def` or a lambda.
	Callback func(Func) Object
	// MixesText makes text from this target compare equal to its UTF-8 bytes, as is needed for C and for commands.
	MixesText bool
	// Path resolves a file name in the sandbox, for the file helpers. It is nil if there is no sandbox.
	Path func(name string) (string, error)
	// Context, unless nil, ends a plan early.
	Context context.Context
}

// Func is a function of a Host, or a function of the steps that is passed to a Host. An error other than a *plan.Fault
// means that the call could not be made.
type Func func(args []any, kwargs *value.Map) (any, error)

// Object is a Host's value that is more than plain data, such as a buffer or a command's run.
type Object interface {
	// Get returns an attribute. If the Object is also data, it can return ErrNoAttribute to fall back on that data's
	// methods.
	Get(name string) (any, error)
	See() plan.Seen
}

// Settable is an Object whose attributes or items can be assigned.
type Settable interface {
	Set(key value.Value, v any) error
}

// ErrNoAttribute is returned by Object.Get for an attribute that it does not have.
var ErrNoAttribute = errors.New("there is no such attribute")

// Opaque is the description of a value that is not data.
type Opaque string

// Limits on what a plan may cost, since it may run in zsdl's own process.
const (
	maxBits  = 1 << 16
	maxItems = 1 << 20
	maxBytes = 1 << 26
	maxDepth = 1000
)

// exception is one that the steps raised, or that Python would raise for an operation.
type exception struct {
	class, message string
	args           value.Tuple
}

func (e *exception) Error() string { return e.message }

func raisef(class, format string, args ...any) error {
	return &exception{class: class, message: fmt.Sprintf(format, args...)}
}

var baseClasses = map[string]string{
	"IndexError": "LookupError", "KeyError": "LookupError", "ZeroDivisionError": "ArithmeticError", "OverflowError": "ArithmeticError",
	"UnicodeDecodeError": "ValueError", "UnicodeEncodeError": "ValueError",
}

func (e *exception) is(class string) bool {
	return slices.Contains([]string{e.class, baseClasses[e.class], "Exception", "BaseException"}, class)
}

var (
	errTooLarge = errors.New("the result is too large")
	errTooDeep  = fmt.Errorf("calls or values nest more than %d deep", maxDepth)
	// errEnded unwinds a plan after a failed check has been recorded.
	errEnded = errors.New("a check failed")
)

// machine is the state of one running plan.
type machine struct {
	Host
	plan *plan.Plan
	seen *plan.Observation
	// hasFailed keeps later failures out of seen. There can be some, because C continues after a callback has failed.
	hasFailed, hasReached bool
	// held counts the checks that have passed.
	held int
	// items holds the current item of each loop, by step ID.
	items map[int]any
	// blamed is the latest error, and step is the ID of the innermost step that raised it.
	blamed       error
	step         int
	depth, ticks int
	deadline     time.Time
	cleanups     []func()
}

// Run carries out a plan.
func (h Host) Run(p *plan.Plan) *plan.Observation {
	if p.Wrong != nil {
		return h.runWrong(p)
	}
	m := &machine{Host: h, plan: p, seen: &plan.Observation{}}
	top := m.start()
	for _, steps := range [][]plan.Step{p.Steps, p.After} {
		_, err := m.block(steps, top)
		m.fault(err)
		m.deadline = time.Time{}
	}
	for _, cleanup := range m.cleanups {
		cleanup()
	}
	switch {
	case p.View != plan.Steps:
	case m.hasFailed:
		m.seen.Held = m.held
	default:
		m.seen.Unchecked, m.seen.Unreached = m.held == 0, !m.hasReached
	}
	return m.seen
}

// Value evaluates one expression with the given variables.
func (h Host) Value(e plan.Expr, variables *value.Map) (value.Value, error) {
	m := &machine{Host: h, plan: &plan.Plan{Inputs: variables}}
	v, err := m.eval(e, m.start())
	return See(v).Value, err
}

// Holds evaluates a condition, and reports whether it is true.
func (h Host) Holds(e plan.Expr, variables *value.Map) (bool, error) {
	isFalse, err := h.Value(plan.Operate("not", e), variables)
	return err == nil && isFalse == false, err
}

func (m *machine) start() *frame {
	top := &frame{}
	for name, v := range m.plan.Inputs.All() {
		top.set(name, fromData(v, false))
	}
	return top
}

// fault records the error that ended the steps, if there was one.
func (m *machine) fault(err error) {
	if err == nil || m.hasFailed {
		return
	}
	fault, isFault := errors.AsType[*plan.Fault](err)
	if !isFault {
		fault = plan.Faultf(plan.Unbound, "%v", err)
	}
	fault.Step, m.seen.Fault = m.step, fault
	m.fail()
}

func (m *machine) fail() {
	m.hasFailed = true
	for id, item := range m.items {
		if m.seen.Items == nil {
			m.seen.Items = map[int]plan.Seen{}
		}
		m.seen.Items[id] = See(item)
	}
}

// addSighting records the values of a step. If ends is set, it returns errEnded.
func (m *machine) addSighting(step *plan.Step, ends bool, values ...any) error {
	if !m.hasFailed {
		sighting := plan.Sighting{Step: step.ID, Values: make([]plan.Seen, len(values))}
		for i, v := range values {
			sighting.Values[i] = See(v)
		}
		m.seen.Sightings = append(m.seen.Sightings, sighting)
	}
	if !ends {
		return nil
	}
	if !m.hasFailed {
		m.fail()
	}
	return errEnded
}

// tick is called in every loop, so that an endless one ends at the time-out.
func (m *machine) tick() error {
	m.ticks++
	if m.ticks%256 != 0 {
		return nil
	}
	if m.deadline.IsZero() {
		m.deadline = time.Now().Add(m.plan.Timeout)
	}
	switch {
	case m.plan.Timeout > 0 && time.Now().After(m.deadline):
		return plan.Faultf(plan.Crashed, "timed out after %s", m.plan.Timeout)
	case m.Context != nil && m.Context.Err() != nil:
		return plan.Faultf(plan.Crashed, "%v", context.Cause(m.Context))
	}
	return nil
}

// frame holds the variables of the top level, or of one call of a function.
type frame struct {
	parent    *frame
	function  *plan.Function
	variables map[string]any
	// yield passes an item to the reader of a generator.
	yield func(any) error
}

// owner returns the frame that holds a variable. Temporaries, which start with "#", are always local.
func (f *frame) owner(name string) *frame {
	isGlobal := false
	for ; f.parent != nil; f = f.parent {
		isGlobal = isGlobal || slices.Contains(f.function.Globals, name)
		if !isGlobal && (slices.Contains(f.function.Locals, name) || strings.HasPrefix(name, "#")) {
			break
		}
	}
	return f
}

func (f *frame) get(name string) (any, error) {
	v, isBound := f.owner(name).variables[name]
	if !isBound {
		return nil, fmt.Errorf("`%s` is not bound here", name)
	}
	return v, nil
}

func (f *frame) set(name string, v any) {
	f = f.owner(name)
	if f.variables == nil {
		f.variables = map[string]any{}
	}
	f.variables[name] = v
}
