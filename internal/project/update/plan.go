package update

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Change asks for one field of an invariant to be set to Actual.
type Change struct {
	Invariant *spec.Invariant
	Field     string
	Actual    value.Plain
	// Edits, if set, replaces Field and Actual, and may change any field of this invariant.
	Edits []source.Edit
	// Refused is set by Plan if the change cannot be made.
	Refused error

	// literal is set if Field holds steps and only one literal in them changes. Plan then fills in Actual.
	literal runtime.Literal
	// tolerance keeps a number as it is written if the actual one is within this distance.
	tolerance float64
}

// Accepting returns the change that makes a failed invariant expect its actual value. evidence may be nil.
func Accepting(inv *spec.Invariant, evidence *runtime.Evidence) *Change {
	change := &Change{Invariant: inv}
	if evidence == nil || evidence.Mismatch == nil {
		return change
	}
	mismatch := evidence.Mismatch
	change.Field, change.Actual = mismatch.Field, value.PlainOf(mismatch.Actual)
	change.literal, change.tolerance = mismatch.Literal, mismatch.Tolerance
	if mismatch.Unconfirmed != "" {
		change.Refused = errors.New(mismatch.Unconfirmed)
	} else if mismatch.Field == "" && inv.Script != nil && !mismatch.Opaque && evidence.Warning == "" {
		change.Refused = errors.New("the expected value is not a column, or a literal that is checked only once; change it by hand")
	}
	return change
}

// isMade reports whether the invariant, reread after the change, holds the actual value.
func (c *Change) isMade(now *spec.Invariant) bool {
	if c.Edits != nil {
		return true
	}
	if c.literal.Actual != "" {
		// Steps that become a block scalar gain a final line break.
		return strings.TrimRight(now.Text(c.Field), "\n") == strings.TrimRight(value.Str(c.Actual.JSON), "\n")
	}
	return now.Has(c.Field) && value.Within(now.Plain(c.Field).DataOrJSON(), c.Actual.DataOrJSON(), c.tolerance)
}

// Rewrite is a file's new text.
type Rewrite struct {
	File *source.File
	Text string
	// Edits turns File's text into Text.
	Edits []source.Edit
}

// Plan returns the new text of each file that the changes affect. It checks the result with the spec's own options, and
// refuses any change that would break the spec or alter more than its own value.
func Plan(s *spec.Spec, options checker.Options, changes []*Change) []Rewrite {
	p := planner{s, options, map[*Change][]source.Edit{}}
	var possible []*Change
	for _, change := range changes {
		p.edits[change], change.Refused = editsOf(s, change)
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
	edits   map[*Change][]source.Edit
}

// sift bisects changes that failed together. It refuses those at fault, and returns the rest.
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
		if _, isListed := edits[file.Name]; !isListed {
			rewrites = append(rewrites, Rewrite{File: file})
		}
		edits[file.Name], wanted[change.Invariant] = append(edits[file.Name], p.edits[change]...), change
	}
	files := map[string]*source.File{p.spec.File.Name: p.spec.File}
	for i, r := range rewrites {
		format := rewrite.Corpus
		if r.File == p.spec.File {
			format = rewrite.Spec
		}
		result, err := rewrite.Apply(format, r.File, edits[r.File.Name])
		if err != nil {
			return nil, err
		}
		files[r.File.Name], rewrites[i].Text, rewrites[i].Edits = result, result.Text, edits[r.File.Name]
	}
	options := p.options
	options.ReadFile = func(path string) (*source.File, error) {
		if file := files[path]; file != nil {
			return file, nil
		}
		if p.options.ReadFile != nil {
			return p.options.ReadFile(path)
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
		if change != nil && !change.isMade(now) {
			return errors.New("the actual value would not read back as itself")
		}
		if now.ID != old.ID {
			return fmt.Errorf("the id of %s would change too", old.ID)
		}
		for _, field := range now.Fields {
			isWanted := change != nil && (change.Edits != nil || now.Field(change.Field).Name == field.Name)
			if !isWanted && !value.Equal(old.Plain(field.Name).JSON, field.Plain.JSON) {
				return fmt.Errorf("`%s` of %s would change too", field.Name, old.ID)
			}
		}
	}
	return nil
}
