package kinds

import (
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// StepsKind is the name of the kind that `steps` implies.
const StepsKind = "steps"

// StepsFields are those that hold steps, in the order in which they run.
var StepsFields = []string{"before", "steps", "after"}

// Helper is a name that steps have beside the library's.
type Helper struct {
	Name, Signature string
	// On holds the drivers that have it.
	On  Family
	Doc string
	// NeedsSandbox marks those that work on files.
	NeedsSandbox bool
	// GivesWay says that a name of the library's, or one of the spec's constants, comes before it.
	GivesWay bool
	Keywords []string
	// Returns is the type of its result, or Attributes the type of each of the result's, as far as they are fixed.
	Returns    string
	Attributes map[string]string
}

// Helpers lists them in the order of the reference.
var Helpers = []Helper{
	{Name: "lib", On: everywhere, Doc: "The library itself: `lib(…)`, or `lib.sorted` for a name that a helper hides."},
	{Name: "builtins", On: Python, Doc: "Python's built-in names."},
	{Name: "globalThis", On: Node, Doc: "JavaScript's global names."},
	{Name: "this", On: Node, GivesWay: true, Doc: "Inside a `def`, the object that it was called on."},
	{Name: "NaN", On: Node, Doc: "JavaScript's NaN, which equals itself here."},
	{Name: "Infinity", On: Node, Doc: "JavaScript's Infinity."},
	{Name: "len", Signature: "(value)", On: everywhere, Doc: "How many items a value has."},
	{Name: "list", Signature: "(items)", On: everywhere, Returns: "list", Doc: "The items of a collection or an iterator, up to a million."},
	{Name: "sorted", Signature: "(items, key=…, reverse=…)", On: everywhere, Keywords: []string{"key", "reverse"}, Returns: "list",
		Doc: "A list of the items in order."},
	{Name: "range", Signature: "([start, ]stop[, step])", On: everywhere, GivesWay: true, Doc: "The integers from `start` up to `stop`."},
	{Name: "enumerate", Signature: "(items, start=…)", On: everywhere, GivesWay: true, Keywords: []string{"start"},
		Doc: "Each item beside its number."},
	{Name: "zip", Signature: "(items…)", On: everywhere, GivesWay: true, Doc: "The items of several collections, side by side."},
	{Name: "all", Signature: "(items)", On: everywhere, GivesWay: true, Doc: "Whether every item is true."},
	{Name: "any", Signature: "(items)", On: everywhere, GivesWay: true, Doc: "Whether some item is true."},
	{Name: "str", Signature: "(value)", On: everywhere, Returns: "str", Doc: "A value as text."},
	{Name: "repr", Signature: "(value)", On: everywhere, Returns: "str", Doc: "A value as its language prints it."},
	{Name: "type", Signature: "(value)", On: everywhere, Returns: "str", Doc: "The name of a value's type."},
	{Name: "matches", Signature: "(text, pattern)", On: everywhere, Doc: "Whether a regular expression is found in a text."},
	{Name: "spy", Signature: "(result)", On: everywhere, Attributes: map[string]string{"calls": "list"},
		Doc: "A function that returns `result`, and lists its arguments in `.calls`."},
	{Name: "read", Signature: "(path)", On: everywhere, NeedsSandbox: true,
		Doc: "The text of a file in the sandbox, or its bytes if it is no text."},
	{Name: "write", Signature: "(path, content)", On: everywhere, NeedsSandbox: true, Doc: "Writes text or bytes to a file in the sandbox."},
	{Name: "exists", Signature: "(path)", On: everywhere, NeedsSandbox: true, Doc: "Whether the sandbox has a file or folder."},
	{Name: "run", Signature: "(arg…, stdin=…)", On: Command, Keywords: []string{"stdin"},
		Attributes: map[string]string{"status": "int", "stdout": "str", "stderr": "str"},
		Doc:        "Runs the command, and gives its `.status`, `.stdout` and `.stderr`. A status that no step reads must be 0."},
	{Name: "out", Signature: "(type)", On: C, Attributes: map[string]string{"value": ""},
		Doc: "An out-parameter of a C type, with `.value`."},
	{Name: "buffer", Signature: "(size or bytes)", On: C, Returns: "bytes", Doc: "Memory that C may read and write."},
	{Name: "array", Signature: "(type, count or items)", On: C, GivesWay: true,
		Doc: "Values of a C type in a row, which C may read and write. It reads as a list."},
	{Name: "struct", Signature: "(name[, pointer])", On: C, Doc: "A struct of `types` with its fields: zeroed, or the one at a pointer."},
}

// LookupHelper returns the helper of that name that a driver has, or nil.
func LookupHelper(name string, driver Family) *Helper {
	i := slices.IndexFunc(Helpers, func(h Helper) bool { return h.Name == name && h.On&driver != 0 })
	if i >= 0 {
		return &Helpers[i]
	}
	return nil
}

// callsFree returns the names that steps read and do not bind. Helpers and a row's variables are among them.
func callsFree(v Values) (names []string) {
	bound := map[string]*syntax.Expr{}
	for _, field := range StepsFields {
		steps, _ := syntax.Parse(v.Text(field), 0)
		for _, read := range steps.Reads {
			if bound[read.Name.Text] == nil && steps.Binds[read.Name.Text] == nil {
				names = append(names, read.Name.Text)
			}
		}
		maps.Copy(bound, steps.Binds)
	}
	return names
}

// Remarks are fields of steps whose names are also natural for a column. If the steps read one, it is a variable.
var Remarks = []string{"skip", "note", "differs"}

var stepsKinds = []*Kind{
	{
		Name: StepsKind, On: everywhere, Addition: true, Calls: callsFree,
		Doc: "Runs statements, and checks each `assert` and `raises` among them. Any other field that they read is a variable.",
		Record: fields(
			required("steps", &Type{Form: Steps}, "The statements. This field implies the kind.", "assert gcd(12, 18) == 6"),
			optional("before", &Type{Form: Steps}, "Statements that run first, such as set-up that the rows of a table share.", "d = deque()"),
			optional("after", &Type{Form: Steps}, "Statements that run last, whether or not the others failed.", "d.clear()"),
			optional("for_all", mapOf(anything), "Variables with their types, which make this a property.", "{n: {type: int, min: 0}}"),
			optional("cases", &Type{Form: Int, Min: 1, Max: maxCases}, "How many inputs a property tries; 200 by default.", "1000"),
			optional("differs", mapOf(notEmpty(text)), "The implementations on which the steps are known to fail, each with the reason. "+
				"They must keep failing there, so a difference that goes away is reported.", `{port: "it keeps no empty words"}`),
			skip, note, setup, environment, tolerance,
		),
		Example: Example{Backend: "python_module(collections)", Fields: `steps: |
  d = deque([1, 2, 3])
  d.rotate(1)
  assert list(d) == [3, 1, 2]
  raises ValueError: d.remove(9)`},
	},
}

// maxCases is the most inputs that a property may ask for.
const maxCases = 10_000_000
