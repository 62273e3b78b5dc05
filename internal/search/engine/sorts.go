package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// sort is a type, as coarsely as a search needs it: "int", "list of str", "object Cache" and so on.
type sort string

const (
	textSort     sort = "str"
	integerSort  sort = "int"
	floatSort    sort = "float"
	bytesSort    sort = "bytes"
	boolSort     sort = "bool"
	noneSort     sort = "None"
	mappingSort  sort = "dict"
	functionSort sort = "function"
	textFile     sort = "io.StringIO"
	binaryFile   sort = "io.BytesIO"

	listOf, tupleOf, objectOf, memberOf sort = "list of ", "tuple of ", "object ", "member of "
)

// usualSorts are tried where nothing is known of a parameter. Of two that do equally well, the earlier is taken for the right one.
var usualSorts = []sort{textSort, integerSort, listOf + integerSort, listOf + textSort, bytesSort, floatSort, mappingSort, boolSort,
	listOf + floatSort, tupleOf + integerSort, functionSort, textFile, binaryFile, listOf + bytesSort, noneSort}

func (s sort) after(prefix sort) (string, bool) { return strings.CutPrefix(string(s), string(prefix)) }

// admits is equality, but that an empty list is one of anything.
func (s sort) admits(other sort) bool {
	return s == other || (other == listOf || other == tupleOf) && strings.HasPrefix(string(s), string(other))
}

func sortOfData(v value.Value) sort {
	items, isSequence := value.Items(v)
	if !isSequence {
		switch v.(type) {
		case nil:
			return noneSort
		case bool:
			return boolSort
		case string:
			return textSort
		case value.Bytes:
			return bytesSort
		case float64:
			return floatSort
		case *value.Map:
			return mappingSort
		}
		return integerSort
	}
	var each sort
	for _, item := range items {
		own := sortOfData(item)
		if strings.Contains(string(own), " of ") {
			own = "sequences"
		}
		if each != "" && own != each {
			own = "several types"
		}
		each = own
	}
	if _, isTuple := v.(value.Tuple); isTuple {
		return tupleOf + each
	}
	return listOf + each
}

// sortOf returns that of an argument of one of the script's steps.
func (s Script) sortOf(e *syntax.Expr) sort {
	step, isResult := e.Value.(resultOf)
	switch {
	case isResult:
		return s[step].sort
	case isData(e):
		return sortOfData(e.Value)
	case e.Kind == syntax.Lambda, e.Kind == syntax.Call && e.Operands[0].IsName("spy"):
		return functionSort
	case e.Kind == syntax.Member && len(e.Path()) == 3 && e.Root().IsName("lib"):
		return memberOf + sort(e.Path()[1])
	case (e.Kind == syntax.Call || e.Kind == syntax.New) && e.Operands[0].Path() != nil:
		return sort(strings.Join(e.Operands[0].Path(), "."))
	}
	return "other"
}

// param is a parameter, with what it has been seen to take.
type param struct {
	outline.Parameter
	// sorts are those to try, the likeliest first.
	sorts []*usage
	// isDeclared says that an annotation gave them, and hasDefault that the first is that of the default.
	isDeclared, hasDefault bool
	// likely counts the first sorts, which its name suggests.
	likely int
}

// usage is how a parameter has done with one sort of argument.
type usage struct {
	sort           sort
	tries, returns int
	// isGiven says that a person passed one, and fits that the parameter is taken to be for it.
	isGiven, fits bool
	// lines counts those that ran in the calls which returned and were traced, and traced counts those calls.
	lines  map[Feature]int
	traced int
	// values have worked.
	values []*syntax.Expr
}

func (p *param) usage(s sort) *usage {
	for _, u := range p.sorts {
		if u.sort.admits(s) {
			return u
		}
	}
	p.sorts = append(p.sorts, &usage{sort: s, lines: map[Feature]int{}})
	return p.sorts[len(p.sorts)-1]
}

// hints say what a parameter is likely to take, going by its name or by the text of its default.
var hints = []struct {
	pattern *regexp.Regexp
	sorts   []sort
}{
	{regexp.MustCompile(`^(f|fn|func\w*|callback|cb|predicate|iteratee|\w*(junk|factory|hook|handler))$|<function`), []sort{functionSort}},
	{regexp.MustCompile(`^(f|fp|fh|out|input|output|\w*(file|fileobj|stream))$`), []sort{textFile, binaryFile}},
	{regexp.MustCompile(`^([c-fi-nw-z]|\w*(count|index|size|width|len|length|num|number|year|month|day` +
		`|limit|offset|depth)|lo|low|hi|high|start|stop|end)$`),
		[]sort{integerSort}},
	{regexp.MustCompile(`^(\w*(items|values|list|array|iterable|seq|sequence|heap)|data)$`), []sort{listOf + integerSort, listOf + floatSort}},
	{regexp.MustCompile(`^(s|\w*(text|str|string|name|line|word|key|path|prefix|suffix|sep|pattern))$`), []sort{textSort}},
	{regexp.MustCompile(`^(opt(ion)?s|config|mapping|\w*dict\w*|obj|object|\{.*)$`), []sort{mappingSort}},
}

