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

	// Survey reports the calls that a plan makes, and List every public function.
	Survey Way = "survey"
	List   Way = "list"
)

// Library is a wrong library, as one plan meets it.
type Library struct {
	Way      Way
	Function string
	// Part is the one of a Call's Parts that Off changes.
	Part string
	// First is the answer of Constant, if that is data. With IsFirst, this plan makes the call that gives it.
	First   value.List
	IsFirst bool
	// Allowed are the Digests of the plan's survey. After a wrong answer, a call with other arguments
	// raises and is not made: a wrong path or process id must never reach a function that acts on it.
	Allowed []string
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
}

// Wire returns the library as a worker takes it.
func (l *Library) Wire() *value.Map {
	return value.MapOf("way", string(l.Way), "function", l.Function, "part", l.Part, "first", append(value.List{}, l.First...),
		"is_first", l.IsFirst, "allowed", value.Texts(l.Allowed), "self", l.Self)
}

// ReadLibrary undoes Wire. It returns nil for no mapping.
func ReadLibrary(said *value.Map) *Library {
	if said == nil {
		return nil
	}
	return &Library{
		Way: Way(said.Text("way")), Function: said.Text("function"), Part: said.Text("part"), First: said.List("first"),
		IsFirst: said.Bool("is_first"), Allowed: value.Strings(said.List("allowed")), Self: said.Text("self"),
	}
}

// Wire returns the report as a worker sends it.
func (r Report) Wire() *value.Map {
	return value.MapOf("met", r.Met, "digests", value.Texts(r.Digests), "calls", value.ListOf(r.Calls, func(c Call) *value.Map {
		return value.MapOf("function", c.Function, "takes_arguments", c.TakesArguments, "returned", c.Returned,
			"answer", append(value.List{}, c.Answer...), "is_handle", c.IsHandle, "parts", value.Texts(c.Parts))
	}))
}

// ReadReport reads what a worker sent, which may be nil.
func ReadReport(said *value.Map) Report {
	report := Report{Met: said.Bool("met"), Digests: value.Strings(said.List("digests"))}
	for _, item := range said.List("calls") {
		c, _ := item.(*value.Map)
		report.Calls = append(report.Calls, Call{
			Function: c.Text("function"), TakesArguments: c.Bool("takes_arguments"), Returned: c.Bool("returned"), Answer: c.List("answer"),
			IsHandle: c.Bool("is_handle"), IsUndefined: c.Bool("is_undefined"),
			Parts: value.Strings(c.List("parts")), Args: c.List("args"), Kwargs: c.Map("kwargs"),
		})
	}
	return report
}
