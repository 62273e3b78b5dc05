package importer

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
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

func csvRows(file *source.File, separator rune, jsonColumns []string) ([]row, error) {
	reader := csv.NewReader(strings.NewReader(withPlainLineEnds(file.Text)))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	// A space may be part of a test, unless the heading shows that it is layout.
	reader.TrimLeadingSpace = separator != '\t' && strings.Contains(file.Slice(file.Line(1)), string(separator)+" ")
	var heading []string
	var rows []row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, row{file: file, span: file.Line(bad.StartLine)}.errorf("invalid CSV: %v", bad.Err)
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		r := row{file: file, span: file.Line(line), fields: value.NewMap()}
		switch {
		case len(heading) != 1 && strings.TrimSpace(strings.Join(cells, "")) == "":
		case heading == nil:
			heading, err = r.heading(cells, jsonColumns)
		default:
			rows, err = append(rows, r), r.fill(heading, cells, jsonColumns)
		}
		if err != nil {
			return nil, err
		}
	}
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

func (r row) heading(cells, jsonColumns []string) ([]string, error) {
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" && slices.Contains(cells[:i], cells[i]) {
			return nil, r.errorf("two columns are named %q", cells[i])
		}
	}
	for _, column := range jsonColumns {
		if !slices.Contains(cells, column) {
			return nil, r.errorf("there is no column %q", column)
		}
	}
	return cells, nil
}

// setCell takes an empty cell of a JSON column for one that is not given.
func (r row) setCell(column, cell string, isJSON bool) error {
	if !isJSON {
		r.fields.Set(column, cell)
		return nil
	}
	if strings.TrimSpace(cell) == "" {
		return nil
	}
	plain, err := value.ParseJSON(cell)
	if err == nil {
		plain, err = value.PlainOf(plain).DecodeData()
	}
	if err != nil {
		return r.errorf("the cell of %s is not JSON", column)
	}
	r.fields.Set(column, plain)
	return nil
}
