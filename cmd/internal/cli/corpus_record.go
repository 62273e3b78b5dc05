package cli

import (
	"errors"
	"fmt"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/search/corpus"
)

type corpusRecordCmd struct {
	Paths   []string `arg:"" name:"path" help:"Specs, or folders of them."`
	Update  bool     `help:"Also replace answers that have changed, and move the pin to this version of the oracle."`
	Impl    string   `placeholder:"NAME" help:"Record this implementation's other answers as known differences; the oracle is not needed."`
	Accepts bool     `help:"Record only that a call returns, and not its value."`
	targetFlags
}

func (c *corpusRecordCmd) Run(a *app) error {
	var specs []*project.Loaded
	long := map[*spec.Spec]*project.LongCorpora{}
	for _, path := range a.findSources(c.Paths) {
		var corpora *project.LongCorpora
		l, err := parallel.Interruptible(a.ctx, func() (l *project.Loaded, err error) {
			l, corpora, err = a.loader.LoadStart(path)
			return l, err
		})
		if err == nil && project.IsCompiled(path) {
			err = errors.New(path + " is a compiled spec; record into its source")
		}
		a.fail(err)
		if err == nil {
			specs, long[l.Spec] = append(specs, l), corpora
		}
	}
	if c.Update && c.Impl == "" {
		if err := refuseTwoOracles(specs); err != nil {
			return err
		}
	}
	a.eachSuite(specs, &c.targetFlags, func(suite corpus.Suite) error { return c.record(a, suite, long[suite.Spec]) })
	return nil
}

// refuseTwoOracles finds a corpus in which the answers of one spec's oracle would replace those of another's.
func refuseTwoOracles(specs []*project.Loaded) error {
	first := map[string]*project.Loaded{}
	for _, l := range specs {
		isSeen := map[*source.File]bool{}
		for _, inv := range corpus.Cases(l.Spec) {
			if isSeen[inv.Origin.File] {
				continue
			}
			isSeen[inv.Origin.File] = true
			path := project.Absolute(inv.Origin.File.Name)
			if other := first[path]; other != nil && other.Spec.Library.String() != l.Spec.Library.String() {
				return fmt.Errorf("%s and %s both read %s, and have different oracles; name only the one whose answers you want",
					other.Path, l.Path, inv.Origin.File.Name)
			}
			first[path] = l
		}
	}
	return nil
}

func (c *corpusRecordCmd) record(a *app, suite corpus.Suite, long *project.LongCorpora) error {
	stop := a.showProgress(&suite)
	done, err := suite.Record(a.ctx, corpus.RecordOptions{Implementation: c.Impl, Update: c.Update, AcceptsOnly: c.Accepts, Long: long})
	stop()
	if done == nil {
		return err
	}
	for _, path := range done.Written {
		a.printf("wrote %s", path)
	}
	if err != nil {
		return err
	}
	a.printFindings(suite, done.Replaced)
	a.printFindings(suite, done.Findings)
	if done.Pinned != "" {
		a.printf("pinned %s %s", suite.Spec.Library, done.Pinned)
	}
	noun := "answer"
	if c.Impl != "" {
		noun = "known difference"
	}
	a.printf("%s: %s recorded, %d replaced, %s", suite.Spec.Name, phrase.Count(done.Added, noun),
		len(done.Replaced), phrase.Count(len(done.Findings), "problem"))
	if len(done.Findings) > 0 {
		a.raise(exitFinding)
	}
	return nil
}
