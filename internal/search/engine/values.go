package engine

import (
	"regexp"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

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
	if wanted == mappingSort && p.takesOptions() {
		return choose(e, append([]*syntax.Expr{data(value.NewMap())}, p.usage(wanted).values...))
	}
	if wanted == bufferSort {
		return call(member(name("builtins"), "memoryview"), e.valueOf(bytesSort, s, nil))
	}
	if met := e.meeting(wanted, s, p); met != nil {
		return met
	}
	if wanted == textSort && t.generator.Words.HasPatterns() && e.oneIn(6) {
		return data(e.sample(t, false))
	}
	fed := e.fromPartner(wanted, t, p)
	if fed != nil {
		return fed
	}
	few := palette()[wanted]
	if e.drawsFew && len(few) > 0 {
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
	sources := [][]*syntax.Expr{worked, worked, alike, e.answers[wanted], few, few[:min(3, len(few))]}
	source := choose(e, sources)
	accepted := e.accepted[wanted]
	if len(accepted) > 0 && (e.oneIn(6) || len(worked) == 0 && e.oneIn(2)) {
		source = accepted
	}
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
				within, e.unedited[part] = append(within, data(part)), e.unedited[part] || e.unedited[text]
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

// fromPartner now and then gives a first parameter a result of the function whose name is most like the target's.
// That is often its inverse, as b32encode is of b32decode, and so knows what well-formed input is.
func (e *Engine) fromPartner(wanted sort, t *Target, p *param) *syntax.Expr {
	if p == nil || len(t.params) == 0 || p != t.params[0] || !e.oneIn(4) {
		return nil
	}
	var fed *syntax.Expr
	best := -1
	for _, i := range e.random.Perm(len(e.Targets)) {
		other := e.Targets[i]
		if other == t || len(other.results) == 0 || likeness(t.Member, other.Member) <= best || e.oneIn(3) {
			continue
		}
		result := choose(e, other.results)
		// A function that takes text often takes the same as bytes.
		if raw, isBytes := result.Value.(value.Bytes); isBytes && wanted == textSort {
			result = data(string(raw))
		}
		if sortOfData(result.Value) == wanted {
			fed, best = result, likeness(t.Member, other.Member)
		}
	}
	return fed
}

// likeness counts the letters that two names share at their starts and at their ends.
func likeness(a, b string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	end := 0
	for end < min(len(a), len(b))-count && a[len(a)-end-1] == b[len(b)-end-1] {
		end++
	}
	return count + end
}
