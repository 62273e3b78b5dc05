package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/search/corpus/importer"
)

type corpusImportCmd struct {
	From     string   `arg:"" help:"A JSON, JSONL or CSV file, or a folder of valid and invalid files."`
	Out      string   `required:"" placeholder:"FILE" help:"The corpus to create or add to."`
	Credit   string   `placeholder:"TEXT" help:"Who made the suite, with its version and licence; by default the name of FROM."`
	ID       string   `name:"id" placeholder:"COLUMN" help:"Where a test's name is; by default id, name, title or description."`
	Arg      []string `placeholder:"COLUMN" sep:"none" help:"Where an argument is; by default args, input, text or data. Repeatable."`
	Expected string   `placeholder:"COLUMN" help:"Where the result is; by default expected or output."`
	AnyOf    string   `placeholder:"COLUMN" help:"Where the list of allowed results is; by default any_of."`
	Valid    string   `placeholder:"COLUMN" help:"Where it says whether the input is accepted; by default valid."`
	Invalid  string   `placeholder:"COLUMN" help:"Where it marks the inputs that are rejected."`
	At       string   `placeholder:"PATH" help:"The dotted path to the tests in a JSON document; * is each group."`
	JSON     []string `name:"json" placeholder:"COLUMN" sep:"none" help:"A CSV column whose cells are JSON. Repeatable."`
	Suffix   string   `placeholder:"TEXT" help:"Take only the files whose names end so."`
	Answers  string   `placeholder:"TEXT" help:"How the file with an input's result ends; .json unless --suffix is given."`
	Escaped  bool     `help:"In the arguments, \\xNN is a byte and \\\\ a backslash."`
	Bytes    bool     `help:"Give text arguments as bytes, even where they are UTF-8."`
}

func (c *corpusImportCmd) Run(a *app) error {
	from, err := os.Stat(c.From)
	out, _ := os.Stat(c.Out)
	if err == nil && out != nil && os.SameFile(from, out) {
		return errors.New("--out names the suite itself")
	}
	suite, err := importer.Read(c.From, importer.Options{
		Credit: c.Credit, ID: c.ID, Args: c.Arg, Expected: c.Expected, AnyOf: c.AnyOf, Valid: c.Valid, Invalid: c.Invalid,
		At: c.At, JSON: c.JSON, Suffix: c.Suffix, Answers: c.Answers, Escaped: c.Escaped, Bytes: c.Bytes,
	})
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", unread.Path, unread.Err)
	} else if err != nil {
		return err
	}
	corpus, err := casefile.Open(c.Out)
	if err != nil {
		return err
	}
	for i := range suite.Cases {
		suite.Cases[i].Source = cmp.Or(suite.Cases[i].Source, filepath.Base(project.Absolute(c.From)))
	}
	cases := suite.AddTo(corpus)
	added, unanswered := len(cases), len(slices.DeleteFunc(cases, func(c casefile.Case) bool { return c.Outcome.Kind != "" }))
	if err := corpus.Save(); err != nil {
		return err
	}

	for _, note := range suite.Notes {
		a.logf("%s", note)
	}
	a.printf("imported %s into %s", phrase.Count(added, "case"), c.Out)
	kept := len(suite.Cases) - added
	if kept > 0 {
		a.printf("kept %s that it already had", phrase.Count(kept, "case"))
	}
	if unanswered > 0 {
		a.printf("%d without an answer; `zsdl corpus record` asks the oracle", unanswered)
	}
	return nil
}
