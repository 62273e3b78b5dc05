// Package importer turns an upstream test suite into cases, one for one.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Options say how a suite is laid out. Each field that names a column has usual
// names as its default.
type Options struct {
	// Credit is each case's `source`, before any that the test itself names.
	Credit string
	// ID, Expected, Valid and Invalid name columns; Args names those that hold the
	// arguments, in order.
	ID, Expected, Valid, Invalid string
	Args                         []string
	// At is the dotted path to the tests in a JSON document; `*` is each of several groups.
	At string
	// JSON names the columns of a CSV file whose cells are JSON.
	JSON []string
	// Suffix chooses among the files of a folder, and Answers is the ending of those that hold results.
	Suffix, Answers string
	// Escaped says that in the arguments, `\xNN` is a byte and `\\` a backslash.
	Escaped bool
	// Bytes gives arguments as bytes even where they are UTF-8.
	Bytes bool
}

// Suite is an upstream suite as cases.
type Suite struct {
	Cases []casefile.Case
	// Notes say what of the suite is in no case.
	Notes []string
}

func (s *Suite) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// Read reads a JSON, JSONL or CSV file, or a folder of valid and invalid files.
func Read(path string, options Options) (*Suite, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	suite := &Suite{}
	if info.IsDir() {
		err = suite.readFolder(path, options)
	} else {
		err = suite.readTable(path, options)
	}
	if err == nil && len(suite.Cases) == 0 {
		err = fmt.Errorf("%s has no tests", path)
	}
	if err != nil {
		return nil, err
	}
	suite.numberRepeatedIDs()
	return suite, nil
}

// numberRepeatedIDs keeps every test where upstream gives two the same name.
func (s *Suite) numberRepeatedIDs() {
	taken, repeats := map[string]bool{}, map[string]int{}
	for _, c := range s.Cases {
		taken[c.ID] = true
	}
	for i := range s.Cases {
		name := s.Cases[i].ID
		if repeats[name]++; repeats[name] == 1 {
			continue
		}
		for taken[name+"-"+strconv.Itoa(repeats[name])] {
			repeats[name]++
		}
		s.Cases[i].ID = name + "-" + strconv.Itoa(repeats[name])
		taken[s.Cases[i].ID] = true
	}
}

func (s *Suite) readTable(path string, options Options) error {
	rows, err := s.readRows(path, options)
	if err != nil {
		return err
	}
	for _, named := range []string{options.ID, options.Expected, options.Valid, options.Invalid} {
		if named != "" && len(rows) > 0 && !slices.ContainsFunc(rows, func(r row) bool { return r.fields.Has(named) }) {
			return rows[0].errorf("no test has %q; this one has %s", named, rows[0].columns())
		}
	}
	used := map[string]bool{}
	for i, r := range rows {
		r.used = used
		c, err := r.toCase(options)
		if err != nil {
			return r.errorf("%v", err)
		}
		c.ID = cmp.Or(c.ID, strconv.Itoa(i+1))
		s.Cases = append(s.Cases, c)
	}
	s.noteUnused(rows, used)
	return nil
}

func (s *Suite) noteUnused(rows []row, used map[string]bool) {
	var unused []string
	for _, r := range rows {
		for name, cell := range r.fields.All() {
			if !used[name] && cell != "" {
				used[name] = true
				unused = append(unused, strconv.Quote(name)+phrase.DidYouMean(name, []string{"expected", "input", "valid"}, ""))
			}
		}
	}
	if unused != nil {
		s.note("left out %s that no flag names: %s", phrase.Count(len(unused), "column"), strings.Join(unused, ", "))
	}
}

