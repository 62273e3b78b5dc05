package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
)

// Subject is a spec made ready for a search.
type Subject struct {
	*project.Loaded
	Oracle    *model.Program
	Functions []*Function
	// cases has the arguments of the spec's own cases, by function.
	cases map[string][][]value.Value
	// Unsearched says which declared function had to be left out, if any.
	Unsearched string
	// Remarks say why, for the user.
	Remarks []error
	sources Sources
}

// Sources say where a search's starting inputs come from, and where its cases go.
type Sources struct {
	// Fresh leaves out the spec's own cases, and Samples are files to start from.
	Fresh   bool
	Samples []string
	// Out is a corpus to write to in place of the tables'. DryRun writes none.
	Out    string
	DryRun bool
	// Accepts records only that an input is accepted.
	Accepts bool
}

// Prepare opens a spec's model and finds its functions.
func Prepare(ctx context.Context, l *project.Loaded, sources Sources) (*Subject, error) {
	if err := obstaclesToSynthesis(l); err != nil {
		return nil, err
	}
	if l.Spec.Library.Backend != kinds.StarlarkModel {
		return nil, fmt.Errorf("%s has the backend %s, and synthesis needs `backend: model(FILE)`", l.Path, l.Spec.Library)
	}
	file, err := project.ReadFile(model.Path(l.Spec.File, l.Spec.Library.Name))
	if err != nil {
		return nil, err
	}
	s := &Subject{Loaded: l, sources: sources, cases: map[string][][]value.Value{}}
	if s.Oracle, err = model.Open(ctx, file); err != nil {
		return nil, err
	}
	for _, inv := range l.Spec.Invariants {
		if inv.KindName == outcome.KindName && inv.Has("function") {
			s.cases[inv.Text("function")] = append(s.cases[inv.Text("function")], outcome.Args(inv))
		}
	}
	if err := s.findFunctions(); err != nil {
		return nil, err
	}
	for _, function := range s.Functions {
		path, _ := s.corpusOf(function.Name)
		if path != "" && !s.sources.DryRun {
			// Better to hear of a corpus that cannot be added to before the search.
			if _, err := casefile.Open(path); err != nil {
				return nil, err
			}
		}
	}
	return s, s.seed()
}

// obstaclesToSynthesis returns the errors in the spec's own text and its model.
// A corpus that is not there yet is what this command is for.
func obstaclesToSynthesis(l *project.Loaded) (err error) {
	for _, d := range l.Errors() {
		awaitsCases := d.Code == codes.BadCorpus.Name || d.Code == codes.NoInvariants.Name
		if d.File == l.Spec.File && !awaitsCases || d.Code == codes.BadModel.Name {
			err = errors.Join(err, d)
		}
	}
	return err
}

func (s *Subject) findFunctions() error {
	var refusals []error
	for name := range s.Spec.Document.Map("functions").All() {
		functions, err := s.function(name)
		s.Functions = append(s.Functions, functions...)
		if err != nil {
			s.Unsearched = fmt.Sprintf("the function `%s` was not searched", name)
			refusals = append(refusals, fmt.Errorf("%s: cannot search the function `%s`: %w", s.Path, name, err))
		}
	}
	switch {
	case len(s.Functions) > 0:
		s.Remarks = refusals
		return nil
	case len(refusals) == 0:
		return fmt.Errorf("%s declares no function to search; add one, such as `functions: {parse: {params: {text: {type: str, "+
			"max_len: 64}}}}`", s.Path)
	}
	return errors.Join(refusals...)
}

func (s *Subject) function(name string) ([]*Function, error) {
	space, problems := types.OfFunction(s.Spec.Document, name)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	function := Function{Name: name, Printer: s.Spec.Document.Map("functions").Map(name).Text("printer")}
	for _, name := range slices.Compact([]string{name, cmp.Or(function.Printer, name)}) {
		if def := s.Oracle.Function(name); def == nil {
			return nil, fmt.Errorf("%s does not define `%s`%s", s.Oracle.File.Name, name, phrase.DidYouMean(name, s.Oracle.FunctionNames(), ""))
		} else if !model.Takes(def, len(space.Params)) {
			return nil, fmt.Errorf("`params` has %d, and the model's `%s` takes %s", len(space.Params), name, s.Oracle.Signature(def))
		}
	}
	return waysToCall(s.Oracle, function, space)
}

