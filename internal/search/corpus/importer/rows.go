package importer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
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
}

func (r row) errorf(format string, args ...any) error {
	return source.Diagnostic{File: r.file, Span: r.span, Severity: source.Error, Code: "bad-corpus", Message: fmt.Sprintf(format, args...)}
}

func readRows(path string, options Options) ([]row, error) {
	file, err := source.Read(path)
	if err != nil {
		return nil, err
	}
	if problem := file.Problem(); problem != nil {
		return nil, *problem
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return jsonRows(file, options.At)
	case ".jsonl", ".ndjson":
		return jsonLines(file)
	case ".csv":
		return csvRows(file, separatorOf(file), options.JSON)
	case ".tsv":
		return csvRows(file, '\t', options.JSON)
	}
	return nil, fmt.Errorf("cannot tell the format of %s: it must end in .json, .jsonl, .csv or .tsv, or be a folder", path)
}

func jsonLines(file *source.File) ([]row, error) {
	corpus, err := casefile.Load(file)
	if err != nil {
		return nil, err
	}
	rows := make([]row, len(corpus.Lines))
	for i, line := range corpus.Lines {
		if rows[i], err = rowOf(file, "", line.Node); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func rowOf(file *source.File, name string, node *grammar.Node) (row, error) {
	r := row{file: file, span: node.Span, name: name}
	v, err := value.FromNode(node).DecodeData()
	if err != nil {
		return r, r.errorf("%v", err)
	}
	if items, isList := v.(value.List); isList {
		r.fields = value.NewMap()
		for i, item := range items {
			r.fields.Set(fmt.Sprint(i), item)
		}
	} else if r.fields, _ = v.(*value.Map); r.fields == nil {
		return r, r.errorf("a test must be an object or a list, not %s; if the tests are further in, say where with --at", value.TypeName(v))
	}
	return r, nil
}

func jsonRows(file *source.File, at string) ([]row, error) {
	node, problem := grammar.ParseJSON(file, source.Span{End: len(file.Text)})
	if problem != nil {
		return nil, *problem
	}
	for key := range strings.FieldsFuncSeq(at, func(r rune) bool { return r == '.' }) {
		i := slices.IndexFunc(node.Pairs, func(pair grammar.Pair) bool { return pair.Key.Text == key })
		if i < 0 {
			return nil, row{file: file, span: source.Span{Start: node.Span.Start, End: node.Span.Start + 1}}.errorf("there is no %q here", key)
		}
		node = node.Pairs[i].Value
	}
	tests := slices.Clone(node.Pairs)
	for _, item := range node.Items {
		tests = append(tests, grammar.Pair{Key: &grammar.Node{}, Value: item})
	}
	rows := make([]row, len(tests))
	for i, test := range tests {
		var err error
		if rows[i], err = rowOf(file, test.Key.Text, test.Value); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
