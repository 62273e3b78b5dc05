package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// A serial is a number that a library counts up from call to call and puts in its answers, as in id="row17".
// The rest of such an answer is steady, so the search learns the letters before each serial, and leaves the numbers out.

var numbered = regexp.MustCompile(`([A-Za-z]*)[0-9]+`)

// mayHaveSerial reports whether a trial is worth repeating to find out.
func mayHaveSerial(t *Trial) bool {
	text, _ := t.Result().(string)
	return !t.Script.HasSetter() && slices.ContainsFunc(numbered.FindAllStringSubmatch(text, 50), func(m []string) bool { return m[1] != "" })
}

// learnSerials compares the trials that were repeated with their first answers.
func (b *batch) learnSerials() {
	var prefixes []string
	for first, again := range b.repeats {
		text, _ := first.Result().(string)
		other, _ := again.Result().(string)
		if numbered.ReplaceAllString(text, "$1") != numbered.ReplaceAllString(other, "$1") {
			continue
		}
		numbers, others := numbered.FindAllStringSubmatch(text, -1), numbered.FindAllString(other, -1)
		for i := range min(len(numbers), len(others)) {
			if numbers[i][0] != others[i] {
				prefixes = append(prefixes, numbers[i][1])
			}
		}
	}
	if len(prefixes) == 0 || slices.Contains(prefixes, "") || b.target.serials != nil {
		return
	}
	slices.Sort(prefixes)
	b.target.serials = regexp.MustCompile("(" + strings.Join(slices.Compact(prefixes), "|") + ")[0-9]+")
	for _, t := range slices.Concat(b.target.Pool, b.trials) {
		for _, each := range append([]*Trial{t}, t.Replies...) {
			each.dropSerials()
		}
	}
}

// dropSerials leaves them out of each result that is text. The trial may be nil.
func (t *Trial) dropSerials() {
	for step := 0; t != nil && step < len(t.Answers); step++ {
		serials, facts := t.Script[step].Target.serials, t.Answers[step].Facts
		for i := 0; serials != nil && i < len(facts); i++ {
			if text, isText := facts[i].Value.(string); isText && facts[i].IsResult {
				facts[i].Value, facts[i].serials = serials.ReplaceAllString(text, "$1"), serials.String()
			}
		}
	}
}

// withoutSerials returns the expression that does the same in steps.
func (w *writer) withoutSerials(text *syntax.Expr, pattern string) *syntax.Expr {
	if w.isNode {
		return call(member(text, "replace"), syntax.ParseValue("/"+pattern+"/g", 0), data("$1"))
	}
	return call(member(moduleName("re"), "sub"), data(pattern), data(`\1`), text)
}
