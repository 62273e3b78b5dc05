package importer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// row is one upstream test.
type row struct {
	file *source.File
	span source.Span
	// name is its key, where the tests are the members of an object.
	name   string
	fields *value.Map
	// cellsAreText is set for a row of a CSV file.
	cellsAreText bool
	// groups hold it, the outermost first.
	groups []row
	// used has the columns that any case has taken.
	used map[string]bool
}

func (r row) errorf(format string, args ...any) error {
	return source.Diagnostic{File: r.file, Span: r.span, Severity: source.Error, Code: "bad-corpus", Message: fmt.Sprintf(format, args...)}
}

func (s *Suite) readRows(path string, options Options) ([]row, error) {
	file, err := source.Read(path)
	if err != nil {
		return nil, err
	}
	if problem := file.Problem(); problem != nil {
		return nil, *problem
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return s.jsonRows(file, options.At)
	case ".jsonl", ".ndjson":
		return jsonLines(file)
	case ".csv":
		return csvRows(file, separatorOf(file), options)
	case ".tsv":
		return s.tsvRows(file, options)
	}
	return nil, fmt.Errorf("cannot tell the format of %s: it must end in .json, .jsonl, .csv or .tsv, or be a folder", path)
}

// jsonLines takes a line with `args` for one of a corpus, in which typed values count.
func jsonLines(file *source.File) ([]row, error) {
	_, err := casefile.Load(file)
	if err != nil {
		return nil, err
	}
	lines := casefile.Parse(file)
	rows := make([]row, len(lines))
	for i, line := range lines {
		rows[i] = row{file: file, span: line.Span}
		var fields value.Value
		if line.Get("args") != nil {
			fields, err = value.FromNode(line.Node).Decode()
		} else {
			fields, err = value.ParseJSON(file.Slice(line.Node.Span))
		}
		if err == nil {
			err = rows[i].take(fields)
		}
		if err != nil {
			return nil, rows[i].errorf("%v", err)
		}
	}
	return rows, nil
}

// take gives a row its fields, and those of its groups that it lacks.
func (r *row) take(test value.Value) error {
	if items, isList := test.(value.List); isList {
		r.fields = value.NewMap()
		for i, item := range items {
			r.fields.Set(fmt.Sprint(i), item)
		}
	} else if r.fields, _ = test.(*value.Map); r.fields == nil {
		return fmt.Errorf("a test must be an object or a list, not %s; if the tests are further in, say where with --at", value.TypeName(test))
	}
	for _, group := range slices.Backward(r.groups) {
		for name, v := range group.fields.All() {
			if !r.fields.Has(name) {
				r.fields.Set(name, v)
			}
		}
	}
	return nil
}
