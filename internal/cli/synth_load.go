package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/codes"
	"github.com/zsdl-lang/zsdl/internal/corpus/casefile"
	"github.com/zsdl-lang/zsdl/internal/corpus/outcome"
	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/model"
	"github.com/zsdl-lang/zsdl/internal/synth"
	"github.com/zsdl-lang/zsdl/internal/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/value"
)

// synthSubject is a spec made ready for a search.
type synthSubject struct {
	*loaded
	oracle    *model.Program
	functions []*synth.Function
	// cases has the arguments of the spec's own cases, by function.
	cases map[string][][]value.Value
	// unsearched says which declared function had to be left out, if any.
	unsearched string
}

func (c *synthCmd) load(a *app) (*synthSubject, error) {
	l, err := a.loadOne(c.Spec)
	if err != nil {
		return nil, err
	}
	if err := obstaclesToSynthesis(l); err != nil {
		return nil, err
	}
	if l.Spec.Library.Backend != kinds.StarlarkModel {
		return nil, fmt.Errorf("%s has the backend %s, and synthesis needs `backend: model(FILE)`", c.Spec, l.Spec.Library)
	}
	file, err := readFile(model.Path(l.Spec.File, l.Spec.Library.Name))
	if err != nil {
		return nil, err
	}
	s := &synthSubject{loaded: l, cases: map[string][][]value.Value{}}
	if s.oracle, err = model.Open(a.ctx, file); err != nil {
		return nil, err
	}
	a.printDiagnostics(slices.DeleteFunc(withSeverity(l.Diagnostics, source.Warning), func(d source.Diagnostic) bool { return d.Code != codes.ComputedMarker.Name }))
	for _, inv := range l.Spec.Invariants {
		if inv.KindName == outcome.KindName && inv.Has("function") {
			s.cases[inv.Text("function")] = append(s.cases[inv.Text("function")], outcome.Args(inv))
		}
	}
	if err := s.findFunctions(a); err != nil {
		return nil, err
	}
	for _, function := range s.functions {
		if path, _ := c.corpusOf(s, function.Name); path != "" && !c.DryRun {
			// Better to hear of a corpus that cannot be added to before the search.
			if _, err := casefile.Open(path); err != nil {
				return nil, err
			}
		}
	}
	return s, c.seed(s)
}

// obstaclesToSynthesis returns the errors in the spec's own text and its model.
// A corpus that is not there yet is what this command is for.
func obstaclesToSynthesis(l *loaded) (err error) {
	for _, d := range withSeverity(l.Diagnostics, source.Error) {
		awaitsCases := d.Code == codes.BadCorpus.Name || d.Code == codes.NoInvariants.Name
		if d.File == l.Spec.File && !awaitsCases || d.Code == codes.BadModel.Name {
			err = errors.Join(err, d)
		}
	}
	return err
}

func (s *synthSubject) findFunctions(a *app) error {
	var refusals []error
	for name, details := range s.Spec.Document.Map("functions").All() {
		record, _ := details.(*value.Map)
		d, err := domain.Parse(record.Get("parameters"))
		if def := s.oracle.Function(name); def == nil {
			err = fmt.Errorf("%s does not define it", s.oracle.File.Name)
		} else if err == nil && !model.Takes(def, len(d)) {
			err = fmt.Errorf("`params` has %d, and the model's function takes %s", len(d), s.oracle.Signature(def))
		}
		if err != nil {
			s.unsearched = fmt.Sprintf("the function `%s` was not searched", name)
			refusals = append(refusals, fmt.Errorf("%s: cannot search the function `%s`: %w", s.path, name, err))
			continue
		}
		s.functions = append(s.functions, &synth.Function{Name: name, Domain: d})
	}
	switch {
	case len(s.functions) > 0:
		for _, refusal := range refusals {
			a.logf("%s", refusal)
		}
		return nil
	case len(refusals) == 0:
		return fmt.Errorf("%s declares no function to search; add one, such as `functions: {parse: {params: {text: {type: str, max_len: 64}}}}`", s.path)
	}
	return errors.Join(refusals...)
}

// seed gives each function its starting inputs.
func (c *synthCmd) seed(s *synthSubject) error {
	add := func(function *synth.Function, args []value.Value) bool {
		in, err := function.Domain.FromValues(args)
		if err == nil {
			function.Seeds = append(function.Seeds, in)
		}
		return err == nil
	}
	for _, function := range s.functions {
		for _, args := range s.cases[function.Name] {
			if !c.Fresh {
				add(function, args)
			}
		}
	}
	for _, path := range c.Sample {
		data, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, cause(err))
		}
		taken := false
		for _, function := range s.functions {
			taken = add(function, []value.Value{value.Bytes(data)}) || taken
		}
		if !taken {
			return errors.New("--sample needs a function whose one parameter is a `str` or `bytes`; write other starting inputs as cases")
		}
	}
	return nil
}

// corpusOf returns the file for a function's cases, or "", and whether the
// table that reads it names the function for them.
func (c *synthCmd) corpusOf(s *synthSubject, function string) (path string, named bool) {
	if s.Tree == nil {
		return c.Out, false
	}
	path = c.Out
	for _, block := range s.Tree.Blocks {
		if block.Kind != grammar.TableBlock {
			continue
		}
		table, _ := value.FromNode(block.Value).(*value.Map)
		if table.Text("kind") != outcome.KindName || table.Text("rows_from") == "" {
			continue
		}
		switch from := model.Path(s.Spec.File, table.Text("rows_from")); {
		case c.Out != "" && absolute(c.Out) != absolute(from):
		case table.Text("function") == function:
			return from, true
		case path == "" && !table.Has("function"):
			path = from
		}
	}
	return path, false
}
