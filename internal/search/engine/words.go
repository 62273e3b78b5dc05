package engine

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// mostWords is how many of a function's constants are tried at once.
const mostWords = 24

// learnWords has a trial's target use the constants of the code that the trial reached.
func (e *Engine) learnWords(t *Trial, reached []reach.Function) {
	target := t.Target()
	e.noteWords(reached)
	for _, function := range reached {
		key := functionKey(function)
		if target.met[key] {
			continue
		}
		target.met[key], target.functions = true, append(target.functions, key)
		for i, word := range e.words[key] {
			e.learnWord(t, word, i < mostWords && len(target.waiting) < batchSize*4)
		}
	}
}

// learnWord takes in a constant, a pattern or an option. With isUrgent, the trial's call is tried with it at once.
func (e *Engine) learnWord(t *Trial, word value.Value, isUrgent bool) {
	target := t.Target()
	special, _ := word.(*value.Map)
	option := special.Text("option")
	if option != "" && !slices.Contains(target.options, option) {
		target.options = append(target.options, option)
		if e.optionSorts[option] == nil {
			e.optionSorts[option] = []sort{likelyOptionSort(option)}
		}
		target.waiting = append(target.waiting, e.withOption(t.Script, option))
		for _, each := range []sort{boolSort, boolSort, integerSort, integerSort, textSort} {
			target.waiting = append(target.waiting, e.withOptionOf(t.Script, option, each))
		}
	}
	pattern := special.Text("pattern")
	if pattern != "" && target.generator.Words.AddPattern(pattern) && isUrgent {
		for range 6 {
			target.waiting = append(target.waiting, e.withSample(t.Script, true))
		}
	}
	if special != nil {
		return
	}
	target.generator.Words.Add(word)
	e.noteUnedited(word)
	if !target.met[wordFeature(word)] && isUrgent {
		target.waiting = append(target.waiting, e.withWord(t.Script, word)...)
	}
	target.met[wordFeature(word)] = true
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

// withSample puts text that one of the library's patterns matches into some text of a script, or returns nil if it has none.
func (e *Engine) withSample(s Script, isLatest bool) Script {
	input, sample := s.input(), e.sample(s.Last().Target, isLatest)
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

// IsUnedited reports whether a text is as people or the library wrote it: in the palette, a seed or a constant, or as a pattern's sample.
func (e *Engine) IsUnedited(text string) bool { return e.unedited[text] }

func (e *Engine) noteUnedited(values ...value.Value) {
	generate.Walk(values, func(v value.Value) {
		text, _ := value.Data(v)
		e.unedited[string(text)] = true
	})
}

func (e *Engine) sample(t *Target, isLatest bool) string {
	text := t.generator.Sample(isLatest)
	e.unedited[text] = true
	return text
}
