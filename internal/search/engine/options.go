package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func likelyOptionSort(option string) sort {
	return slices.Concat(firstHint(nameHints(), strings.ToLower(option)), []sort{boolSort})[0]
}

var optionsName = regexp.MustCompile(`^(opt(ion)?s|settings)`)

// takesOptions reports whether a parameter is a JavaScript object of options, which has no use for other keys.
func (p *param) takesOptions() bool {
	return p != nil && p.IsPositionalOnly && optionsName.MatchString(p.Name)
}

// learnOptions lets an option take another sort if a person passed one, if nothing else works,
// or if that sort keeps reaching a line which nothing else does.
func (e *Engine) learnOptions(t *Trial) {
	const enough = 3
	target := t.Target()
	further := slices.IndexFunc(t.Features, func(f Feature) bool { return f.Kind() == Line && !target.met[f] })
	for _, step := range t.Script {
		odd := step.oddOptions()
		for _, option := range odd {
			key := ""
			if further >= 0 {
				key = fmt.Sprint(option.Key, sortOfData(option.Value), t.Features[further])
			}
			if further >= 0 && len(odd) == 1 && e.optionSorts[option.Key] != nil && !slices.Contains(e.furtherIn[key], target.batches) {
				e.furtherIn[key] = append(e.furtherIn[key], target.batches)
				// The other arguments may be why it got further, and then the usual sort gets there too.
				target.waiting = append(target.waiting, e.withOption(t.Script, option.Key), e.withOption(t.Script, option.Key))
			}
			if t.Returned() && (t.Source != nil || len(e.furtherIn[key]) >= enough || len(odd) == 1 && !target.HasWorked()) {
				e.optionSorts[option.Key] = append(e.optionSorts[option.Key], sortOfData(option.Value))
			}
		}
	}
}

// withOption sets an option in the mapping that the last step takes, or else in the one that its object was made with.
// It returns nil if neither takes a mapping.
func (e *Engine) withOption(s Script, option string) Script {
	known := e.optionSorts[option]
	wanted := known[len(known)-1]
	if palette()[wanted] == nil || e.oneIn(3) {
		wanted = choose(e, []sort{integerSort, textSort})
	}
	return e.withOptionOf(s, option, wanted)
}

func (e *Engine) withOptionOf(s Script, option string, wanted sort) Script {
	setting := choose(e, palette()[wanted][:min(len(palette()[wanted]), 7)])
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
