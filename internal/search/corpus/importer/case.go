package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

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
	v := r.fields.Get(column)
	if v != nil && column != "" {
		return value.Str(v)
	}
	return ""
}

// qualified puts the names of a test's groups before its own.
func (r row) qualified(column string) string {
	var names []string
	for _, group := range r.groups {
		name := cmp.Or(group.text(column), group.name)
		if name != "" {
			names = append(names, name)
		}
	}
	own := cmp.Or(r.text(column), r.name)
	if own != "" {
		names = append(names, own)
	}
	return strings.Join(slices.Compact(names), "/")
}

func (r row) toCase(options Options) (c casefile.Case, err error) {
	id := r.column(options.ID, "id", "name", "title", "description")
	c.ID, c.Source = r.qualified(id), options.Credit
	own := r.text(r.column("source"))
	if !strings.Contains(c.Source, own) && !slices.Contains(options.Args, "source") {
		c.Source = strings.TrimPrefix(c.Source+": "+own, ": ")
	}
	note := r.column("", "note", "comment", "description", "desc")
	if note != id {
		c.Note = r.text(note)
	}
	if c.Args, err = r.arguments(options); err != nil {
		return c, err
	}
	c.Outcome, err = r.outcome(options)
	return c, err
}

var (
	usualInputs  = []string{"input", "text", "data"}
	usualResults = []string{"expected", "output"}
)

func (r row) arguments(options Options) ([]value.Value, error) {
	var args []value.Value
	if len(options.Args) > 0 && !slices.ContainsFunc(options.Args, r.fields.Has) {
		return nil, fmt.Errorf("this test has no %q; it has %s", options.Args[0], r.columns())
	}
	// An argument that the test lacks is null, so that the others keep their places.
	for _, column := range options.Args {
		r.used[column] = true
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
	expected, rejects := r.column(options.Expected, usualResults...), r.fields.Bool(r.column("rejects"))
	anyOf := r.column(options.AnyOf, string(outcome.AnyOf))
	// A column that a flag gives another use says nothing about validity.
	valid := r.column(options.Valid, "valid", "accepts")
	said := strings.ToLower(r.text(valid))
	switch holdsResult := valid == expected || valid == anyOf; {
	case said == "", options.Valid == "" && (holdsResult || valid == options.Invalid):
	case holdsResult:
		// Among results, only false marks a rejection. Cells that are text can only spell it.
		rejects = rejects || r.fields.Get(valid) == false || r.cellsAreText && said == "false"
	default:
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
	case anyOf != "" && r.fields.Get(anyOf) != nil:
		return anyOfOutcome(anyOf, r.fields.Get(anyOf))
	case expected != "":
		return outcome.Outcome{Kind: outcome.Returns, Value: r.fields.Get(expected)}, nil
	}
	return answer, nil
}

// anyOfOutcome takes a list for the allowed answers, and any other value for the only one.
func anyOfOutcome(column string, cell value.Value) (outcome.Outcome, error) {
	allowed, isList := cell.(value.List)
	switch {
	case !isList:
		return outcome.Outcome{Kind: outcome.Returns, Value: cell}, nil
	case len(allowed) == 0:
		return outcome.Outcome{}, fmt.Errorf("%q is an empty list, which allows no answer", column)
	case len(allowed) == 1:
		return outcome.Outcome{Kind: outcome.Returns, Value: allowed[0]}, nil
	}
	return outcome.Outcome{Kind: outcome.AnyOf, Value: allowed}, nil
}
