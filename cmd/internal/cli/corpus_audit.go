package cli

import (
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/search/corpus"
)

type corpusAuditCmd struct {
	Paths       []string `arg:"" name:"path" help:"Specs, or folders of them."`
	SkipMissing bool     `help:"Do not try the bindings of implementations that are not installed. The oracle must be."`
	targetFlags
}

func (c *corpusAuditCmd) Run(a *app) error {
	a.eachSuite(a.loadAll(c.Paths), &c.targetFlags, func(suite corpus.Suite) error {
		stop := a.showProgress(&suite)
		audit, err := suite.Audit(a.ctx)
		stop()
		if err != nil {
			return err
		}
		a.printFindings(suite, audit.Findings)
		for _, missing := range audit.Missing {
			if c.SkipMissing {
				a.logf("skipped %s", missing)
			} else {
				a.fail(missing)
			}
		}
		a.printf("%s: %s confirmed by %s, %d skipped with a reason, %s", suite.Spec.Name,
			phrase.Count(audit.Confirmed, "answer"), audit.Oracle, audit.Skipped, phrase.Count(len(audit.Findings), "problem"))
		if len(audit.Findings) > 0 {
			a.raise(exitFinding)
		}
		return nil
	})
	return nil
}
