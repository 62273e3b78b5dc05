package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/format"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
)

type fmtCmd struct {
	Paths []string `arg:"" name:"path" help:"Specs, or folders of them; - filters standard input to standard output."`
	Check bool     `help:"List the files that would change, and write nothing."`
	Diff  bool     `help:"Show what would change, and write nothing."`
}

type formatting struct {
	name    string
	changed bool
	patch   string
	err     error
}

// Validate is called by kong.
func (c *fmtCmd) Validate() error {
	if len(c.Paths) > 1 && slices.Contains(c.Paths, stdinPath) {
		return errors.New("- cannot be given with other paths")
	}
	return nil
}

func (c *fmtCmd) Run(a *app) error {
	if c.Paths[0] == stdinPath {
		return c.filter(a)
	}
	results, err := parallel.Map(a.ctx, a.findSources(c.Paths), func(path string) formatting {
		if project.IsCompiled(path) {
			return formatting{err: fmt.Errorf("%s is compiled JSON; format its source", path)}
		}
		file, err := project.ReadFile(path)
		if err != nil {
			return formatting{err: err}
		}
		text, result := c.format(file)
		if result.changed && !c.dryRun() {
			result.err = a.saveSpec(file, text)
		}
		return result
	})
	for _, result := range results {
		c.show(a, result)
	}
	return err
}

func (c *fmtCmd) dryRun() bool { return c.Check || c.Diff }

func (c *fmtCmd) filter(a *app) error {
	var formatted []byte
	result, err := parallel.Interruptible(a.ctx, func() (formatting, error) {
		file, err := a.readStdin()
		if err != nil {
			return formatting{}, err
		}
		text, result := c.format(file)
		formatted = file.Encode(text)
		return result, nil
	})
	switch {
	case err != nil:
	case result.err != nil || c.dryRun():
		c.show(a, result)
	default:
		_, err = a.stdout.Write(formatted)
	}
	return err
}

func (c *fmtCmd) format(file *source.File) (string, formatting) {
	text, err := format.Source(file)
	result := formatting{name: file.Name, changed: err == nil && text != file.Text, err: err}
	if result.changed && c.Diff {
		result.patch = report.Patch(phrase.Visible(file.Name), file.Text, text)
	}
	return text, result
}

func (c *fmtCmd) show(a *app, result formatting) {
	if result.changed && c.dryRun() {
		a.raise(exitFinding)
	}
	d, isSyntax := errors.AsType[source.Diagnostic](result.err)
	switch {
	case isSyntax:
		a.printDiagnostics([]source.Diagnostic{d})
		a.logf("%s was not formatted, for the error above", result.name)
		a.raise(exitFinding)
	case result.err != nil:
		a.fail(result.err)
	case result.patch != "" && (a.stdout.columns > 0 || onGitHub()):
		fmt.Fprint(a.stdout.text, a.stdout.style.Patch(result.patch))
	case result.patch != "":
		// Exact bytes, so that `patch` can apply it.
		fmt.Fprint(a.stdout, result.patch)
	case result.changed:
		a.printf("%s", result.name)
	}
}