func (r row) columns() string {
	var names []string
	for name := range r.fields.All() {
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// column returns the column that a flag names, or else the first usual one that
// the row has in either case, or "".
func (r row) column(named string, usual ...string) string {
	if named != "" && r.fields.Has(named) {
		r.used[named] = true
		return named
	}
	for i := 0; named == "" && i < len(usual); i++ {
		for name := range r.fields.All() {
			if strings.EqualFold(name, usual[i]) {
				r.used[name] = true
				return name
			}
		}
	}
	return ""
}

func (r row) text(column string) string {
	if v := r.fields.Get(column); v != nil && column != "" {
		return value.Str(v)
	}
	return ""
}

// qualified puts the names of a test's groups before its own.
func (r row) qualified(column string) string {
	var names []string
	for _, group := range r.groups {
		if name := cmp.Or(group.text(column), group.name); name != "" {
			names = append(names, name)
		}
	}
	if own := cmp.Or(r.text(column), r.name); own != "" {
		names = append(names, own)
	}
	return strings.Join(slices.Compact(names), "/")
}

func (r row) toCase(options Options) (c casefile.Case, err error) {
	id := r.column(options.ID, "id", "name", "title", "description")
	c.ID, c.Source = r.qualified(id), options.Credit
	if own := r.text(r.column("source")); !strings.Contains(c.Source, own) && !slices.Contains(options.Args, "source") {
		c.Source = strings.TrimPrefix(c.Source+": "+own, ": ")
	}
	if note := r.column("", "note", "comment", "description"); note != id {
		c.Note = r.text(note)
	}
	if c.Args, err = r.arguments(options); err != nil {
		return c, err
	}
	c.Outcome, err = r.outcome(options)
	return c, err
}

var usualInputs = []string{"input", "text", "data"}

func (r row) arguments(options Options) ([]value.Value, error) {
	var args []value.Value
	for _, column := range options.Args {
		if r.column(column) == "" {
			return nil, fmt.Errorf("this test has no %q; it has %s", column, r.columns())
		}
		args = append(args, r.fields.Get(column))
	}
	switch {
	case args != nil:
	case r.fields.List("args") != nil:
		args = slices.Clone(r.fields.List(r.column("args")))
	case r.column("", usualInputs...) != "":
		args = append(args, r.fields.Get(r.column("", usualInputs...)))
	default:
		return nil, fmt.Errorf("cannot tell which of %s are the arguments; name each with --arg", r.columns())
	}
	for i, arg := range args {
		text, isText := arg.(string)
		data := []byte(text)
		if isText && options.Escaped {
			var err error
			if data, err = casefile.Unescape(text); err != nil {
				return nil, err
			}
		}
		if isText && (options.Escaped || options.Bytes) {
			args[i] = textOrBytes(data, options)
		}
	}
	return args, nil
}

// truths has the ways in which suites say yes and no.
var truths = map[string]bool{"true": true, "yes": true, "1": true, "false": false, "no": false, "0": false}

func (r row) outcome(options Options) (answer outcome.Outcome, err error) {
	expected, rejects := r.column(options.Expected, "expected", "output"), r.fields.Bool(r.column("rejects"))
	// A column that a flag gives another use says nothing about validity.
	valid := r.column(options.Valid, "valid", "accepts")
	if said := strings.ToLower(r.text(valid)); said != "" && (options.Valid != "" || valid != expected && valid != options.Invalid) {
		isValid, isKnown := truths[said]
		switch {
		case isValid, said == "valid", said == "pass":
			answer.Kind = outcome.Accepts
		case isKnown, said == "invalid", said == "fail":
			rejects = true
		default:
			return answer, errors.New(valid + " is " + outcome.Brief(r.fields.Get(valid)) + ", which is neither true nor false")
		}
	}
	if options.Invalid != "" {
		// Any other text, such as the error to expect, marks a failure too.
		said := strings.ToLower(r.text(r.column(options.Invalid)))
		isInvalid, isKnown := truths[said]
		answer.Kind, rejects = outcome.Accepts, rejects || isInvalid || !isKnown && said != ""
	}
	switch {
	case rejects:
		return outcome.Outcome{Kind: outcome.Rejects}, nil
	case expected != "":
		return outcome.Outcome{Kind: outcome.Returns, Value: r.fields.Get(expected)}, nil
	}
	return answer, nil
}
