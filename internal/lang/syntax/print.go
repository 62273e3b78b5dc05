package syntax

import (
	"math"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Printer writes a tree as text that Parse reads back as the same tree, less its comments and layout.
type Printer struct {
	// JavaScript writes `true`, `false`, `null` and `NaN` instead of Python's spellings.
	JavaScript bool
}

// Steps returns the statements, each on a line that ends in a line break.
func (p Printer) Steps(body []Stmt) string {
	var text strings.Builder
	p.block(&text, body, "")
	return text.String()
}

func (p Printer) block(text *strings.Builder, body []Stmt, indent string) {
	line := func(parts ...string) { text.WriteString(indent + strings.Join(parts, "") + "\n") }
	under := func(head string, block []Stmt) {
		if len(block) > 0 {
			line(head, ":")
			p.block(text, block, indent+"    ")
		}
	}
	for _, s := range body {
		switch s := s.(type) {
		case *If:
			under("if "+p.Expr(s.Test), s.Body)
			for len(s.Else) == 1 {
				next, isElif := s.Else[0].(*If)
				if !isElif {
					break
				}
				s = next
				under("elif "+p.Expr(s.Test), s.Body)
			}
			under("else", s.Else)
		case *For:
			under(async(s.IsAsync)+"for "+p.Expr(s.Target)+" in "+p.Expr(s.Items), s.Body)
			under("else", s.Else)
		case *With:
			under(async(s.IsAsync)+"with "+p.Expr(s.Manager)+p.after(" as ", s.Target), s.Body)
		case *Def:
			for _, decorator := range s.Decorators {
				line("@", p.Expr(decorator))
			}
			under(async(s.IsAsync)+"def "+s.Name.Text+"("+p.params(s.Params)+")"+p.after(" -> ", s.Returns), s.Body)
		case *Class:
			for _, decorator := range s.Decorators {
				line("@", p.Expr(decorator))
			}
			under(strings.TrimSuffix("class "+s.Name.Text+"("+p.list(s.Bases)+")", "()"), s.Body)
		case *Expect:
			only, isSimple := s.Body[0].(*Do)
			if isSimple && len(s.Body) == 1 {
				line(p.expectation(s), ": ", p.Expr(only.Value))
			} else {
				under(p.expectation(s), s.Body)
			}
		case *Bad:
			line("# ", p.list(s.Exprs))
			p.block(text, s.Body, indent)
		default:
			line(p.simple(s))
		}
	}
}

func async(isAsync bool) string {
	if isAsync {
		return "async "
	}
	return ""
}

// after returns a word and an expression, or nothing if there is no expression.
func (p Printer) after(word string, e *Expr) string {
	if e == nil {
		return ""
	}
	return word + p.Expr(e)
}

func (p Printer) expectation(s *Expect) string {
	head := "raises " + p.Expr(s.Class)
	if s.IsWarning {
		head = "warns " + p.Expr(s.Class)
	}
	if s.Text != "" {
		head += " " + p.Value(s.Text)
	}
	return head + p.after(" as ", s.As)
}

func (p Printer) simple(s Stmt) string {
	switch s := s.(type) {
	case *Do:
		return p.Expr(s.Value)
	case *Assign:
		return strings.Join(p.each(s.Targets), " = ") + p.after(": ", s.Annotation) + p.after(" = ", s.Value)
	case *Update:
		return p.Expr(s.Target) + " " + s.Operator + "= " + p.Expr(s.Value)
	case *Delete:
		return "del " + p.list(s.Targets)
	case *Assert:
		return "assert " + p.Expr(s.Test) + p.after(", ", s.Message)
	case *Assume:
		return "assume " + p.Expr(s.Test)
	case *Import:
		return p.importing(s)
	case *Return:
		return "return" + p.after(" ", s.Value)
	case *Raise:
		return "raise " + p.Expr(s.Value) + p.after(" from ", s.Cause)
	case *Jump:
		return s.Word
	case *Declare:
		if s.IsGlobal {
			return "global " + p.list(s.Names)
		}
		return "nonlocal " + p.list(s.Names)
	}
	return "pass"
}

func (p Printer) importing(s *Import) string {
	module := s.Module
	if !s.IsTop && !IsDotted(module) {
		module = p.Value(module)
	}
	switch {
	case s.IsTop:
		return "import " + module
	case s.Target != nil:
		return "import " + module + " as " + s.Target.Text
	}
	names := make([]string, len(s.Names))
	for i, alias := range s.Names {
		names[i] = alias.Name
		if alias.Target.Text != alias.Name {
			names[i] += " as " + alias.Target.Text
		}
	}
	return "from " + module + " import " + strings.Join(names, ", ")
}

// IsName reports whether a word is read as a name wherever it stands.
func IsName(word string) bool {
	_, isConstant := javaScriptConstants[word]
	return IsAttribute(word) && !startsWithDigit(word) && !isConstant && !isPythonConstant(word) && foreignStatements[word] == "" &&
		word != "typeof" && !slices.Contains(StatementWords, word) && !slices.Contains(OperatorWords, word)
}

// IsDotted reports whether a text is names with dots between them.
func IsDotted(text string) bool {
	names := strings.Split(text, ".")
	return IsName(names[0]) && !slices.ContainsFunc(names, func(name string) bool { return !IsAttribute(name) })
}

func (p Printer) params(params []*Param) string {
	written := make([]string, len(params))
	for i, param := range params {
		written[i] = param.Mark + p.after("", param.Name) + p.after(": ", param.Annotation) + p.after("=", param.Default)
	}
	return strings.Join(written, ", ")
}

func (p Printer) each(exprs []*Expr) []string {
	written := make([]string, len(exprs))
	for i, e := range exprs {
		written[i] = p.Expr(e)
	}
	return written
}

func (p Printer) list(exprs []*Expr) string { return strings.Join(p.each(exprs), ", ") }

// Expr returns one expression.
func (p Printer) Expr(e *Expr) string { return p.at(lambdaLevel, e) }

// at puts parentheses around an expression that binds more loosely than level.
func (p Printer) at(level int, e *Expr) string {
	text, own := p.bare(e)
	if own < level {
		return "(" + text + ")"
	}
	return text
}

func (p Printer) bare(e *Expr) (text string, level int) {
	operands := e.Operands
	switch e.Kind {
	case Unary:
		if e.Text == "not" {
			return "not " + p.at(notLevel, operands[0]), notLevel
		}
		// Two plus signs in a row would be JavaScript's `++`.
		return strings.Replace(e.Text+p.at(signLevel, operands[0]), "++", "+ +", strings.Count(e.Text, "+")), signLevel
	case Await:
		return "await " + p.at(awaitLevel, operands[0]), awaitLevel
	case Binary, Logic:
		level = levelOf(e.Text)
		if level == powerLevel {
			return p.at(awaitLevel, operands[0]) + " ** " + p.at(signLevel, operands[1]), level
		}
		return p.at(level, operands[0]) + " " + e.Text + " " + p.at(level+1, operands[1]), level
	case Comparison:
		text = p.at(bitOrLevel, operands[0])
		for i, operator := range e.Operators {
			text += " " + operator + " " + p.at(bitOrLevel, operands[i+1])
		}
		return text, compareLevel
	case Conditional:
		return p.at(orLevel, operands[0]) + " if " + p.at(orLevel, operands[1]) + " else " + p.Expr(operands[2]), conditionalLevel
	case Lambda:
		return p.lambda(e), lambdaLevel
	case Yield:
		return e.Text + " " + p.Expr(operands[0]), 0
	case Literal:
		text = e.Text
		if text == "" {
			text = p.Value(e.Value)
		}
		if strings.HasPrefix(text, "-") || strings.Contains(text, " ") && isNaN(e.Value) {
			return text, signLevel
		}
		return text, atomLevel
	}
	return p.atom(e), atomLevel
}

func (p Printer) lambda(e *Expr) string {
	body := p.Expr(e.Operands[0])
	if e.Text != "=>" {
		return strings.TrimSpace("lambda "+p.params(e.Params)) + ": " + body
	}
	if strings.HasPrefix(body, "{") {
		body = "(" + body + ")"
	}
	return async(e.IsAsync) + "(" + p.params(e.Params) + ") => " + body
}

// owner writes the expression before a dot, a call or a subscript. A number needs parentheses, or the dot would be read
// as part of it.
func (p Printer) owner(e *Expr) string {
	if _, isNumber := value.Float(e.Value); isNumber {
		return "(" + p.Expr(e) + ")"
	}
	return p.at(atomLevel, e)
}

func (p Printer) atom(e *Expr) string {
	operands := e.Operands
	switch e.Kind {
	case List:
		return "[" + p.list(operands) + "]"
	case Set:
		return "{" + p.list(operands) + "}"
	case Tuple:
		return tuple(p.each(operands))
	case Dict:
		return "{" + p.entries(operands, p.JavaScript) + "}"
	case Member:
		return p.owner(operands[0]) + "." + e.Text
	case Call:
		return p.owner(operands[0]) + "(" + p.list(operands[1:]) + ")"
	case New:
		return "new " + p.owner(operands[0]) + "(" + p.list(operands[1:]) + ")"
	case Keyword:
		return e.Text + "=" + p.Expr(operands[0])
	case Spread:
		return e.Text + p.at(bitOrLevel, operands[0])
	case Subscript:
		key := p.Expr(operands[1])
		if operands[1].Kind == Tuple && slices.ContainsFunc(operands[1].Operands, func(e *Expr) bool { return e.Kind == Slice }) {
			key = key[1 : len(key)-1]
		}
		return p.owner(operands[0]) + "[" + key + "]"
	case Slice:
		bounds := make([]string, len(operands))
		for i, bound := range operands {
			if bound.Kind != Literal || bound.Value != nil || bound.Text != "" {
				bounds[i] = p.at(conditionalLevel, bound)
			}
		}
		return bounds[0] + ":" + strings.TrimSuffix(bounds[1]+":"+bounds[2], ":")
	case Comprehension:
		return p.comprehension(e)
	case FString:
		return `f"` + p.template(e) + `"`
	}
	return e.Text
}

func tuple(items []string) string {
	if len(items) == 1 {
		return "(" + items[0] + ",)"
	}
	return "(" + strings.Join(items, ", ") + ")"
}

func (p Printer) entries(operands []*Expr, hasBareKeys bool) string {
	var entries []string
	for pair := range slices.Chunk(operands, 2) {
		key := p.at(conditionalLevel, pair[0])
		switch {
		case pair[0].Kind == Spread:
			entries = append(entries, key)
		case pair[0].Kind == Name && hasBareKeys:
			entries = append(entries, "["+key+"]: "+p.Expr(pair[1]))
		default:
			entries = append(entries, key+": "+p.Expr(pair[1]))
		}
	}
	return strings.Join(entries, ", ")
}

func (p Printer) comprehension(e *Expr) string {
	item, clauses := e.Clauses()
	text := p.Expr(item[0])
	if len(item) == 2 {
		text = p.entries(item, false)
	}
	for _, clause := range clauses {
		if clause.Kind == ForClause {
			text += " " + async(clause.IsAsync) + "for " + p.Expr(clause.Operands[0]) + " in " + p.at(orLevel, clause.Operands[1])
		} else {
			text += " if " + p.at(orLevel, clause.Operands[0])
		}
	}
	return e.Text + text + closerOf(e.Text)
}

func (p Printer) template(e *Expr) (text string) {
	for _, part := range e.Operands {
		if part.Kind == Literal {
			quoted := value.Source(value.Str(part.Value))
			text += strings.NewReplacer("{", "{{", "}", "}}").Replace(quoted[1 : len(quoted)-1])
			continue
		}
		inner := p.at(conditionalLevel, part.Operands[0])
		if strings.HasPrefix(inner, "{") {
			inner = " " + inner
		}
		if part.Text != "" {
			inner += "!" + part.Text
		}
		if len(part.Operands[1].Operands) > 0 {
			inner += ":" + p.template(part.Operands[1])
		}
		text += "{" + inner + "}"
	}
	return text
}

func isNaN(v value.Value) bool {
	f, _ := v.(float64)
	return math.IsNaN(f)
}

// Value returns data as steps write it.
func (p Printer) Value(v value.Value) string {
	each := func(items []value.Value) []string { return value.Strings(value.ListOf(items, p.Value)) }
	switch v := v.(type) {
	case nil, bool:
		if p.JavaScript {
			return value.JSON(v)
		}
	case string:
		return value.Source(v)
	case value.Bytes:
		return value.Quoted(v, '"')
	case float64:
		names := []string{"inf", "1e999", "nan", "1e999 * 0"}
		if p.JavaScript {
			names = []string{"inf", "Infinity", "nan", "NaN"}
		}
		return strings.NewReplacer(names...).Replace(value.Repr(v))
	case value.List:
		return "[" + strings.Join(each(v), ", ") + "]"
	case value.Tuple:
		return tuple(each(v))
	case *value.Map:
		var entries []string
		for key, item := range v.All() {
			entries = append(entries, p.Value(key)+": "+p.Value(item))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return value.Repr(v)
}
