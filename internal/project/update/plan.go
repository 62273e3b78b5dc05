package update

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Change asks that an invariant's field hold a plain value.
type Change struct {
	Invariant *spec.Invariant
	Field     string
	Actual    value.Plain
	// Refused is set by Plan if the change cannot be made.
	Refused error
}

// Rewrite is a file's new text.
type Rewrite struct {
	File *source.File
	Text string
}

// Plan returns the files of a spec with the changes made. It reads the result
// back with the spec's own options, and refuses any change that would break the
// spec or reach further than its own value.
func Plan(s *spec.Spec, options checker.Options, changes []*Change) []Rewrite {
	p := planner{s, options, map[*Change]source.Edit{}}
	var possible []*Change
	for _, change := range changes {
		_, p.edits[change], change.Refused = Edit(s, change.Invariant, change.Field, change.Actual)
		if change.Refused == nil {
			possible = append(possible, change)
		}
	}
	if len(possible) == 0 {
		return nil
	}
	rewrites, err := p.try(possible)
	if err == nil {
		return rewrites
	}
	// One bad change should not cost the rest.
	possible = p.sift(possible, err)
	if rewrites, err = p.try(possible); err != nil {
		for _, change := range possible {
			change.Refused = err
		}
	}
	return rewrites
}

type planner struct {
	spec    *spec.Spec
	options checker.Options
	edits   map[*Change]source.Edit
}

// sift halves a set of changes that failed together until it finds those to blame.
func (p planner) sift(changes []*Change, err error) (sound []*Change) {
	if len(changes) == 1 {
		changes[0].Refused = err
		return nil
	}
	for half := range slices.Chunk(changes, (len(changes)+1)/2) {
		if _, err := p.try(half); err != nil {
			half = p.sift(half, err)
		}
		sound = append(sound, half...)
	}
	return sound
}

func (p planner) try(changes []*Change) ([]Rewrite, error) {
	var rewrites []Rewrite
	edits, wanted := map[string][]source.Edit{}, map[*spec.Invariant]*Change{}
	for _, change := range changes {
		file := change.Invariant.Origin.File
		if edits[file.Name] == nil {
			rewrites = append(rewrites, Rewrite{File: file})
		}
		edits[file.Name], wanted[change.Invariant] = append(edits[file.Name], p.edits[change]), change
	}
	files := map[string]*source.File{p.spec.File.Name: p.spec.File}
	for i, rewrite := range rewrites {
		rewrites[i].Text = rewrite.File.Apply(edits[rewrite.File.Name])
		files[rewrite.File.Name] = source.New(rewrite.File.Name, []byte(rewrites[i].Text))
	}
	options := p.options
	options.ReadFile = func(path string) (*source.File, error) {
		if file := files[path]; file != nil {
			return file, nil
		}
		return atomicfile.Read(path)
	}
	if err := confirm(p.spec, checker.Check(files[p.spec.File.Name], options).Spec, wanted); err != nil {
		return nil, err
	}
	return rewrites, nil
}

func confirm(before, after *spec.Spec, wanted map[*spec.Invariant]*Change) error {
	if len(after.Invariants) != len(before.Invariants) || len(after.Problems) > len(before.Problems) {
		return errors.New("the spec would no longer read as it does")
	}
	for i, old := range before.Invariants {
		now, change := after.Invariants[i], wanted[old]
		if len(now.Problems) > len(old.Problems) {
			return fmt.Errorf("the spec would have an error: %s", now.Problems[0].Message)
		}
		if change != nil && (!now.Has(change.Field) || !value.Equal(decoded(change.Actual), decoded(now.Plain(change.Field)))) {
			return errors.New("the actual value would not read back as itself")
		}
		for _, field := range now.Fields {
			isWanted := change != nil && now.Field(change.Field).Name == field.Name
			if now.ID != old.ID || !isWanted && !value.Equal(old.Plain(field.Name).JSON, field.Plain.JSON) {
				return fmt.Errorf("`%s` of %s would change too", field.Name, old.ID)
			}
		}
	}
	return nil
}

// decoded lets two spellings of the same bytes be equal.
func decoded(plain value.Plain) value.Value {
	if v, err := plain.DecodeData(); err == nil {
		return v
	}
	return plain.JSON
}
