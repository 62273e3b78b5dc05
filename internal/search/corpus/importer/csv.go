package importer

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// separatorOf allows for the semicolons that spreadsheets write in many countries.
func separatorOf(file *source.File) rune {
	heading := file.Slice(file.Line(1))
	separator := ','
	for _, other := range ";\t" {
		if strings.Count(heading, string(other)) > strings.Count(heading, string(separator)) {
			separator = other
		}
	}
	return separator
}

// keptReturn stands for a carriage return inside quotes, which encoding/csv
// would drop before a line feed. It cannot occur in UTF-8.
const keptReturn = 0xff

// withPlainLineEnds also makes a line feed of a lone carriage return between rows.
func withPlainLineEnds(text string) string {
	data, isQuoted := []byte(text), false
	for i, b := range data {
		switch {
		case b == '"':
			isQuoted = !isQuoted
		case b == '\r' && isQuoted:
			data[i] = keptReturn
		case b == '\r' && !strings.HasPrefix(text[i+1:], "\n"):
			data[i] = '\n'
		}
	}
	return string(data)
}

// record is the cells of one row, and the line on which it starts.
type record struct {
	cells []string
	line  int
}

func quotedRecords(file *source.File, separator rune) (records []record, err error) {
	reader := csv.NewReader(strings.NewReader(withPlainLineEnds(file.Text)))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	// A space may be part of a test, unless the heading shows that it is layout.
	reader.TrimLeadingSpace = separator != '\t' && strings.Contains(file.Slice(file.Line(1)), string(separator)+" ")
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, row{file: file, span: file.Line(bad.StartLine)}.errorf("invalid CSV: %v", bad.Err)
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		records = append(records, record{cells, line})
	}
}

func csvRows(file *source.File, separator rune, options Options) ([]row, error) {
	records, err := quotedRecords(file, separator)
	if err != nil {
		return nil, err
	}
	return tableRows(file, records, options)
}

// tsvRows serves both sorts of TSV: in a spreadsheet's, quotes are as in CSV, and in others they are text.
// They are text where they do not pair up, or where a pair would swallow a row.
func (s *Suite) tsvRows(file *source.File, options Options) ([]row, error) {
	records, err := quotedRecords(file, '\t')
	swallows := func(cell string) bool { return strings.Contains(cell, "\t") && strings.Contains(cell, "\n") }
	if err == nil && !slices.ContainsFunc(records, func(r record) bool { return slices.ContainsFunc(r.cells, swallows) }) {
		if strings.Contains(file.Text, `"`) {
			s.note("took the quotes around cells for a spreadsheet's, and left them out")
		}
		return tableRows(file, records, options)
	}
	s.note("took each line for a row, and its quotes for text")
	records = nil
	for line := 1; line <= file.LineCount(); line++ {
		text := file.Slice(file.Line(line))
		if text != "" {
			records = append(records, record{strings.Split(text, "\t"), line})
		}
	}
	return tableRows(file, records, options)
}

func tableRows(file *source.File, records []record, options Options) (rows []row, err error) {
	var heading []string
	// A cell can hold a list of answers only as JSON.
	jsonColumns := append([]string{cmp.Or(options.AnyOf, string(outcome.AnyOf))}, options.JSON...)
	for _, record := range records {
		r := row{file: file, span: file.Line(record.line), fields: value.NewMap(), cellsAreText: true}
		switch {
		case len(heading) != 1 && strings.TrimSpace(strings.Join(record.cells, "")) == "":
		case heading == nil:
			heading, err = r.heading(record.cells, options)
		default:
			rows, err = append(rows, r), r.fill(heading, record.cells, jsonColumns)
		}
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (r row) fill(heading, cells, jsonColumns []string) error {
	if len(cells) != len(heading) {
		return r.errorf("this row has %d cells, but the first row, which must be the heading, has %d", len(cells), len(heading))
	}
	for i, cell := range cells {
		cell = strings.ReplaceAll(cell, string([]byte{keptReturn}), "\r")
		if err := r.setCell(heading[i], cell, slices.Contains(jsonColumns, heading[i])); err != nil {
			return err
		}
	}
	return nil
}

func (r row) heading(cells []string, options Options) ([]string, error) {
	named := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
	switch first := strings.TrimSpace(named[0]); {
	case strings.HasPrefix(strings.ToLower(first), "sep="):
		return nil, r.errorf("this `sep=` line is for a spreadsheet; delete it, so that the heading comes first")
	case len(named) == 1 && !slices.Contains(usualInputs, strings.ToLower(first)) && !slices.Contains(options.Args, first):
		return nil, r.errorf("this looks like a title row; delete it, so that the heading comes first. "+
			"If it is the heading, give --arg %q", first)
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
		if cells[i] != "" && slices.Contains(cells[:i], cells[i]) {
			return nil, r.errorf("two columns are named %q", cells[i])
		}
	}
	return cells, nil
}

// setCell takes an empty cell of a JSON column for one that is not given.
func (r row) setCell(column, cell string, isJSON bool) error {
	if !isJSON {
		if cell != "" || column != "" {
			r.fields.Set(column, cell)
		}
		return nil
	}
	if strings.TrimSpace(cell) == "" {
		return nil
	}
	// A spreadsheet saves true and false in capitals.
	lower := strings.ToLower(strings.TrimSpace(cell))
	if lower == "true" || lower == "false" {
		cell = lower
	}
	plain, err := value.ParseJSON(cell)
	if err != nil {
		return r.errorf("the cell of %s is not JSON", column)
	}
	r.fields.Set(column, plain)
	return nil
}
