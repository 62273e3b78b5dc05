package draft

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// The longest texts that a person is asked to review.
const (
	longestCall   = 260
	longestAnswer = 500
)

// action is one call of a target, or the reading of a property.
type action struct {
	target *target
	args   generate.Args
	// keywords name the last of args.
	keywords []string
	// other, unless nil, has the arguments of a second object of the class, which goes first.
	other generate.Args
	// isStreamed says that text is given as a file to the parameters that may take one.
	isStreamed bool
	// variables stand for some of args when it is written.
	variables map[int]string
}

// script is a call of a function, or the making of an object and some calls of its methods.
type script []action

func (a action) positional() int { return len(a.args) - len(a.keywords) }

func (s script) last() action { return s[len(s)-1] }

func (s script) isObject() bool { return s[0].target.isClass }

func (s script) with(i int, a action) script { return slices.Replace(slices.Clone(s), i, i+1, a) }

// wire returns the script as the workers' `record` takes it. An object is itself looked at in the end.
func (s script) wire() value.List {
	list := value.ListOf(s, func(a action) *value.Map {
		kwargs := value.NewMap()
		for i, keyword := range a.keywords {
			kwargs.Set(keyword, a.args[a.positional()+i])
		}
		m := value.MapOf("path", value.Texts(a.target.path), "args", append(value.List{}, a.args[:a.positional()]...), "kwargs", kwargs,
			"reads", a.target.isProperty, "creates", a.target.isClass)
		if objects := a.objects(); objects != nil {
			m.Set("objects", objects)
		}
		if a.other != nil {
			m.Set("other", value.List(a.other))
		}
		return m
	})
	if s.isObject() {
		list = append(list, value.MapOf("path", value.List{}, "args", value.List{}, "reads", true))
	}
	return list
}

