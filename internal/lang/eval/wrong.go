package eval

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// interceptor intercepts one plan's calls to a Host, to implement a wrong library.
type interceptor struct {
	wrong.Library
	report wrong.Report
	runs   []*forgedRun
}

// forgedRun is a fake result of running a command. As with a real one, steps must read its status if that is not 0.
type forgedRun struct {
	parts      *value.Map
	statusRead bool
}

func (r *forgedRun) See() plan.Seen { return plan.Seen{Value: "a run", Opaque: true} }

func (r *forgedRun) Get(name string) (any, error) {
	r.statusRead = r.statusRead || name == "status"
	return r.parts.Get(name), nil
}

// shape says how the results of a kind of function are read and forged.
type shape struct {
	// answer converts a result to data. It returns false for a handle.
	answer func(result any) (value.Value, bool)
	// nothing is the result of a function that does nothing. refusal is the result of one that fails, or nil if failing
	// means raising.
	nothing, refusal value.Value
	isCommand        bool
}

func plainAnswer(result any) (value.Value, bool) {
	seen := See(result)
	return seen.Value, !seen.Opaque && (seen.Type != "c_void_p" || seen.Value == nil)
}

func runOf(status, stdout, stderr value.Value) *value.Map {
	return value.MapOf("status", status, "stdout", stdout, "stderr", stderr)
}

func runShape() shape {
	none := value.Bytes{}
	answer := func(result any) (value.Value, bool) {
		read := func(name string) value.Value {
			part, _ := result.(Object).Get(name)
			return See(part).Value
		}
		return runOf(read("status"), read("stdout"), read("stderr")), true
	}
	return shape{answer: answer, nothing: runOf(int64(0), none, none), refusal: runOf(int64(1), none, none), isCommand: true}
}

// runWrong runs a plan whose Wrong is set.
func (h Host) runWrong(p *plan.Plan) *plan.Observation {
	m, original, plain := &interceptor{Library: *p.Wrong}, h, *p
	h.Helpers, plain.Wrong = maps.Clone(h.Helpers), nil
	if original.Function != nil {
		h.Function = func(name string) (Func, error) {
			function, err := original.Function(name)
			if original.Helpers["run"] != nil {
				return m.wrap(m.Self, function, shape{answer: plainAnswer, nothing: value.Bytes{}, isCommand: true}), err
			}
			return m.wrap(cmp.Or(name, m.Self), function, shape{answer: plainAnswer}), err
		}
	}
	if run := original.Helpers["run"]; run != nil {
		h.Helpers["run"] = m.wrap(m.Self, run, runShape())
	}
	if symbol := original.Helpers["symbol"]; symbol != nil {
		h.Helpers["symbol"] = func(args []any, kwargs *value.Map) (any, error) {
			found, err := symbol(args, kwargs)
			if err != nil {
				return nil, err
			}
			return m.wrap(value.Str(args[0]), found.(Func), cShape(args[1].(value.List))), nil
		}
	}
	seen := h.Run(&plain)
	seen.Wrong = m.report
	for _, run := range m.runs {
		if p.View == plan.Steps && !run.statusRead && run.parts.Get("status") != int64(0) {
			seen.Warnings = append(seen.Warnings, "no step reads a status other than 0")
		}
	}
	return seen
}

// cShape returns the shape for a C signature, which starts with the result type. A hollow function that returns a
// number returns zero.
func cShape(signature value.List) shape {
	restype, isScalar := signature[0].(string)
	if !isScalar || slices.Contains([]string{"void", "c_void_p", "c_char_p"}, restype) {
		return shape{answer: plainAnswer}
	}
	return shape{answer: plainAnswer, nothing: int64(0)}
}

func (m *interceptor) wrap(name string, function Func, s shape) Func {
	return func(args []any, kwargs *value.Map) (any, error) {
		call := func() (any, error) { return function(args, kwargs) }
		switch {
		case m.Way == wrong.Survey:
			return m.survey(name, args, kwargs, s, call)
		case m.Withholds && m.report.Met && !slices.Contains(m.Allowed, digestOf(name, args, kwargs)):
			m.report.Withheld = true
			return nil, plan.Faultf(plan.Unbound, "%s is given a wrong answer", name)
		case s.isCommand && m.Command != nil:
			return m.runCommand(function, args, kwargs, s)
		case name != m.Function:
			return call()
		case m.Way == wrong.Ignores:
			receivers := receiversOf(name, args)
			others, kwargs := m.ignore(args[receivers:], kwargs)
			return function(slices.Concat(args[:receivers], others), kwargs)
		}
		return m.forge(s, call)
	}
}

func (m *interceptor) survey(name string, args []any, kwargs *value.Map, s shape, call func() (any, error)) (any, error) {
	if m.Withholds {
		m.report.Digests = append(m.report.Digests, digestOf(name, args, kwargs))
	}
	args = args[receiversOf(name, args):]
	noted := wrong.Call{Function: name, TakesArguments: len(args)+kwargs.Len() > 0}
	if s.isCommand {
		noted.Args = value.Texts(wordsOf(args))
	} else {
		noted.Parameters = parametersOf(args, kwargs)
	}
	result, err := call()
	noted.Returned = err == nil
	m.note(noted, result, s)
	return result, err
}

