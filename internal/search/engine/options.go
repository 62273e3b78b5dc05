package engine

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func likelyOptionSort(option string) sort {
	return slices.Concat(firstHint(nameHints, strings.ToLower(option)), []sort{boolSort})[0]
}

// learnOptions takes an option for a flag until a person passes something else, or something else gets further than true does.
func (e *Engine) learnOptions(t *Trial, discoveries int) {
	for _, step := range t.Script {
		odd := step.oddOptions()
		for _, arg := range step.Args {
			options, _ := bare(arg).Value.(*value.Map)
			for key, item := range options.All() {
				e.isFlagTried[key] = e.isFlagTried[key] || item == true
			}
		}
		for _, option := range odd {
			getsFurther := discoveries > 0 && len(odd) == 1 && (e.isFlagTried[option.Key] || e.optionSorts[option.Key][0] != boolSort)
			if t.Returned() && (t.Source != nil || getsFurther) {
				e.optionSorts[option.Key] = append(e.optionSorts[option.Key], sortOfData(option.Value))
			}
		}
	}
}

// withOption sets an option in the mapping that the last step takes, or else in the one that its object was made with.
// It returns nil if neither takes a mapping.
func (e *Engine) withOption(s Script, option string) Script {
	wanted := choose(e, []sort{integerSort, textSort})
	known := e.optionSorts[option]
	if palette[known[len(known)-1]] != nil && !e.oneIn(3) {
		wanted = known[len(known)-1]
	}
	setting := choose(e, palette[wanted][:min(len(palette[wanted]), 7)])
	for _, index := range []int{len(s) - 1, s.Last().Receiver} {
		if index == none || !isData(setting) {
			continue
		}
		step := s[index]
		at := slices.IndexFunc(step.Target.params, func(p *param) bool { return p.takes(mappingSort) })
		if at < 0 || at > len(step.Args) {
			continue
		}
		options := value.NewMap()
		if at == len(step.Args) {
			step.Args = append(slices.Clip(step.Args), data(nil))
		}
		old, _ := step.Args[at].Value.(*value.Map)
		for key, item := range old.All() {
			if slices.Contains(s.Last().Target.options, key) || slices.Contains(step.Target.options, key) {
				options.Set(key, item)
			}
		}
		options.Set(option, setting.Value)
		return s.with(index, step.withArg(at, data(options)))
	}
	return nil
}
