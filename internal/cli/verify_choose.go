package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/compiler"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/config"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/workspace"
)

// choose loads the files and applies the flags that select among them.
func (v *verification) choose(files []string) ([]*chosenSpec, error) {
	all, err := inParallel(v.a.ctx, files, v.loadOrRecall)
	if err != nil {
		return nil, err
	}
	var badSettings []error
	for _, s := range all {
		v.loaded[s.path] = s
		if _, ok := errors.AsType[*config.Invalid](s.unreadable); ok {
			badSettings = append(badSettings, s.unreadable)
		}
	}
	if badSettings != nil {
		return nil, errors.Join(badSettings...)
	}
	chosen, err := v.withImplementation(all)
	if err == nil {
		chosen, err = v.narrow(chosen)
	}
	if err != nil {
		// What was asked for may be in a part that could not be read.
		for _, s := range all {
			if v.a.fail(s.unreadable); s.isIncomplete() {
				v.a.printDiagnostics(withSeverity(s.Diagnostics, source.Error))
			}
		}
		return nil, err
	}
	return v.Shard.of(chosen)
}

func (v *verification) loadOrRecall(path string) *chosenSpec {
	if s := v.loaded[path]; s != nil {
		return s
	}
	l, err := v.a.load(path, v.adjust)
	if err != nil {
		l = &loaded{path: path, Result: &checker.Result{Spec: &spec.Spec{}}}
	}
	if l.Spec.Name == "" {
		l.Spec.Name = strings.TrimSuffix(compiler.OutputName(path), workspace.CompiledExtension)
	}
	return &chosenSpec{l, l.Spec.Invariants, err}
}

func (v *verification) withImplementation(all []*chosenSpec) ([]*chosenSpec, error) {
	if v.Impl == "" || v.Impl == allImplementations {
		return all, nil
	}
	var having []*chosenSpec
	var known, lacking []string
	for _, s := range all {
		labels := implementationsOf(s.Spec)
		if known = append(known, labels...); slices.Contains(labels, v.Impl) || s.unreadable != nil || len(s.Spec.Problems) > 0 {
			having = append(having, s)
		} else {
			lacking = append(lacking, s.path)
		}
	}
	if having == nil {
		slices.Sort(known)
		return nil, unknownName("implementation", v.Impl, slices.Compact(known))
	}
	if lacking != nil {
		v.a.logf("left out, with no implementation `%s`: %s", v.Impl, listed(lacking))
	}
	return having, nil
}

func implementationsOf(s *spec.Spec) []string {
	var labels []string
	for _, library := range s.Implementations {
		labels = append(labels, library.Label)
	}
	return labels
}

func (v *verification) narrow(all []*chosenSpec) ([]*chosenSpec, error) {
	if v.selectsAll() {
		return all, nil
	}
	specs := make([]*spec.Spec, len(all))
	for i, s := range all {
		specs[i] = s.Spec
	}
	matches, err := v.resolve(specs)
	if err != nil {
		return nil, err
	}
	var chosen []*chosenSpec
	for _, s := range all {
		s.invariants = nil
		for _, inv := range s.Spec.Invariants {
			if matches(s.Spec, inv) {
				s.invariants = append(s.invariants, inv)
			} else if inv.Placeholder {
				v.a.logf("%s: warning: %s has an error, so none of it could be selected", s.path, inv.ID)
			}
		}
		if s.invariants != nil || s.unreadable != nil || len(s.Spec.Invariants) == 0 && s.isIncomplete() {
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}