// operators are the special methods that steps have a spelling for.
var operators = map[string]string{
	"__add__": "(%s + %s)", "__sub__": "(%s - %s)", "__mul__": "(%s * %s)", "__truediv__": "(%s / %s)", "__getitem__": "%s[%s]",
	"__contains__": "(%[2]s in %[1]s)", "__and__": "(%s & %s)", "__or__": "(%s | %s)",
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// dialect writes steps for one driver.
type dialect struct{ driver kinds.Family }

func (d dialect) pick(python, node string) string {
	if d.driver == kinds.Node {
		return node
	}
	return python
}

// literal uses double quotes, so that a row needs only the single ones around it.
func (d dialect) literal(v value.Value) string {
	switch v := v.(type) {
	case nil:
		return d.pick("None", "null")
	case bool:
		return d.pick(value.Repr(v), strconv.FormatBool(v))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return d.pick(`builtins.float("`+value.Repr(v)+`")`, `globalThis.Number("`+strings.Replace(value.Repr(v), "inf", "Infinity", 1)+`")`)
		}
	case string:
		return strconv.Quote(v)
	case value.Bytes:
		var quoted strings.Builder
		for i := range v {
			quoted.WriteString(strings.TrimSuffix(strconv.Quote(string(v[i : i+1]))[1:], `"`))
		}
		return `b"` + quoted.String() + `"`
	case value.List:
		return "[" + strings.Join(d.literals(v), ", ") + "]"
	case value.Tuple:
		if len(v) == 1 {
			return "(" + d.literal(v[0]) + ",)"
		}
		return "(" + strings.Join(d.literals(v), ", ") + ")"
	case *value.Map:
		var entries []string
		for key, item := range v.All() {
			entries = append(entries, d.literal(key)+": "+d.literal(item))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return value.Repr(v)
}

func (d dialect) literals(values []value.Value) []string {
	return value.Strings(value.ListOf(values, d.literal))
}

// isWritable refuses the lone surrogates that no file of text can hold.
func isWritable(values ...value.Value) bool {
	ok := true
	generate.Walk(values, func(v value.Value) {
		text, _ := v.(string)
		ok = ok && utf8.ValidString(text)
	})
	return ok
}

// call writes an action.
func (d dialect) call(a action) string {
	t, args := a.target, make([]string, len(a.args))
	for i := range args {
		args[i] = d.argument(a, i)
	}
	for i, keyword := range a.keywords {
		args[a.positional()+i] = keyword + "=" + args[a.positional()+i]
	}
	if a.other != nil {
		args = slices.Insert(args, 0, d.call(action{target: t.class, args: a.other}))
	}
	name, given := strings.Join(t.path, "."), strings.Join(args, ", ")
	switch {
	case operators[name] != "":
		return fmt.Sprintf(operators[name], "it", given)
	case t.isProperty:
		return "it." + name
	case t.class != nil:
		name = "it." + name
	case name == "":
		name = "lib"
	case kinds.LookupHelper(t.path[0], d.driver) != nil || slices.Contains(reserved, t.path[0]):
		name = "lib." + name
	}
	if t.isClass {
		name = d.pick("", "new ") + name
	}
	return name + "(" + given + ")"
}

// reserved are words that a library may use as names, and that mean something else at the start of a step.
var reserved = []string{"it", "arg", "text", "file", "file2", "io", "default", "assert", "raises", "assume", "import",
	"new", "not", "and", "or", "is", "in", "await", "lambda"}

// statement writes an expression with its answer. It returns false if that checks nothing.
func (d dialect) statement(code string, answer *value.Map) (_ string, checks bool) {
	bare := code
	if answer.Bool("awaits") {
		bare, code = "await "+code, "(await "+code+")"
	}
	switch form := answer.Text("form"); form {
	case "list", "sorted":
		code = form + "(" + bare + ")"
		bare = code
	case "hex":
		code += `.toString("hex")`
	}
	for key, wrapper := range map[string]string{"printed": "repr", "as_text": "str", "as_json": "globalThis.JSON.stringify"} {
		if answer.Bool(key) {
			code = wrapper + "(" + bare + ")"
		}
	}
	written := d.literal(answer.Get("value"))
	switch {
	case answer.Has("raises"):
		return "raises " + answer.Text("raises") + ": " + bare, true
	case answer.Bool("nothing"):
		return "assert " + code + " == undefined", false
	case !answer.Has("value") || len(written) > longestAnswer || !isWritable(answer.Get("value")):
		return bare, false
	}
	return "assert " + code + " == " + written, answer.Get("value") != nil || d.driver == kinds.Node
}

// steps writes a script with its answers, or returns nil if that would not be a sound check of its last call.
func (d dialect) steps(s script, answers []*value.Map) (lines []string) {
	if len(answers) < len(s) || slices.ContainsFunc(answers, func(a *value.Map) bool { return a.Bool("accident") || a.Bool("unsteady") }) {
		return nil
	}
	var checks bool
	s, lines, contents := d.withFiles(s, answers[len(s)-1].List("written"))
	for i, a := range s {
		code, answer := d.call(a), answers[i]
		var line string
		switch {
		case i == 0 && s.isObject() && !answer.Has("raises"):
			lines = append(lines, "it = "+code)
		case answer.Has("changed") && !answer.Has("raises") && len(d.literal(answer.Get("changed"))) <= longestAnswer:
			a.variables[0] = "arg"
			line, _ = d.statement(d.call(a), answer)
			lines, checks = append(lines, "arg = "+d.literal(a.args[0]), line, "assert arg == "+d.literal(answer.Get("changed"))), true
		case len(answer.Text("value")) > longestAnswer && answer.Len() == 2 && isWritable(answer.Get("value")):
			excerpts := a.target.excerpts(answer.Text("value"))
			lines, checks = append(lines, "text = "+code), len(excerpts) > 0
			for _, excerpt := range excerpts {
				lines = append(lines, fmt.Sprintf(d.pick("assert %s in text", "assert text.includes(%s)"), d.literal(excerpt)))
			}
		default:
			line, checks = d.statement(code, answer)
			lines = append(lines, line)
		}
	}
	if lines = append(lines, contents...); len(answers) > len(s) {
		if line, checksState := d.statement("it", answers[len(s)]); checksState {
			lines, checks = append(lines, line), true
		}
	}
	if !checks && contents == nil {
		return nil
	}
	return lines
}

// serial matches a number that is part of a name, as generated ids have.
var serial = regexp.MustCompile(`\w*(?:[A-Za-z_]\d|\d[A-Za-z_])\w*|\n\s*`)

// excerpts returns the stretches of a long text that set it apart from the target's first.
func (t *target) excerpts(text string) (found []string) {
	const most, longest = 4, 130
	if t.boilerplate == "" {
		t.boilerplate = text
	}
	for _, stretch := range serial.Split(text, -1) {
		if len(stretch) > longest {
			stretch = stretch[:phrase.CharacterStart(stretch, longest)]
		}
		if len(found) < most && !strings.Contains(t.boilerplate, stretch) && !slices.Contains(found, stretch) {
			found = append(found, stretch)
		}
	}
	return found
}

// code writes the calls of a script alone.
func (d dialect) code(s script) string {
	return strings.Join(value.Strings(value.ListOf(s, d.call)), "; ")
}
