package importer

import (
	"slices"
	"strconv"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// AddTo adds the cases that a corpus lacks, and returns them. One whose id is that of another call gets a number.
func (s *Suite) AddTo(corpus *casefile.File) (added []casefile.Case) {
	lines := map[string]casefile.Line{}
	for line := range casefile.Lines(corpus.Source) {
		if id := line.Get("id"); id != nil {
			lines[id.Text] = line
		}
	}
	var renamed, contradicted []string
	for _, c := range s.Cases {
		for name, n := c.ID, 2; ; c.ID, n = name+"-"+strconv.Itoa(n), n+1 {
			if line, ok := lines[c.ID]; ok && hasArguments(line, c.Args) {
				if contradicts(line, c.Outcome) {
					contradicted = append(contradicted, c.ID)
				}
				break
			}
			if corpus.Add(c) {
				added = append(added, c)
				if c.ID != name {
					renamed = append(renamed, c.ID)
				}
				break
			}
		}
	}
	if renamed != nil {
		s.note("numbered %s that other cases had: %s", phrase.Count(len(renamed), "id"), phrase.List(renamed))
	}
	if contradicted != nil {
		s.note("kept the corpus's answer where the suite has another: %s", phrase.List(contradicted))
	}
	return added
}

func holds(node *grammar.Node, v value.Value) bool {
	held, err := value.FromNode(node).Decode()
	return err == nil && casefile.JSON(held) == casefile.JSON(v)
}

// hasArguments allows for a line that gives them by the parameters' names.
func hasArguments(line casefile.Line, args []value.Value) bool {
	if given := line.Get("args"); given != nil {
		return holds(given, value.List(args))
	}
	var named []*grammar.Node
	for _, pair := range line.Node.Pairs {
		if !casefile.IsReserved(pair.Key.Text) {
			named = append(named, pair.Value)
		}
	}
	return slices.EqualFunc(named, args, holds)
}

// contradicts reports whether a line has another answer than the suite.
func contradicts(line casefile.Line, answer outcome.Outcome) bool {
	held := outcome.Read(func(field string) (value.Value, bool) {
		node := line.Get(field)
		if node == nil {
			return nil, false
		}
		v, _ := value.FromNode(node).Decode()
		return v, true
	})
	if held.Kind.HasValue() && answer.Kind.HasValue() {
		return casefile.JSON(held.Value) != casefile.JSON(answer.Value) && !held.Admits(answer, 0) && !answer.Admits(held, 0)
	}
	return held.Kind != "" && answer.Kind != "" && (held.Kind == outcome.Rejects) != (answer.Kind == outcome.Rejects)
}
