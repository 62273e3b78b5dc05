package draft

import (
	"math"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// palette has a few values of each common type, under the words by which an annotation would name it.
// Where nothing else is known of a parameter, they find out what it takes.
var palette = []struct {
	words  string
	values value.List
}{
	{"str", value.List{"Hello, world", "a b", "", "one\ntwo\n", "12"}},
	{"int", value.List{int64(3), int64(0), int64(1), int64(2), int64(-7), int64(20)}},
	{"float", value.List{2.5, 0.3, 0.0, 1.0, -1.5, 0.95}},
	{"bytes", value.List{value.Bytes("hello world"), value.Bytes{}, value.Bytes{0, 0, 0, 0, 255}, value.Bytes("ab")}},
	{"list sequence iterable tuple", value.List{
		value.List{int64(3), int64(1), int64(4), int64(1), int64(9)}, value.List{}, value.List{int64(5)},
	}},
	{"list sequence iterable", value.List{value.List{2.5, 3.25, 5.5, 11.25}, value.List{0.5, 4.0}}},
	{"list sequence iterable", value.List{
		value.List{"one\n", "two words\n", "three\n"}, value.List{"one\n", "two wards\n", "four\n", "three\n"}, value.List{"a", "b c"},
	}},
	{"list sequence iterable", value.List{value.List{value.Bytes("one\n"), value.Bytes("two\n")}}},
	{"dict mapping", value.List{value.MapOf("a", int64(1), "b", "two"), value.NewMap()}},
	{"bool", value.List{true, false}},
	{"none optional", value.List{nil}},
}

func choose[T any](s *search, items []T) T { return items[s.random.IntN(len(items))] }

func (s *search) oneIn(n int) bool { return s.random.IntN(n) == 0 }

// valueFor draws on what has worked under the parameter's name, its default, its annotation, and other calls' answers.
func (s *search) valueFor(t *target, p param) value.Value {
	switch known := s.byName[p.name]; {
	case len(p.members) > 0 && !s.oneIn(8):
		return choose(s, p.members)
	case s.takesStream(p) && s.oneIn(3):
		return choose(s, value.List{"", value.Bytes{}})
	case len(p.fallback) > 0 && p.fallback[0] != nil && !s.oneIn(4):
		return t.generator.Mutate(p.fallback, nil)[0]
	case len(known) > 0 && !s.oneIn(3):
		return choose(s, known)
	case len(s.answers) > 0 && p.annotation == "" && s.oneIn(4):
		return choose(s, s.answers)
	}
	var fitting value.List
	for _, group := range palette {
		if slices.ContainsFunc(strings.Fields(group.words),
			func(word string) bool { return strings.Contains(strings.ToLower(p.annotation), word) }) {
			fitting = append(fitting, group.values...)
		}
	}
	if fitting == nil {
		fitting = choose(s, palette).values
	}
	return choose(s, fitting)
}

func (s *search) takesStream(p param) bool {
	return s.dialect.driver == kinds.Python && p.mayBeStream()
}

// fresh returns a call with the arguments that are required, and now and then another.
func (s *search) fresh(t *target) action {
	a := action{target: t}
	if t.space.IsDeclared() {
		a.args, _ = t.generator.Random()
		return a
	}
	a.isStreamed = slices.ContainsFunc(t.params, s.takesStream) && !s.oneIn(3)
	for _, p := range t.params {
		if !p.isOptional {
			a = a.given(p, s.valueFor(t, p))
		}
	}
	for range t.params {
		if s.oneIn(3) {
			a = s.widen(a)
		}
	}
	return a
}

// uniform returns a call for each type of the palette, with that type for all its arguments.
func uniform(t *target) (actions []action) {
	for _, group := range palette {
		a := action{target: t}
		for i, p := range t.params {
			if !p.isOptional || i == 0 && len(p.fallback) == 0 {
				a = a.given(p, group.values[i%len(group.values)])
			}
		}
		actions = append(actions, a)
	}
	return actions
}

// withConstants returns a call for each of a few untried constants, which mutation would hit exactly only by luck.
func (s *search) withConstants(t *target) (actions []action) {
	const most = 8
	taken := t.untried[:min(most, len(t.untried))]
	if t.untried = t.untried[len(taken):]; t.space.IsDeclared() {
		return nil
	}
	for _, constant := range taken {
		a := action{target: t}
		for _, p := range t.params {
			if !p.isOptional {
				a = a.given(p, constant)
			}
		}
		actions = append(actions, a)
		if a.isStreamed = slices.ContainsFunc(t.params, s.takesStream); a.isStreamed {
			actions = append(actions, a)
		}
	}
	return actions
}

// given adds an argument, by position if it is the next, and else by its keyword if it has one.
func (a action) given(p param, v value.Value) action {
	params := a.target.params
	isNext := len(a.keywords) == 0 && len(a.args) < len(params) && params[len(a.args)].name == p.name && !p.isKeywordOnly
	switch index := slices.IndexFunc(params, func(other param) bool { return other.name == p.name }); {
	case isNext && (!p.isOptional || !p.isKeyword || len(a.args) == 0):
	case p.isKeyword && index >= a.positional() && !slices.Contains(a.keywords, p.name):
		a.keywords = append(slices.Clip(a.keywords), p.name)
	default:
		return a
	}
	a.args = append(slices.Clip(a.args), v)
	return a
}

// widen gives one more of the optional arguments.
func (s *search) widen(a action) action {
	if rest := a.target.params[min(a.positional(), len(a.target.params)):]; len(rest) > 0 && a.other == nil {
		p := choose(s, rest)
		if !p.isKeyword {
			p = rest[0]
		}
		a.isStreamed = a.isStreamed || s.takesStream(p) && s.oneIn(2)
		return a.given(p, s.valueFor(a.target, p))
	}
	return a
}

// param returns the parameter that an argument is for.
func (a action) param(index int) param {
	params := a.target.params
	if index >= a.positional() {
		index = slices.IndexFunc(params, func(p param) bool { return p.name == a.keywords[index-a.positional()] })
	}
	if index < 0 || index >= len(params) {
		return param{isOptional: true}
	}
	return params[index]
}

// without leaves out an argument, if that is optional and no later one depends on its place.
func (a action) without(index int) (action, bool) {
	if !a.param(index).isOptional || index < a.positional()-1 {
		return a, false
	}
	if k := index - a.positional(); k >= 0 {
		a.keywords = slices.Delete(slices.Clone(a.keywords), k, k+1)
	}
	a.args = slices.Delete(slices.Clone(a.args), index, index+1)
	return a, true
}

func (s *search) mutate(a, other action) action {
	switch t := a.target; {
	case t.space.IsDeclared():
	case len(a.args) == 0 || s.oneIn(6):
		return s.widen(a)
	case s.oneIn(5):
		i := s.random.IntN(len(a.args))
		if narrower, ok := a.without(i); ok && s.oneIn(3) {
			return narrower
		}
		a.args = slices.Replace(slices.Clone(a.args), i, i+1, s.valueFor(t, a.param(i)))
		return a
	}
	for first := true; first || s.oneIn(3); first = false {
		a.args = a.target.generator.Mutate(a.args, other.args)
	}
	return a
}

// object returns a script that is known to make an object of a class, perhaps with some methods called on it.
func (s *search) object(class *target) script {
	from := class
	if s.oneIn(3) {
		from = choose(s, class.members)
	}
	if len(from.pool) > 0 && !from.isDenied {
		if found := choose(s, from.pool); len(found.script) < 4 && found.goesOn() {
			return found.script
		}
	}
	usable := slices.DeleteFunc(slices.Clone(class.pool), func(f *find) bool { return !f.goesOn() })
	if len(usable) == 0 {
		return script{s.fresh(class)}
	}
	return choose(s, usable).script
}

// next makes up a script that ends in a call of the target.
func (s *search) next(t *target) script {
	if len(t.pool) == 0 || s.oneIn(6) {
		a := s.fresh(t)
		if t.class == nil {
			return script{a}
		}
		if len(t.params) > 0 && t.params[0].name == "other" && s.oneIn(2) {
			if second := s.object(t.class)[0]; len(second.keywords) == 0 {
				a = action{target: t, other: append(generate.Args{}, second.args...)}
			}
		}
		return append(slices.Clip(s.object(t.class)), a)
	}
	// A later find has usually gone deeper, and one that can be written has arguments of the right types.
	found := t.pool[max(s.random.IntN(len(t.pool)), s.random.IntN(len(t.pool)))]
	if found.steps == nil {
		found = choose(s, t.pool)
	}
	base, other := found.script, choose(s, t.pool).script
	i := s.random.IntN(len(base))
	switch {
	case t.class != nil && s.oneIn(8):
		return append(slices.Clip(s.object(t.class)), base.last())
	case t.class != nil && len(base) < 4 && s.oneIn(12):
		return append(slices.Clip(base), base.last())
	case len(base[i].target.params) == 0:
		i = 0
	}
	return base.with(i, s.mutate(base[i], other[min(i, len(other)-1)]))
}

// isFit reports whether a script is worth running: safe, short, with only booleans for
// its flags, and with no number that would be taken for a huge size.
func (s *search) isFit(candidate script) bool {
	largest := math.Exp2(33)
	if candidate.last().target.crashes > 1 {
		largest = 1000
	}
	fit := true
	for _, a := range candidate {
		fit = fit && !a.target.isDenied && isWritable(a.args...) && a.target.space.Contains(a.args[:a.positional()])
		for i, arg := range a.args {
			_, isBool := arg.(bool)
			fit = fit && (isBool || !a.param(i).isFlag())
		}
		generate.Walk(a.args, func(v value.Value) {
			_, isInteger := value.BigInt(v)
			size, _ := value.Float(v)
			fit = fit && (!isInteger && s.dialect.driver == kinds.Python || !(math.Abs(size) > largest))
		})
	}
	return fit
}
