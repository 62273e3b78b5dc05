package corpus

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project/update"
)

// changes collects edits to cases, whether they are lines of a corpus or written
// in the spec, and saves each file once.
type changes struct {
	suite   Suite
	corpora []*casefile.File
	inSpec  []*update.Change
	// pin is the oracle's version, if that is to be written.
	pin *string
	err error
}

func newChanges(s Suite) *changes { return &changes{suite: s} }

// line returns where a case is, or nil if it is written in the spec.
func (c *changes) line(inv *spec.Invariant) (*casefile.File, int) {
	file := inv.Origin.File
	if file == c.suite.Spec.File || c.err != nil {
		return nil, 0
	}
	for _, corpus := range c.corpora {
		if corpus.Source.Name == file.Name {
			return corpus, corpus.LineAt(inv.Origin.Span.Start)
		}
	}
	var corpus *casefile.File
	corpus, c.err = casefile.Load(file)
	if c.err == nil {
		c.corpora = append(c.corpora, corpus)
	}
	return c.line(inv)
}

func (c *changes) setAnswer(inv *spec.Invariant, answer outcome.Outcome) {
	field := answer.Field()
	corpus, line := c.line(inv)
	if corpus != nil {
		corpus.Set(line, field.Key, field.Value, string(outcome.Returns), string(outcome.AnyOf), string(outcome.Accepts), string(outcome.Rejects))
	} else {
		c.inSpec = append(c.inSpec, &update.Change{Invariant: inv, Field: field.Key, Actual: value.Encode(field.Value)})
	}
}

func (c *changes) setDifferences(inv *spec.Invariant, differs *value.Map) {
	switch corpus, line := c.line(inv); {
	case corpus == nil:
		c.inSpec = append(c.inSpec, &update.Change{Invariant: inv, Field: "differs", Actual: value.Encode(differs)})
	case differs.Len() == 0:
		corpus.Delete(line, "differs")
	default:
		corpus.Set(line, "differs", differs)
	}
}

// annotate leaves a spec's own tables as short as their author made them.
func (c *changes) annotate(inv *spec.Invariant, key, text string) {
	corpus, line := c.line(inv)
	if corpus != nil {
		corpus.Set(line, key, text)
	}
}

// save writes the spec last, so that its pin never vouches for answers that were
// not saved.
func (c *changes) save() (written []string, refused []Finding, err error) {
	if c.err != nil {
		return nil, nil, c.err
	}
	file, text := c.suite.Spec.File, c.suite.Spec.File.Text
	for _, planned := range update.Plan(c.suite.Spec, c.suite.Checked, c.inSpec) {
		text = planned.Text
	}
	for _, change := range c.inSpec {
		if change.Refused != nil {
			refused = append(refused,
				Finding{change.Invariant, fmt.Sprintf("cannot write `%s: %s`: %v", change.Field, outcome.Brief(change.Actual.JSON), change.Refused)})
		}
	}
	if c.pin != nil && refused == nil {
		if text, err = update.Pin(source.New(file.Name, []byte(text)), *c.pin); err != nil {
			return nil, nil, err
		}
	}

	save := func(file *source.File, text string) {
		if err == nil && text != file.Text {
			if err = atomicfile.Replace(file, text); err == nil {
				written = append(written, file.Name)
			}
		}
	}
	for _, corpus := range c.corpora {
		changed, err := corpus.Text()
		if err != nil {
			return written, refused, err
		}
		save(corpus.Source, changed)
	}
	save(file, text)
	return written, refused, err
}
