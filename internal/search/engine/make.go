package engine

import (
	"math"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const (
	longestScript = 12
	longestText   = 1200
	// An integer is often a size, so it stays small; and smaller once a call has hung.
	usualLargest, safeLargest = 100_000, 300
)

func choose[T any](e *Engine, items []T) T { return items[e.random.IntN(len(items))] }

func (e *Engine) oneIn(n int) bool { return e.random.IntN(n) == 0 }

// object is a script, one of whose variables holds an object.
type object struct {
	script Script
	index  int
}

// next makes up a script that ends in a use of the target, or returns nil.
func (e *Engine) next(t *Target) Script {
	switch {
	case t.NeedsObject() && t.batches > 0 && (e.oneIn(4) || e.changers[t.Class] != nil && e.oneIn(4)):
		return e.sequence(t)
	case !t.neighbours.isEmpty() && (t.function != nil && e.oneIn(3) || t.function == nil && e.oneIn(6)):
		return t.neighbours.next(t.generator)
	case t.function != nil && t.space.IsDeclared() && e.oneIn(8), t.function == nil && (len(t.Pool) == 0 || e.oneIn(5)):
		return e.start(t)
	}
	s := e.edit(e.base(t))
	for edits := e.random.IntN(1 + e.random.IntN(5)); edits > 0 && s != nil; edits-- {
		s = e.edit(s)
	}
	return s
}

// base returns a script to edit. It favours what people wrote, what reached new code, and what has worked.
func (e *Engine) base(t *Target) Script {
	choice := e.random.IntN(4)
	if t.function != nil {
		choice = e.random.IntN(3)
	}
	if len(t.examples) > 0 && (choice == 0 || len(t.Pool) == 0) {
		return choose(e, t.examples)
	}
	if len(t.pioneers) > 0 && choice == 1 {
		return choose(e, t.pioneers)
	}
	// A later trial has usually gone deeper.
	base := t.Pool[max(e.random.IntN(len(t.Pool)), e.random.IntN(len(t.Pool)))]
	if t.function != nil {
		// An edit of a large input seldom meets the part that matters.
		return slices.MinFunc([]Script{choose(e, t.Pool).Script, base.Script}, func(a, b Script) int {
			return generate.SizeOf(a.Last().leaves()).Parts - generate.SizeOf(b.Last().leaves()).Parts
		})
	}
	for tries := 0; tries < 2 && (!base.Returned() || base.Script.Misfits() > 0); tries++ {
		base = choose(e, t.Pool)
	}
	return base.Script
}

// start returns a new use of the target, on an object that some trial has made.
func (e *Engine) start(t *Target) Script {
	if !t.NeedsObject() {
		return e.withCall(nil, t, none)
	}
	made, exists := e.object(t.Class)
	if !exists {
		return nil
	}
	return e.withCall(made.script, t, made.index)
}

func (e *Engine) object(class string) (object, bool) {
	all := e.objects[class]
	if len(all) == 0 {
		return object{}, false
	}
	made := choose(e, all)
	for tries := 0; tries < 4 && (made.script.Misfits() > 0 || !made.script.IsCallable()); tries++ {
		made = choose(e, all)
	}
	return made, true
}

// sequence calls several methods of one object, and then the target.
func (e *Engine) sequence(t *Target) Script {
	made, exists := e.object(t.Class)
	if !exists {
		return nil
	}
	e.drawsFew = e.oneIn(2)
	defer func() { e.drawsFew = false }()
	s := made.script
	for count := 2 + e.random.IntN(8); count > 0 && len(s) < longestScript-2; count-- {
		s = e.withMethod(s, t.Class, made.index)
	}
	return e.withCall(s, t, made.index)
}

// withMethod adds a call of some method that has worked before. It prefers those that seem to change the object.
func (e *Engine) withMethod(s Script, class string, receiver int) Script {
	t := choose(e, e.members[class])
	if changers := e.changers[class]; len(changers) > 0 && e.oneIn(2) {
		t = choose(e, changers)
		// One that has answered since it was listed was only given inputs for which it had nothing.
		for tries := 0; tries < 3 && t.hasAnswered && !t.isChained; tries++ {
			t = choose(e, changers)
		}
	}
	if len(t.Pool) == 0 || t.Trouble != "" || t.isStopped.Load() {
		return s
	}
	flag, isFlag := choose(e, t.Pool).Result().(bool)
	if t.Kind == outline.Property && isFlag && t.Doc == "" && !e.IsPositional {
		return s.then(Step{Target: t, Receiver: receiver, Args: []*syntax.Expr{data(!flag)}})
	}
	longer := e.withCall(s, t, receiver)
	if longer == nil || t.Kind == outline.Property || longer.Misfits() > s.Misfits() {
		return s
	}
	return longer
}

// withCall adds a use of the target with the arguments that are required, and now and then another.
func (e *Engine) withCall(s Script, t *Target, receiver int) Script {
	step := Step{Target: t, Receiver: receiver}
	if t.space.IsDeclared() {
		args, _ := t.generator.Random()
		for _, v := range args {
			step.Args = append(step.Args, data(v))
		}
		return s.then(step)
	}
	s = s.then(step)
	for i, p := range t.params {
		isUsual := i == 0 && p.IsRest || e.isNode && p.Default == "" && !p.IsRest
		if !p.IsOptional || isUsual && !e.oneIn(3) {
			s = e.give(s, p)
		}
	}
	for range min(len(t.params), 4) {
		if e.oneIn(4) {
			s = e.widen(s)
		}
	}
	return s
}

// give adds an argument to the last step: by position if it is the next and is required, and else by its keyword.
func (e *Engine) give(s Script, p *param) Script {
	step := s.Last()
	hasKeywords := len(step.Args) > 0 && step.Args[len(step.Args)-1].Kind == syntax.Keyword
	isNext := !hasKeywords && slices.Index(step.Target.params, p) == len(step.Args) && !p.IsKeywordOnly
	isPositional := isNext && (!p.IsOptional || p.IsPositionalOnly || len(step.Args) == 0 && step.Target.IsConstructor() && e.oneIn(2))
	for i := range step.Args {
		if step.param(i) == p {
			return s
		}
	}
	if !isPositional && p.IsPositionalOnly && !p.IsKeywordOnly {
		return s
	}
	arg := data(nil)
	if !isPositional {
		arg = node(syntax.Keyword, p.Name, arg)
	}
	step.Args = append(slices.Clip(step.Args), arg)
	return e.replace(s.with(len(s)-1, step), len(step.Args)-1, e.sortFor(p))
}

// widen gives the last step one more of its optional arguments.
func (e *Engine) widen(s Script) Script {
	step := s.Last()
	if len(step.Args) >= len(step.Target.params) {
		return s
	}
	p := choose(e, step.Target.params)
	if p.IsPositionalOnly {
		p = step.Target.params[len(step.Args)]
	}
	return e.give(s, p)
}

// sortFor keeps to the sorts that fit, once some are known to. Until then it tries each, and most often those that have done well.
func (e *Engine) sortFor(p *param) sort {
	fitting := slices.DeleteFunc(slices.Clone(p.sorts), func(u *usage) bool { return !u.fits })
	if e.guess != "" && len(fitting) == 0 {
		return e.guess
	}
	// Another sort is tried ever more seldom, as the evidence for the fitting ones grows.
	if len(fitting) > 0 && (p.isDeclared || e.guess != "" || !e.oneIn(min(4+fitting[0].returns/40, 16)) || p.hasDefault && !e.oneIn(3)) {
		return fitting[min(e.random.IntN(len(fitting)), e.random.IntN(len(fitting)))].sort
	}
	if len(e.objects) > 0 && e.oneIn(6) {
		return objectOf + sort(choose(e, e.objectClasses))
	}
	if likely := choose(e, p.sorts[:min(len(p.sorts), 4)]); likely.isLikely && e.oneIn(2) {
		return likely.sort
	}
	best, bestScore := textSort, 0.0
	for i, u := range p.sorts {
		score := e.random.Float64() * (float64(u.returns) + 1 + 3/float64(i+1)) / float64(u.tries+3)
		if score > bestScore {
			best, bestScore = u.sort, score
		}
	}
	return best
}

// replace gives an argument of the last step a value of a sort. An object may need steps of its own before that one.
func (e *Engine) replace(s Script, arg int, wanted sort) Script {
	step, before := s.Last(), s[:len(s)-1]
	class, isObject := wanted.after(objectOf)
	if !isObject {
		return before.then(step.withArg(arg, e.valueOf(wanted, s, step.param(arg))))
	}
	made, exists := e.object(class)
	own := slices.IndexFunc(before, func(other Step) bool { return other.sort == wanted })
	switch {
	case exists && len(s)+len(made.script) <= longestScript && (own < 0 || !e.oneIn(6)):
		joined, offset := before.joined(made.script)
		return joined.then(step.withArg(arg, variable(made.index+offset)))
	case own >= 0:
		return before.then(step.withArg(arg, variable(own)))
	}
	return s
}

// valueOf draws on the script's own values, so that calls meet, and on what has worked, what calls have returned, and the palette.
func (e *Engine) valueOf(wanted sort, s Script, p *param) *syntax.Expr {
	t := s.Last().Target
	if class, isMember := wanted.after(memberOf); isMember {
		members := slices.DeleteFunc(slices.Clone(e.Targets), func(m *Target) bool { return m.Class != class || m.IsCalled() })
		if len(members) > 0 {
			return choose(e, members).expr(nil, nil, nil)
		}
	}
	if content, isFile := map[sort]sort{textFile: textSort, binaryFile: bytesSort}[wanted]; isFile {
		file := call(member(moduleName("io"), string(wanted[len("io."):])))
		if !e.oneIn(3) {
			file.Operands = append(file.Operands, e.valueOf(content, s, nil))
		}
		return file
	}
	if wanted == bufferSort {
		return call(member(name("builtins"), "memoryview"), e.valueOf(bytesSort, s, nil))
	}
	if met := e.meeting(wanted, s, p); met != nil {
		return met
	}
	if wanted == textSort && t.generator.Words.HasPatterns() && e.oneIn(6) {
		return data(t.generator.Sample(false))
	}
	if few := palette[wanted]; e.drawsFew && len(few) > 0 {
		return choose(e, few[:min(3, len(few))])
	}
	var own, worked, alike []*syntax.Expr
	for _, step := range s {
		for _, v := range step.leaves() {
			if v != nil && sortOfData(v) == wanted {
				own = append(own, data(v))
			}
		}
	}
	if p != nil {
		worked, alike = p.usage(wanted).values, e.byParam[p.Name+string(wanted)]
	}
	sources := [][]*syntax.Expr{worked, worked, alike, e.answers[wanted], palette[wanted], palette[wanted][:min(3, len(palette[wanted]))]}
	source := choose(e, sources)
	if len(own) > 0 && (len(s) > 1 && e.oneIn(2) || e.oneIn(4)) {
		source = own
	}
	for i := 0; len(source) == 0 && i < len(sources); i++ {
		source = sources[len(sources)-1-i]
	}
	if len(source) == 0 {
		return data(nil)
	}
	found := choose(e, source)
	if e.oneIn(4) {
		return e.mutate(Step{Target: t, Args: []*syntax.Expr{found}}).Args[0]
	}
	return found
}

var word = regexp.MustCompile(`\w+`)

// meeting often returns a value that an earlier step has used, so that one call finds what another has stored.
// That is the argument of a parameter with the same name, or else a key, an item or a word from within any argument.
func (e *Engine) meeting(wanted sort, s Script, p *param) *syntax.Expr {
	if p == nil || len(s) == 1 || e.oneIn(3) {
		return nil
	}
	var named, within []*syntax.Expr
	for _, step := range s[:len(s)-1] {
		for i, arg := range step.Args {
			if step.ParamName(i) == p.Name && isData(bare(arg)) && s.sortOf(bare(arg)) == wanted {
				named = append(named, bare(arg))
			}
		}
		generate.Walk(step.leaves(), func(v value.Value) {
			text, _ := v.(string)
			for _, part := range word.FindAllString(text, 12) {
				within = append(within, data(part))
			}
		})
	}
	if len(named) > 0 && !e.oneIn(6) {
		return choose(e, named)
	}
	if len(within) > 0 && wanted == textSort && e.oneIn(2) {
		return choose(e, within)
	}
	return nil
}

// withSample puts text that one of the library's patterns matches into some text of a script, or returns nil if it has none.
func (e *Engine) withSample(s Script, isLatest bool) Script {
	input, sample := s.input(), s.Last().Target.generator.Sample(isLatest)
	for _, i := range e.random.Perm(len(input)) {
		text, isText := input[i].(string)
		if !isText {
			continue
		}
		input[i] = choose(e, []string{sample, sample, sample, text + sample, sample + text, text + "\n" + sample})
		edited, _ := s.withInput(input)
		return edited
	}
	return nil
}

// mutate edits the data in a step's arguments. It seldom lets a value change its sort.
func (e *Engine) mutate(step Step) Step {
	old := step.leaves()
	var other generate.Args
	if len(step.Target.Pool) > 0 {
		other = choose(e, step.Target.Pool).Script.Last().leaves()
	}
	if examples := step.Target.examples; len(examples) > 0 && (other == nil || e.oneIn(3)) {
		other = choose(e, examples).Last().leaves()
	}
	edited, _ := step.withInput(step.Target.generator.Mutate(old, other))
	return edited
}

// withInput gives a step other data. A value of another sort is not taken, unless the spec says what the target takes.
func (s Step) withInput(input generate.Args) (_ Step, keepsSorts bool) {
	if s.Target.function != nil {
		return s.Target.callWith(input).Last(), true
	}
	if len(input) != len(s.leaves()) {
		return s, false
	}
	keepsSorts = true
	edited := s.withLeaves(func(v value.Value) value.Value {
		changed := input[0]
		input = input[1:]
		before, after := sortOfData(v), sortOfData(changed)
		if before.admits(after) || after.admits(before) || s.Target.isTyped() {
			return changed
		}
		keepsSorts = false
		return v
	})
	return edited, keepsSorts
}

// edit makes one change to a script.
func (e *Engine) edit(s Script) Script {
	last, index := s.Last(), len(s)-1
	if len(s) > 1 && (len(last.Target.params) == 0 || e.oneIn(3)) {
		index = e.random.IntN(len(s) - 1)
	}
	switch {
	case last.Target.generator.Words.HasPatterns() && e.oneIn(8):
		return e.withSample(s, false)
	case last.Receiver != none && e.oneIn(8) && len(last.uses()) == 1:
		made, exists := e.object(last.Target.Class)
		if last.Receiver = made.index; exists {
			return made.script.then(last)
		}
	case last.Receiver != none && e.oneIn(8) && len(s) < longestScript:
		return e.withMethod(s[:len(s)-1], last.Target.Class, last.Receiver).then(last)
	case index < len(s)-1 && e.oneIn(10):
		return s.without(index)
	}
	// The constants that matter to a method often come from an earlier call's arguments.
	words := s[index].Target.generator.Words
	if e.oneIn(2) {
		s[index].Target.generator.Words = last.Target.generator.Words
	}
	head := e.editLast(s[:index+1])
	s[index].Target.generator.Words = words
	added := len(head) - index - 1
	for _, step := range s[index+1:] {
		head = head.then(step.renumbered(func(i int) int {
			if i >= index {
				return i + added
			}
			return i
		}))
	}
	return head
}

func (e *Engine) editLast(s Script) Script {
	step := s.Last()
	if step.Target.isTyped() || step.IsAssignment() {
		return s.with(len(s)-1, e.mutate(step))
	}
	if len(step.Args) == 0 || e.oneIn(6) {
		return e.widen(s)
	}
	arg := e.random.IntN(len(step.Args))
	narrower, isOptional := step.without(arg)
	switch p := step.param(arg); {
	case isOptional && e.oneIn(10):
		return s.with(len(s)-1, narrower)
	case p != nil && (e.oneIn(4) || len(step.leaves()) == 0):
		return e.replace(s, arg, e.sortFor(p))
	}
	return s.with(len(s)-1, e.mutate(step))
}

// without leaves out an argument, if that is optional and no later one depends on its place.
func (s Step) without(index int) (Step, bool) {
	p := s.param(index)
	isNeeded := s.Args[index].Kind != syntax.Keyword && index+1 < len(s.Args) && s.Args[index+1].Kind != syntax.Keyword
	if p == nil || !p.IsOptional || isNeeded {
		return s, false
	}
	s.Args = slices.Delete(slices.Clone(s.Args), index, index+1)
	return s, true
}

// withWord returns calls that have a constant of the library's as an argument, which edits would hit only by luck.
func (e *Engine) withWord(base Script, word value.Value) (scripts []Script) {
	words := value.List{word}
	if n, isInteger := word.(int64); isInteger {
		words = append(words, n-1, n+1)
	}
	step := base.Last()
	for i := range step.Args {
		p := step.param(i)
		for _, v := range words {
			takes := func(u *usage) bool { return u.sort == sortOfData(v) && (u.fits || !p.isDeclared && !p.hasDefault) }
			if p != nil && slices.ContainsFunc(p.sorts, takes) {
				scripts = append(scripts, base.with(len(base)-1, step.withArg(i, data(v))))
			}
		}
	}
	return scripts
}

// isFit reports whether a script is worth running: safe, one that a file can hold, and with no number that would be taken for a huge size.
func (s Script) isFit() bool {
	if target := s.Last().Target; target.function != nil {
		return target.space.Contains(s.Last().leaves())
	}
	fit := s.IsCallable()
	for _, step := range s {
		leaves := step.leaves()
		isTyped := step.Target.space.IsDeclared()
		fit = fit && (!isTyped || step.Target.space.Contains(leaves))
		generate.Walk(leaves, func(v value.Value) {
			text, _ := v.(string)
			size, _ := value.Float(v)
			_, isFloat := v.(float64)
			isSafe := isTyped || !(math.Abs(size) > step.Target.largest) || isFloat && step.Target.crashes == 0
			fit = fit && utf8.ValidString(text) && isSafe
		})
	}
	return fit
}
