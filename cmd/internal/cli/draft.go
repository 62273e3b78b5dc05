package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/draft"
)

type draftCmd struct {
	Spec     string   `arg:"" help:"The spec to add to; or to start from nothing, a backend such as 'python_module(shlex)'."`
	File     string   `arg:"" optional:"" help:"After a backend, where the new spec goes."`
	Function []string `placeholder:"NAME" sep:"none" help:"Only this function, class or Class.method. Repeatable."`
	Seed     uint64   `placeholder:"N" help:"Try other inputs. The same seed gives the same rows."`
	Time     seconds  `placeholder:"S" help:"Seconds to search for; 60 by default."`
	Max      uint     `placeholder:"N" help:"The most recorded rows that the spec may have; by default 12 for each name, and at least 150."`
	DryRun   bool     `help:"Print the rows, and change no file."`
	fromFlags
	targetFlags
	confineFlags
}

func (c *draftCmd) Run(a *app) error {
	l, isNew, err := c.load(a)
	if l == nil {
		return err
	}
	job := runtime.Job{Spec: l.Spec, Environment: c.loosen(c.environment(l.Settings))}
	from, err := c.record(a, job)
	if err != nil {
		return err
	}
	progress := a.progress()
	d, err := draft.Run(a.ctx, draft.Options{
		Job: job, Seeds: from.seeds, Run: runtime.Options{Timeout: c.timeout()}, Check: l.Options,
		Functions: c.Function, Seed: c.Seed, Time: time.Duration(c.Time), Rows: int(c.Max),
		Progress: func(done, total int, name string) { progress.Set(report.Bar(done, total) + " " + phrase.Visible(name)) },
	})
	progress.Stop()
	if err != nil {
		return err
	}
	for _, omission := range d.LeftOut {
		a.logf("left out %s: %s", omission.Function, omission.Reason)
	}
	if d.OutOfTime {
		a.logf("the time ran out, so another run may find other rows; --time gives more")
	}
	if d.OutOfRows {
		a.logf("there is more to record than --max allows")
	}
	switch {
	case d.Rows == 0 && isNew:
		return fmt.Errorf("nothing of %s could be recorded, so %s was not written", l.Spec.Library, l.Path)
	case d.Rows == 0:
		a.printf("nothing to add to %s, after %s", l.Path, phrase.Count(d.Calls, "call"))
		return nil
	case c.DryRun:
		_, err = fmt.Fprint(a.stdout.text, d.Text)
		return err
	}
	drafted, _, err := rewrite.Append(l.Spec.File, d.Text)
	if err != nil {
		return err
	}
	drafted, err = from.credit(l.Spec, drafted)
	if err != nil {
		return err
	}
	onDisk := l.Spec.File
	if isNew {
		onDisk = source.New(l.Path, nil)
	}
	err = a.save(onDisk, drafted.Text)
	if err == nil {
		a.printf("added %s to %s, chosen from %s", phrase.Count(d.Rows, "row"), l.Path, phrase.Count(d.Calls, "call"))
		a.printf("They record what the library does, right or wrong, and are yours to review.")
	}
	return err
}

// load returns the spec to add to. For a backend whose file does not exist yet, that is a header alone.
func (c *draftCmd) load(a *app) (l *project.Loaded, isNew bool, err error) {
	backend, library, parseErr := spec.ParseBackend(c.Spec)
	path := c.Spec
	_, statErr := os.Stat(c.Spec)
	if c.File != "" || strings.Contains(c.Spec, "(") && statErr != nil {
		if parseErr != nil && statErr == nil {
			return nil, false, errors.New("draft takes one spec at a time")
		}
		if parseErr != nil {
			return nil, false, parseErr
		}
		path = cmp.Or(c.File, specName(library)+project.SourceExtension)
		_, err := os.Lstat(path)
		if errors.Is(err, os.ErrNotExist) {
			l, err := newSpec(a, path, backend, library, "draft")
			return l, true, err
		}
	}
	if strings.HasSuffix(path, project.CompiledExtension) {
		return nil, false, fmt.Errorf("%s is compiled; draft adds to a spec's source", path)
	}
	l = a.loadWhole(path)
	if l != nil && path != c.Spec && (l.Spec.Library.Backend != backend || l.Spec.Library.Name != library) {
		return nil, false, fmt.Errorf("%s exists already, and is about %s", path, l.Spec.Library)
	}
	return l, false, nil
}

// newSpec returns a header that a command's rows can follow.
func newSpec(a *app, path string, backend *kinds.Backend, library, command string) (*project.Loaded, error) {
	settings, err := a.loader.SettingsFor(path)
	if err != nil {
		return nil, err
	}
	name := specName(filepath.Base(path))
	text := fmt.Sprintf("spec: %s\nversion: \">=0\"\nbackend: %s\n\nprovenance:\n  derived_from:\n    - %q\n",
		value.Scalar(name), backendSource(backend.Name+"("+library+")"), "The library's own answers, as recorded by zsdl "+command)
	l := &project.Loaded{Result: checker.Check(source.New(path, []byte(text)), checker.Options{}), Path: path, Settings: settings}
	if len(l.Spec.Problems) > 0 {
		return nil, errors.New(l.Spec.Problems[0].Message)
	}
	return l, nil
}