// waysToCall returns a function once with all its arguments, and once more for each optional one that the model lets a call leave out.
// With an error it still returns those that can be searched.
func waysToCall(oracle *model.Program, function Function, space types.Space) (functions []*Function, err error) {
	for _, count := range slices.Backward(space.Arities()) {
		if !model.Takes(oracle.Function(function.Name), count) {
			continue
		}
		function.Domain, err = domain.New(types.Space{Params: space.Params[:count], Requires: space.Requires})
		if err != nil && count < len(space.Params) {
			err = fmt.Errorf("with `%s` left out, %w", space.Params[count].Name, err)
		}
		if err != nil {
			return functions, err
		}
		function.leavesOut = count < len(space.Params)
		functions = append(functions, new(function))
	}
	return functions, nil
}

// seed gives each function its starting inputs.
func (s *Subject) seed() error {
	add := func(function *Function, args []value.Value) bool {
		in, err := function.Domain.FromValues(args)
		if err == nil {
			function.Seeds = append(function.Seeds, in)
		}
		return err == nil
	}
	for _, function := range s.Functions {
		for _, args := range s.cases[function.Name] {
			if !s.sources.Fresh {
				add(function, args)
			}
		}
	}
	for _, path := range s.sources.Samples {
		data, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
		}
		taken := false
		for _, function := range s.Functions {
			isText := len(function.Domain.Params) == 1 && function.Domain.Params[0].IsText()
			taken = isText && add(function, []value.Value{value.Bytes(data)}) || taken
		}
		if !taken {
			return errors.New("--sample needs a function whose one parameter is a `str` or `bytes`; write other starting inputs as cases")
		}
	}
	return nil
}

// corpusOf returns the file for a function's cases, or "", and whether the
// table that reads it names the function for them.
func (s *Subject) corpusOf(function string) (path string, named bool) {
	if s.Tree == nil {
		return s.sources.Out, false
	}
	path = s.sources.Out
	for _, block := range s.Tree.Blocks {
		if block.Kind != grammar.TableBlock {
			continue
		}
		table, _ := value.FromNode(block.Value).JSON.(*value.Map)
		if table.Text("kind") != outcome.KindName || table.Text("rows_from") == "" {
			continue
		}
		switch from := model.Path(s.Spec.File, table.Text("rows_from")); {
		case s.sources.Out != "" && project.Absolute(s.sources.Out) != project.Absolute(from):
		case table.Text("function") == function:
			return from, true
		case path == "" && !table.Has("function"):
			path = from
		}
	}
	return path, false
}

// WriteCases adds what was found to the corpora.
func (s *Subject) WriteCases(ctx context.Context, found *Report, logf func(format string, args ...any)) error {
	if s.sources.DryRun {
		return nil
	}
	if s.sources.Accepts {
		found.Varied = nil // Their answers are all that they add.
	}
	for _, function := range slices.CompactFunc(slices.Clone(s.Functions), func(a, b *Function) bool { return a.Name == b.Name }) {
		path, named := s.corpusOf(function.Name)
		if path == "" {
			logf("wrote no cases for `%s`: give it an `outcome` table with `rows_from`, or use --out", function.Name)
			continue
		}
		corpus, err := casefile.Open(path)
		if err != nil {
			return err
		}
		added := 0
		for _, line := range found.Cases(ctx, s.Oracle, function.Name, s.cases[function.Name]) {
			if !named {
				line.Function = function.Name
			}
			if s.sources.Accepts && line.Outcome.Kind == outcome.Returns {
				line.Outcome = outcome.Outcome{Kind: outcome.Accepts}
			}
			if corpus.Add(line) {
				added++
			}
		}
		if err := corpus.Save(); err != nil {
			return err
		}
		logf("added %s to %s", phrase.Count(added, "case"), path)
	}
	return nil
}

// AllowingNoCases returns a spec's diagnostics, in which a corpus that a search
// has yet to write is a hint and no error.
func AllowingNoCases(l *project.Loaded) []source.Diagnostic {
	all := slices.Clone(l.Diagnostics)
	if l.Spec.Library.Backend != kinds.StarlarkModel {
		return all
	}
	for name := range l.Spec.Document.Map("functions").All() {
		path, _ := (&Subject{Loaded: l}).corpusOf(name)
		info, err := os.Stat(path)
		if path == "" || !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0) {
			continue
		}
		for i, d := range all {
			if d.Code == codes.BadCorpus.Name && d.File == l.Spec.File && model.Path(d.File, strings.Trim(d.File.Slice(d.Span), `"'`)) == path {
				all[i].Severity, all[i].Message = source.Hint, "this corpus has no cases yet; `zsdl synth` writes them"
			}
		}
	}
	return all
}
