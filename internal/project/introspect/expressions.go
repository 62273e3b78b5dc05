package introspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

const (
	maxNesting = 100
	// quotes are what stands around the text of a word, with the NUL of an escape.
	quotes = "\"'\x00"
)

// The words of the language.
var (
	Statements = []string{"assert", "raises", "import", "assume"}
	Operators  = []string{"not", "and", "or", "in", "is", "await", "lambda", "new"}
	constants  = []string{"True", "False", "None", "true", "false", "null", "undefined"}
)

func isOperator(name string) bool {
	return slices.Contains(Operators, name) || slices.Contains(Statements, name)
}

func (f *finder) isHelper(name string) bool {
	return f.root.Backend != nil && kinds.LookupHelper(name, f.root.Backend.Driver) != nil
}

// reader goes through the words of one scalar. It follows each chain of names and
// calls, and passes over whatever else it meets.
type reader struct {
	*finder
	in    Written
	words []word
	depth int
	// start is the owner of the first name, while that is still to come.
	start *Ref
	// scope is that of the next word.
	scope Scope
}

func (f *finder) reader(in Written) *reader {
	r := &reader{finder: f, in: in}
	if in.text() == "" {
		return r
	}
	for _, w := range wordsOf(in) {
		if w.role == Comment {
			r.note(w, Comment)
		} else {
			r.words = append(r.words, w)
		}
	}
	return r
}

// expression reads a `call:` or an access path, whose first name is the owner's.
func (f *finder) expression(in Written, owner Ref) Ref {
	if in.Node == nil {
		return Ref{}
	}
	r := f.reader(in)
	r.start = &owner
	return r.until("")
}

// steps reads `before`, and then `steps` or `call`.
func (f *finder) steps() {
	for _, name := range slices.Sorted(maps.Keys(f.Variables)) {
		f.variables = append(f.variables, Use{Name: name, Binding: f.Variables[name]})
	}
	raises := f.raises
	for _, pair := range f.Field("for_all").pairs() {
		declared := f.Field("for_all").at(pair.Value)
		value := f.ofType(cmp.Or(declared.text(), declared.Get("type").text()))
		f.variables = append(f.variables, Use{Name: pair.Key.Text, Value: value, Binding: pair.Key.Span})
	}
	for _, name := range []string{"before", "steps"} {
		for r := f.reader(f.Field(name)); len(r.words) > 0; r.skip("\n") {
			r.statement()
		}
	}
	f.raises = raises
	f.expression(f.Field("call"), f.root)
}

func (r *reader) statement() {
	r.raises, r.scope = "", Scope{Statement: true}
	switch first := r.words[0]; {
	case first.role == Member && r.peek(1) == "=":
		r.words, r.scope = r.words[2:], Scope{}
		r.bind(first, r.until("\n"))
		return
	case first.text == "import":
		r.note(r.next(), Syntax)
		r.importing()
	case first.text == "raises":
		r.note(r.next(), Syntax)
		if class := r.dottedName(); class.text != "" {
			r.exception(r.in, class.span, class.text)
		}
		r.scope = Scope{}
	}
	r.until("\n")
}

func (r *reader) importing() {
	module := r.dottedName()
	if module.text == "" && len(r.words) > 0 && r.words[0].role == Text {
		module = r.next()
		name := strings.Trim(module.text, quotes)
		module.text, module.span = name, r.in.find(name, module.span.Start)
	}
	if module.text == "" {
		return
	}
	library := Library{Backend: kinds.PythonModule, Name: module.text}
	if r.runsOn(kinds.Node) {
		library.Backend, library.ESM = kinds.NodeModule, r.root.ESM
	}
	r.moduleAt(r.in, module.span, library)
	if r.peek(0) == "as" && len(r.words) > 1 && r.words[1].role == Member {
		r.note(r.next(), Syntax)
		r.bind(r.next(), Ref{Library: library})
		return
	}
	library.Name, _, _ = strings.Cut(module.text, ".")
	r.variables = append(r.variables, Use{Name: library.Name, Value: Ref{Library: library}, Binding: module.span})
}

