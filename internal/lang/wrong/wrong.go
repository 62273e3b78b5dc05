// Package wrong describes the wrong libraries that `zsdl strength` tests a spec against. A target makes one by
// intercepting a plan's calls to one public function and changing what it does. Calls that the library makes to itself
// are not intercepted.
package wrong

import "github.com/zsdl-lang/zsdl/internal/lang/value"

// Way is how a function is wrong.
type Way string

// The ways to be wrong. The last two change nothing, and only ask for information.
const (
	// Hollow does nothing and returns nothing.
	Hollow Way = "hollow"
	// Throws always raises.
	Throws Way = "throws"
	// Constant always gives its first answer.
	Constant Way = "constant"
	// Off changes one part of the real answer.
	Off Way = "off"
	// Ignores fixes one parameter at its first value or its default, or drops a command's flag.
	Ignores Way = "ignores"
	// Unreached stands for any bug in code that no invariant runs. It survives by definition, so it is never sent to a
	// target.
	Unreached Way = "unreached"

	// Survey reports the calls that a plan makes.
	Survey Way = "survey"
)

// Library tells a target how to be wrong for one plan.
type Library struct {
	Way      Way
	Function string
	// Part says what to change: one of Call.Parts for Off, or a parameter for Ignores.
	Part string
	// For Constant, First holds the answer to repeat, if that is data, and IsFirst is set on the plan that makes the
	// first call. For Ignores, First holds the parameter's value, or is empty to use its default.
	First   value.List
	IsFirst bool
	// Withholds is set if the library may change real things, so that a wrong path or process ID could do harm. After a
	// wrong answer, the target then makes only the calls in Allowed, which are the Digests of the plan's survey.
	Withholds bool
	Allowed   []string
	// Command, unless nil, divides a command into functions.
	Command *Command
	// Self is the name to use if the library is itself a function or a command.
	Self string
}

// Report is the target's reply to a plan that has a Library.
type Report struct {
	Calls []Call
	// Digests has a hash of the arguments of every call, including calls to code outside the library.
	Digests []string
	// Met is set if the wrong function behaved differently from the real one.
	Met bool
	// Withheld is set if a call was blocked because its arguments came from a wrong answer.
	Withheld bool
}

// Call is one call of a public function. Under List, it describes the function with no call.
type Call struct {
	// Function is a dotted path, or a class and its method.
	Function string
	// If the function's signature is unknown, TakesArguments and IsGuess are both set.
	TakesArguments, IsGuess bool
	Returned                bool
	// Answer holds the result, if that is data. IsHandle is set if the result, like a pointer, means nothing to another
	// plan.
	Answer   value.List
	IsHandle bool
	// IsUndefined is set if the result is JavaScript's undefined.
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

// Body marks a function so simple that one of the wrong versions would be identical to it.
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
	// IsGiven is false if the argument was left out or equals the default.
	IsOptional, IsGiven bool
	// Value holds the argument, if that is data.
	Value value.List
}

// Wire encodes the library for a worker.
func (l *Library) Wire() *value.Map {
	return value.MapOf("way", string(l.Way), "function", l.Function, "part", l.Part, "first", append(value.List{}, l.First...),
		"is_first", l.IsFirst, "withholds", l.Withholds, "allowed", value.Texts(l.Allowed), "self", l.Self)
}

// ReadLibrary decodes what Wire encoded. It returns nil if said is nil.
func ReadLibrary(encoded *value.Map) *Library {
	if encoded == nil {
		return nil
	}
	return &Library{
		Way: Way(encoded.Text("way")), Function: encoded.Text("function"), Part: encoded.Text("part"), First: encoded.List("first"),
		IsFirst: encoded.Bool("is_first"), Withholds: encoded.Bool("withholds"),
		Allowed: value.Strings(encoded.List("allowed")), Self: encoded.Text("self"),
	}
}

// Wire encodes the report, for a worker written in Go to send back.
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

// ReadReport decodes a worker's report, which may be nil.
func ReadReport(encoded *value.Map) Report {
	report := Report{Met: encoded.Bool("met"), Withheld: encoded.Bool("withheld"), Digests: value.Strings(encoded.List("digests"))}
	for _, item := range encoded.List("calls") {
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

func readParameters(encoded value.List) (parameters []Parameter) {
	for _, item := range encoded {
		p, _ := item.(*value.Map)
		parameters = append(parameters, Parameter{p.Text("name"), p.Bool("is_optional"), p.Bool("is_given"), p.List("value")})
	}
	return parameters
}
