package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// readFolder makes a case of each file, named by its path.
func (s *Suite) readFolder(root string, options Options) error {
	absolute, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	folder := os.DirFS(root)
	files, err := visibleFiles(folder)
	if err != nil {
		return err
	}
	inputs, answers := pairAnswers(files, options)
	var leftOut []string
	for _, path := range inputs {
		c, isTest := classify(filepath.Base(absolute) + "/" + path)
		answer := answers[stemOf(path)]
		if info, err := fs.Stat(folder, path); !isTest && answer == "" || err == nil && !info.Mode().IsRegular() {
			leftOut = append(leftOut, path)
			continue
		}
		data, err := fs.ReadFile(folder, path)
		if err == nil && answer != "" && c.Outcome.Kind != outcome.Rejects {
			c.Outcome, err = readAnswer(filepath.Join(root, answer))
		}
		if err != nil {
			return err
		}
		c.ID, c.Args, c.Source = strings.ToValidUTF8(path, "?"), []value.Value{textOrBytes(data, options)}, options.Credit
		s.Cases = append(s.Cases, c)
	}
	if len(leftOut) > 0 && len(s.Cases) == 0 {
		return fmt.Errorf("no file in %s is under a folder named valid or invalid (or pass or fail), is named y_*, n_* or i_*, "+
			"or has an answer beside it (see --answers)", root)
	} else if len(leftOut) > 0 {
		s.note("left out %s, neither valid nor invalid: %s", phrase.Count(len(leftOut), "file"), phrase.List(leftOut))
	}
	return nil
}

func visibleFiles(folder fs.FS) (files []string, err error) {
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		isHidden := err == nil && path != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case err == nil && !isHidden && !entry.IsDir():
			files = append(files, path)
		}
		return err
	})
	return files, err
}

func stemOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// pairAnswers returns the inputs, and by their stems the files that answer them: a.json answers a.toml, as does a.toml.json.
// Where no flag chooses among the files, answers end in .json.
func pairAnswers(files []string, options Options) (inputs []string, answers map[string]string) {
	ending := options.Answers
	if options.Suffix == "" {
		ending = cmp.Or(ending, ".json")
	}
	candidates := map[string]bool{}
	for _, path := range files {
		candidates[path] = ending != "" && strings.HasSuffix(path, ending)
	}
	answers = map[string]string{}
	isAnswer := map[string]bool{}
	for _, path := range files {
		for _, answer := range []string{stemOf(path) + ending, path + ending} {
			if candidates[answer] && !candidates[path] && strings.HasSuffix(path, options.Suffix) {
				answers[stemOf(path)], isAnswer[answer] = answer, true
			}
		}
	}
	return slices.DeleteFunc(files, func(path string) bool { return isAnswer[path] || !strings.HasSuffix(path, options.Suffix) }), answers
}

// readAnswer takes a .json file for the value that it holds, and any other for text.
func readAnswer(path string) (outcome.Outcome, error) {
	file, err := atomicfile.Read(path)
	if err != nil {
		return outcome.Outcome{}, err
	}
	answer, problem := outcome.Outcome{Kind: outcome.Returns, Value: file.Text}, file.Problem()
	if problem == nil && filepath.Ext(path) == ".json" {
		var node *grammar.Node
		if node, problem = grammar.ParseJSON(file, source.Span{End: len(file.Text)}); problem == nil {
			answer.Value = value.DataOf(node)
		}
	}
	if problem != nil {
		return answer, *problem
	}
	return answer, nil
}

// classify goes by the nearest folder with a telling name, or else by the
// prefix of the file, as JSONTestSuite has it.
func classify(path string) (c casefile.Case, isTest bool) {
	parts := strings.Split(path, "/")
	for i := len(parts) - 2; i >= 0; i-- {
		switch strings.ToLower(parts[i]) {
		case "valid", "pass":
			return casefile.Case{Outcome: outcome.Outcome{Kind: outcome.Accepts}}, true
		case "invalid", "fail":
			return casefile.Case{Outcome: outcome.Outcome{Kind: outcome.Rejects}}, true
		}
	}
	switch prefix, _, _ := strings.Cut(parts[len(parts)-1], "_"); prefix {
	case "y":
		c.Outcome.Kind = outcome.Accepts
	case "n":
		c.Outcome.Kind = outcome.Rejects
	case "i":
		c.Unspecified = "the upstream suite allows either outcome"
	default:
		return c, false
	}
	return c, true
}

func textOrBytes(data []byte, options Options) value.Value {
	if options.Bytes || !utf8.Valid(data) {
		return value.Bytes(data)
	}
	return string(data)
}