func (r *reader) dottedName() (name word) {
	for len(r.words) > 0 && (r.peek(0) == "." || r.words[0].role == Member && (name.text == "" || strings.HasSuffix(name.text, "."))) {
		w := r.next()
		name.text, name.span = name.text+w.text, source.Span{Start: cmp.Or(name.span.Start, w.span.Start), End: w.span.End}
	}
	return name
}

func (r *reader) bind(name word, value Ref) {
	use := Use{Written: r.in, Span: name.span, Role: Variable, Name: name.text, Value: value, Binding: name.span}
	r.add(use)
	r.variables = append(r.variables, use)
}

// until reads up to one of some marks, and returns the value if there was just one.
func (r *reader) until(marks string) (value Ref) {
	outer, parts := len(r.variables), 0
	defer func() { r.variables = r.variables[:outer] }() // A lambda's parameters end here.
	for len(r.words) > 0 && (r.words[0].role != Syntax || !strings.Contains(marks, r.peek(0))) {
		switch w := r.words[0]; {
		case w.text == "\n":
			r.next()
			continue
		case w.role == Member && isOperator(w.text):
			r.note(r.next(), Syntax)
			if w.text == "lambda" {
				r.parameters(slices.IndexFunc(r.words, func(w word) bool { return w.text == ":" }))
			}
			if w.text != "new" && w.text != "await" {
				parts++
			}
		case r.arrowAt() > 0:
			r.parameters(r.arrowAt())
			parts++
		default:
			value = r.chain()
			parts++
		}
		r.scope = Scope{}
	}
	if parts != 1 {
		return Ref{}
	}
	return value
}

// arrowAt returns the index of the `=>` after the parameters that start here, or 0.
func (r *reader) arrowAt() int {
	end := 1
	if r.peek(0) == "(" {
		end += slices.IndexFunc(r.words[1:], func(w word) bool { return w.role != Member && w.text != "," }) + 1
	}
	if r.peek(end) != "=>" {
		return 0
	}
	return end
}

func (r *reader) parameters(count int) {
	for range max(count, 0) {
		if w := r.next(); w.role == Member {
			r.bind(w, Ref{})
		}
	}
}

// chain reads an operand with its attributes, calls and subscripts.
func (r *reader) chain() (value Ref) {
	first := r.next()
	name, isPath := first.text, r.start != nil
	switch {
	case first.role == Member:
		value = r.name(first)
	case first.role != Syntax:
		if r.note(first, first.role); first.role == Text && !isPath {
			value = r.literal(first.text)
		}
	case strings.Contains("([{", first.text):
		r.start = nil
		if inner := r.bracketed(first, nil); first.text == "(" {
			value = inner
		} else if first.text == "[" && !isPath {
			value = r.ofType("list")
		}
	default:
		return Ref{}
	}
	for {
		if r.depth > 0 {
			r.skip("\n")
		}
		switch r.peek(0) {
		case ".":
			if r.next(); len(r.words) == 0 || r.words[0].role != Member && r.words[0].role != Number {
				return Ref{}
			}
			w := r.next()
			if name = w.text; r.peek(0) == "=" {
				r.assigned = append(r.assigned, name)
			}
			value = r.attribute(w, value)
		case "(":
			last := len(r.Names) - 1
			isHelper := last >= 0 && r.Names[last].Role == Helper && r.Names[last].Span == first.span && name == first.text && name != "lib"
			call := &Call{Written: r.in, Name: name, Callee: value, IsHelper: isHelper}
			value = r.result(call)
			r.bracketed(r.next(), call)
		case "[":
			r.bracketed(r.next(), nil)
			value = Ref{}
		default:
			return value
		}
	}
}

// result returns what a call gives, whose bracket is the next word. For C, only the spec can say.
func (r *reader) result(call *Call) Ref {
	switch {
	case call.IsHelper && call.Name == "struct":
		return r.ofType(strings.Trim(r.peek(1), quotes))
	case r.runsOn(kinds.C) && call.Callee.Made == nil:
		return r.ofType(r.Header.Get("functions").Get(call.Name).Get("restype").text())
	}
	return call.Callee.Then(outline.Result)
}

