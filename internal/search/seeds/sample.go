package seeds

import (
	"cmp"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// maxScripts is how many scripts are kept for each name.
const maxScripts = 400

// sample keeps distinct scripts, under the name of their last call. When a name has too many, one goes from its
// largest group, where a group is one test's calls of one shape. So a loop cannot crowd out a call that was made once.
type sample struct {
	names map[string]*shelf
	count int
}

// shelf holds the scripts of one name.
type shelf struct {
	scripts map[string]*kept
	groups  map[group]int
}

type group struct{ test, shape string }

type kept struct {
	text  string
	group group
	order int
	// rank is a hash of the text. It picks the script to drop, evenly and in the same way on every run.
	rank uint64
}

func newSample() *sample { return &sample{names: map[string]*shelf{}} }

func (s *sample) add(steps []*step, driver kinds.Family) {
	last, text := steps[len(steps)-1], write(steps, driver)
	scripts := s.names[last.Name]
	if scripts == nil {
		scripts = &shelf{scripts: map[string]*kept{}, groups: map[group]int{}}
		s.names[last.Name] = scripts
	}
	if scripts.scripts[text] != nil {
		return
	}
	s.count++
	hash := fnv.New64a()
	hash.Write([]byte(text))
	// The last bytes of a text barely reach the high bits of its FNV hash, so those are mixed in.
	rank := hash.Sum64() * 0x9E3779B97F4A7C15
	scripts.add(&kept{text: text, group: group{last.Test, last.Shape}, order: s.count, rank: rank})
}

func (s *shelf) add(script *kept) {
	s.scripts[script.text] = script
	s.groups[script.group]++
	if len(s.scripts) <= maxScripts {
		return
	}
	spare := slices.MaxFunc(slices.Collect(maps.Values(s.scripts)), func(a, b *kept) int {
		return cmp.Or(cmp.Compare(s.groups[a.group], s.groups[b.group]), cmp.Compare(a.rank, b.rank))
	})
	delete(s.scripts, spare.text)
	s.groups[spare.group]--
	if s.groups[spare.group] == 0 {
		delete(s.groups, spare.group)
	}
}

// scripts returns what was kept, in the order in which it came.
func (s *sample) scripts() (scripts []Script) {
	var all []*kept
	for _, shelf := range s.names {
		all = slices.AppendSeq(all, maps.Values(shelf.scripts))
	}
	slices.SortFunc(all, func(a, b *kept) int { return a.order - b.order })
	for _, script := range all {
		parsed, err := syntax.Parse(script.text, 0)
		if err == nil {
			scripts = append(scripts, Script{Test: script.group.test, Steps: parsed.Body})
		}
	}
	return scripts
}
