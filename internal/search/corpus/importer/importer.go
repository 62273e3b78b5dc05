// Package importer turns an upstream test suite into cases, one for one.
package importer

import (
	"fmt"
	"os"
	"strconv"

	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
)

// Options say how a suite is laid out. Each field that names a column has usual
// names as its default.
type Options struct {
	// Credit is each case's `source`, before any that the test itself names.
	Credit string
	// ID, Expected, AnyOf, Valid and Invalid name columns; Args names those that hold the
	// arguments, in order.
	ID, Expected, AnyOf, Valid, Invalid string
	Args                                []string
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
		repeats[name]++
		if repeats[name] == 1 {
			continue
		}
		for taken[name+"-"+strconv.Itoa(repeats[name])] {
			repeats[name]++
		}
		s.Cases[i].ID = name + "-" + strconv.Itoa(repeats[name])
		taken[s.Cases[i].ID] = true
	}
}
