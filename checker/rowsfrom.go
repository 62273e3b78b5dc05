package checker

import (
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/codes"
	"github.com/zsdl-lang/zsdl/internal/spec"
)

// rowsFrom adds a row for each line of a JSONL corpus.
func (c *checker) rowsFrom(t *table, from entry) {
	corpus, err := c.read(from.text())
	switch {
	case err != nil:
		c.reportUnreadable(diagnostic(codes.BadCorpus, from.place(), "cannot read the corpus: %v", err))
	case corpus.Problem() != nil:
		c.reportUnreadable(*corpus.Problem())
	case strings.TrimSpace(corpus.Text) == "":
		c.reportf(codes.BadCorpus, from.place(), "the corpus %s has no cases", corpus.Name)
	default:
		for number := 1; number <= corpus.LineCount(); number++ {
			if line := corpus.Line(number); strings.TrimSpace(corpus.Slice(line)) != "" {
				c.corpusRow(t, corpus, line, number)
			}
		}
	}
}

func (c *checker) corpusRow(t *table, corpus *source.File, line source.Span, number int) {
	origin := spec.Origin{File: corpus, Span: line, Head: line, Block: t.Block}
	node, problem := grammar.ParseJSON(corpus, line)
	if problem != nil {
		c.reportUnreadable(*problem)
		c.standIn("", origin)
		return
	}
	c.problems = t.problems
	c.lint(corpus, node)
	given := nodeEntry(corpus, "rows_from", node).members()
	if given.given(t.idColumn) == nil {
		c.reportf(codes.MissingField, place{corpus, line}, "a case is a JSON object with an `%s`", t.idColumn)
		c.standIn("", origin)
		return
	}
	d := c.rowDraft(t, given, origin, strconv.Itoa(number))
	d.owner = place{corpus, d.origin.Head}
	c.invariant(d)
}
