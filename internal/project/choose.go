package project

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/compiler"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/output/report"
)

// Choose loads the files, and returns the specs and invariants that the selection picks.
func (v *Verification) Choose(ctx context.Context, files []string) ([]*Chosen, error) {
	all, err := parallel.Map(ctx, files, v.loadOrRecall)
	if err != nil {
		return nil, err
	}
	if v.loaded == nil {
		v.loaded, v.results = map[string]*Chosen{}, map[string][]*report.Spec{}
	}
	var badSettings, unread []error
	for _, s := range all {
		v.loaded[s.Path] = s
		if _, ok := errors.AsType[*InvalidSettings](s.Unreadable); ok {
			badSettings = append(badSettings, s.Unreadable)
		}
		unread = append(unread, s.Unreadable)
		if s.IsIncomplete() {
			for _, d := range s.Errors() {
				unread = append(unread, d)
			}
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
		// The selection may have matched something in a part that could not be read, so report that too.
		return nil, errors.Join(append(unread, err)...)
	}
	return v.Shard.of(chosen)
}

func (v *Verification) loadOrRecall(path string) *Chosen {
	if s := v.loaded[path]; s != nil {
		return s
	}
	var long longSpec
	l, err := v.loader.Load(path, func(options *checker.Options) {
		if v.Adjust != nil {
			v.Adjust(options)
		}
		if v.Brief && v.selectsAll() && v.Implementation != AllImplementations {
			options.ReadFile, options.Preview = long.readStart, true
		}
	})
	if err != nil {
		l = &Loaded{Path: path, Result: &checker.Result{Spec: &spec.Spec{}}}
	}
	if l.Spec.Name == "" {
		l.Spec.Name = strings.TrimSuffix(compiler.OutputName(path), CompiledExtension)
	}
	chosen := &Chosen{Loaded: l, Invariants: l.Spec.Invariants, Unreadable: err}
	if long.files != nil || l.RowsLeftOut > 0 {
		chosen.long = &long
	}
	return chosen
}

func (v *Verification) withImplementation(all []*Chosen) ([]*Chosen, error) {
	if v.Implementation == "" || v.Implementation == AllImplementations {
		return all, nil
	}
	var having []*Chosen
	var known, lacking []string
	for _, s := range all {
		labels := spec.Labels(s.Spec)
		known = append(known, labels...)
		if slices.Contains(labels, v.Implementation) || s.Unreadable != nil || len(s.Spec.Problems) > 0 {
			having = append(having, s)
		} else {
			lacking = append(lacking, s.Path)
		}
	}
	if having == nil {
		slices.Sort(known)
		return nil, phrase.Unknown("implementation", v.Implementation, slices.Compact(known))
	}
	if lacking != nil {
		v.Logf("left out, with no implementation `%s`: %s", v.Implementation, phrase.List(lacking))
	}
	return having, nil
}

func (v *Verification) narrow(all []*Chosen) ([]*Chosen, error) {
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
	var chosen []*Chosen
	for _, s := range all {
		s.Invariants = nil
		for _, inv := range s.Spec.Invariants {
			if matches(s.Spec, inv) {
				s.Invariants = append(s.Invariants, inv)
			} else if inv.Placeholder {
				v.Logf("%s: warning: %s has an error, so none of it could be selected", s.Path, inv.ID)
			}
		}
		if s.Invariants != nil || s.Unreadable != nil || len(s.Spec.Invariants) == 0 && s.IsIncomplete() {
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}
