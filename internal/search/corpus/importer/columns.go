package importer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
)

// readTable makes a case of each test in a JSON, JSONL or CSV file.
func (s *Suite) readTable(path string, options Options) error {
	rows, err := s.readRows(path, options)
	if err != nil || len(rows) == 0 {
		return err
	}
	used := map[string]bool{}
	for i := range rows {
		r := &rows[i]
		r.used = used
		c, err := r.toCase(options)
		if err != nil {
			return r.errorf("%v", err)
		}
		c.ID = cmp.Or(c.ID, strconv.Itoa(i+1))
		s.Cases = append(s.Cases, c)
	}
	unused := unusedColumns(rows, used)
	if err := s.noteAbsentColumns(rows, unused, options); err != nil {
		return err
	}
	s.noteAbsentArguments(rows, options)
	s.noteFalseAnswers(rows, options)
	s.noteUnused(unused)
	return nil
}

func count(rows []row, holds func(row) bool) (n int) {
	for _, r := range rows {
		if holds(r) {
			n++
		}
	}
	return n
}

func unusedColumns(rows []row, used map[string]bool) (unused []string) {
	for _, r := range rows {
		for name, cell := range r.fields.All() {
			if !used[name] && cell != "" {
				used[name] = true
				unused = append(unused, name)
			}
		}
	}
	return unused
}

// noteAbsentColumns lets one command line serve every file of a suite, though a file may have no test with some column.
// A flag that seems to mean another column of this file is refused, since the cases would be wrong.
func (s *Suite) noteAbsentColumns(rows []row, unused []string, options Options) error {
	named := slices.Concat([]string{options.ID, options.Expected, options.AnyOf, options.Valid, options.Invalid}, options.Args, options.JSON)
	var absent []string
	for _, column := range named {
		quoted := strconv.Quote(column)
		if column == "" || slices.Contains(absent, quoted) || slices.ContainsFunc(rows, func(r row) bool { return r.fields.Has(column) }) {
			continue
		}
		meant, isMisspelt := phrase.Closest(column, unused)
		usual := slices.IndexFunc(unused, func(name string) bool { return slices.Contains(usualResults, strings.ToLower(name)) })
		if column == options.Expected && usual >= 0 {
			meant, isMisspelt = unused[usual], true
		}
		if isMisspelt {
			return rows[0].errorf("no test has %q; did you mean %q?", column, meant)
		}
		absent = append(absent, quoted)
	}
	if absent != nil {
		s.note("no test of this file has %s", strings.Join(absent, " or "))
	}
	return nil
}

func (s *Suite) noteAbsentArguments(rows []row, options Options) {
	for _, column := range options.Args {
		lacking := count(rows, func(r row) bool { return !r.fields.Has(column) })
		if lacking > 0 {
			s.note("gave null for %q in %s without it", column, phrase.Count(lacking, "test"))
		}
	}
}

// noteFalseAnswers is for suites that write false among their answers for an input that must be rejected.
func (s *Suite) noteFalseAnswers(rows []row, options Options) {
	if options.AnyOf == "" || options.AnyOf == options.Valid {
		return
	}
	n := count(rows, func(r row) bool {
		answer, _ := r.outcome(options)
		return answer.Kind == outcome.Returns && r.fields.Get(options.AnyOf) == false
	})
	if n > 0 {
		s.note("took false for the result of %s; if it marks a rejection, import with --valid %q", phrase.Count(n, "test"), options.AnyOf)
	}
}

func (s *Suite) noteUnused(unused []string) {
	var names []string
	for _, name := range unused {
		names = append(names, strconv.Quote(name)+phrase.DidYouMean(name, []string{"expected", "input", "valid"}, ""))
	}
	if names != nil {
		s.note("left out %s that no flag names: %s", phrase.Count(len(names), "column"), strings.Join(names, ", "))
	}
}