func (r *reader) attribute(w word, owner Ref) Ref {
	value := r.member(r.in, w.span, w.text, owner)
	// JavaScript reads an absent property as undefined, which a spec may expect.
	if use := &r.Names[len(r.Names)-1]; r.runsOn(kinds.Node) && r.peek(0) != "(" && use.Certainty == outline.Closed {
		use.Certainty = outline.Likely
	}
	return value
}

// name resolves the one that starts an operand: a variable, else a helper, else the library's.
func (r *reader) name(w word) Ref {
	scope, start := r.scope, r.start
	r.start, scope.Inner = nil, start == nil
	use := Use{Written: r.in, Span: w.span, Name: w.text, Scope: &scope}
	for _, variable := range r.variables {
		if scope.Variables = append(scope.Variables, variable.Name); variable.Name == w.text {
			use.Role, use.Value, use.Binding = Variable, variable.Value, variable.Binding
		}
	}
	switch {
	case use.Role == Variable:
	case start == nil && slices.Contains(constants, w.text):
		use.Role = Syntax
	case start == nil && r.isHelper(w.text):
		use.Role, use.Value = Helper, r.helper(w.text)
	default:
		value := r.member(r.in, w.span, w.text, *cmp.Or(start, &r.root))
		last := &r.Names[len(r.Names)-1]
		if last.Scope = &scope; start != nil && r.isHelper(w.text) {
			last.Certainty = outline.Open // A `call:` may start with a helper too.
		}
		return value
	}
	r.add(use)
	return use.Value
}

// bracketed reads to the end of a bracket, or of the text. It returns the value if there was just one.
func (r *reader) bracketed(open word, call *Call) (value Ref) {
	if r.depth++; r.depth > maxNesting {
		r.words = nil
	}
	defer func() { r.depth-- }()
	end := r.in.Node.Span.End
	for items, start := 1, open.span.End; ; items++ {
		r.skip("\n")
		r.scope = Scope{Call: call}
		argument := Argument{Start: start}
		switch isName := len(r.words) > 0 && r.words[0].role == Member; {
		case isName && call != nil && r.peek(1) == "=":
			key := r.next()
			r.keyword(r.in, key.span, key.text, call.Callee)
			r.Names[len(r.Names)-1].Scope = &Scope{Call: call}
			argument.Keyword, r.words, r.scope = key.text, r.words[1:], Scope{}
		case isName && open.text == "{" && r.peek(1) == ":" && r.runsOn(kinds.Node):
			r.note(r.next(), Text)
		}
		if call != nil {
			call.Arguments = append(call.Arguments, argument)
		}
		if value = r.until(",)]}"); items > 1 {
			value = Ref{}
		}
		if len(r.words) == 0 {
			break
		}
		mark := r.next()
		if start = mark.span.End; mark.text != "," {
			end = mark.span.Start
			break
		}
	}
	if call != nil {
		call.Span = source.Span{Start: open.span.End, End: end}
		r.Calls = append(r.Calls, call)
	}
	return value
}

func (r *reader) peek(ahead int) string {
	if ahead >= len(r.words) {
		return ""
	}
	return r.words[ahead].text
}

func (r *reader) next() word {
	w := r.words[0]
	r.words = r.words[1:]
	return w
}

func (r *reader) skip(text string) {
	for r.peek(0) == text {
		r.next()
	}
}

func (r *reader) note(w word, role Role) {
	r.add(Use{Written: r.in, Span: w.span, Role: role, Name: w.text})
}

// IsVariable reports whether an expression can read a column or a field of that name.
func IsVariable(name string) bool {
	records := []*kinds.Record{&kinds.Lookup(kinds.StepsKind).Record, &kinds.Common, &kinds.Shorthand, &kinds.Table}
	return name != "id" && !slices.ContainsFunc(records, func(record *kinds.Record) bool { return record.Field(name) != nil })
}
