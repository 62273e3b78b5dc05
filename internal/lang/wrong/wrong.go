// Package wrong describes wrong libraries, which a target makes by standing between a
// plan and one of its public functions. The library's calls to itself are left alone.
package wrong

import "github.com/zsdl-lang/zsdl/internal/lang/value"

// Way is how a function is wrong.
type Way string

// The ways, and two requests that change nothing.
const (
	// Hollow does nothing and returns nothing.
	Hollow Way = "hollow"
	// Throws always raises.
	Throws Way = "throws"
	// Constant always gives its first answer.
	Constant Way = "constant"
	// Off gives its answer with one part changed.
	Off Way = "off"
	// Ignores takes one parameter always at its first value or at its default, or drops a command's flag.
	Ignores Way = "ignores"
	// Unreached does anything at all in code that no invariant runs. It needs no trial, so no target is asked for it.
	Unreached Way = "unreached"

	// Survey reports the calls that a plan makes, and List every public function.
	Survey Way = "survey"
	List   Way = "list"
)

// Library is a wrong library, as one plan meets it.
type Library struct {
	Way      Way
	Function string
	// Part is the one of a Call's Parts that Off changes, or the parameter of Ignores.
	Part string
	// First is the answer of Constant, if that is data. With IsFirst, this plan makes the call that gives it.
	// For Ignores it holds the parameter's value, and is empty for its default.
	First   value.List
	IsFirst bool
	// Withholds is for a library that may change real things, where a wrong path or process id could do harm.
	// After a wrong answer, a call is then made only if it is Allowed: among the Digests of the plan's survey.
	Withholds bool
	Allowed   []string
	// Command, unless nil, divides a command into functions.
	Command *Command
	// Self names a library that is itself a function or a command.
	Self string
}

// Report is what a target says of a plan with a Library.
type Report struct {
	Calls []Call
	// Digests stand for the arguments of every call, also of those that are not the library's.
	Digests []string
	// Met says that the wrong function did something that the right one would not.
	Met bool
	// Withheld says that a call was not made, since it had been given a wrong answer.
	Withheld bool
}

// Call is one call of a public function, or under List, the function alone.
type Call struct {
	// Function is a dotted path, or a class and its method.
	Function string
	// TakesArguments is assumed, with IsGuess, of a function whose signature is unknown.
	TakesArguments, IsGuess bool
	Returned                bool
	// Answer holds the result, if that is data. IsHandle marks one that means nothing to another plan.
	Answer   value.List
	IsHandle bool
	// IsUndefined marks JavaScript's answer of that name.
	IsUndefined bool
	// Parts are the places at which the result can be changed, such as `[0].name:end`.
	Parts []string
	// Args and Kwargs are nil unless all are data.
	Args   value.List
	Kwargs *value.Map
	// Parameters leaves out those that the function is known not to read.
	Parameters []Parameter
	// Code is the name under which coverage lists the function, or "" if it is native.
	Code string
	// Body is "" for most functions.
	Body Body
}

// Body marks a function so simple that it already is one of the wrong ones.
type Body string

// The simple bodies.
const (
	// Empty does nothing.
	Empty Body = "empty"
	// Fixed returns a literal.
	Fixed Body = "fixed"
	// Refuses raises, and has no way to return.
	Refuses Body = "refuses"
)

// Parameter is what one call gave for a parameter.
type Parameter struct {
	// Name is the position, from 1, where the name is unknown.
	Name string
	// IsGiven is false of an argument that is left out or is the default.
	IsOptional, IsGiven bool
	// Value holds the argument, if that is data.
	Value value.List
}

// Wire returns the library as a worker takes it.
func (l *Library) Wire() *value.Map {
	return value.MapOf("way", string(l.Way), "function", l.Function, "part", l.Part, "first", append(value.List{}, l.First...),
		"is_first", l.IsFirst, "withholds", l.Withholds, "allowed", value.Texts(l.Allowed), "self", l.Self)
}

// ReadLibrary undoes Wire. It returns nil for no mapping.
func ReadLibrary(said *value.Map) *Library {
	if said == nil {
		return nil
	}
	return &Library{
		Way: Way(said.Text("way")), Function: said.Text("function"), Part: said.Text("part"), First: said.List("first"),
		IsFirst: said.Bool("is_first"), Withholds: said.Bool("withholds"), Allowed: value.Strings(said.List("allowed")), Self: said.Text("self"),
	}
}

// Wire returns the report as a worker sends it.
func (r Report) Wire() *value.Map {
	calls := value.ListOf(r.Calls, func(c Call) *value.Map {
		parameters := value.ListOf(c.Parameters, func(p Parameter) *value.Map {
			return value.MapOf("name", p.Name, "is_optional", p.IsOptional, "is_given", p.IsGiven, "value", append(value.List{}, p.Value...))
		})
		return value.MapOf("function", c.Function, "takes_arguments", c.TakesArguments, "returned", c.Returned,
			"answer", append(value.List{}, c.Answer...), "is_handle", c.IsHandle, "parts", value.Texts(c.Parts), "parameters", parameters)
	})
	return value.MapOf("met", r.Met, "withheld", r.Withheld, "digests", value.Texts(r.Digests), "calls", calls)
}

// ReadReport reads what a worker sent, which may be nil.
func ReadReport(said *value.Map) Report {
	report := Report{Met: said.Bool("met"), Withheld: said.Bool("withheld"), Digests: value.Strings(said.List("digests"))}
	for _, item := range said.List("calls") {
		c, _ := item.(*value.Map)
		report.Calls = append(report.Calls, Call{
			Function: c.Text("function"), TakesArguments: c.Bool("takes_arguments"), Returned: c.Bool("returned"), Answer: c.List("answer"),
			IsHandle: c.Bool("is_handle"), IsUndefined: c.Bool("is_undefined"),
			Parts: value.Strings(c.List("parts")), Args: c.List("args"), Kwargs: c.Map("kwargs"),
			Parameters: readParameters(c.List("parameters")), Code: c.Text("code"), Body: Body(c.Text("body")),
		})
	}
	return report
}

func readParameters(said value.List) (parameters []Parameter) {
	for _, item := range said {
		p, _ := item.(*value.Map)
		parameters = append(parameters, Parameter{p.Text("name"), p.Bool("is_optional"), p.Bool("is_given"), p.List("value")})
	}
	return parameters
}
