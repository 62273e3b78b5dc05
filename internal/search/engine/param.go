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

// param is a parameter, with what it has been seen to take.
type param struct {
	outline.Parameter
	// sorts are those to try, the likeliest first.
	sorts []*usage
	// isDeclared says that an annotation gave them, and hasDefault that the first is that of the default.
	isDeclared, hasDefault bool
	// coerces says that the language takes text for a number, so that text works nearly everywhere.
	coerces bool
}

// usage is how a parameter has done with one sort of argument.
type usage struct {
	sort sort
	// tries counts the calls, returns those that returned, and mishaps those that failed for the type of some argument.
	tries, returns, mishaps int
	// isLikely says that the parameter's name or description suggests the sort, and isGiven that a person passed one.
	isLikely, isGiven bool
	// isProven says that a later call on the same object reached code that no other sort leads to.
	isProven bool
	// fits says that the parameter is taken to be for this sort.
	fits bool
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

var (
	enumMember  = regexp.MustCompile(`^<(\w+)\.\w+: `)
	pythonsOnly = []sort{textFile, binaryFile, bufferSort, tupleOf + integerSort, listOf + bytesSort}
)

func (e *Engine) newParam(declared outline.Parameter, t *Target) *param {
	p := &param{Parameter: declared, coerces: e.isNode}
	known := e.sortsOfType(cmp.Or(declared.Type, documentedType(t.Doc, declared.Name)))
	enum := enumMember.FindStringSubmatch(declared.Default)
	if enum != nil && known == nil {
		known = []sort{memberOf + sort(enum[1])}
	}
	if known == nil && e.isNode && p.takesOptions() {
		known = []sort{mappingSort}
	}
	p.isDeclared = known != nil
	fallback, isLiteral := syntax.ParseValue(declared.Default, syntax.BareKeys).Data(nil)
	if isLiteral && fallback != nil && !strings.HasSuffix(string(sortOfData(fallback)), " of ") && !p.isDeclared {
		p.hasDefault = true
		// A long text may be a secret that the library has loaded.
		if u := p.usage(sortOfData(fallback)); !hasLongText(fallback) {
			u.values = []*syntax.Expr{data(fallback)}
		}
	}
	likely := known
	if !p.isDeclared {
		likely = e.likelySorts(declared, t)
		known = slices.Concat(likely, usualSorts)
	}
	for _, s := range known {
		if e.isPython || !slices.Contains(pythonsOnly, s) {
			p.usage(s).fits, p.usage(s).isLikely = p.isDeclared, slices.Contains(likely, s)
		}
	}
	if len(p.sorts) == 0 {
		p.usage(textSort)
	}
	p.sorts[0].fits = p.isDeclared || p.hasDefault || p.sorts[0].isLikely
	for _, natural := range naturalValues {
		if natural.pattern.MatchString(strings.ToLower(p.Name)) && p.sorts[0].sort == integerSort {
			for _, n := range natural.values {
				p.sorts[0].values = append(p.sorts[0].values, data(n))
			}
		}
	}
	return p
}

// decide settles which sorts the parameter is for: the main one, those that people passed, and those that the code asks for.
// functionOf says which function each line is in.
func (p *param) decide(functionOf map[Feature]Feature) {
	main := p.main()
	if p.isDeclared {
		return
	}
	if main == nil {
		// A guess that the library keeps refusing is given up.
		p.sorts[0].fits = p.sorts[0].fits && p.sorts[0].harm() < 0.8
		return
	}
	fitting, functions := []*usage{main}, map[Feature]bool{}
	for line := range main.lines {
		functions[functionOf[line]] = true
	}
	for _, u := range p.sorts {
		// Code in C has no lines to go by, but it checks its types itself, unless it only tests for truth.
		isChecked := len(main.lines) == 0 && u.returns > 0 && u.rate() >= main.rate()/2 && !p.hasDefault && p.refusesSome()
		isOfKind := u.isLikely && u.isObject() && u.returns > 0 && !u.isSpoilt(main)
		u.fits = u == main || u.isGiven || u.isProven || isChecked || isOfKind ||
			u.hasOwnBranch(fitting, func(line Feature) bool { return functions[functionOf[line]] })
		if u.fits && u != main {
			fitting = append(fitting, u)
		}
	}
}

// main returns the sort that the parameter is mostly for, or nil if nothing tells yet.
func (p *param) main() *usage {
	if p.hasDefault {
		return p.sorts[0]
	}
	given := slices.IndexFunc(p.sorts, func(u *usage) bool { return u.isGiven && u.sort != noneSort })
	if given >= 0 {
		return p.sorts[given]
	}
	rivals := slices.DeleteFunc(slices.Clone(p.sorts), func(u *usage) bool { return u.returns == 0 })
	// An object brings the lines of its own methods, so it would outdo data wherever it happens to work.
	plain := slices.DeleteFunc(slices.Clone(rivals), func(u *usage) bool { return u.isObject() && !u.isLikely })
	if slices.ContainsFunc(plain, func(u *usage) bool { return u.harm() < 0.7 }) {
		rivals = plain
	}
	// Another sort must not win only because text has yet to be tried.
	if len(rivals) == 0 || p.usage(textSort).tries < 2 && !rivals[0].isLikely {
		return nil
	}
	safest := slices.MinFunc(rivals, func(a, b *usage) int { return cmp.Compare(a.harm(), b.harm()) })
	most := len(slices.MaxFunc(rivals, func(a, b *usage) int { return len(a.lines) - len(b.lines) }).lines)
	// What the name suggests holds unless the library objects to it, or gets much further with something else.
	for _, u := range p.sorts {
		isShallow := u.traced >= 8 && len(u.lines)*2 < most
		if u.isLikely && u.tries > 0 && !u.isSpoilt(safest) && !isShallow && (u.returns > 0 || u.mishaps*2 < u.tries && u.tries < 200) {
			return u
		}
	}
	rivals = slices.DeleteFunc(rivals, func(u *usage) bool { return u.isSpoilt(safest) })
	most = len(slices.MaxFunc(rivals, func(a, b *usage) int { return len(a.lines) - len(b.lines) }).lines)
	number := p.usage(integerSort)
	isNumber := p.coerces && slices.Contains(rivals, number) && len(number.lines) > len(p.usage(textSort).lines)
	rivals = slices.DeleteFunc(rivals, func(u *usage) bool {
		// Text is the likeliest of all, so it gives way only to a clear lead.
		if u.sort == textSort {
			return isNumber || len(u.lines)*100 < most*75
		}
		return len(u.lines)*100 < most*92
	})
	// What takes a text and a list alike, and no number, goes through the items of a list.
	list := slices.IndexFunc(rivals, func(u *usage) bool { return strings.HasPrefix(string(u.sort), string(listOf)) })
	if rivals[0].sort == textSort && list >= 0 && number.returns == 0 && number.mishaps > 0 &&
		len(rivals[list].lines) >= len(rivals[0].lines) {
		return rivals[list]
	}
	return rivals[0]
}

// takes reports whether a sort fits, or is at least suggested by the name.
func (p *param) takes(s sort) bool {
	return slices.ContainsFunc(p.sorts, func(u *usage) bool { return u.sort == s && (u.fits || u.isLikely) })
}

// refusesSome reports whether the library has objected to most of the sorts that it was given.
func (p *param) refusesSome() bool {
	tried := slices.DeleteFunc(slices.Clone(p.sorts), func(u *usage) bool { return u.tries == 0 })
	refused := slices.DeleteFunc(slices.Clone(tried), func(u *usage) bool { return u.returns > 0 })
	return len(refused) > max(len(tried)/2, 3)
}

func (u *usage) isObject() bool { return strings.HasPrefix(string(u.sort), string(objectOf)) }

func (u *usage) rate() float64 { return float64(u.returns) / float64(cmp.Or(u.tries, 1)) }

// harm is the share of calls that failed for a type. A few calls count for little.
func (u *usage) harm() float64 { return (float64(u.mishaps) + 0.5) / float64(u.tries+2) }

// isSpoilt reports whether calls fail for a type much more often with this sort than with another. Other arguments cause some of that.
func (u *usage) isSpoilt(other *usage) bool { return 1-u.harm() < (1-other.harm())/2 }

// hasOwnBranch reports whether nearly all calls with this sort run a line that calls with the others never do.
// That is so where the code asks for a type.
func (u *usage) hasOwnBranch(others []*usage, counts func(line Feature) bool) bool {
	if u.traced < 3 || others[0].traced < 8 || u.isSpoilt(others[0]) {
		return false
	}
	// Code that handles a type has a line of its own, with a way in and a way out. Code that only passes over it has less.
	const least = 3
	own := 0
	for line, times := range u.lines {
		isOwn := !slices.ContainsFunc(others, func(other *usage) bool { return other.lines[line] > 0 })
		if isOwn && times*10 >= u.traced*9 && counts(line) {
			own++
		}
	}
	return own >= least
}

// misfit is an argument whose type its parameter is not for, as far as the search can tell.
type misfit struct {
	step  int
	param *param
	sort  sort
}

func (s Script) misfits() (all []misfit) {
	for index, step := range s {
		for i, arg := range step.Args {
			p, given := step.param(i), s.sortOf(bare(arg))
			fits := func(u *usage) bool { return u.fits && u.sort.admits(given) }
			if p != nil && !step.Target.space.IsDeclared() && !slices.ContainsFunc(p.sorts, fits) {
				all = append(all, misfit{index, p, given})
			}
		}
		for range step.oddOptions() {
			all = append(all, misfit{step: index})
		}
		// An edit may have made an earlier step give something else than the object whose method this calls.
		if step.Receiver != none && s[step.Receiver].sort != "" && s[step.Receiver].sort != objectOf+sort(step.Target.Class) {
			all = append(all, misfit{step: index})
		}
	}
	return all
}

// oddOptions returns the options in a step's mappings that have a value of a sort which they are not known to be for.
func (s Step) oddOptions() (odd []value.Entry) {
	for i, arg := range s.Args {
		options, _ := bare(arg).Value.(*value.Map)
		for key, item := range options.All() {
			known := s.Target.optionSorts[key]
			if (known != nil || s.param(i).takesOptions()) && !slices.Contains(known, sortOfData(item)) && !s.Target.isTyped() {
				odd = append(odd, value.Entry{Key: key, Value: item})
			}
		}
	}
	return odd
}

// Misfits counts the arguments whose type the parameter is not for, as far as the search can tell.
func (s Script) Misfits() int { return len(s.misfits()) }
