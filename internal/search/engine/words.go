package engine

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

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
