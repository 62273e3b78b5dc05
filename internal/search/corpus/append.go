package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Destination is a corpus that new cases can join.
type Destination struct {
	Path string
	// function is the one that its table names, if any.
	function string
}

// Destinations returns the corpora of the spec's `outcome` tables, the last
// first. If path is given, it must be one of them, so that no case is written
// where no replay would find it. A corpus that several tables read takes no new cases.
func Destinations(s *spec.Spec, path string) ([]Destination, error) {
	var all []Destination
	readers := map[string]int{}
	for i, inv := range s.Invariants {
		block := inv.Origin.Block
		if block == nil || i > 0 && block == s.Invariants[i-1].Origin.Block {
			continue
		}
		table, _ := value.FromNode(block.Value).JSON.(*value.Map)
		from := filepath.FromSlash(table.Text("rows_from"))
		if from == "" {
			continue
		}
		if !filepath.IsAbs(from) {
			from = filepath.Join(filepath.Dir(s.File.Name), from)
		}
		readers[from]++
		if table.Text("kind") == outcome.KindName && table.Get("id_from") == nil && (path == "" || isSamePath(from, path)) {
			all = append(all, Destination{from, table.Text("function")})
		}
	}
	own := slices.DeleteFunc(slices.Clone(all), func(to Destination) bool { return readers[to.Path] > 1 })
	switch {
	case len(own) == 0 && all != nil:
		return nil, fmt.Errorf("several tables read %s, so a new case would be a row of each; add a table with a corpus of its own", all[0].Path)
	case all == nil && path != "":
		return nil, fmt.Errorf("%s is not the `rows_from` of an `outcome` table in %s", path, s.File.Name)
	case all == nil:
		return nil, errors.New("new cases need a corpus; give the spec a table with `kind: outcome` and `rows_from: FILE.jsonl`")
	}
	slices.Reverse(own)
	return own, nil
}

func isSamePath(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// AppendOptions say where and how disagreements become cases.
type AppendOptions struct {
	Destinations []Destination
	// Most caps the batch, so that it can be reviewed.
	Most int
	// AsFailures names the other answers in a note and not under `differs`, so
	// that `verify` fails until they are mended.
	AsFailures bool
}

// Appended counts the cases that one corpus gained.
type Appended struct {
	Path  string
	Cases int
}

// Append writes the new disagreements of a search as cases, and then their variants.
func (s Suite) Append(d *Diff, options AppendOptions) ([]Appended, error) {
	pinned := s.Spec.OracleVersion()
	if pinned != "" && d.Oracle != s.Spec.Library.String()+" "+pinned {
		return nil, fmt.Errorf("no case was written: the answers are those of version %s, and this oracle is %s", pinned, d.Oracle)
	}
	steady := slices.Clone(d.New)
	for _, found := range d.New {
		steady = append(steady, found.Variants...)
	}
	steady = slices.DeleteFunc(steady, func(found *Disagreement) bool { return found.NoCase != "" })
	var appended []Appended
	var corpora []*casefile.File
	for _, found := range steady[:min(len(steady), options.Most)] {
		at := slices.IndexFunc(options.Destinations, func(to Destination) bool { return to.function == "" || to.function == found.Function })
		if at < 0 {
			return nil, fmt.Errorf("no case was written: no table with `rows_from` takes cases of %s", found.Function)
		}
		to := options.Destinations[at]
		i := slices.IndexFunc(appended, func(a Appended) bool { return a.Path == to.Path })
		if i < 0 {
			corpus, err := casefile.Open(to.Path)
			if err != nil {
				return nil, err
			}
			i, corpora, appended = len(corpora), append(corpora, corpus), append(appended, Appended{Path: to.Path})
		}
		if corpora[i].Add(s.caseOf(found, d, to, options.AsFailures || d.Against != "")) {
			appended[i].Cases++
		}
	}
	for i, corpus := range corpora {
		if err := corpus.Save(); err != nil {
			return appended[:i], err
		}
	}
	return appended, nil
}

func (s Suite) caseOf(found *Disagreement, d *Diff, to Destination, asFailure bool) casefile.Case {
	c := casefile.Case{
		ID: casefile.StableID(found.Function, found.Args), Args: found.Args, Outcome: found.Required, Tolerance: found.tolerance,
		Unspecified: found.Oracle.Unspecified, Standard: found.Oracle.Standard, Source: d.Oracle + foundBy,
	}
	c.Kwargs = found.Kwargs
	if c.Kwargs != nil {
		c.ID = casefile.StableID(found.Function, append(slices.Clip(found.Args), found.Kwargs))
	}
	if to.function == "" {
		c.Function = found.Function
	}
	for _, parameter := range s.Spec.Parameters(found.Function) {
		c.Params = append(c.Params, parameter.Text("name"))
	}
	var said []string
	for _, reply := range found.Replies {
		switch {
		case reply.Other.Kind == "":
		case asFailure:
			said = append(said, cmp.Or(d.Against, reply.Implementation)+" "+reply.Other.String())
		default:
			c.Differs = append(c.Differs, casefile.Difference{Implementation: reply.Implementation, Outcome: reply.Other})
		}
	}
	c.Note = strings.Join(said, "; ")
	return c
}