var enumMember = regexp.MustCompile(`^<(\w+)\.\w+: `)

func (e *Engine) newParam(declared outline.Parameter, t *Target) *param {
	p := &param{Parameter: declared}
	likely := e.sortsOfType(declared.Type)
	p.isDeclared = likely != nil
	fallback, isLiteral := syntax.ParseValue(declared.Default, syntax.BareKeys).Data(nil)
	if enum := enumMember.FindStringSubmatch(declared.Default); enum != nil && likely == nil {
		likely, p.isDeclared = []sort{memberOf + sort(enum[1])}, true
	}
	if isLiteral && fallback != nil && !strings.HasSuffix(string(sortOfData(fallback)), " of ") && likely == nil {
		p.hasDefault = true
		p.usage(sortOfData(fallback)).values = []*syntax.Expr{data(fallback)}
	}
	if !p.isDeclared {
		if t.NeedsObject() && (p.Name == "other" || t.Kind == outline.Operator && p.Name != "key") {
			likely = []sort{objectOf + sort(t.Class), integerSort, floatSort}
		}
		for _, hint := range hints {
			if hint.pattern.MatchString(strings.ToLower(p.Name)) || strings.HasPrefix(p.Default, "<") && hint.pattern.MatchString(p.Default) {
				likely = append(likely, hint.sorts...)
			}
		}
		p.likely, likely = len(likely), append(likely, usualSorts...)
	}
	for _, s := range likely {
		if e.isPython || !slices.Contains([]sort{textFile, binaryFile, tupleOf + integerSort, listOf + bytesSort}, s) {
			p.usage(s).fits = p.isDeclared
		}
	}
	if len(p.sorts) == 0 {
		p.usage(textSort)
	}
	p.sorts[0].fits = p.isDeclared || p.hasDefault
	return p
}

var (
	union     = regexp.MustCompile(`^(?:typing\.)?(Optional|Union)\[(.*)\]$`)
	container = regexp.MustCompile(`^(?i:(?:[\w.]*\.)?(list|(?:mutable)?sequence|iterable|collection|tuple)(?:\[(.*)\])?|\[\](.*))$`)
	scalars   = map[string][]sort{
		"str": {textSort}, "string": {textSort}, "anystr": {textSort, bytesSort}, "bytes": {bytesSort}, "[]byte": {bytesSort},
		"[]uint8": {bytesSort},
		"int":     {integerSort}, "uint": {integerSort}, "supportsindex": {integerSort}, "float": {floatSort, integerSort}, "bool": {boolSort},
		"none": {noneSort}, "dict": {mappingSort}, "map": {mappingSort}, "mapping": {mappingSort}, "callable": {functionSort},
		"textio": {textFile}, "binaryio": {binaryFile}, "io": {textFile, binaryFile},
	}
)

// sortsOfType reads an annotation. It returns nil unless it knows a sort for some part of it, and no part allows anything.
func (e *Engine) sortsOfType(annotation string) (sorts []sort) {
	annotation = strings.Trim(annotation, `'" *.`)
	if parts := union.FindStringSubmatch(annotation); parts != nil {
		annotation = strings.Join(splitOutside(parts[2], ','), "|") + strings.Repeat("|None", strings.Count(parts[1], "Optional"))
	}
	for _, part := range splitOutside(annotation, '|') {
		head, _, _ := strings.Cut(part, "[")
		head = head[strings.LastIndex(head, ".")+1:]
		known := slices.Concat(scalars[part], scalars[strings.TrimRight(strings.ToLower(head), "0123456789")])
		items := container.FindStringSubmatch(part)
		class := e.classes[head]
		switch {
		case head == "Any" || head == "object" || head == "any":
			return nil
		case class != nil && class.IsEnum:
			sorts = append(sorts, memberOf+sort(head))
		case class != nil:
			sorts = append(sorts, objectOf+sort(head))
		case known != nil:
			sorts = append(sorts, known...)
		case items != nil:
			sorts = append(sorts, e.sortsOfSequence(strings.EqualFold(items[1], "tuple"), items[2]+items[3])...)
		}
	}
	if slices.Equal(sorts, []sort{noneSort}) {
		return nil
	}
	return sorts
}