// receiversOf is 1 for a method, which is given its object as a first argument, and otherwise 0.
func receiversOf(name string, args []any) int {
	if len(args) > 0 && strings.Contains(name, ".") {
		if _, isInstance := args[0].(Instance); isInstance {
			return 1
		}
	}
	return 0
}

func wordsOf(args []any) []string {
	return value.Strings(value.ListOf(args, func(arg any) string { return value.Str(See(arg).Value) }))
}

// parametersOf describes a call's arguments. Positional ones are named by position, and keywords are assumed to be
// optional.
func parametersOf(args []any, kwargs *value.Map) (parameters []wrong.Parameter) {
	for i, arg := range args {
		parameters = append(parameters, wrong.Parameter{Name: strconv.Itoa(i + 1), IsGiven: true, Value: dataOf(arg)})
	}
	for keyword := range kwargs.All() {
		parameters = append(parameters, wrong.Parameter{Name: keyword, IsOptional: true, IsGiven: true})
	}
	return parameters
}

// dataOf returns a one-item list of the argument, or an empty list if it is memory, a handle or a callback.
func dataOf(arg any) value.List {
	data, isData := plainAnswer(arg)
	if _, isObject := arg.(Object); isObject || !isData {
		return nil
	}
	return value.List{data}
}

// ignore makes a call ignore the parameter m.Part: a keyword is dropped, and a positional argument is replaced with
// m.First.
func (m *interceptor) ignore(args []any, kwargs *value.Map) ([]any, *value.Map) {
	if kwargs.Has(m.Part) {
		others := value.NewMap()
		for keyword, arg := range kwargs.All() {
			if keyword != m.Part {
				others.Set(keyword, arg)
			}
		}
		m.report.Met = true
		return args, others
	}
	position, _ := strconv.Atoi(m.Part)
	if position < 1 || position > len(args) || len(m.First) == 0 {
		return args, kwargs
	}
	given := dataOf(args[position-1])
	if given != nil && value.Repr(given) != value.Repr(m.First) {
		m.report.Met, args = true, slices.Clone(args)
		args[position-1] = m.First[0]
	}
	return args, kwargs
}

// runCommand runs a command, and makes the run wrong if it uses the mutant's subcommand or flag.
func (m *interceptor) runCommand(run Func, args []any, kwargs *value.Map, s shape) (any, error) {
	call := func() (any, error) { return run(args, kwargs) }
	function, flags := m.Command.Parse(wordsOf(args))
	i := slices.IndexFunc(flags, func(flag wrong.FlagUse) bool { return flag.Function == m.Function })
	switch {
	case i >= 0 && m.Way == wrong.Ignores:
		m.report.Met = true
		return run(value.Texts(flags[i].Without), kwargs)
	case i >= 0 || function == m.Function:
		return m.forge(s, call)
	}
	return call()
}

func (m *interceptor) note(call wrong.Call, result any, s shape) {
	if call.Returned {
		answer, isData := s.answer(result)
		call.IsHandle = !isData
		if isData {
			call.Answer = value.List{answer}
			for _, variant := range wrong.Variants(answer) {
				// Do not vary the wording of error messages, which few specs mean to pin down.
				if s.refusal == nil || variant.Part != ".stderr:start" && variant.Part != ".stderr:end" {
					call.Parts = append(call.Parts, variant.Part)
				}
			}
		}
	}
	m.report.Calls = append(m.report.Calls, call)
}

func (m *interceptor) forge(s shape, call func() (any, error)) (any, error) {
	forged := s.nothing
	switch {
	case m.Way == wrong.Throws && s.refusal == nil:
		m.report.Met = true
		return nil, &plan.Fault{Cause: plan.Raised, Message: "it always fails", Status: int64(1)}
	case m.Way == wrong.Throws:
		forged = s.refusal
	case m.Way == wrong.Constant && (m.IsFirst || len(m.First) == 0):
		result, err := call()
		m.IsFirst = m.IsFirst && err != nil
		return result, err
	case m.Way == wrong.Constant:
		forged = m.First[0]
	case m.Way == wrong.Off:
		result, err := call()
		if err != nil {
			return nil, err
		}
		answer, _ := s.answer(result)
		variants := wrong.Variants(answer)
		i := slices.IndexFunc(variants, func(v wrong.Variant) bool { return v.Part == m.Part })
		if i < 0 {
			return result, nil
		}
		forged = variants[i].Value
	}
	m.report.Met = true
	if s.refusal != nil {
		run := &forgedRun{}
		run.parts, _ = forged.(*value.Map)
		m.runs = append(m.runs, run)
		return run, nil
	}
	return forged, nil
}

// digestOf hashes a call's arguments. It leaves out the content and address of memory, which differ from run to run.
func digestOf(name string, args []any, kwargs *value.Map) string {
	parts := value.List{name}
	for _, arg := range args {
		answer, isData := plainAnswer(arg)
		if _, isObject := arg.(Object); !isData || isObject && See(arg).Type == "" {
			answer = "an object"
		}
		parts = append(parts, answer)
	}
	for _, arg := range kwargs.All() {
		parts = append(parts, arg)
	}
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(value.Repr(parts)))), 36)
}
