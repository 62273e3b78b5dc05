package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/internal/search/synth"
)

type checkCmd struct {
	Paths  []string `arg:"" name:"path" help:"Specs, compiled or not, folders of them, or models."`
	Format string   `enum:"text,json,github,sarif" default:"text" placeholder:"FORMAT" help:"One of text, json, github and sarif."`
	Strict bool     `help:"Fail on warnings too."`
	Fix    bool     `help:"Apply the safe fixes, then report what is left."`
	Compat bool     `help:"Also report what the Theseus tools cannot run."`
	Load   bool     `help:"Also load each library, which runs its code, and check the names that the spec uses."`
	idFlag
	targetFlags
	confineFlags
}

type fileCheck struct {
	diagnostics []source.Diagnostic
	// fixed counts the fixes that were applied, and fixable those that --fix would apply.
	fixed, fixable int
	err            error
}

func (c *checkCmd) Run(a *app) error {
	a.useFormat(c.Format)
	files := a.findSpecs(c.Paths)
	var libraries *introspect.Loader
	if c.Load {
		libraries = introspect.NewLoader()
		defer libraries.Close()
	}
	checks, err := parallel.Map(a.ctx, files, func(path string) fileCheck { return c.check(a, path, libraries) })
	if err != nil {
		return err
	}
	var all []source.Diagnostic
	fixed, fixable, badSettings := 0, 0, map[*project.InvalidSettings]bool{}
	for _, check := range checks {
		all, fixed, fixable = append(all, check.diagnostics...), fixed+check.fixed, fixable+check.fixable
		invalid, ok := errors.AsType[*project.InvalidSettings](check.err)
		switch {
		case !ok:
			a.fail(check.err)
		case !badSettings[invalid]:
			badSettings[invalid], all = true, append(all, invalid.Diagnostics...)
			a.raise(exitTrouble)
		}
	}
	for _, d := range all {
		if d.Severity == source.Error || d.Severity == source.Warning && c.Strict {
			a.raise(exitFinding)
		}
	}
	switch c.Format {
	case "json":
		return report.DiagnosticsJSON(a.stdout, all)
	case "sarif":
		return report.DiagnosticsSARIF(a.stdout, all, buildVersion())
	case "github":
		report.DiagnosticsGitHub(a.stdout, all)
	default:
		for _, d := range all {
			fmt.Fprint(a.stdout.text, a.stdout.style.Diagnostic(d))
		}
	}
	if len(all) > 0 || a.status != exitTrouble {
		a.printf("%s", checkSummary(len(files), all, fixed, fixable))
	}
	return nil
}

func (c *checkCmd) check(a *app, path string, libraries *introspect.Loader) (result fileCheck) {
	if filepath.Ext(path) == model.Extension {
		return checkModel(path)
	}
	adjust := func(options *checker.Options) {
		options.Compat, options.DiagnosticsOnly = c.Compat, !c.Load
		c.adjust(options)
	}
	l, err := a.loader.Load(path, adjust)
	if err != nil {
		return fileCheck{err: err}
	}
	file := l.Spec.File
	if c.Fix {
		text, applied := checker.Fix(file, l.Options)
		if applied > 0 {
			result.err = a.saveSpec(file, text)
			if result.err == nil {
				l, result.fixed = project.Check(source.New(path, file.Encode(text)), l.Settings, adjust), applied
			}
		}
	} else if slices.ContainsFunc(l.Diagnostics, func(d source.Diagnostic) bool { return d.Fix != nil && d.Fix.Safe }) {
		_, result.fixable = checker.Fix(file, l.Options)
	}
	result.diagnostics = synth.AllowingNoCases(l)
	if c.Load {
		result.diagnostics = append(result.diagnostics, libraries.Check(a.ctx, l, c.loosen(c.environment(l.Settings)))...)
	}
	return result
}

func checkSummary(files int, diagnostics []source.Diagnostic, fixed, fixable int) string {
	var found []string
	for _, severity := range []source.Severity{source.Error, source.Warning, source.Hint} {
		n := len(project.WithSeverity(diagnostics, severity))
		if n > 0 {
			found = append(found, phrase.Count(n, string(severity)))
		}
	}
	if found == nil {
		found = []string{"no problems"}
	}
	summary := phrase.Count(files, "file") + " checked: " + strings.Join(found, ", ")
	switch {
	case fixed > 0:
		summary += " after " + phrase.Count(fixed, "fix")
	case fixable > 0:
		summary += fmt.Sprintf("; --fix mends %d", fixable)
	}
	return summary
}