func (e *Engine) sortsOfSequence(isTuple bool, items string) (sorts []sort) {
	first, _, _ := strings.Cut(items, ",")
	each := slices.DeleteFunc(e.sortsOfType(first), func(s sort) bool { return palette[listOf+s] == nil })
	if len(each) == 0 {
		each = []sort{integerSort, textSort}
	}
	for _, s := range each {
		sorts = append(sorts, map[bool]sort{false: listOf, true: tupleOf}[isTuple]+s)
	}
	return sorts
}

// splitOutside splits at a mark that is in no square brackets.
func splitOutside(text string, mark rune) (parts []string) {
	depth, start := 0, 0
	for i, r := range text {
		depth += strings.Count(string(r), "[") - strings.Count(string(r), "]")
		if r == mark && depth == 0 {
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

// decide settles which sorts the parameter is for: the main one, those that people passed, and those that the code asks for.
// functionOf says which function each line is in.
func (p *param) decide(functionOf map[Feature]Feature) {
	main := p.main()
	if p.isDeclared || main == nil {
		return
	}
	fitting, functions := []*usage{main}, map[Feature]bool{}
	for line := range main.lines {
		functions[functionOf[line]] = true
	}
	for _, u := range p.sorts {
		// Code in C has no lines to go by, but it checks its types itself, unless it only tests for truth.
		isChecked := len(main.lines) == 0 && u.returns > 0 && u.rate() >= main.rate()/2 && !p.hasDefault && p.refusesSome()
		u.fits = u == main || u.isGiven || isChecked || u.hasOwnBranch(fitting, func(line Feature) bool { return functions[functionOf[line]] })
		if u.fits {
			fitting = append(fitting, u)
		}
	}
}

// main returns the likeliest of the sorts that get about as far into the code as any, or nil if no call has returned.
func (p *param) main() *usage {
	given := slices.IndexFunc(p.sorts, func(u *usage) bool { return u.isGiven && u.sort != noneSort })
	if p.hasDefault {
		return p.sorts[0]
	} else if given >= 0 {
		return p.sorts[given]
	}
	rivals := slices.DeleteFunc(slices.Clone(p.sorts), func(u *usage) bool { return u.returns == 0 })
	// An object brings the lines of its own methods, so it would outdo data wherever it happens to work.
	plain := slices.DeleteFunc(slices.Clone(rivals), func(u *usage) bool {
		return strings.HasPrefix(string(u.sort), string(objectOf)) && u != p.sorts[0] || u.rate() < 0.3
	})
	if len(plain) > 0 && !slices.ContainsFunc(rivals, func(u *usage) bool { return u.rate() < 0.3 && slices.Index(p.sorts, u) < p.likely }) {
		rivals = plain
	}
	most, best := 0, 0.0
	for _, u := range rivals {
		most, best = max(most, len(u.lines)), max(best, u.rate())
	}
	rivals = slices.DeleteFunc(rivals, func(u *usage) bool {
		percent := 92
		if slices.Index(p.sorts, u) < p.likely {
			percent = 70
		}
		return len(u.lines)*100 < most*percent || most == 0 && u.rate() < best/2
	})
	if len(rivals) == 0 {
		return nil
	}
	// What takes a text and a list alike, and no number, goes through the items of a list.
	list := slices.IndexFunc(rivals, func(u *usage) bool { return strings.HasPrefix(string(u.sort), string(listOf)) })
	if rivals[0].sort == textSort && p.likely == 0 && list >= 0 && p.usage(integerSort).returns == 0 {
		return rivals[list]
	}
	return rivals[0]
}

func (p *param) refusesSome() bool {
	refused := slices.DeleteFunc(slices.Clone(p.sorts), func(u *usage) bool { return u.returns > 0 })
	return len(refused) > len(p.sorts)/2
}

func (u *usage) rate() float64 { return float64(u.returns) / float64(cmp.Or(u.tries, 1)) }

// hasOwnBranch reports whether calls with this sort often run a line that calls with the others never do, as where code asks for a type.
func (u *usage) hasOwnBranch(others []*usage, counts func(line Feature) bool) bool {
	for line, times := range u.lines {
		isOwn := !slices.ContainsFunc(others, func(other *usage) bool { return other.lines[line] > 0 })
		if isOwn && times >= max(2, u.traced/2) && others[0].traced >= 8 && counts(line) {
			return true
		}
	}
	return false
}

// Misfits counts the arguments whose type the parameter is not for, as far as the search can tell.
func (s Script) Misfits() (count int) {
	for _, step := range s {
		for i, arg := range step.Args {
			p, given := step.param(i), s.sortOf(bare(arg))
			if p != nil && !step.Target.space.IsDeclared() &&
				!slices.ContainsFunc(p.sorts, func(u *usage) bool { return u.fits && u.sort.admits(given) }) {
				count++
			}
		}
	}
	return count
}
